"""A qebench checkout, read into our records."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from transjury.dataset.importers.qebench import formats
from transjury.records.base import Person, digest
from transjury.records.entries import Context, Entry, EntryType
from transjury.records.errors import UserError
from transjury.records.judgments import Judgment, Side
from transjury.records.outputs import Output, System
from transjury.records.runs import Run
from transjury.records.translations import Explanation, Reason, Translation
from transjury.store import Store
from transjury.store.files import read_yaml
from transjury_scoring.documents import features

REFERENCE = "human-reference"
_QEBENCH_TYPES = ("term", "sentence", "paragraph")
_REASONS: dict[str, Reason] = {
    "formal-register": "register",
    "informal-register": "register",
    "regional": "region",
    "contextual": "context",
    "abbreviation": "abbreviation",
    "alt-technical": "technical",
}


class Checkout:
    """All that a checkout holds. Making one reads every file, and reports every damaged one.

    Ids come from content, so reading the same checkout again gives the same ids.
    """

    def __init__(self, path: Path, now: datetime) -> None:
        self.path = path
        self._output_folder = formats.results_folder(path, "model-outputs", formats.Output)
        self._judgment_folder = formats.results_folder(path, "judgments", formats.Judgment)
        self._attempt_folder = formats.results_folder(path, "translations", formats.Attempt)
        self._now = now
        files = Store(path)  # qebench keeps config.yaml and prompts/ where we do.
        self.config = read_yaml(files.config_path, formats.Config)
        self.prompts = {name: files.prompt(name) for name in files.prompt_names()}
        self.entries: dict[str, Entry] = {}
        self.systems: dict[str, System] = {}
        self.runs: list[Run] = []
        self.outputs: dict[str, list[Output]] = defaultdict(list)
        self.judgments: list[Judgment] = []
        self.translations: list[Translation] = []
        self.explanations: list[Explanation] = []
        self._id_counts: Counter[str] = Counter()
        problems: list[str] = []
        for read_file in self._file_readers():
            try:
                read_file()
            except UserError as error:
                problems += error.problems
        if problems:
            raise UserError(*problems)

    def _file_readers(self) -> Iterator[Callable[[], None]]:
        """Yield, for each file in order, a function that reads it."""
        for entry_type in _QEBENCH_TYPES:
            for path in sorted((self.path / "data" / f"{entry_type}s").glob("*.json")):
                yield partial(self._read_entries, path, entry_type)
        # In qebench a later run replaces an earlier one, so the latest is what voters see.
        for path in sorted(self._output_folder.files(), key=self._started, reverse=True):
            yield partial(self._read_outputs, path)
        for path in self._judgment_folder.files():
            yield partial(self._read_judgments, path)
        for path in self._attempt_folder.files():
            yield partial(self._read_translations, path)

    def _read_entries(self, path: Path, entry_type: EntryType) -> None:
        # `qebench add` names the file after the contributor.
        is_seeded = path.stem.startswith("_") or path.stem.replace("_", "-") in self.config.domains
        author = None if is_seeded else Person(login=path.stem)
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
                author=author,
            )
            if entry.id in self.entries:
                raise UserError(f"{path}: the id {entry.id} is used twice")
            self.entries[entry.id] = entry

    def _read_outputs(self, path: Path) -> None:
        """Read one run's file."""
        run_id = f"qebench-{digest(path.name)}"
        started = self._started(path)
        ids_by_name: dict[tuple[str, str], str] = {}
        for row in self._output_folder.read_file(path):
            name = (row.model, row.prompt_template)
            if name not in ids_by_name:
                ids_by_name[name] = self._system(*name, started, row.provider).id
            output = Output(
                system=ids_by_name[name],
                entry=row.entry_id,
                source_digest=digest(row.source_text),
                text=row.translated_text,
                status="ok" if row.translated_text.strip() else "refused",
                run=run_id,
                input_tokens=row.input_tokens,
                output_tokens=row.output_tokens,
                # qebench writes 0 for a model whose price it does not know.
                cost=row.cost_usd or None,
                latency_ms=row.latency_ms or None,
            )
            self.outputs[output.system].append(output)
        if ids_by_name:
            systems = tuple(ids_by_name.values())
            words = f"qebench {path.stem}"
            self.runs.append(Run(id=run_id, words=words, systems=systems, started=started))

    def _read_judgments(self, path: Path) -> None:
        """Read one person's votes. The file is named after their login."""
        for row in self._judgment_folder.read_file(path):
            is_consensus = isinstance(row, formats.Consensus)
            if is_consensus:
                scores_a, scores_b = _out_of_five(row, row)
                a = self._side(row.models[0], row.timestamp, scores_a, row.translation)
                b = self._side(row.models[-1], row.timestamp, scores_b, row.translation)
            else:
                scores_a, scores_b = _out_of_five(row.score_a, row.score_b)
                a = self._side(row.model_a, row.timestamp, scores_a)
                b = self._side(row.model_b, row.timestamp, scores_b)
            judgment = Judgment(
                pair=self._new_id("judgment", path.stem, row.entry_id, row.timestamp),
                entry=row.entry_id,
                a=a,
                b=b,
                winner="tie" if is_consensus else row.winner,
                voter=Person(login=path.stem),
                at=row.timestamp,
                via="consensus" if is_consensus else "import",
                note=(row.suggestion or "") if is_consensus else "",
            )
            self.judgments.append(judgment)

    def _read_translations(self, path: Path) -> None:
        """Read one person's translations. The file is named after their login."""
        for row in self._attempt_folder.read_file(path):
            translation = Translation(
                id=self._new_id("translation", path.stem, row.entry_id, row.timestamp),
                entry=row.entry_id,
                text=row.attempt,
                author=Person(login=path.stem),
                at=row.timestamp,
                confidence=row.confidence,
                notes=row.notes or "",
            )
            self.translations.append(translation)
            if row.diff_reason:
                self.explanations.append(_explanation(translation, row.diff_reason))

    def _side(
        self, name: str, at: datetime, scores: formats.Scores, text: str | None = None
    ) -> Side:
        """Return a side of a vote. qebench names it `model:prompt`, a model, or the reference."""
        if name == REFERENCE:
            return Side(
                is_reference=True, text=text, accuracy=scores.accuracy, fluency=scores.fluency
            )
        model, prompt = name.rsplit(":", 1) if ":" in name else (name, "")
        system = self._system(model, prompt, at)
        return Side(system=system.id, text=text, accuracy=scores.accuracy, fluency=scores.fluency)

    def _system(self, model: str, prompt: str, at: datetime, provider: str = "") -> System:
        """Return the system of a model and prompt, and make it if this is its first mention."""
        system_id = digest("qebench", model, prompt)
        if system_id not in self.systems:
            prompt_text = self.prompts.get(prompt, "")
            # Without the prompt's file, go by the one qebench prompt that is known to show it.
            shown_glossary = "{glossary}" in prompt_text if prompt_text else prompt == "action-new"
            self.systems[system_id] = System(
                id=system_id,
                model=model,
                prompt=prompt,
                kind="imported",
                provider=provider,
                prompt_text=prompt_text,
                shown_glossary=shown_glossary,
                created=at,
            )
        return self.systems[system_id]

    def _new_id(self, kind: str, login: str, entry: str, at: datetime) -> str:
        """Return an id for a line of a log. Two equal lines get different ids."""
        key = digest(kind, login.casefold(), entry, at.isoformat())
        self._id_counts[key] += 1
        return f"qebench-{digest(key, str(self._id_counts[key]))}"

    def _started(self, path: Path) -> datetime:
        """Return when a run started, from the Unix time in its file's name."""
        seconds = re.search(r"(?<!\d)\d{10}(?!\d)", path.stem)
        return datetime.fromtimestamp(int(seconds[0]), UTC) if seconds else self._now


def _origin(row: formats.Entry) -> str:
    """Return where an entry is from, with any scores of its reference.

    Those scores name no voter, so they cannot be stored as a judgment.
    """
    parts = [row.source] if row.source else []
    if row.human_scores:
        scores = ", ".join(f"{name} {score}" for name, score in row.human_scores.items())
        parts.append(f"human scores: {scores}")
    return "; ".join(parts)


def _explanation(translation: Translation, typed_reason: str) -> Explanation:
    reason = _REASONS.get(typed_reason, "other")
    # Our reasons are coarser than qebench's, so the note keeps the difference.
    is_coarser = reason in ("register", "other") and typed_reason != reason
    note = typed_reason if is_coarser else ""
    return Explanation(translation=translation.id, reason=reason, note=note, at=translation.at)


def _out_of_five(
    a: formats.Scores | None, b: formats.Scores | None
) -> tuple[formats.Scores, formats.Scores]:
    """Return the scores of both sides on the scale from 0 to 5.

    Early judgments were scored from 1 to 10, and only a score above 5 gives that away.
    """
    a = a or formats.Scores()
    b = b or formats.Scores()
    scores = (a.accuracy, a.fluency, b.accuracy, b.fluency)
    if all(score is None or score <= 5 for score in scores):
        return a, b
    return (
        formats.Scores(accuracy=_from_ten(a.accuracy), fluency=_from_ten(a.fluency)),
        formats.Scores(accuracy=_from_ten(b.accuracy), fluency=_from_ten(b.fluency)),
    )


def _from_ten(score: float | None) -> float | None:
    if score is None:
        return None
    return round((max(score, 1) - 1) * 5 / 9, 2)
