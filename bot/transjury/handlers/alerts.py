"""One issue for each case that starts failing on the schedule, closed when it passes again."""

from collections.abc import Iterable
from dataclasses import dataclass

from transjury.handlers.turn import Turn
from transjury.parsing.markers import Marker, marker_of
from transjury.records.base import digest
from transjury.records.issues import STATUS_LABEL, Issue
from transjury.records.suites import CaseOutcome, SuiteRun
from transjury.reports import message

MOST_OPEN = 20  # a broken model fails every case, and the rest can wait their turn


@dataclass
class Spell:
    """A case's failure under one instruction, from the run that first saw it."""

    run: SuiteRun
    outcome: CaseOutcome
    recovery: SuiteRun | None = None

    @property
    def key(self) -> str:
        return digest(self.outcome.case, self.outcome.instruction, self.run.id)


def keep_alerts(turn: Turn) -> None:
    if not turn.facts_changed:
        return
    spells = {spell.key: spell for spell in _spells(turn.store.suite_history)}
    for key, issue in _alerts(turn).items():
        if key not in spells or spells[key].recovery:
            with turn.item(f"Alert #{issue.number}"):
                _close(turn, issue, spells[key].recovery if key in spells else None)
    for spell in spells.values():
        if not spell.recovery and len(_alerts(turn)) < MOST_OPEN:
            with turn.item(f"Alert for {spell.outcome.case}"):
                _open(turn, spell)


def _spells(history: Iterable[SuiteRun]) -> list[Spell]:
    """An error or a skip neither starts nor ends one. Those of removed cases are left out."""
    ended: list[Spell] = []
    failing: dict[tuple[str, str], Spell] = {}
    for run in sorted(history, key=lambda run: (run.at, run.id)):
        if known := set(run.known):
            failing = {name: spell for name, spell in failing.items() if name[0] in known}
        for outcome in run.outcomes:
            name = (outcome.case, outcome.instruction)
            if outcome.status == "failed" and run.scheduled:
                failing.setdefault(name, Spell(run, outcome))
            elif outcome.status == "passed" and name in failing:
                failing[name].recovery = run
                ended.append(failing.pop(name))
    return [*ended, *failing.values()]


def _alerts(turn: Turn) -> dict[str, Issue]:
    marked = ((marker_of(issue), issue) for issue in turn.issues.values())
    return {marker.key: issue for marker, issue in marked if marker and marker.kind == "alert"}


def _open(turn: Turn, spell: Spell) -> None:
    """One that a maintainer closed stays closed, until the case recovers and fails anew."""
    title = f"Regression: {spell.outcome.case} is failing"
    body = message("alert", run=spell.run, outcome=spell.outcome)
    turn.find_or_open(Marker("alert", spell.key), spell.run.at, title, body, STATUS_LABEL)


def _close(turn: Turn, issue: Issue, recovery: SuiteRun | None) -> None:
    marker = Marker("recovered")
    if not issue.locked:
        body = message("alert_closed", recovery=recovery)
        turn.comment(issue.number, marker, body, over=marker.find(issue.comments))
    turn.close_issue(issue.number, completed=recovery is not None)
