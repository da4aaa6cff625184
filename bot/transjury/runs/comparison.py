"""A pull request's prompts against the present ones, on the same entries."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from transjury.reports import dollars, plural
from transjury.runs.results import Answer, Results, Table, by_entry, mean

MOST_REGRESSIONS = 5
_LONGEST_EXCERPT = 600
_DRAWS = 1_999
_FEWEST_ENTRIES = 6  # five signs all agree by chance more often than one time in twenty
_CHRF_NOISE = 5

Pair = tuple[list[Answer], list[Answer]]


@dataclass(frozen=True)
class Measure:
    name: str
    of: Callable[[Answer], float | None]
    show: Callable[[float], str]
    words: tuple[str, str] = ("worse", "better")

    def values(self, pair: Pair) -> tuple[float, float] | None:
        """Each side's mean over its repeats, when the measure applies to both."""
        old, new = (mean(map(self.of, side)) for side in pair)
        return None if old is None or new is None else (old, new)

    def change(self, pair: Pair) -> float:
        old, new = self.values(pair) or (0, 0)
        return new - old

    def signed(self, value: float) -> str:
        return ("−" if value < 0 else "+") + self.show(abs(value))


_FIDELITY = Measure("Intact", lambda answer: float(answer.intact), "{:.1%}".format)
_GLOSSARY = Measure("Glossary", lambda a: a.scores.glossary if a.scores else None, "{:.1%}".format)
_CHRF = Measure(
    "chrF", lambda answer: answer.scores.chrf if answer.scores else None, "{:.1f}".format
)
_COST = Measure(
    "Cost per 1,000 such entries",
    lambda answer: answer.cost,
    lambda cost: dollars(cost * 1_000),
    ("cheaper", "dearer"),
)


@dataclass(frozen=True)
class Regression:
    system: str
    entry: str
    why: str
    source: str
    before: str
    after: str


def compare(results: Results) -> tuple[list[Table], list[Regression]]:
    tables = []
    worse: list[tuple[tuple[float, ...], Regression]] = []
    hidden = {pair.entry for pair in results.corpus.open_pairs} if results.options.trial else set()
    for new in results.contenders:
        if (old := new.baseline) is None:
            continue
        before, after = (by_entry(results.by_system[side.system.id]) for side in (old, new))
        pairs = {entry: (before[entry], after[entry]) for entry in after if entry in before}
        tables.append(_table(new.system.name, old.system.name, list(pairs.values())))
        for entry in pairs.keys() - hidden:
            worse += _regression(new.system.name, pairs[entry])
    worst = sorted(worse, key=lambda each: (each[0], each[1].entry))[:MOST_REGRESSIONS]
    return tables, [regression for _, regression in worst]


def interval(differences: Sequence[float]) -> tuple[float, float] | None:
    """95% for the mean, by inverting the sign-flip test: the quantiles of random halves' means.

    Unlike a bootstrap, it never calls a change clear when only a few entries changed.
    """
    if len(differences) < _FEWEST_ENTRIES:
        return None
    values = np.asarray(differences)
    rng = np.random.default_rng(0)
    halves = (values[rng.random(len(values)) < 0.5] for _ in range(_DRAWS))
    low, high = np.quantile([half.mean() for half in halves if half.size], [0.025, 0.975])
    return float(low), float(high)


def _table(new: str, old: str, pairs: list[Pair]) -> Table:
    return Table(
        title="What this pull request changes",
        subject=new if new == old else f"{old} → {new}",
        header=("Measure", "Before", "After", "Change", "95% interval", "Verdict"),
        rows=[_row(measure, pairs) for measure in (_FIDELITY, _GLOSSARY, _CHRF, _COST)],
        caption=f"Paired on {plural(len(pairs), 'entry', 'entries')}.",
    )


def _row(measure: Measure, pairs: list[Pair]) -> tuple[str, ...]:
    values = [both for pair in pairs if (both := measure.values(pair))]
    if not values:
        return (measure.name, *["unknown" if measure is _COST and pairs else "n/a"] * 5)
    before, after = (fmean(side) for side in zip(*values, strict=True))
    differences = [new - old for old, new in values]
    if (bounds := interval(differences)) is None:
        span, verdict = "n/a", "too few entries"
    else:
        span = " to ".join(map(measure.signed, bounds))
        clear = sum(map(bool, differences)) >= _FEWEST_ENTRIES and bounds[0] * bounds[1] > 0
        verdict = measure.words[bounds[0] > 0] if clear else "no clear change"
    verdict = verdict if any(differences) else "the same"
    shown = (measure.show(before), measure.show(after), measure.signed(after - before))
    return (measure.name, *shown, span, verdict)


def _regression(system: str, pair: Pair) -> list[tuple[tuple[float, ...], Regression]]:
    """Broken markup is worse than a missed term, and that than a lower chrF."""
    changes = fidelity, glossary, chrf = tuple(
        m.change(pair) for m in (_FIDELITY, _GLOSSARY, _CHRF)
    )
    if fidelity > 0 or (fidelity == 0 and glossary >= 0 and chrf > -_CHRF_NOISE):
        return []
    before, after = max(pair[0], key=_merit), min(pair[1], key=_merit)
    if fidelity < 0:
        why = f"now broken: {', '.join(dict.fromkeys(after.faults))}"
    else:
        why = "misses a glossary term" if glossary < 0 else f"chrF {_CHRF.signed(chrf)}"
    texts = map(_excerpt, (after.entry.source, before.output.text, after.output.text))
    return [(changes, Regression(system, after.entry.id, why, *texts))]


def _merit(answer: Answer) -> tuple[float, ...]:
    return tuple(measure.of(answer) or 0 for measure in (_FIDELITY, _GLOSSARY, _CHRF))


def _excerpt(text: str) -> str:
    return text if len(text) <= _LONGEST_EXCERPT else text[:_LONGEST_EXCERPT] + "…"
