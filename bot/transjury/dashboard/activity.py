"""What happened lately: votes, translations, new entries, runs and regression suites."""

from collections import Counter, defaultdict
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


class Event(NamedTuple):
    day: date
    text: str


class SuiteHistory(NamedTuple):
    """A row holds one outcome for each run, oldest first; None where the case did not run."""

    runs: list[SuiteRun]
    rows: list[tuple[CaseOutcome, list[CaseOutcome | None]]]
    left_out: int


def recent_events(facts: Facts) -> list[Event]:
    """Newest first. A day's work of one kind is one event."""
    corpus = facts.corpus
    deeds = [(vote.at, vote.voter.login, "vote") for vote in corpus.judgments]
    deeds += [(t.at, t.author, "translation") for ts in facts.translations.values() for t in ts]
    deeds += [
        (e.added, e.author.login, "new entry")
        for e in corpus.entries.values()
        if e.added and e.author
    ]
    deeds.sort(key=lambda deed: deed[0], reverse=True)
    logins: dict[tuple[date, str], Counter[str]] = defaultdict(Counter)
    for at, login, kind in deeds:
        logins[_day(at), kind][login] += 1
    events = [
        Event(day, f"{plural(by.total(), kind, _PLURALS.get(kind))} by {_most_active(by)}")
        for (day, kind), by in logins.items()
    ]
    for run in reversed(corpus.runs):
        if not run.trial:
            who = f"{run.author.login} ran" if run.author else "Ran"
            events.append(Event(_day(run.started), f"{who} {run.words}"))
    return sorted(events, key=lambda event: event.day, reverse=True)[:MAX_EVENTS]


def suite_history(store: Store) -> SuiteHistory:
    """Each case with its latest outcome; those that did not pass come first."""
    runs = sorted(store.suite_history, key=lambda run: (run.at, run.id))[-MAX_SUITE_RUNS:]
    by_run = [{(each.case, each.instruction): each for each in run.outcomes} for run in runs]
    latest = {key: outcome for outcomes in by_run for key, outcome in outcomes.items()}
    order = {"failed": 0, "error": 1, "passed": 2, "skipped": 3}
    keys = sorted(latest, key=lambda key: (order[latest[key].status], key))
    rows = [(latest[key], [outcomes.get(key) for outcomes in by_run]) for key in keys]
    return SuiteHistory(runs, rows[:MAX_SUITE_ROWS], len(rows[MAX_SUITE_ROWS:]))


def _most_active(logins: Counter[str]) -> str:
    named = ", ".join(login for login, _ in logins.most_common(2))
    return f"{named} and {plural(len(logins) - 2, 'other')}" if len(logins) > 2 else named


def _day(at: datetime) -> date:
    return at.astimezone(UTC).date()
