"""Ending a pair: reveal it, catch any vote cast meanwhile, forget it, close its issue."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from transjury.github import ForbiddenError, RateLimitError
from transjury.handlers.turn import Turn
from transjury.handlers.votes import (
    TITLE_START,
    awaits_count,
    is_outdated,
    is_overwritten,
    issue_of,
    late_judgments,
    wanting_first_vote,
)
from transjury.parsing.markers import Marker, marker_of
from transjury.records.base import digest
from transjury.records.issues import PAIR_LABEL, Issue
from transjury.records.judgments import Judgment, Pair
from transjury.reports import message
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
    with turn.item(f"Votes on #{pair.issue}"):
        return pair.issue is not None and not _is_over(turn, pair)
    return False


def _is_over(turn: Turn, pair: Pair) -> bool:
    issue = issue_of(turn, pair)
    if issue is None or not issue.open or issue.locked or pair.id in turn.store.judgments:
        return True
    if is_outdated(turn, pair) or is_overwritten(pair, issue):
        return True
    return Marker("reveal", pair.id).find(issue.comments) is not None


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
        outdated=entry is None,
        sides=[side("A", pair.a), side("B", pair.b)],
        following=following,
    )


def _forget(turn: Turn, ended: list[Pair]) -> None:
    listed = turn.tracker.open_issues() if len(ended) >= _MANY else []
    latest = {issue.number: issue for issue in listed if not issue.read_error}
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
    """Close every judging issue whose pair is no longer stored."""
    in_use = {pair.issue for pair in turn.corpus.open_pairs}
    for issue in list(turn.issues.values()):
        pair_id = _pair_id(issue)
        if pair_id is not None and pair_id not in turn.store.pairs and issue.number not in in_use:
            with turn.item(f"Closing #{issue.number}"):
                turn.close_issue(issue.number, completed=pair_id in turn.store.judgments)


def _pair_id(issue: Issue) -> str | None:
    """Return the id of a judging issue's pair, or "" if it is lost. Other issues give None."""
    marker = marker_of(issue)
    if marker:
        return marker.key if marker.kind == "pair" else None
    # Someone may have overwritten the body. The reveal names the pair too.
    for comment in issue.comments:
        marker = marker_of(comment)
        if marker and marker.kind == "reveal":
            return marker.key
    if issue.ours and PAIR_LABEL.name in issue.labels and issue.title.startswith(TITLE_START):
        return ""
    return None
