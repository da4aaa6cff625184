"""Ending a pair: reveal it, catch any vote cast meanwhile, forget it, close its issue."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from transjury.domain.base import digest
from transjury.domain.issues import Issue
from transjury.domain.judgments import Judgment, Pair
from transjury.domain.markers import Marker, marker_of
from transjury.handlers.turn import Turn
from transjury.handlers.votes import (
    awaits_count,
    is_outdated,
    issue_of,
    late_judgments,
    wanting_first_vote,
)
from transjury.render import message
from transjury.tracker import ForbiddenError, RateLimitError
from transjury_scoring.text import composed

# Listing all open issues again is cheaper than asking for this many one by one.
_MANY = 3


def end_pairs(turn: Turn) -> None:
    ended: list[Pair] = []
    # Worked out once, and only if there is a reveal to link from.
    waiting = cache(lambda: [p for p in wanting_first_vote(turn) if is_open_to_votes(turn, p)])
    try:
        for pair in turn.corpus.open_pairs:
            with turn.item(f"Reveal of #{pair.issue}"):
                if pair.issue and _is_over(turn, pair) and _reveal(turn, pair, waiting):
                    ended.append(pair)
    except RateLimitError:
        _forget(turn, ended)
        raise
    _forget(turn, ended)
    _close_issues(turn)


def is_open_to_votes(turn: Turn, pair: Pair) -> bool:
    return pair.issue is not None and not _is_over(turn, pair)


def _is_over(turn: Turn, pair: Pair) -> bool:
    issue = issue_of(turn, pair)
    if issue is None or not issue.open or issue.locked or pair.id in turn.store.judgments:
        return True
    return is_outdated(turn, pair) or Marker("reveal", pair.id).find(issue.comments) is not None


def _reveal(turn: Turn, pair: Pair, waiting: Callable[[], list[Pair]]) -> bool:
    """False if that has to wait for a pass that commits the votes."""
    issue, marker = issue_of(turn, pair), Marker("reveal", pair.id)
    if issue is None or issue.locked or marker.find(issue.comments):
        return True
    if awaits_count(turn, pair, issue):
        return False
    votes = turn.store.judgments.get(pair.id)
    if votes or issue.open:
        # Voters who finish at the same moment are sent to different pairs.
        following = min(waiting(), key=lambda other: digest(pair.id, other.id), default=None)
        with suppress(ForbiddenError):  # locked since we looked
            turn.comment(issue.number, marker, _body(turn, pair, votes, following))
    return True


def _body(turn: Turn, pair: Pair, votes: list[Judgment], following: Pair | None) -> str:
    corpus = turn.corpus
    entry = None if is_outdated(turn, pair) else corpus.entries.get(pair.entry)
    outputs = corpus.outputs.get(pair.entry, []) if entry else []

    def side(letter: str, text: str) -> dict[str, object]:
        ids = {output.system for output in outputs if composed(output.text) == composed(text)}
        return {
            "letter": letter,
            "systems": sorted((corpus.names[id_], corpus.systems[id_].kind) for id_ in ids),
            "is_reference": entry is not None and composed(text) == composed(entry.reference),
            "scores": entry and turn.scorecards.of(entry, text),
        }

    return message(
        "reveal",
        votes=Counter(vote.winner for vote in votes),
        entry=entry,
        sides=[side("A", pair.a), side("B", pair.b)],
        following=following,
    )


def _forget(turn: Turn, ended: list[Pair]) -> None:
    listed = turn.tracker.open_issues() if len(ended) >= _MANY else []
    latest = {issue.number: issue for issue in listed}
    late: dict[str, list[Judgment]] = {}
    for pair in ended:
        assert pair.issue is not None
        with turn.item(f"Late votes on #{pair.issue}"):
            issue = latest.get(pair.issue) or turn.tracker.issue(pair.issue)
            late[pair.id] = _late(turn, pair, issue) if issue else []

    # Named before the push: a second attempt may find the first one's files in place.
    files = {name: f"{name}-late" if name in turn.store.judgments else name for name in late}

    def write() -> None:
        for name, votes in late.items():
            if votes:
                turn.store.judgments.add(files[name], votes)
            turn.store.pairs.remove(name)

    if late:
        turn.publish("Close pairs", write)


def _late(turn: Turn, pair: Pair, issue: Issue) -> list[Judgment]:
    reveal = Marker("reveal", pair.id).find(issue.comments)
    return late_judgments(turn, pair, issue, reveal.created if reveal else None)


def _close_issues(turn: Turn) -> None:
    for issue in list(turn.issues.values()):
        marker = marker_of(issue)
        if marker and marker.kind == "pair" and marker.key not in turn.store.pairs:
            with turn.item(f"Closing #{issue.number}"):
                turn.close_issue(issue.number, completed=marker.key in turn.store.judgments)
