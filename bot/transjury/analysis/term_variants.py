"""How consistently a translation renders the benchmark's terms."""

from collections.abc import Iterable, Sequence

from transjury.analysis.corpus import Corpus
from transjury.records.entries import Entry, duplicate_key
from transjury_scoring import documents
from transjury_scoring.languages import language
from transjury_scoring.variants import Segment, TermVariants, aligned_segments, count_renderings

# Documents are aligned again for this count, so past this many characters a sample stands for all.
_SAMPLE_CHARACTERS = 400_000


def known_renderings(corpus: Corpus) -> dict[str, list[str]]:
    """Return the renderings of each term of the glossary and the term entries, in that order."""
    terms: dict[str, str] = {}
    renderings: dict[str, list[str]] = {}
    listed = [(term.source, (term.target,)) for term in corpus.glossary.terms]
    entries = [entry for entry in corpus.entries.values() if entry.type == "term"]
    for source, targets in [*listed, *((entry.source, entry.references) for entry in entries)]:
        term = terms.setdefault(duplicate_key(source), source)
        known = renderings.setdefault(term, [])
        known += [target for target in targets if target not in known]
    return renderings


def renderings_in(corpus: Corpus, segments: Iterable[Segment]) -> list[TermVariants]:
    """Count the renderings of each term in some segments. The least consistent term is first."""
    pair = corpus.config.language_pair
    return count_renderings(segments, known_renderings(corpus), pair.source, pair.target)


def segments_of(corpus: Corpus, name: str, source: str, translation: str) -> Iterable[Segment]:
    """Align a document with its translation. `name` is its path, which tells its format."""
    pair = corpus.config.language_pair
    file_format = documents.format_of(name) or documents.MYST
    return aligned_segments(
        name,
        documents.parse(source, file_format),
        documents.parse(translation, file_format),
        language(pair.source),
        language(pair.target),
    )


class Consistency:
    """Tells which terms are rendered in several ways. It remembers each set of documents."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._known: dict[tuple[tuple[str, str], ...], dict[str, bool]] = {}

    def is_split(self, translated: Sequence[tuple[Entry, str]]) -> dict[str, bool]:
        """Say, for each term that some documents use, whether it has more than one rendering."""
        sample = _sample(translated)
        key = tuple((document.id, text) for document, text in sample)
        if key not in self._known:
            self._known[key] = self._count(sample) if known_renderings(self._corpus) else {}
        return self._known[key]

    def _count(self, translated: Sequence[tuple[Entry, str]]) -> dict[str, bool]:
        segments: list[Segment] = []
        for document, text in translated:
            segments += segments_of(self._corpus, document.path, document.source, text)
        return {each.term: each.strays > 0 for each in renderings_in(self._corpus, segments)}


def _sample(translated: Sequence[tuple[Entry, str]]) -> list[tuple[Entry, str]]:
    sample = []
    characters = 0
    for document, text in translated:
        if characters >= _SAMPLE_CHARACTERS:
            break
        sample.append((document, text))
        characters += len(document.source)
    return sample
