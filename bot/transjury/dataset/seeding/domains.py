"""Which of the configured domains a text belongs to, going by the terms it uses."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from transjury.analysis.corpus import Corpus
from transjury.bundled import bundled
from transjury.store import Store
from transjury_scoring.documents import Block
from transjury_scoring.glossary import Matcher

_CATCH_ALLS = ("other", "general")


class Domains:
    """A domain is known by its name, its term entries, and glossary terms that name it as context.

    The starter terms add to these, so that a benchmark with no terms yet can be seeded.
    """

    def __init__(self, corpus: Corpus) -> None:
        names = corpus.config.domains
        self._by_spelling = {_spelling(name): name for name in names}
        catch_alls = (name for name in names if name.casefold() in _CATCH_ALLS)
        self.fallback = next(catch_alls, names[0])
        known = (
            (term, domain)
            for term, label in _labelled_terms(corpus)
            if (domain := self.named(label)) and domain.casefold() not in _CATCH_ALLS
        )
        languages = corpus.config.language_pair
        self._matcher = Matcher(known, languages.source, languages.target)

    def named(self, label: str) -> str | None:
        return self._by_spelling.get(_spelling(label))

    def signs(self, prose: str) -> Counter[str]:
        """How many different terms of each domain a text uses."""
        return Counter(domain for _, domain in self._matcher.find_in_prose(prose))

    def choose(self, signs: Counter[str], around: Mapping[str, int]) -> str | None:
        """A text's own terms count one each. The leading domain around it counts one and a half."""
        most = max(around.values(), default=1)
        weights = {
            name: signs[name] + 1.5 * around.get(name, 0) / most for name in {*signs, *around}
        }
        return max(sorted(weights), key=weights.__getitem__, default=None)

    def of_lecture(self, blocks: Iterable[Block]) -> Counter[str]:
        """Each paragraph is counted on its own, so that a term used throughout weighs more."""
        return Counter(name for b in blocks if b.prose for name in self.signs(b.prose).elements())

    def fallback_note(self, count: int) -> str:
        return f"No domain could be told for {count:,} of them, now filed under '{self.fallback}'."


def _labelled_terms(corpus: Corpus) -> Iterator[tuple[str, str]]:
    """The most trusted first, as the matcher keeps a term's first label."""
    yield from ((name, name) for name in corpus.config.domains)
    yield from ((e.source, e.domain) for e in corpus.entries.values() if e.type == "term")
    yield from ((term.source, term.context) for term in corpus.glossary.terms)
    starter = Store(bundled("data").parent)
    yield from ((term.source, term.context) for term in starter.glossary().terms)
    # Its other one-word terms, such as "range" and "support", are there for being ambiguous.
    phrases = (e for e in starter.entries().values() if e.type == "term" and " " in e.source)
    yield from ((entry.source, entry.domain) for entry in phrases)


def _spelling(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()
