"""Picking the extracts that become entries, spread over domains and lectures."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from transjury.analysis.corpus import Corpus
from transjury.dataset.completion import complete
from transjury.dataset.entry_checks import objections
from transjury.dataset.seeding.domains import DomainGuesser
from transjury.dataset.seeding.extracts import Extract, ExtractFinder
from transjury.dataset.seeding.sentences import is_near_duplicate
from transjury.records.base import digest
from transjury.records.entries import Entry, EntryType, duplicate_key, id_from_content

_MOST_TERMS_COUNTED = 2


class _Merit(NamedTuple):
    """How good an extract would be as an entry. The fields are compared in order."""

    markup_kinds: int
    terms: int
    tie_breaker: str  # A hash, so that the top of a lecture is not favoured.


@dataclass(frozen=True, slots=True)
class RatedExtract:
    """An extract that could become an entry. `domain` is None if it shows no sign of one."""

    extract: Extract
    lecture: str
    domain: str | None
    merit: _Merit


def find_candidates(
    corpus: Corpus, files: dict[str, tuple[Path, Path]], domains: DomainGuesser
) -> list[RatedExtract]:
    """Return the extracts of all the lectures, each with its domain and its merit."""
    finder = ExtractFinder(corpus)
    candidates = []
    for name, paths in files.items():
        document, extracts = finder.read(name, paths)
        lecture_terms = domains.count_terms_in_blocks(document.blocks)
        for extract in extracts:
            terms = domains.count_terms(extract.prose)
            term_count = min(terms.total(), _MOST_TERMS_COUNTED)
            merit = _Merit(extract.markup_kinds, term_count, digest(extract.source))
            candidates.append(
                RatedExtract(extract, name, domains.choose(terms, lecture_terms), merit)
            )
    return candidates


class Picker:
    """Turns candidates into entries. `without_domain` counts those filed under the fallback."""

    def __init__(
        self, corpus: Corpus, candidates: list[RatedExtract], fallback_domain: str, folder_name: str
    ) -> None:
        self.without_domain = 0
        self._corpus = corpus
        self._candidates = sorted(candidates, key=lambda candidate: candidate.merit)
        self._fallback_domain = fallback_domain
        self._folder_name = folder_name
        self._taken_ids = set(corpus.entries)
        longer_entries = [entry for entry in corpus.entries.values() if entry.type != "term"]
        self._taken_sources = [duplicate_key(entry.source) for entry in longer_entries]

    def pick(self, entry_type: EntryType, count: int, *, allow_parts: bool = False) -> list[Entry]:
        """Return up to `count` new entries. Each goes to the domain that has fewest.

        `allow_parts` also takes an extract that is part of an entry, like a paragraph's sentence.
        """
        queues = self._queues(entry_type)
        stored = [entry for entry in self._corpus.entries.values() if entry.type == entry_type]
        per_domain = Counter(entry.domain for entry in stored)
        per_lecture: Counter[str] = Counter()
        picked: list[Entry] = []
        while queues and len(picked) < count:
            domain = min(queues, key=lambda name: (per_domain[name], name))
            candidate = _take_best(queues[domain], per_lecture)
            if not queues[domain]:
                del queues[domain]
            entry = self._make_entry(candidate, domain, allow_parts)
            if entry:
                picked.append(entry)
                per_domain[domain] += 1
                per_lecture[candidate.lecture] += 1
        return picked

    def _queues(self, entry_type: EntryType) -> dict[str, dict[str, list[RatedExtract]]]:
        """Group one type's candidates by domain and then by lecture. The best of each is last."""
        queues: dict[str, dict[str, list[RatedExtract]]] = defaultdict(lambda: defaultdict(list))
        for candidate in self._candidates:
            if candidate.extract.type == entry_type:
                domain = candidate.domain or self._fallback_domain
                queues[domain][candidate.lecture].append(candidate)
        return queues

    def _make_entry(self, candidate: RatedExtract, domain: str, allow_parts: bool) -> Entry | None:
        """Return the candidate as an entry, unless it repeats one or would fail a check."""
        extract = candidate.extract
        source_key = duplicate_key(extract.source)
        if not allow_parts and any(source_key in taken for taken in self._taken_sources):
            return None
        entry = Entry(
            id=id_from_content(extract.type, extract.source),
            type=extract.type,
            source=extract.source,
            reference=extract.reference,
            domain=domain,
            origin=f"{self._folder_name}/{candidate.lecture}:{extract.line}",
        )
        if entry.id in self._taken_ids or is_near_duplicate(source_key, self._taken_sources):
            return None
        if objections(entry, self._corpus.config):
            return None
        self._taken_ids.add(entry.id)
        self._taken_sources.append(source_key)
        if candidate.domain is None:
            self.without_domain += 1
        return complete(entry, self._corpus)


def _take_best(by_lecture: dict[str, list[RatedExtract]], times_used: Counter[str]) -> RatedExtract:
    """Remove and return the best candidate: one with markup, then from the least used lecture."""

    def rank(lecture: str) -> tuple[bool, int, _Merit]:
        merit = by_lecture[lecture][-1].merit
        return merit.markup_kinds > 0, -times_used[lecture], merit

    lecture = max(by_lecture, key=rank)
    best = by_lecture[lecture].pop()
    if not by_lecture[lecture]:
        del by_lecture[lecture]
    return best
