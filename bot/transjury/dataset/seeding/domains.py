"""Guessing which of the configured domains a text belongs to, from the terms that it uses."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from transjury.analysis.corpus import Corpus
from transjury.store.starter import starter_store
from transjury_scoring.documents import Block
from transjury_scoring.glossary import Matcher

_CATCH_ALL_NAMES = ("other", "general")
_WEIGHT_OF_SURROUNDINGS = 1.5  # as many terms of the text itself
# To be about a domain, a document must use its terms this often. A long one needs more uses.
_LEAST_USES = 3
_LEAST_USES_PER_BLOCK = 0.03


class DomainGuesser:
    """Knows a domain by its name, its term entries, and glossary terms that name it as context.

    The starter terms add to these, so that a benchmark with no terms yet can be seeded.
    `fallback` is the domain for a text that shows no sign of any.
    """

    def __init__(self, corpus: Corpus) -> None:
        names = corpus.config.domains
        self._by_spelling = {_spelling(name): name for name in names}
        catch_alls = [name for name in names if name.casefold() in _CATCH_ALL_NAMES]
        self.fallback = catch_alls[0] if catch_alls else names[0]
        self._has_catch_all = bool(catch_alls)

        terms_with_domain = []
        for term, label in _labelled_terms(corpus):
            domain = self.named(label)
            if domain and domain not in catch_alls:
                terms_with_domain.append((term, domain))
        languages = corpus.config.language_pair
        self._matcher = Matcher(terms_with_domain, languages.source, languages.target)

    def named(self, label: str) -> str | None:
        """Return the domain that a label names, however the label is spelled."""
        return self._by_spelling.get(_spelling(label))

    def count_terms(self, prose: str) -> Counter[str]:
        """Count the different terms of each domain that a text uses."""
        return Counter(domain for _, domain in self._matcher.find_in_prose(prose))

    def count_terms_in_blocks(self, blocks: Iterable[Block]) -> Counter[str]:
        """Count terms block by block, so that a term used throughout a lecture weighs more."""
        counts: Counter[str] = Counter()
        for block in blocks:
            if block.prose:
                counts.update(self.count_terms(block.prose))
        return counts

    def of_document(self, blocks: Iterable[Block]) -> str:
        """Return the domain whose terms a document uses most."""
        prose_blocks = [block for block in blocks if block.prose]
        counts = self.count_terms_in_blocks(prose_blocks)
        domain = max(sorted(counts), key=counts.__getitem__, default=self.fallback)
        # Prompts tell the model the domain, so a few stray terms must not decide it.
        least_uses = max(_LEAST_USES, _LEAST_USES_PER_BLOCK * len(prose_blocks))
        if counts[domain] < least_uses and self._has_catch_all:
            return self.fallback
        return domain

    def choose(self, own: Counter[str], surrounding: Counter[str]) -> str | None:
        """Return the likeliest domain, given the counts of terms in a text and around it."""
        highest = max(surrounding.values(), default=1)
        weights = {}
        for domain in sorted({*own, *surrounding}):
            weights[domain] = own[domain] + _WEIGHT_OF_SURROUNDINGS * surrounding[domain] / highest
        return max(weights, key=lambda domain: weights[domain], default=None)

    def fallback_note(self, count: int) -> str:
        return f"No domain could be told for {count:,} of them, now filed under '{self.fallback}'."


def _labelled_terms(corpus: Corpus) -> Iterator[tuple[str, str]]:
    """Yield terms, each with a label that may name a domain.

    The most trusted come first, because the matcher keeps a term's first label.
    """
    for name in corpus.config.domains:
        yield name, name
    for entry in corpus.entries.values():
        if entry.type == "term":
            yield entry.source, entry.domain
    starter = starter_store()
    for term in (*corpus.glossary.terms, *starter.glossary().terms):
        yield term.source, term.context
    for entry in starter.entries().values():
        # Its other one-word terms, such as "range" and "support", were chosen to be ambiguous.
        if entry.type == "term" and " " in entry.source:
            yield entry.source, entry.domain


def _spelling(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()
