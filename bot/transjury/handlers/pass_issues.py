"""The issues as one pass sees them, and the ways in which its handlers post on them."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cached_property

from transjury.github import TrackerError, Writer
from transjury.handlers.open_issues import read_open_issues
from transjury.handlers.services import Services
from transjury.parsing.markers import Marker
from transjury.records.issues import Comment, Issue, Label
from transjury.records.memo import Memo
from transjury.reports import cut_to_fit
from transjury.store import Store

# The runner's clock and GitHub's differ, and GitHub's lists lag a little.
CLOCK_SLACK = timedelta(minutes=5)


class PassIssues:
    """Reads each issue once, and posts only what is not there yet.

    `writer` is called before every write, and returns the writer to make it with.
    """

    def __init__(
        self, services: Services, store: Store, memo: Memo, writer: Callable[[], Writer]
    ) -> None:
        self._services = services
        self._tracker = services.reader
        self._store = store
        self._memo = memo
        self._writer = writer
        self.started = services.now() - CLOCK_SLACK  # surely before any reading, by either clock
        read = read_open_issues(self._tracker, memo.issue_watch, self.started)
        memo.issue_watch = read.watch
        self.must_save_memo = read.must_save
        # Every open issue that may concern the bot. `get` also finds any other.
        self.open = {issue.number: issue for issue in read.issues}
        self._unlisted_issues: dict[int, Issue | None] = {}
        self._closed_issues: dict[int, Issue] = {}
        self._new_facts: set[str] = set()
        self._tried_to_open: set[Marker] = set()

    @cached_property
    def new_comments(self) -> list[Comment]:
        """The comments that were posted or edited since the last pass, and a few before."""
        return self._tracker.comments_since(self._memo.comments_since)

    @cached_property
    def newly_closed(self) -> list[Issue]:
        """The closed issues that changed since the last pass, without reactions or comments."""
        decks = self._store.decks
        if not decks.names():
            return []  # they are read only for ballots, and a ballot needs a deck
        since = self._memo.closed_since or next(iter(decks)).created - CLOCK_SLACK
        return self._tracker.closed_issues(since)

    def get(self, number: int) -> Issue | None:
        """Return an issue as this pass first saw it, or None if it was deleted."""
        issue = self.open.get(number)
        if issue is None:
            # It may be closed, or the list of open issues may lag.
            if number not in self._unlisted_issues:
                self._unlisted_issues[number] = self._tracker.issue(number)
            return self._unlisted_issues[number]
        require_readable(issue)
        return issue

    def whole(self, numbers: list[int]) -> list[Issue]:
        """Return these closed issues as this pass first saw them, in few requests."""
        unread = [number for number in numbers if number not in self._closed_issues]
        if unread:
            for issue in self._tracker.numbered_issues(unread):
                self._closed_issues[issue.number] = issue
        return [self._closed_issues[number] for number in numbers if number in self._closed_issues]

    def made_now(self, key: str) -> None:
        """Note that this pass created the fact with this id, so no closed issue can show it."""
        self._new_facts.add(key)

    def find_or_open(
        self, marker: Marker, since: datetime | None, title: str, body: str, label: Label
    ) -> Issue:
        """Return the issue with this marker, and open it if there is none.

        An earlier pass may have opened it, at any time after `since`, and then been killed.
        """
        issue = marker.find(self.open.values())
        if issue is None and marker.key not in self._new_facts:
            earliest = since - CLOCK_SLACK if since else None
            issue = marker.find(self._tracker.own_closed_issues(earliest))
        return issue or self._open_issue(marker, title, body, label)

    def update(self, issue: Issue, marker: Marker, body: str) -> None:
        """Replace an issue's body, unless it is already this one."""
        body = marker.on(cut_to_fit(body))
        if issue.body.strip() != body.strip():
            self._writer().edit_issue(issue.number, issue.title, body)
            self._services.say(f"Updated #{issue.number}")
            self.open[issue.number] = issue.model_copy(update={"body": body})

    def close(self, number: int, *, completed: bool = True) -> None:
        self._writer().close_issue(number, completed=completed)
        self._services.say(f"Closed #{number}")
        self.open.pop(number, None)

    def comment(self, number: int, marker: Marker, body: str, over: Comment | None = None) -> None:
        """Post a comment. If `over` is an earlier comment, edit that one instead."""
        body = marker.on(cut_to_fit(body))
        if over is None:
            self._writer().comment(number, body)
            self._services.say(f"Commented on #{number}")
        elif over.body.strip() != body.strip():
            self._writer().edit_comment(over.id, body)
            self._services.say(f"Updated a comment on #{number}")

    def _open_issue(self, marker: Marker, title: str, body: str, label: Label) -> Issue:
        # A request that failed may still have opened the issue, so try only once a pass.
        if marker in self._tried_to_open:
            raise TrackerError("Its issue may have been opened after all; the next pass will see.")
        self._tried_to_open.add(marker)
        body = marker.on(cut_to_fit(body))
        number = self._writer().create_issue(title, body, [label.name])
        self._services.say(f"Opened #{number}")
        now = self._services.now()
        issue = Issue(number=number, title=title, body=body, author=None, ours=True, created=now)
        self.open[number] = issue
        return issue


def require_readable(issue: Issue) -> None:
    """Raise if the issue came without its reactions and comments."""
    if issue.read_error:
        raise TrackerError(f"Issue {issue.number} could not be read. {issue.read_error}")
