"""`Store`: where each kind of fact is kept, and how to read and write it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from transjury.records.alignments import Alignment
from transjury.records.ballots import Receipt
from transjury.records.base import digest
from transjury.records.config import Config
from transjury.records.decks import Deck, DeckText
from transjury.records.entries import ENTRY_TYPES, Entry, EntryFile, EntryType
from transjury.records.entry_types import TYPE_RULES
from transjury.records.errors import DamagedFileError, UserError
from transjury.records.glossary import Glossary
from transjury.records.judging import JudgeScore
from transjury.records.judgments import HeldVote, Judgment, Pair
from transjury.records.outputs import Output, System
from transjury.records.questions import Comparison, StoredDecision
from transjury.records.requests import Cancellation, Request, StoredReport
from transjury.records.runs import Batch, Run
from transjury.records.scores import Scores
from transjury.records.spending import Spend
from transjury.records.suites import CaseProgress, SuiteRun
from transjury.records.translations import Exercise, Explanation, Translation
from transjury.store.files import read_json, read_text, read_yaml, write_json, write_text
from transjury.store.language_pair import LanguagePairFile, check_against_entries
from transjury.store.record_folder import RecordFolder


class Store:
    """The files of the benchmark in one folder.

    Every read goes to the disk, so a store stays right when git moves the checkout.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self.config_path = root / "config.yaml"
        self.glossary_path = root / "data" / "glossary.json"
        self.prompts_folder = root / "prompts"
        self.suite_folder = root / "evals"
        results = root / "results"
        self.results_folder = results
        self.language_of_entries = LanguagePairFile(root / "data", "entries", self.entry_files)
        self.language_of_outputs = LanguagePairFile(results, "outputs", self._system_files)
        self.requests = RecordFolder(results / "requests", Request, sharded=True)
        self.reports = RecordFolder(results / "reports", StoredReport, sharded=True)
        self.cancellations = RecordFolder(results / "cancellations", Cancellation)
        self.comparisons = RecordFolder(results / "comparisons", Comparison)
        self.decisions = RecordFolder(results / "decisions", StoredDecision)
        self.runs = RecordFolder(results / "runs", Run, sharded=True)
        self.batches = RecordFolder(results / "batches", Batch)
        self.spending = RecordFolder(results / "spending", Spend)
        self.journal = RecordFolder(results / ".journal" / "outputs", Output)
        self.unsaved_spending = RecordFolder(results / ".journal" / "spending", Spend)
        self.spending_lock = results / ".journal" / "lock"
        self.suite_history = RecordFolder(results / "suite-history", SuiteRun, sharded=True)
        self.suite_progress = RecordFolder(results / "suite-progress", CaseProgress)
        self.systems = RecordFolder(results / "systems", System, before_add=self._before_new_system)
        self.outputs = RecordFolder(results / "model-outputs", Output)
        self.output_parts = RecordFolder(results / "output-parts", Output)
        self.scores = RecordFolder(results / "scores", Scores)
        self.alignments = RecordFolder(results / "alignments", Alignment, sharded=True)
        self.judge_scores = RecordFolder(results / "judge-scores", JudgeScore, sharded=True)
        self.pairs = RecordFolder(results / "pairs", Pair)
        self.judgments = RecordFolder(results / "judgments", Judgment, sharded=True)
        self.held_votes = RecordFolder(results / "held-votes", HeldVote, sharded=True)
        self.decks = RecordFolder(results / "decks", Deck)
        self.deck_texts = RecordFolder(results / "deck-texts", DeckText)
        self.receipts = RecordFolder(results / "ballots", Receipt, sharded=True)
        self.exercises = RecordFolder(results / "exercises", Exercise, sharded=True)
        self.translations = RecordFolder(results / "translations", Translation, sharded=True)
        self.explanations = RecordFolder(results / "explanations", Explanation, sharded=True)

    def record_folders(self) -> list[RecordFolder[Any]]:
        """Return every folder of records under `results/`."""
        return [value for value in vars(self).values() if isinstance(value, RecordFolder)]

    def config(self) -> Config:
        """Read `config.yaml`. A language pair that differs from the stored texts' is refused."""
        if not self.config_path.exists():
            raise UserError(
                f"{self.root.resolve()} is not a benchmark: it has no config.yaml. "
                "Pass --root DIR, or start one with 'transjury init DIR'."
            )
        config = read_yaml(self.config_path, Config)
        self.language_of_entries.check(config.language_pair)
        self.language_of_outputs.check(config.language_pair)
        return config

    def check_entry_languages(self, entries: Iterable[Entry]) -> None:
        """Refuse a changed pair in a benchmark that has no record of its pair."""
        if self.config_path.exists() and not self.language_of_entries.path.exists():
            check_against_entries(self.config().language_pair, entries)

    def glossary(self) -> Glossary:
        """Read the glossary's snapshot, which is empty until the glossary has been fetched."""
        if not self.glossary_path.exists():
            return Glossary()
        return read_json(self.glossary_path, Glossary)

    def save_glossary(self, glossary: Glossary) -> None:
        self.glossary()  # A damaged file is reported, and never overwritten.
        write_json(self.glossary_path, glossary)

    def prompt_names(self) -> list[str]:
        return sorted(path.stem for path in self.prompts_folder.glob("*.txt"))

    def prompt(self, name: str) -> str:
        return read_text(self.prompts_folder / f"{name}.txt")

    def entry_files(self) -> list[Path]:
        """Return the path of every file of entries, type by type."""
        paths: list[Path] = []
        for entry_type in ENTRY_TYPES:
            paths += sorted(self._entry_folder(entry_type).rglob("*.json"), key=str)
        return paths

    def read_entry_file(self, path: Path) -> tuple[Entry, ...]:
        return read_json(path, EntryFile).entries

    def write_entry_file(self, path: Path, entries: Iterable[Entry]) -> None:
        write_json(path, EntryFile(entries=tuple(entries)))

    def entries(self) -> dict[str, Entry]:
        """Read every entry, by id."""
        entries: dict[str, Entry] = {}
        for path in self.entry_files():
            for entry in self.read_entry_file(path):
                if entry.id in entries:
                    raise DamagedFileError(f"{path}: the id {entry.id} is used twice")
                entries[entry.id] = entry
        self.check_entry_languages(entries.values())
        return entries

    def entry_path(self, entry_type: EntryType, entry_id: str) -> Path:
        """Return the path for an entry that came on its own, through a form."""
        return self._entry_folder(entry_type) / digest(entry_id)[0] / f"{entry_id}.json"

    def add_updated_document(self, text: str) -> None:
        """Keep the whole new source that updates were cut from, under its digest."""
        write_text(self._updated_document_path(digest(text)), text)

    def updated_document(self, text_digest: str) -> str:
        return read_text(self._updated_document_path(text_digest))

    def add_seeded(self, name: str, entries: Iterable[Entry]) -> None:
        """Append new entries to the `_seed_NAME.json` of their type."""
        entries = list(entries)
        if entries and self.config_path.exists():
            self.language_of_entries.record(self.config().language_pair)
        for entry_type in ENTRY_TYPES:
            new = [entry for entry in entries if entry.type == entry_type]
            if not new:
                continue
            path = self._entry_folder(entry_type) / f"_seed_{name}.json"
            old = self.read_entry_file(path) if path.exists() else ()
            self.write_entry_file(path, [*old, *new])

    def update_entries(self, changed: Iterable[Entry]) -> None:
        """Rewrite entries in the files that hold them."""
        by_id = {entry.id: entry for entry in changed}
        for path in self.entry_files():
            old = self.read_entry_file(path)
            new = tuple(by_id.get(entry.id, entry) for entry in old)
            if new != old:
                self.write_entry_file(path, new)

    def latest_report(self, request: str) -> StoredReport | None:
        """Return a request's final report, or else its newest one."""
        reports = self.reports.under(request)
        return max(reports, key=lambda report: (report.final, report.at), default=None)

    def add_report(self, report: StoredReport) -> None:
        name = "final" if report.final else digest(report.at.isoformat(), report.markdown)
        self.reports.add(f"{report.request}/{name}", [report])

    def add_deck(self, deck: Deck) -> None:
        """Store a deck. Its file's name starts with a count, so the newest deck sorts last."""
        counts = [name.partition("-")[0] for name in self.decks.names()]
        count = 1 + max((int(count) for count in counts if count.isdecimal()), default=0)
        self.decks.add(f"{count:05}-{deck.id}", [deck])

    def latest_deck(self) -> Deck | None:
        names = self.decks.names()
        return self._deck_named(names[-1]) if names else None

    def deck(self, deck_id: str) -> Deck | None:
        """Return the deck with this id, without reading any other."""
        for name in self.decks.names():
            if name.endswith(f"-{deck_id}"):
                return self._deck_named(name)
        return None

    def pending_requests(self) -> list[Request]:
        """Return the accepted commands that have no final report, oldest first."""
        pending: list[Request] = []
        for name in self.requests.names():
            if f"{name}/final" not in self.reports:
                pending += self.requests.get(name)
        return sorted(pending, key=lambda request: (request.at, request.id))

    def _deck_named(self, name: str) -> Deck:
        decks = self.decks.get(name)
        if not decks:
            raise DamagedFileError(f"{self.decks.path(name)}: the file is empty")
        return decks[0]

    def _entry_folder(self, entry_type: EntryType) -> Path:
        return self.root / "data" / TYPE_RULES[entry_type].plural

    def _updated_document_path(self, text_digest: str) -> Path:
        return self._entry_folder("update") / "documents" / f"{text_digest}.txt"

    def _system_files(self) -> list[Path]:
        return self.systems.files()

    def _before_new_system(self) -> None:
        if self.config_path.exists():
            self.language_of_outputs.record(self.config().language_pair)
