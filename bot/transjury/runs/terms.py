"""A glossary as a run uses it: whole for a prompt, or only the terms that a source holds."""

import re
from functools import cached_property

from transjury.records.config import LanguagePair
from transjury.records.glossary import Glossary
from transjury_scoring.glossary import Matcher, Term
from transjury_scoring.languages import language


class Terms:
    """The terms of one version of the glossary, each as a source and a target."""

    def __init__(self, glossary: Glossary, languages: LanguagePair) -> None:
        self.digest = glossary.digest
        self.all = [(term.source, term.target) for term in glossary.terms]
        self.languages = languages
        self._by_source: dict[str, list[Term]] = {}

    def within(self, source: str) -> list[Term]:
        """Return the terms that occur in a source."""
        if source not in self._by_source:
            self._by_source[source] = self._matcher.find(source)
        return self._by_source[source]

    def substitute(self, source: str) -> str:
        """Return a source with each term replaced by its target. A longer term wins."""
        terms = sorted(self.within(source), key=lambda term: -len(term[0]))
        if not terms:
            return source
        pattern = "|".join(f"({re.escape(written)})" for written, _ in terms)
        if language(self.languages.source).spaced:
            pattern = rf"(?<!\w)(?:{pattern})(?!\w)"

        def target(match: re.Match[str]) -> str:
            group = match.lastindex or 1  # each term has one group, counted from 1
            return terms[group - 1][1]

        return re.sub(pattern, target, source, flags=re.IGNORECASE)

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self.all, self.languages.source, self.languages.target)
