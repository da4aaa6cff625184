"""Reading the open issues, without reading a crowd of unrelated ones on every pass."""

from datetime import datetime, timedelta
from typing import NamedTuple

from transjury.github import Reader
from transjury.parsing.ballots import ISSUE_TITLE, has_ballot
from transjury.parsing.forms import form_type, type_in_title
from transjury.records.issues import ENTRY_LABEL, Issue
from transjury.records.memo import IssueWatch

# Fewer unrelated issues than this add at most one page to the list.
_CROWD = 100
# A whole list now and then finds any issue that GitHub's list of changes left out.
_TIME_BETWEEN_WHOLE_LISTS = timedelta(days=1)


class OpenIssues(NamedTuple):
    """What a pass has read. `issues` holds every open issue that may concern the bot."""

    issues: list[Issue]
    watch: IssueWatch | None  # for the next pass; None if it should read the whole list
    must_save: bool  # whether the next pass would read a crowd again without the new watch


def read_open_issues(tracker: Reader, watch: IssueWatch | None, started: datetime) -> OpenIssues:
    """Read all open issues, or only the watched ones and those that have changed.

    `started` is a time that is surely before this reading, also by GitHub's clock.
    """
    if watch and started - watch.listed_whole < _TIME_BETWEEN_WHOLE_LISTS:
        issues = _changed_and_watched(tracker, watch)
        listed_whole = watch.listed_whole
        is_whole = False
    else:
        issues = tracker.open_issues()
        listed_whole = started
        is_whole = True

    numbers = [issue.number for issue in issues if _may_concern_the_bot(issue)]
    has_read_a_crowd = len(issues) - len(numbers) >= _CROWD
    if is_whole and not has_read_a_crowd:
        return OpenIssues(issues, None, must_save=False)
    new_watch = IssueWatch(numbers=numbers, since=started, listed_whole=listed_whole)
    return OpenIssues(issues, new_watch, must_save=has_read_a_crowd)


def _changed_and_watched(tracker: Reader, watch: IssueWatch) -> list[Issue]:
    """Return the open issues that are new, edited, reopened or watched, oldest first."""
    issues = tracker.open_issues(watch.since)
    # A reaction does not count as a change, so the watched issues are always read.
    unchanged = set(watch.numbers) - {issue.number for issue in issues}
    issues += [issue for issue in tracker.numbered_issues(sorted(unchanged)) if issue.open]
    return sorted(issues, key=lambda issue: (issue.created, issue.number))


def _may_concern_the_bot(issue: Issue) -> bool:
    """Say whether a handler could have work on this issue. Commands come with the comments."""
    if issue.ours or issue.read_error or any(comment.ours for comment in issue.comments):
        return True
    if issue.title.strip() == ISSUE_TITLE or has_ballot(issue.body):
        return True
    has_label = ENTRY_LABEL.name in [label.casefold() for label in issue.labels]
    return has_label or bool(type_in_title(issue.title) or form_type(issue.body))
