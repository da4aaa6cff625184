"""What happened lately: votes, translations, new entries, runs and regression suites."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime
from typing import NamedTuple

from transjury.dashboard.facts import Facts
from transjury.records.suites import CaseOutcome, SuiteRun
from transjury.reports import plural
from transjury.store import Store

MAX_EVENTS = 8
MAX_SUITE_RUNS = 12
MAX_SUITE_ROWS = 30

_PLURALS = {"new entry": "new entries"}
_WORST_FIRST = ["failed", "error", "passed", "skipped"]


class Event(NamedTuple):
    day: date
    text: str


class _Contribution(NamedTuple):
    at: datetime
    login: str
    kind: str


class SuiteHistory(NamedTuple):
    """A row holds one outcome for each run, oldest first; None where the case did not run."""

    runs: list[SuiteRun]
    rows: list[tuple[CaseOutcome, list[CaseOutcome | None]]]
    left_out: int


def recent_events(facts: Facts) -> list[Event]:
    """Return the latest events, newest first. A day's contributions of one kind are one event."""
    logins: dict[tuple[date, str], Counter[str]] = defaultdict(Counter)
    for contribution in sorted(_contributions(facts), key=lambda each: each.at, reverse=True):
        logins[_day(contribution.at), contribution.kind][contribution.login] += 1

    events = []
    for (day, kind), counts in logins.items():
        what = plural(counts.total(), kind, _PLURALS.get(kind))
        most_active_first = [login for login, _ in counts.most_common()]
        events.append(Event(day, f"{what} by {_first_two(most_active_first)}"))
    events += _runs(facts)
    events.sort(key=lambda event: event.day, reverse=True)
    return events[:MAX_EVENTS]


def suite_history(store: Store) -> SuiteHistory:
    """Return each case's outcomes in the latest runs. Cases that last did not pass come first."""
    runs = sorted(store.suite_history, key=lambda run: (run.at, run.id))[-MAX_SUITE_RUNS:]
    outcomes_by_run = []
    latest: dict[tuple[str, str], CaseOutcome] = {}
    for run in runs:
        outcomes = {(outcome.case, outcome.instruction): outcome for outcome in run.outcomes}
        outcomes_by_run.append(outcomes)
        latest.update(outcomes)

    cases = sorted(latest, key=lambda case: (_WORST_FIRST.index(latest[case].status), case))
    rows = []
    for case in cases[:MAX_SUITE_ROWS]:
        rows.append((latest[case], [outcomes.get(case) for outcomes in outcomes_by_run]))
    return SuiteHistory(runs, rows, left_out=len(cases) - len(rows))


def _contributions(facts: Facts) -> Iterator[_Contribution]:
    for vote in facts.corpus.judgments:
        yield _Contribution(vote.at, vote.voter.login, "vote")
    for translations in facts.translations.values():
        for translation in translations:
            yield _Contribution(translation.at, translation.author, "translation")
    for entry in facts.corpus.entries.values():
        if entry.added and entry.author:
            yield _Contribution(entry.added, entry.author.login, "new entry")


def _runs(facts: Facts) -> Iterator[Event]:
    """Yield the systems that each person ran on each day, newest first."""
    names = facts.corpus.names
    systems: dict[tuple[date, str], list[str]] = defaultdict(list)
    for run in reversed(facts.corpus.runs):
        if not run.trial:
            who_ran = f"{run.author.login} ran" if run.author else "New outputs from"
            systems[_day(run.started), who_ran] += [one for one in run.systems if one in names]
    for (day, who_ran), ran in systems.items():
        if ran:
            yield Event(day, f"{who_ran} {_first_two([names[one] for one in dict.fromkeys(ran)])}")


def _first_two(names: list[str]) -> str:
    """Give the first two names, and count the rest."""
    named = ", ".join(names[:2])
    others = len(names) - 2
    return f"{named} and {plural(others, 'other')}" if others > 0 else named


def _day(at: datetime) -> date:
    return at.astimezone(UTC).date()
