"""A qebench checkout, read into our records."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from transjury.dataset.importers.qebench import formats
from transjury.records.base import Person, digest
from transjury.records.entries import ENTRY_TYPES, Context, Entry, EntryType
from transjury.records.errors import UserError
from transjury.records.judgments import Judgment, Side
from transjury.records.outputs import Output, System
from transjury.records.runs import Run
from transjury.records.translations import Explanation, Reason, Translation
from transjury.store import Store
from transjury.store.files import read_yaml
from transjury_scoring.documents import features

REFERENCE = "human-reference"
_REASONS: dict[str, Reason] = {
    "formal-register": "register",
    "informal-register": "register",
    "regional": "region",
    "contextual": "context",
    "abbreviation": "abbreviation",
    "alt-technical": "technical",
}


class Checkout:
    """Ids come from content, so reading the same checkout again gives the same ids."""

    def __init__(self, path: Path, now: datetime) -> None:
        self.path = path
        self._outputs = formats.log(path, "model-outputs", formats.Output)
        self._judgments = formats.log(path, "judgments", formats.Judgment)
        self._attempts = formats.log(path, "translations", formats.Attempt)
        self._now = now
        files = Store(path)  # config.yaml and prompts/ are where we keep ours
        self.config = read_yaml(files.config_path, formats.Config)
        self.prompts = {name: files.prompt(name) for name in files.prompt_names()}
        self.entries: dict[str, Entry] = {}
        self.systems: dict[str, System] = {}
        self.runs: list[Run] = []
        self.outputs: dict[str, list[Output]] = defaultdict(list)
        self.judgments: list[Judgment] = []
        self.translations: list[Translation] = []
        self.explanations: list[Explanation] = []
        self._seen: Counter[str] = Counter()
        problems: list[str] = []
        for read in self._steps():
            try:
                read()
            except UserError as error:
                problems += error.problems
        if problems:
            raise UserError(*problems)

    def _steps(self) -> Iterator[Callable[[], None]]:
        for entry_type in ENTRY_TYPES:
            for path in sorted((self.path / "data" / f"{entry_type}s").glob("*.json")):
                yield partial(self._read_entries, path, entry_type)
        # In qebench a later run replaces an earlier one, so the latest is what voters see.
        for path in sorted(self._outputs.files(), key=self._started, reverse=True):
            yield partial(self._read_outputs, path)
        for path in self._judgments.files():
            yield partial(self._read_judgments, path)
        for path in self._attempts.files():
            yield partial(self._read_translations, path)

    def _read_entries(self, path: Path, entry_type: EntryType) -> None:
        # `qebench add` names the file after the contributor.
        seeded = path.stem.startswith("_") or path.stem.replace("_", "-") in self.config.domains
        for row in formats.read_entries(path):
            entry = Entry(
                id=row.id,
                type=entry_type,
                source=row.en,
                reference=row.zh,
                domain=row.domain,
                difficulty=row.difficulty,
                alternatives=row.alternatives,
                contexts=tuple(Context(text=use.text, origin=use.source) for use in row.contexts),
                key_terms=row.key_terms,
                features=() if entry_type == "term" else features(row.en),
                origin=_origin(row),
                author=None if seeded else Person(login=path.stem),
            )
            if self.entries.setdefault(entry.id, entry) is not entry:
                raise UserError(f"{path}: the id {entry.id} is used twice")

    def _read_outputs(self, path: Path) -> None:
        run, started = f"qebench-{digest(path.name)}", self._started(path)
        systems: dict[tuple[str, str], System] = {}
        for row in self._outputs.read_file(path):
            key = (row.model, row.prompt_template)
            if key not in systems:
                systems[key] = self._system(*key, started, row.provider)
            self.outputs[systems[key].id].append(
                Output(
                    system=systems[key].id,
                    entry=row.entry_id,
                    source_digest=digest(row.source_text),
                    text=row.translated_text,
                    status="ok" if row.translated_text.strip() else "refused",
                    run=run,
                    input_tokens=row.input_tokens,
                    output_tokens=row.output_tokens,
                    # qebench writes 0 for a model whose price it does not know.
                    cost=row.cost_usd or None,
                    latency_ms=row.latency_ms or None,
                )
            )
        if systems:
            ids = tuple(system.id for system in systems.values())
            self.runs.append(
                Run(id=run, words=f"qebench {path.stem}", systems=ids, started=started)
            )

    def _read_judgments(self, path: Path) -> None:
        for row in self._judgments.read_file(path):
            shared = isinstance(row, formats.Consensus)
            names = (row.models[0], row.models[-1]) if shared else (row.model_a, row.model_b)
            scores = (row, row) if shared else (row.score_a, row.score_b)
            a, b = (
                self._side(name, row.timestamp, row.translation if shared else None, *marks)
                for name, marks in zip(names, _out_of_five(scores), strict=True)
            )
            self.judgments.append(
                Judgment(
                    pair=self._id("judgment", path.stem, row.entry_id, row.timestamp),
                    entry=row.entry_id,
                    a=a,
                    b=b,
                    winner="tie" if shared else row.winner,
                    voter=Person(login=path.stem),
                    at=row.timestamp,
                    via="consensus" if shared else "import",
                    note=(row.suggestion or "") if shared else "",
                )
            )

    def _read_translations(self, path: Path) -> None:
        for row in self._attempts.read_file(path):
            translation = Translation(
                id=self._id("translation", path.stem, row.entry_id, row.timestamp),
                entry=row.entry_id,
                text=row.attempt,
                author=Person(login=path.stem),
                at=row.timestamp,
                confidence=row.confidence,
                notes=row.notes or "",
            )
            self.translations.append(translation)
            if typed := row.diff_reason:
                reason = _REASONS.get(typed, "other")
                # Our reasons are coarser than qebench's; the note keeps the difference.
                note = typed if reason in ("register", "other") and typed != reason else ""
                self.explanations.append(
                    Explanation(
                        translation=translation.id, reason=reason, note=note, at=row.timestamp
                    )
                )

    def _side(
        self,
        name: str,
        at: datetime,
        text: str | None,
        accuracy: float | None,
        fluency: float | None,
    ) -> Side:
        if name == REFERENCE:
            return Side(is_reference=True, text=text, accuracy=accuracy, fluency=fluency)
        model, _, prompt = name.rpartition(":") if ":" in name else (name, "", "")
        system = self._system(model, prompt, at)
        return Side(system=system.id, text=text, accuracy=accuracy, fluency=fluency)

    def _system(self, model: str, prompt: str, at: datetime, provider: str = "") -> System:
        system_id = digest("qebench", model, prompt)
        if system_id not in self.systems:
            text = self.prompts.get(prompt)
            self.systems[system_id] = System(
                id=system_id,
                model=model,
                prompt=prompt,
                kind="imported",
                provider=provider,
                prompt_text=text or "",
                shown_glossary="{glossary}" in text if text else prompt == "action-new",
                created=at,
            )
        return self.systems[system_id]

    def _id(self, kind: str, login: str, entry: str, at: datetime) -> str:
        key = digest(kind, login.casefold(), entry, at.isoformat())
        self._seen[key] += 1
        return f"qebench-{digest(key, str(self._seen[key]))}"

    def _started(self, path: Path) -> datetime:
        """A run's file name ends in its Unix time."""
        seconds = re.search(r"(?<!\d)\d{10}(?!\d)", path.stem)
        return datetime.fromtimestamp(int(seconds[0]), UTC) if seconds else self._now


def _origin(row: formats.Entry) -> str:
    """Scores of a reference name no voter and so are no judgment, but they are kept with it."""
    scores = ", ".join(f"{name} {score}" for name, score in (row.human_scores or {}).items())
    return "; ".join(filter(None, [row.source, scores and f"human scores: {scores}"]))


def _out_of_five(sides: tuple[formats.Scores | None, ...]) -> list[list[float | None]]:
    """Early judgments are scored 1-10, and only a score above 5 gives that away."""
    marks = [[side.accuracy, side.fluency] for side in (each or formats.Scores() for each in sides)]
    if all(mark is None or mark <= 5 for side in marks for mark in side):
        return marks
    return [[mark and round((max(mark, 1) - 1) * 5 / 9, 2) for mark in side] for side in marks]
