"""What a run has to say, as plain text for a terminal and as Markdown for GitHub."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from transjury.reports import dollars, message, plural
from transjury.runs.calling import Trouble
from transjury.runs.comparison import Regression, compare
from transjury.runs.plan import Estimate, Task
from transjury.runs.results import Results, Table
from transjury_providers import Model, prices

MAX_REPORT_LENGTH = 60_000
_MOST_REASONS = 5
_MOST_IDS = 5


@dataclass
class Outcome:
    """All of it is plain text, and may quote anybody."""

    state: Literal["waiting", "done", "failed"]
    sentences: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    regressions: list[Regression] = field(default_factory=list)
    calls: int = 0

    @property
    def markdown(self) -> str:
        """Too long a report loses its examples first, and then its last tables."""
        text = message("run_report", outcome=self)
        if len(text) <= MAX_REPORT_LENGTH:
            return text
        last = next(n for n in ("regressions", "tables", "notes", "problems") if getattr(self, n))
        return replace(self, **{last: getattr(self, last)[:-1]}).markdown


def forecast(
    estimate: Estimate, systems: int, entries: int, repeats: int, notes: Sequence[str]
) -> Outcome:
    size = f"{plural(systems, 'system')} on {plural(entries, 'entry', 'entries')}"
    size += f", {repeats} times each" if repeats > 1 else ""
    price = "an unknown cost" if estimate.cost is None else f"about {dollars(estimate.cost)}"
    sentence = f"{size}: {plural(estimate.calls, 'call')} to make, at {price}."
    if estimate.cost:
        sentence += " A model that thinks before it answers costs more."
    all_notes = [*notes, *unpriced_note(estimate.unpriced)]
    return Outcome("done", [sentence], notes=all_notes, calls=estimate.calls)


def waiting(calls: int, in_batches: int, trouble: Trouble, notes: Sequence[str]) -> Outcome:
    sentences = []
    if in_batches:
        sentences.append(
            f"A batch is working on {plural(in_batches, 'call')}. "
            "Batches usually end within an hour, and always within a day."
        )
    if trouble.out_of_time:
        sentences.append(f"Time ran out with {plural(calls - in_batches, 'call')} to go.")
    elif calls > in_batches:
        sentences.append(f"Waiting for room under the caps: {plural(calls - in_batches, 'call')}.")
    return Outcome("waiting", sentences, list(trouble.stops), list(notes))


def finished(
    results: Results,
    missing: Sequence[Task],
    trouble: Trouble,
    spent: float,
    models: Sequence[Model],
    notes: Sequence[str],
) -> Outcome:
    unpriced = [model.id for model in dict.fromkeys(models) if not prices.is_priced(model)]
    cost = f"This command spent {dollars(spent)}."
    if spent and (unpriced or results.has_unknown_costs):
        cost = f"What this command spent is unknown; the caps counted {dollars(spent)}."
    sentences = [f"{results.answered:,} of {plural(results.asked, 'answer')} are in. {cost}"]
    if missing:
        sentences.append("The same command again makes only the calls that are missing.")
    if results.cut_off:
        sentences.append(
            f"The token limit cut off {plural(results.cut_off, 'answer')}; "
            "a model's max_tokens in config.yaml sets it."
        )
    comparisons, regressions = compare(results)
    tables = [*comparisons, *results.tables()] if results.answered else []
    results.save_scores()
    return Outcome(
        state="failed" if trouble.stops or (missing and not results.answered) else "done",
        sentences=sentences,
        problems=[*trouble.stops, *_failures(missing, trouble)],
        notes=[*notes, *unpriced_note(unpriced)],
        tables=tables,
        regressions=regressions,
    )


def unpriced_note(models: Iterable[str]) -> list[str]:
    rate = prices.UNKNOWN_PRICE
    return [
        f"The price of {model} is unknown, so the caps count {rate.input} and {rate.output} "
        "dollars per million tokens in and out. Give it a price under 'models' in config.yaml."
        for model in models
    ]


def _failures(missing: Sequence[Task], trouble: Trouble) -> list[str]:
    by_reason: dict[tuple[str, str], list[str]] = defaultdict(list)
    for task in missing:
        if reason := trouble.failures.get(task.key):
            by_reason[task.model.id, reason].append(task.awaited[0].entry)
    commonest = sorted(by_reason.items(), key=lambda item: -len(item[1]))
    lines = [
        f"{model} failed {plural(len(ids), 'call')} ({_some(ids)}). {reason}"
        for (model, reason), ids in commonest[:_MOST_REASONS]
    ]
    if others := sum(len(ids) for _, ids in commonest[_MOST_REASONS:]):
        lines.append(f"{plural(others, 'more call')} failed for other reasons.")
    return lines


def _some(ids: list[str]) -> str:
    unique = list(dict.fromkeys(ids))
    return ", ".join(unique[:_MOST_IDS]) + (", …" if len(unique) > _MOST_IDS else "")
