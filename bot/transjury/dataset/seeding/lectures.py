"""`seed lectures`: sentences and paragraphs from lectures and their published translations."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rapidfuzz import fuzz, process

from transjury.analysis.corpus import Corpus
from transjury.dataset.seeding.admission import NEAR_DUPLICATE, Seeded, objections
from transjury.dataset.seeding.completion import complete
from transjury.dataset.seeding.documents import pair_files
from transjury.dataset.seeding.domains import Domains
from transjury.dataset.seeding.likeness import refuse_other_languages
from transjury.dataset.seeding.passages import Passage, PassageFinder
from transjury.records.base import digest
from transjury.records.entries import Entry, EntryType, duplicate_key, id_from_content
from transjury.store import Store

_MOST_NAMED = 10


@dataclass(frozen=True, slots=True)
class _Candidate:
    passage: Passage
    lecture: str
    domain: str | None
    merit: tuple[int, int, str]


def seed_lectures(store: Store, sources: Path, targets: Path) -> Seeded:
    """Fill the benchmark up to its targets. What it already holds is left as it is."""
    corpus = Corpus(store)
    files, unpaired = pair_files(sources, targets)
    held = Counter(entry.type for entry in corpus.entries.values())
    # Paragraphs first: they are scarcer, and their sentences are taken only as a last resort.
    wanted: dict[EntryType, int] = {
        "paragraph": corpus.config.targets.paragraphs - held["paragraph"],
        "sentence": corpus.config.targets.sentences - held["sentence"],
    }
    if max(wanted.values()) <= 0:
        return Seeded([], ["The targets in config.yaml are met. Raise them to seed more."])
    picker = _Picker(corpus, files, sources.resolve().name)
    picker.refuse_other_languages()
    added, notes = [], []
    for entry_type, count in wanted.items():
        picked = picker.pick(entry_type, count)
        if entry_type == "sentence" and len(picked) < count:
            picked += picker.pick(entry_type, count - len(picked), from_paragraphs=True)
        added += picked
        if len(picked) < count:
            short = count - len(picked)
            notes.append(f"{entry_type.title()}s are {short:,} short of the target: no more fit.")
    if notes and not corpus.glossary.terms:
        notes.append(
            "Plain prose is taken only where both sides share a figure, a name or a known term. "
            "Set glossary_path in config.yaml to find more."
        )
    store.add_seeded("lectures", added)
    if picker.unplaced:
        notes.append(picker.domains.fallback_note(picker.unplaced))
    if unpaired:
        named = ", ".join(unpaired[:_MOST_NAMED]) + (", …" if unpaired[_MOST_NAMED:] else "")
        notes.append(f"Skipped, as they are in one folder only ({len(unpaired):,}): {named}")
    return Seeded(added, notes)


class _Picker:
    def __init__(self, corpus: Corpus, files: dict[str, tuple[Path, Path]], folder: str) -> None:
        self._corpus, self._folder = corpus, folder
        self.domains = Domains(corpus)
        self.unplaced = 0
        self._candidates = list(self._read(files))
        self._ids = set(corpus.entries)
        self._taken = [duplicate_key(e.source) for e in corpus.entries.values() if e.type != "term"]

    def refuse_other_languages(self) -> None:
        pairs = [(one.passage.source, one.passage.reference) for one in self._candidates]
        refuse_other_languages(pairs, self._corpus.config.language_pair, "folders")

    def pick(self, entry_type: EntryType, count: int, from_paragraphs: bool = False) -> list[Entry]:
        """Each time from the domain that has fewest, and there from the lecture used least."""
        piles: dict[str, dict[str, list[_Candidate]]] = defaultdict(lambda: defaultdict(list))
        for candidate in sorted(self._candidates, key=lambda candidate: candidate.merit):
            if candidate.passage.type == entry_type:
                domain = candidate.domain or self.domains.fallback
                piles[domain][candidate.lecture].append(candidate)
        held = Counter(e.domain for e in self._corpus.entries.values() if e.type == entry_type)
        used: Counter[str] = Counter()
        picked: list[Entry] = []
        while piles and len(picked) < count:
            domain = min(piles, key=lambda name: (held[name], name))
            best = max(
                (pile[-1] for pile in piles[domain].values()),
                key=lambda top: (top.passage.markup > 0, -used[top.lecture], top.merit),
            )
            piles[domain][best.lecture].pop()
            if not piles[domain][best.lecture]:
                del piles[domain][best.lecture]
            if not piles[domain]:
                del piles[domain]
            if entry := self._admit(best, domain, from_paragraphs):
                picked.append(entry)
                held[domain] += 1
                used[best.lecture] += 1
        return picked

    def _read(self, files: dict[str, tuple[Path, Path]]) -> Iterator[_Candidate]:
        finder = PassageFinder(self._corpus)
        for name, paths in files.items():
            document, passages = finder.read(name, paths)
            around = self.domains.of_lecture(document.blocks)
            for passage in passages:
                signs = self.domains.signs(passage.prose)
                # The digest breaks ties without favouring the top of a lecture.
                merit = passage.markup, min(signs.total(), 2), digest(passage.source)
                yield _Candidate(passage, name, self.domains.choose(signs, around), merit)

    def _admit(self, candidate: _Candidate, domain: str, from_paragraphs: bool) -> Entry | None:
        passage = candidate.passage
        key = duplicate_key(passage.source)
        if not from_paragraphs and any(key in taken for taken in self._taken):
            return None
        entry = Entry(
            id=id_from_content(passage.type, passage.source),
            type=passage.type,
            source=passage.source,
            reference=passage.reference,
            domain=domain,
            origin=f"{self._folder}/{candidate.lecture}:{passage.line}",
        )
        if entry.id in self._ids or self._repeats(key) or objections(entry, self._corpus.config):
            return None
        self._ids.add(entry.id)
        self._taken.append(key)
        self.unplaced += candidate.domain is None
        return complete(entry, self._corpus)

    def _repeats(self, key: str) -> bool:
        near = process.extractOne(key, self._taken, scorer=fuzz.ratio, score_cutoff=NEAR_DUPLICATE)
        return near is not None
