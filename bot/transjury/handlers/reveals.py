"""Ending a pair: reveal its systems, store any late vote, remove it, and close its issue."""

from collections import Counter
from contextlib import suppress

from transjury.analysis.corpus import Corpus
from transjury.analysis.items import find_entry, find_item
from transjury.github import ForbiddenError, RateLimitError
from transjury.handlers.held_votes import new_held_votes, store_held
from transjury.handlers.judging_issues import (
    TITLE_START,
    as_judgments,
    eligible_votes,
    is_counted,
    is_off_question,
    is_open_to_votes,
    is_outdated,
    is_over,
    issue_of,
    pairs_in_quota,
)
from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.markers import Marker, marker_of
from transjury.parsing.votes import Vote, count_votes
from transjury.records.base import digest
from transjury.records.entries import Entry
from transjury.records.issues import PAIR_LABEL, Issue
from transjury.records.judgments import Judgment, Pair
from transjury.reports import message
from transjury.voting.judgments import store_once
from transjury_scoring.text import composed

# From this many issues on, listing all open issues again is cheaper than asking for each.
_MANY_ISSUES = 3


def end_pairs(sync_pass: SyncPass) -> None:
    """End every pair that takes no more votes."""
    over = []
    for pair in sync_pass.corpus.open_pairs:
        with sync_pass.isolate(f"Reveal of #{pair.issue}"):
            if pair.issue and is_over(sync_pass, pair):
                over.append(pair)
    if over:
        _reveal_and_remove(sync_pass, over)
    _close_issues(sync_pass)


def _reveal_and_remove(sync_pass: SyncPass, pairs: list[Pair]) -> None:
    still_open = [pair for pair in pairs_in_quota(sync_pass) if is_open_to_votes(sync_pass, pair)]
    revealed = []
    try:
        for pair in pairs:
            with sync_pass.isolate(f"Reveal of #{pair.issue}"):
                if _reveal(sync_pass, pair, still_open):
                    revealed.append(pair)
    except RateLimitError:
        _remove(sync_pass, revealed)  # so that the next pass goes on from here
        raise
    _remove(sync_pass, revealed)


def _reveal(sync_pass: SyncPass, pair: Pair, still_open: list[Pair]) -> bool:
    """Post the reveal if one is needed. Return False if the votes must be committed first."""
    issue = issue_of(sync_pass, pair)
    marker = Marker("reveal", pair.id)
    if issue is None or marker.find(issue.comments):
        return True
    if issue.locked:
        return True  # the bot cannot comment there; `_remove` still stores the votes
    if not is_counted(sync_pass, pair) and eligible_votes(sync_pass, issue):
        return False
    judgments = sync_pass.store.judgments.get(pair.id)
    if judgments or issue.open:
        # Voters who finish at the same moment are sent on to different pairs.
        following = min(still_open, key=lambda other: digest(pair.id, other.id), default=None)
        body = _body(sync_pass, pair, judgments, following)
        with suppress(ForbiddenError):  # the issue was locked since we looked
            sync_pass.issues.comment(issue.number, marker, body)
    return True


def _body(
    sync_pass: SyncPass, pair: Pair, judgments: list[Judgment], following: Pair | None
) -> str:
    entry = None
    if not is_outdated(sync_pass, pair):
        entry = find_entry(sync_pass.corpus, pair.entry)
    sides = []
    if entry:
        for letter, text in (("A", pair.a), ("B", pair.b)):
            side = {
                "letter": letter,
                "systems": _systems_that_wrote(sync_pass.corpus, entry, text),
                "is_reference": composed(text) == composed(entry.reference),
                "scores": sync_pass.scorecards.of(entry, text),
            }
            sides.append(side)
    votes = Counter(judgment.winner for judgment in judgments)
    return message(
        "reveal",
        votes=votes,
        entry=entry,
        outdated=entry is None,
        off_question=is_off_question(sync_pass, pair),
        sides=sides,
        following=following,
        url=sync_pass.tracker.url,
        page=sync_pass.voting_page,
    )


def _systems_that_wrote(corpus: Corpus, entry: Entry, text: str) -> list[tuple[str, str]]:
    """Return the name and kind of each system that gave this text for the entry."""
    written = [(output.system, output.text) for output in corpus.outputs.get(entry.id, [])]
    item = find_item(corpus, entry.id)
    if item:
        written += item.texts.items()
    systems: set[tuple[str, str]] = set()
    for system, own_text in written:
        if composed(own_text) == composed(text):
            systems.add((corpus.names[system], corpus.systems[system].kind))
    return sorted(systems)


def _remove(sync_pass: SyncPass, pairs: list[Pair]) -> None:
    """Read the pairs' issues again, and in one commit store late votes and remove the pairs."""
    listed = {}
    if len(pairs) >= _MANY_ISSUES:
        numbers = [pair.issue for pair in pairs if pair.issue]
        for each in sync_pass.tracker.numbered_issues(numbers):
            if not each.read_error:
                listed[each.number] = each
    judgments = []
    held = []
    finished = []
    for pair in pairs:
        assert pair.issue is not None
        with sync_pass.isolate(f"Late votes on #{pair.issue}"):
            issue = listed.get(pair.issue) or sync_pass.tracker.issue(pair.issue)
            if issue:
                votes = _blind_votes(pair, issue)
                judgments += _late_judgments(sync_pass, pair, votes)
                held += new_held_votes(sync_pass, pair, votes)
            finished.append(pair)

    def write() -> None:
        store_once(sync_pass.store, judgments)
        store_held(sync_pass, held)
        for pair in finished:
            sync_pass.store.pairs.remove(pair.id)

    if finished:
        sync_pass.publish("Close pairs", write)


def _blind_votes(pair: Pair, issue: Issue) -> list[Vote]:
    """Return everyone's votes from before the reveal."""
    reveal = Marker("reveal", pair.id).find(issue.comments)
    return count_votes(issue, until=reveal.created if reveal else None)


def _late_judgments(sync_pass: SyncPass, pair: Pair, votes: list[Vote]) -> list[Judgment]:
    """Return the judgments of those votes that may count, and were cast after the count."""
    votes = [vote for vote in votes if sync_pass.permissions.voters.may_vote(vote.voter)]
    counted = {judgment.voter.id for judgment in sync_pass.store.judgments.get(pair.id)}
    late = [vote for vote in votes if vote.voter.id not in counted]
    return as_judgments(sync_pass, pair, late)


def _close_issues(sync_pass: SyncPass) -> None:
    """Close every judging issue whose pair is no longer stored."""
    store = sync_pass.store
    in_use = {pair.issue for pair in sync_pass.corpus.open_pairs}
    for issue in list(sync_pass.issues.open.values()):
        if issue.number in in_use:
            continue
        with sync_pass.isolate(f"Closing #{issue.number}"):
            pair_id = _pair_id(issue)
            if pair_id is not None and pair_id not in store.pairs:
                sync_pass.issues.close(issue.number, completed=pair_id in store.judgments)
            elif marker_of(issue) is None and _looks_like_judging_issue(issue):
                sync_pass.issues.close(issue.number, completed=issue.number in sync_pass.vote_times)


def _pair_id(issue: Issue) -> str | None:
    """Return the id of the issue's pair. If the body was overwritten, the reveal still has it."""
    markers = [marker_of(issue), *map(marker_of, issue.comments)]
    for marker in markers:
        if marker and marker.kind in ("pair", "reveal"):
            return marker.key
    return None


def _looks_like_judging_issue(issue: Issue) -> bool:
    """Recognise a judging issue that has lost its marker, by its author, label and title."""
    return issue.ours and PAIR_LABEL.name in issue.labels and issue.title.startswith(TITLE_START)
