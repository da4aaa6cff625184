"""Counting the ballots in new issues and comments, and giving each post one reply."""

from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from transjury.analysis.contributors import xp_of
from transjury.github import ForbiddenError, TrackerError
from transjury.handlers.ballot_issues import ballot_issues, is_from_a_person, remember_answered
from transjury.handlers.judging_issues import pair_at
from transjury.handlers.pass_issues import require_readable
from transjury.handlers.posted_command import PostedCommand
from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.ballots import FoundBallots, find_ballots, has_ballot
from transjury.parsing.markers import Marker
from transjury.records.ballots import Receipt
from transjury.records.base import digest
from transjury.records.issues import Account, Comment, Issue
from transjury.reports import message
from transjury.voting.ballots import ANSWERS_A_DAY, BallotBox, SentBallots
from transjury_scoring.xp import PER_JUDGMENT

_REPLY = "ballot"  # the kind of marker on the reply to an issue


class _Post(NamedTuple):
    """An issue or a comment that was sent as a ballot. An edit to the ballot changes its `id`."""

    id: str
    issue: int
    author: Account
    at: datetime
    found: FoundBallots


def count_ballots(sync_pass: SyncPass) -> None:
    """Store the answers of all new ballots, in one commit."""
    posts = []
    for issue in ballot_issues(sync_pass):
        post = _post_of(issue)
        if _reply_marker(post).find(issue.comments) is None:
            posts.append(post)
    for comment in sync_pass.issues.new_comments:
        is_handled = sync_pass.memo.handled_comments.get(comment.id) == digest(comment.body)
        if not is_handled and is_from_a_person(comment) and has_ballot(comment.body):
            posts.append(_post_of(comment))
    sent = _ready_to_count(sync_pass, posts)

    def write() -> None:
        box = BallotBox(sync_pass.corpus)
        for ballots in sent:
            if ballots.id not in sync_pass.store.receipts:  # a failed push may have gone through
                box.add(ballots)

    if not sent:
        return
    head = sync_pass.head
    had_no_news = head in (sync_pass.memo.settled_head, sync_pass.memo.rush_head)
    sync_pass.publish("Count ballots", write)
    if had_no_news and sync_pass.head != head and not sync_pass.overtaken:
        sync_pass.ballots_only_head = sync_pass.head


def answer_issues(sync_pass: SyncPass) -> None:
    """Reply to each ballot that came as an issue, and close it."""
    issues = ballot_issues(sync_pass)
    answered = []
    for issue in issues:
        with sync_pass.isolate(f"Ballot #{issue.number}"):
            if _answer_issue(sync_pass, issue):
                answered.append(issue)
    remember_answered(sync_pass, answered, is_all=len(answered) == len(issues))


def answer_comment(sync_pass: SyncPass, command: PostedCommand) -> str:
    """Return the reply to a ballot that came as a comment."""
    return _reply(sync_pass, _post_of(command.comment))


def version_of(body: str) -> str:
    """Return a word that changes when a post's ballots do, and not when its other text does."""
    return digest(repr(find_ballots(body)))[:8]


def _post_of(post: Issue | Comment) -> _Post:
    assert post.author is not None
    found = find_ballots(post.body)
    version = version_of(post.body)
    if isinstance(post, Issue):
        name = f"issue-{post.number}-{version}"
        return _Post(name, post.number, post.author, post.created, found)
    return _Post(f"comment-{post.id}-{version}", post.issue, post.author, post.updated, found)


def _ready_to_count(sync_pass: SyncPass, posts: list[_Post]) -> list[SentBallots]:
    """Return the uncounted ballots, oldest first, so that each goes to its first sender."""
    voters = sync_pass.permissions.voters
    ready = []
    waiting: set[str] = set()  # the browsers of ballots whose sender could not be looked up
    for post in sorted(posts, key=lambda post: post.at):
        browsers = {ballot.browser for ballot in post.found.whole}
        if not browsers or post.id in sync_pass.store.receipts or voters.is_refused(post.author):
            continue
        if not waiting.isdisjoint(browsers):
            continue
        waiting |= browsers
        with sync_pass.isolate(f"Ballot on #{post.issue}"):
            ready.append(_as_sent(sync_pass, post))
            waiting -= browsers
    return ready


def _as_sent(sync_pass: SyncPass, post: _Post) -> SentBallots:
    voters = sync_pass.permissions.voters
    days = voters.age_in_days(post.author) if voters.is_held(post.author) else None
    return SentBallots(post.id, post.found.whole, post.author.person, post.at, post.issue, days)


def _answer_issue(sync_pass: SyncPass, issue: Issue) -> bool:
    """Reply and close, as far as that is still to do. Return False if it has to wait."""
    require_readable(issue)
    post = _post_of(issue)
    marker = _reply_marker(post)
    reply = marker.find(issue.comments)
    if reply is None:
        body = _reply(sync_pass, post)
        if not sync_pass.permissions.allow_posts(post.author, 2):
            return False  # it is counted, and a later pass answers it
        with suppress(ForbiddenError):  # the issue is locked
            sync_pass.issues.comment(issue.number, marker, body)
    elif _has_talk_after(issue, reply):
        return True  # somebody has reopened it to ask something
    if issue.open:
        sync_pass.issues.close(issue.number, completed=post.id in sync_pass.store.receipts)
    return True


def _has_talk_after(issue: Issue, reply: Comment) -> bool:
    later = [comment for comment in issue.comments if comment.id > reply.id and not comment.ours]
    return any(not has_ballot(comment.body) for comment in later)


def _reply_marker(post: _Post) -> Marker:
    return Marker(_REPLY, post.id)


def _reply(sync_pass: SyncPass, post: _Post) -> str:
    voters = sync_pass.permissions.voters
    if voters.is_refused(post.author):
        return message("ballot_refused")
    receipt = _receipt(sync_pass, post)
    votes = receipt.votes if receipt else 0
    is_blind = pair_at(sync_pass, post.issue) is not None
    return message(
        "ballot",
        receipt=receipt,
        votes=votes,
        xp=votes * PER_JUDGMENT,
        total_xp=xp_of(sync_pass.contributors, post.author.person),
        damaged=post.found.damaged,
        limit=ANSWERS_A_DAY,
        voters=voters.description,
        verdict=sync_pass.standings.verdict,
        blind=is_blind,
        page=sync_pass.voting_page,
    )


def _receipt(sync_pass: SyncPass, post: _Post) -> Receipt | None:
    """Return what became of a post's whole ballots, or None if it has none."""
    if not post.found.whole:
        return None
    stored = sync_pass.store.receipts.get(post.id)
    if stored:
        return stored[0]
    receipt = BallotBox(sync_pass.corpus).count(_as_sent(sync_pass, post)).receipt
    if receipt.taken:
        raise TrackerError("The ballot is not counted yet. The next pass tries again.")
    return receipt
