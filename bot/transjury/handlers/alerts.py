"""One issue for each case that starts failing on the schedule, closed when it passes again."""

from collections.abc import Iterable
from dataclasses import dataclass

from transjury.handlers.sync_pass import SyncPass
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


def keep_alerts(sync_pass: SyncPass) -> None:
    if not sync_pass.facts_changed:
        return
    spells = {spell.key: spell for spell in _spells(sync_pass.store.suite_history)}
    for key, issue in _alerts(sync_pass).items():
        if key not in spells or spells[key].recovery:
            with sync_pass.isolate(f"Alert #{issue.number}"):
                _close(sync_pass, issue, spells[key].recovery if key in spells else None)
    for spell in spells.values():
        if not spell.recovery and len(_alerts(sync_pass)) < MOST_OPEN:
            with sync_pass.isolate(f"Alert for {spell.outcome.case}"):
                _open(sync_pass, spell)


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


def _alerts(sync_pass: SyncPass) -> dict[str, Issue]:
    marked = ((marker_of(issue), issue) for issue in sync_pass.issues.values())
    return {marker.key: issue for marker, issue in marked if marker and marker.kind == "alert"}


def _open(sync_pass: SyncPass, spell: Spell) -> None:
    """One that a maintainer closed stays closed, until the case recovers and fails anew."""
    title = f"Regression: {spell.outcome.case} is failing"
    body = message("alert", run=spell.run, outcome=spell.outcome)
    sync_pass.find_or_open(Marker("alert", spell.key), spell.run.at, title, body, STATUS_LABEL)


def _close(sync_pass: SyncPass, issue: Issue, recovery: SuiteRun | None) -> None:
    marker = Marker("recovered")
    if not issue.locked:
        body = message("alert_closed", recovery=recovery)
        sync_pass.comment(issue.number, marker, body, over=marker.find(issue.comments))
    sync_pass.close_issue(issue.number, completed=recovery is not None)
