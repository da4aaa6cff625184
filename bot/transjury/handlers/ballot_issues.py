"""Finding the issues that hold a ballot. Some people close theirs before the bot has seen it."""

from transjury.handlers.sync_pass import SyncPass
from transjury.parsing.ballots import ISSUE_TITLE, has_ballot
from transjury.records.base import digest
from transjury.records.issues import Comment, Issue

# Past this many closed issues, one push to save the memo is cheaper than listing them again.
_LONG_LIST = 50


def ballot_issues(sync_pass: SyncPass) -> list[Issue]:
    """Return the open ballot issues, and the closed ones that may have had no reply."""
    issues = {}
    for issue in sync_pass.issues.open.values():
        # The mobile app can keep the link's title and drop its body.
        lost_its_body = issue.title.strip() == ISSUE_TITLE and not issue.body.strip()
        if is_from_a_person(issue) and (lost_its_body or has_ballot(issue.body)):
            issues[issue.number] = issue

    closed = []
    for issue in sync_pass.issues.newly_closed:
        is_answered = sync_pass.memo.answered_ballots.get(issue.number) == digest(issue.body)
        is_new = issue.number not in issues and not is_answered
        if is_new and is_from_a_person(issue) and has_ballot(issue.body):
            closed.append(issue.number)
    return [*issues.values(), *sync_pass.issues.whole(closed)]


def remember_answered(sync_pass: SyncPass, answered: list[Issue], *, is_all: bool) -> None:
    """Note which issues need nothing more. If that is all of them, read on from this pass."""
    memo = sync_pass.memo
    listed = {issue.number for issue in sync_pass.issues.newly_closed}
    for number in memo.answered_ballots.keys() - listed:
        del memo.answered_ballots[number]
    for issue in answered:
        memo.answered_ballots[issue.number] = digest(issue.body)
    if is_all:
        memo.closed_since = sync_pass.issues.started
        if len(listed - memo.answered_ballots.keys()) > _LONG_LIST:
            sync_pass.hold_lease()


def is_from_a_person(post: Issue | Comment) -> bool:
    return not post.ours and post.author is not None and not post.author.is_bot
