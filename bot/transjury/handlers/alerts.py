"""An alert is an issue for a suite case that fails on the schedule. It closes when that passes."""

from collections.abc import Iterable
from dataclasses import dataclass

from transjury.handlers.pass_issues import require_readable
from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.markers import Marker, marker_of
from transjury.records.base import digest
from transjury.records.issues import STATUS_LABEL, Issue
from transjury.records.suites import CaseOutcome, SuiteRun
from transjury.reports import message

MAX_OPEN_ALERTS = 20  # a broken model fails every case


@dataclass
class Regression:
    """A case that fails under one instruction.

    `run` is the first run in which it failed, and `recovery` is the run in which it passed again.
    """

    run: SuiteRun
    outcome: CaseOutcome
    recovery: SuiteRun | None = None

    @property
    def key(self) -> str:
        return digest(self.outcome.case, self.outcome.instruction, self.run.id)


def keep_alerts(sync_pass: SyncPass) -> None:
    """Close the alerts of regressions that are over, and open alerts for new ones."""
    if not sync_pass.facts_changed:
        return
    regressions = {each.key: each for each in _regressions(sync_pass.store.suite_history)}
    for key, issue in _open_alerts(sync_pass).items():
        regression = regressions.get(key)
        with sync_pass.isolate(f"Alert #{issue.number}"):
            if regression is None:  # the case was removed from the suite
                _close(sync_pass, issue, recovery=None)
            elif regression.recovery:
                _close(sync_pass, issue, regression.recovery)
    for regression in regressions.values():
        if not regression.recovery and len(_open_alerts(sync_pass)) < MAX_OPEN_ALERTS:
            with sync_pass.isolate(f"Alert for {regression.outcome.case}"):
                _open(sync_pass, regression)


def _regressions(history: Iterable[SuiteRun]) -> list[Regression]:
    """Return every regression in the history, but not those of cases that were removed.

    A case that had an error or was skipped neither starts nor ends a regression.
    """
    recovered: list[Regression] = []
    failing: dict[tuple[str, str], Regression] = {}
    for run in sorted(history, key=lambda run: (run.at, run.id)):
        known_cases = set(run.known)  # empty if the run could not read the whole suite
        for case, instruction in list(failing):
            if known_cases and case not in known_cases:
                del failing[case, instruction]
        for outcome in run.outcomes:
            name = (outcome.case, outcome.instruction)
            if outcome.status == "failed" and run.scheduled:
                failing.setdefault(name, Regression(run, outcome))
            elif outcome.status == "passed" and name in failing:
                regression = failing.pop(name)
                regression.recovery = run
                recovered.append(regression)
    return [*recovered, *failing.values()]


def _open_alerts(sync_pass: SyncPass) -> dict[str, Issue]:
    """Return the open alerts, by the key of their regression."""
    alerts = {}
    for issue in sync_pass.issues.open.values():
        marker = marker_of(issue)
        if marker and marker.kind == "alert":
            alerts[marker.key] = issue
    return alerts


def _open(sync_pass: SyncPass, regression: Regression) -> None:
    """Open a regression's alert unless it has one. An alert that a person closed stays closed."""
    marker = Marker("alert", regression.key)
    title = f"Regression: {regression.outcome.case} is failing"
    body = message("alert", run=regression.run, outcome=regression.outcome)
    sync_pass.issues.find_or_open(marker, regression.run.at, title, body, STATUS_LABEL)


def _close(sync_pass: SyncPass, issue: Issue, recovery: SuiteRun | None) -> None:
    require_readable(issue)
    if not issue.locked:
        marker = Marker("recovered")
        body = message("alert_closed", recovery=recovery)
        sync_pass.issues.comment(issue.number, marker, body, over=marker.find(issue.comments))
    sync_pass.issues.close(issue.number, completed=recovery is not None)
