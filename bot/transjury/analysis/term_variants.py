"""How consistently a translation renders the benchmark's terms."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from transjury.analysis.corpus import Corpus
from transjury.records.entries import Entry, duplicate_key
from transjury_scoring.languages import language

# The parser is slow to import, and a benchmark without documents counts no terms.
if TYPE_CHECKING:
    from transjury_scoring.variants import Segment, TermVariants

# Documents are aligned again for this count, so past this many characters a sample stands for all.
_SAMPLE_CHARACTERS = 400_000


class TermCounter:
    """Counts how translations render the terms of the glossary and the term entries."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._languages = corpus.config.language_pair
        self._split_terms: dict[tuple[tuple[str, str], ...], dict[str, bool]] = {}

    @cached_property
    def known(self) -> dict[str, list[str]]:
        """The listed renderings of each term, with the glossary's first."""
        listed: list[tuple[str, Sequence[str]]] = []
        for term in self._corpus.glossary.terms:
            listed.append((term.source, [term.target]))
        for entry in self._corpus.entries.values():
            if entry.type == "term":
                listed.append((entry.source, entry.references))

        first_spellings: dict[str, str] = {}
        renderings: dict[str, list[str]] = {}
        for source, targets in listed:
            spelling = first_spellings.setdefault(duplicate_key(source), source)
            known = renderings.setdefault(spelling, [])
            known += [target for target in targets if target not in known]
        return renderings

    def renderings_in(self, segments: "Iterable[Segment]") -> "list[TermVariants]":
        """Count each term's renderings in some segments. The least consistent term is first."""
        from transjury_scoring.variants import count_renderings

        languages = self._languages
        return count_renderings(segments, self.known, languages.source, languages.target)

    def segments_of(self, name: str, source: str, translation: str) -> "Iterable[Segment]":
        """Align a document with its translation. `name` is its path, which tells its format."""
        from transjury_scoring import documents
        from transjury_scoring.variants import aligned_segments

        file_format = documents.format_of(name) or documents.MYST
        return aligned_segments(
            name,
            documents.parse(source, file_format),
            documents.parse(translation, file_format),
            language(self._languages.source),
            language(self._languages.target),
        )

    def is_split(self, translated: Sequence[tuple[Entry, str]]) -> dict[str, bool]:
        """Say, for each term that some documents use, whether it has more than one rendering."""
        if not self.known:
            return {}
        sample = _sample(translated)
        key = tuple((document.id, text) for document, text in sample)
        if key not in self._split_terms:
            segments: list[Segment] = []
            for document, text in sample:
                segments += self.segments_of(document.path, document.source, text)
            counted = self.renderings_in(segments)
            self._split_terms[key] = {each.term: each.strays > 0 for each in counted}
        return self._split_terms[key]


def _sample(translated: Sequence[tuple[Entry, str]]) -> list[tuple[Entry, str]]:
    sample = []
    characters = 0
    for document, text in translated:
        if characters >= _SAMPLE_CHARACTERS:
            break
        sample.append((document, text))
        characters += len(document.source)
    return sample
