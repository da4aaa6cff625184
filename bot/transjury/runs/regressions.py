"""What a pull request's prompts change: a table for each system, and the worst examples."""

from dataclasses import dataclass
from typing import NamedTuple

from transjury.analysis.blindness import HiddenEntries
from transjury.analysis.items import passages_of, texts_of_passages
from transjury.analysis.paired import INTACT, PairedEntry, metric_measure, pair_by_entry
from transjury.analysis.paired_table import comparison_table
from transjury.analysis.scored_outputs import ScoredOutput
from transjury.records.entries import Entry
from transjury.reports import Table, phrase
from transjury.runs.results import Results
from transjury_scoring.metrics import METRICS

MOST_REGRESSIONS = 5
_LONGEST_EXCERPT = 600
_CHRF_NOISE = 5  # a smaller fall is no regression

_UPDATE = metric_measure(METRICS["update_score"])
_GLOSSARY = metric_measure(METRICS["glossary"])
_CHRF = metric_measure(METRICS["chrf"])


@dataclass(frozen=True)
class WorseOutput:
    """An entry that the proposed version of a system translates worse."""

    system: str
    entry: str
    why: str
    source: str
    before: str
    after: str


class _Changes(NamedTuple):
    """How one entry's scores changed. The order of the fields is their order of importance."""

    intact: float
    update: float
    glossary: float
    chrf: float

    @property
    def is_regression(self) -> bool:
        if self.intact != 0:
            return self.intact < 0
        return self.update < 0 or self.glossary < 0 or self.chrf <= -_CHRF_NOISE


def compare_with_baselines(results: Results) -> tuple[list[Table], list[WorseOutput]]:
    """Compare each proposed system with the one it would replace. Other runs have no baselines."""
    hidden = HiddenEntries(results.corpus)
    tables = []
    found: list[tuple[_Changes, WorseOutput]] = []
    for model_system in results.model_systems:
        if model_system.baseline is None:
            continue
        old, new = model_system.baseline.system, model_system.system
        entries = pair_by_entry(results.by_system[old.id], results.by_system[new.id])
        subject = new.name if new.name == old.name else f"{old.name} → {new.name}"
        tables.append(comparison_table("What this pull request changes", subject, entries.values()))
        for entry_id, entry in entries.items():
            measures = (INTACT, _UPDATE, _GLOSSARY, _CHRF)
            changes = _Changes(*(measure.change(entry) for measure in measures))
            if changes.is_regression and entry_id not in hidden:
                found.append((changes, _describe(results, new.name, entry, changes)))
    found.sort(key=lambda item: (item[0], item[1].entry))
    return tables, [regression for _, regression in found[:MOST_REGRESSIONS]]


def _describe(results: Results, system: str, entry: PairedEntry, changes: _Changes) -> WorseOutput:
    """Set the best old output beside the worst new one."""
    before = max(entry.before, key=_merit)
    after = min(entry.after, key=_merit)
    if changes.intact < 0:
        why = phrase("run.now_broken", faults=after.faults)
    elif changes.update < 0:
        why = f"{_UPDATE.label} {_UPDATE.show_change(changes.update)}"
    elif changes.glossary < 0:
        why = phrase("run.misses_a_term")
    else:
        why = f"{_CHRF.label} {_CHRF.show_change(changes.chrf)}"
    texts = (after.entry.source, before.output.text, after.output.text)
    if after.entry.has_passages:
        texts = _worst_passage(results, after.entry, *texts[1:]) or texts
    source, old_text, new_text = map(_excerpt, texts)
    return WorseOutput(
        system=system,
        entry=after.entry.id,
        why=why,
        source=source,
        before=old_text,
        after=new_text,
    )


def _worst_passage(
    results: Results, document: Entry, before: str, after: str
) -> tuple[str, str, str] | None:
    """Return the source and both texts of the passage that fell most, if any passage changed."""
    corpus = results.corpus
    old_texts = texts_of_passages(corpus, document, before)
    new_texts = texts_of_passages(corpus, document, after)
    changed = []
    for passage, old, new in zip(passages_of(corpus, document), old_texts, new_texts, strict=True):
        if not old or new is None or new == old:
            continue
        was, now = results.cards.of(passage, old), results.cards.of(passage, new)
        changes = _Changes(
            intact=now.ok - was.ok,
            update=0,
            glossary=(now.glossary or 0) - (was.glossary or 0),
            chrf=(now.chrf or 0) - (was.chrf or 0),
        )
        changed.append((changes, (passage.source, old, new)))
    return min(changed)[1] if changed else None


def _merit(output: ScoredOutput) -> list[float]:
    return [measure.value_of(output) or 0 for measure in (INTACT, _GLOSSARY, _CHRF)]


def _excerpt(text: str) -> str:
    return text if len(text) <= _LONGEST_EXCERPT else text[:_LONGEST_EXCERPT] + "…"
