"""Turning the votes on judging issues into committed judgments."""

import re
from contextlib import nullcontext
from datetime import datetime, timedelta

from transjury.handlers.turn import Ask, Turn
from transjury.parsing.markers import Marker
from transjury.parsing.votes import Vote, count_votes, parse_vote
from transjury.records.base import digest
from transjury.records.errors import UserError
from transjury.records.issues import Issue
from transjury.records.judgments import Judgment, Pair, Side
from transjury.reports import message

TITLE_START = "A or B?"


def record_votes(turn: Turn) -> None:
    """Log every pair that has its votes, and every one that can get no more."""
    ready: dict[str, list[Judgment]] = {}
    for pair in _unlogged(turn):
        with turn.item(f"Votes on #{pair.issue}"):
            issue = issue_of(turn, pair)
            if issue and (votes := _eligible(turn, issue)) and _is_due(turn, pair, issue, votes):
                ready[pair.id] = _as_judgments(turn, pair, votes)
    _log(turn, ready)


def tally(turn: Turn, ask: Ask) -> str:
    """Count now: this pair if asked on its issue, else all that have their votes."""
    here = pair_at(turn, ask.comment.issue)
    if here is None and ask.comment.issue in turn.counted:
        return ""  # the reveal there is the answer
    turn.people.require_voter(ask.author)
    ready: dict[str, list[Judgment]] = {}
    for pair in _unlogged(turn):
        if here is not None and pair is not here:
            continue
        # On a pair's own issue, a failure puts the command off. Elsewhere it skips that pair.
        with nullcontext() if here else turn.item(f"Votes on #{pair.issue}"):
            issue = issue_of(turn, pair)
            votes = _eligible(turn, issue) if issue else []
            if len(votes) >= (1 if here else pair.votes_wanted):
                ready[pair.id] = _as_judgments(turn, pair, votes)
    # Each counted pair is revealed and replaced.
    turn.people.require_posts(ask.author, min(2 * len(ready), 20))
    _log(turn, ready)
    logged = [
        pair.issue
        for pair in ([here] if here else turn.corpus.open_pairs)
        if pair.id in turn.store.judgments
    ]
    return "" if here and logged else message("tallied", issues=logged, here=bool(here))


def check_vote(turn: Turn, ask: Ask) -> str | None:
    """Say at once why a `/vote` will not count. One that will needs no reply."""
    pair = pair_at(turn, ask.comment.issue)
    if pair is None and _was_counted(turn, ask):
        return None
    choice = parse_vote(ask.text)
    turn.people.require_voter(ask.author)
    if pair is None:
        raise UserError("There is no open pair here to vote on. /pairs opens some.")
    return message("suggest_alone") if re.search("[/／]suggest", choice.note) else None


def show_how(turn: Turn, ask: Ask) -> str | None:
    """For a comment that was meant as a vote, unless its author has also cast a real one."""
    pair = pair_at(turn, ask.comment.issue)
    issue = issue_of(turn, pair) if pair else None
    if issue is None or any(vote.voter.id == ask.author.id for vote in count_votes(issue)):
        return None
    return message("vote_format")


def wanting_first_vote(turn: Turn) -> list[Pair]:
    """Pairs that fill the quota. One that only awaits a second voter must not hold up a first."""
    voting = turn.corpus.config.voting
    counted_before = turn.world.now() - timedelta(minutes=voting.grace_minutes)

    def awaits_second_voter(pair: Pair) -> bool:
        issue = turn.issues.get(pair.issue or 0)
        if issue is None or pair.votes_wanted <= voting.votes_per_pair:
            return False
        with turn.item(f"Votes on #{pair.issue}"):
            return len(_eligible(turn, issue, counted_before)) >= voting.votes_per_pair
        return False

    return [pair for pair in _unlogged(turn) if not awaits_second_voter(pair)]


def pair_at(turn: Turn, number: int) -> Pair | None:
    return next((pair for pair in turn.corpus.open_pairs if _number(turn, pair) == number), None)


def issue_of(turn: Turn, pair: Pair) -> Issue | None:
    """None if it is not open yet, or was deleted."""
    number = _number(turn, pair)
    return turn.issue(number) if number else None


def is_outdated(turn: Turn, pair: Pair) -> bool:
    """Whether the pair's entry was edited or removed."""
    if not turn.facts_changed:
        return False
    entry = turn.corpus.entries.get(pair.entry)
    return entry is None or entry.source != pair.source


def is_overwritten(pair: Pair, issue: Issue) -> bool:
    """Return whether someone replaced the issue's body, so that it no longer shows the pair."""
    return Marker("pair", pair.id).line not in issue.body


def awaits_count(turn: Turn, pair: Pair, issue: Issue) -> bool:
    return pair.id not in turn.store.judgments and bool(_eligible(turn, issue))


def late_judgments(turn: Turn, pair: Pair, issue: Issue, until: datetime | None) -> list[Judgment]:
    """Votes cast after the count but before the reveal were blind too."""
    logged = {judgment.voter.id for judgment in turn.store.judgments.get(pair.id)}
    late = [vote for vote in _eligible(turn, issue, until) if vote.voter.id not in logged]
    return _as_judgments(turn, pair, late) if late else []


def _as_judgments(turn: Turn, pair: Pair, votes: list[Vote]) -> list[Judgment]:
    entry = turn.corpus.entries.get(pair.entry)

    def side(text: str, vote: Vote, index: int) -> Side:
        return Side(
            text=text,
            is_reference=entry is not None and text == entry.reference,
            accuracy=vote.choice.accuracy[index],
            fluency=vote.choice.fluency[index],
        )

    return [
        Judgment(
            pair=pair.id,
            entry=pair.entry,
            source_digest=digest(pair.source),
            a=side(pair.a, vote, 0),
            b=side(pair.b, vote, 1),
            winner=vote.choice.winner,
            voter=vote.voter.person,
            at=vote.at,
            via=vote.via,
            note=vote.choice.note,
            issue=_number(turn, pair),
        )
        for vote in votes
    ]


def _unlogged(turn: Turn) -> list[Pair]:
    return [pair for pair in turn.corpus.open_pairs if pair.id not in turn.store.judgments]


def _number(turn: Turn, pair: Pair) -> int | None:
    if pair.issue is None and (issue := Marker("pair", pair.id).find(turn.issues.values())):
        return issue.number
    return pair.issue


def _eligible(turn: Turn, issue: Issue, until: datetime | None = None) -> list[Vote]:
    return [vote for vote in count_votes(issue, until) if turn.people.may_vote(vote.voter)]


def _is_due(turn: Turn, pair: Pair, issue: Issue, votes: list[Vote]) -> bool:
    if not issue.open or issue.locked or is_outdated(turn, pair) or is_overwritten(pair, issue):
        return True
    voting = turn.corpus.config.voting
    needed = min(voting.votes_per_pair, pair.votes_wanted)
    if len(votes) >= pair.votes_wanted:
        due = votes[pair.votes_wanted - 1].at + timedelta(minutes=voting.grace_minutes)
    elif len(votes) >= needed:
        due = votes[needed - 1].at + timedelta(hours=voting.second_voter_hours)
    else:
        return False
    return turn.world.now() >= due


def _was_counted(turn: Turn, ask: Ask) -> bool:
    """The pair can be closed before a delayed pass gets to the comment."""
    cast = turn.counted.get(ask.comment.issue, {}).get(ask.author.id)
    return cast is not None and cast >= ask.comment.created


def _log(turn: Turn, ready: dict[str, list[Judgment]]) -> None:
    if ready:
        turn.publish(
            "Record votes",
            lambda: [turn.store.judgments.add(name, votes) for name, votes in ready.items()],
        )
