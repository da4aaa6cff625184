"""Clicks on judging issues that do not count as they stand: storing them, and telling the voter.

`voting.who_may_vote` decides whose votes are held.
"""

from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from transjury.github import ForbiddenError
from transjury.handlers.judging_issues import as_judgments, is_over, issue_of
from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.markers import Marker
from transjury.parsing.votes import Vote, count_votes, who_clicked_twice
from transjury.records.base import digest
from transjury.records.issues import Account, Issue
from transjury.records.judgments import HeldVote, Pair
from transjury.reports import message


def record_held_votes(sync_pass: SyncPass) -> None:
    """Commit the votes of accounts that may not vote, once the time to correct them is over."""
    grace = timedelta(minutes=sync_pass.corpus.config.voting.grace_minutes)
    held = []
    for pair in sync_pass.corpus.open_pairs:
        with sync_pass.isolate(f"Votes on #{pair.issue}"):
            issue = issue_of(sync_pass, pair)
            if issue and not is_over(sync_pass, pair):
                votes = count_votes(issue)
                now = sync_pass.services.now()
                old_enough = [vote for vote in votes if vote.at + grace <= now]
                held += new_held_votes(sync_pass, pair, old_enough)
    if held:
        sync_pass.publish("Hold votes", lambda: store_held(sync_pass, held))


def new_held_votes(sync_pass: SyncPass, pair: Pair, votes: list[Vote]) -> list[HeldVote]:
    """Return the records of those votes on a pair that are to be held, and are not stored yet."""
    voters = sync_pass.permissions.voters
    held = []
    for vote in votes:
        name = _file_name(pair.id, vote.voter.person.key)
        if name not in sync_pass.store.held_votes and voters.is_held(vote.voter):
            [judgment] = as_judgments(sync_pass, pair, [vote])
            held.append(HeldVote(judgment=judgment, account_days=voters.age_in_days(vote.voter)))
    return held


def store_held(sync_pass: SyncPass, held: Iterable[HeldVote]) -> None:
    for one in held:
        name = _file_name(one.judgment.pair, one.judgment.voter.key)
        sync_pass.store.held_votes.add(name, [one])


def tell_clickers(sync_pass: SyncPass) -> None:
    """Tell people whose click does not count. Each reason has one comment on an issue."""
    for pair in sync_pass.corpus.open_pairs:
        with sync_pass.isolate(f"Votes on #{pair.issue}"):
            issue = issue_of(sync_pass, pair)
            if issue is None or issue.locked or Marker("reveal", pair.id).find(issue.comments):
                continue
            _tell(sync_pass, pair, issue, "clicked_twice", who_clicked_twice(issue))
            _tell(sync_pass, pair, issue, "held", _who_is_held(sync_pass, issue))


def _who_is_held(sync_pass: SyncPass, issue: Issue) -> list[Account]:
    """Return the people whose click is held. One who typed `/vote` has had a reply already."""
    voters = sync_pass.permissions.voters
    clicks = [vote for vote in count_votes(issue) if vote.via == "reaction"]
    return [vote.voter for vote in clicks if voters.is_held(vote.voter)]


def _tell(
    sync_pass: SyncPass, pair: Pair, issue: Issue, reason: str, people: list[Account]
) -> None:
    """Post the comment for this reason, or add to it. An edit notifies the newly named."""
    permissions = sync_pass.permissions
    marker = Marker(reason, pair.id)
    people = [person for person in people if not permissions.voters.is_refused(person)]
    untold = [person for person in people if not _is_named(issue, marker, person)]
    if not any(permissions.allow_posts(person) for person in untold):
        return
    body = message(
        reason,
        logins=[person.login for person in people],
        voters=permissions.voters.description,
        over=is_over(sync_pass, pair),
    )
    with suppress(ForbiddenError):  # the issue was locked since we looked
        sync_pass.issues.comment(issue.number, marker, body, over=marker.find(issue.comments))


def _is_named(issue: Issue, marker: Marker, person: Account) -> bool:
    notice = marker.find(issue.comments)
    return notice is not None and f"@{person.login}" in notice.body.split()


def _file_name(pair_id: str, voter_key: str) -> str:
    return f"{pair_id}/{digest(voter_key)}"
