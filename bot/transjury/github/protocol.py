"""What the bot needs from an issue tracker."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Protocol

from transjury.records.issues import Account, Comment, Emoji, Issue, Label, WorkflowRun


class Reader(Protocol):
    """Reads the tracker. Every list is complete, however many pages it takes."""

    url: str

    def open_issues(self, since: datetime | None = None) -> list[Issue]:
        """Return the open issues with their reactions and comments, oldest first.

        With `since`, those that have not been updated since then may be left out.
        """

    def numbered_issues(self, numbers: Sequence[int]) -> list[Issue]:
        """Return these issues, open or closed, in few requests. Deleted ones are left out."""

    def issue(self, number: int) -> Issue | None:
        """Return an issue or pull request with its reactions and comments, or None if deleted."""

    def closed_issues(self, since: datetime | None) -> list[Issue]:
        """Return everyone's closed issues updated since then, without reactions or comments."""

    def own_closed_issues(self, since: datetime | None) -> list[Issue]:
        """Return the bot's closed issues updated since then, without reactions or comments."""

    def comments_since(self, since: datetime | None) -> list[Comment]:
        """Return the comments on any issue or pull request updated since then, oldest first."""

    def account(self, login: str) -> Account:
        """Return the account with its creation time."""

    def can_write(self, login: str) -> bool:
        """Return whether the account has write access. Raise if GitHub does not say."""

    def is_collaborator(self, login: str) -> bool:
        """Return whether the account was given any access, beyond what the public has."""

    def label_names(self) -> set[str]: ...

    def open_pull_for(self, branch: str) -> int | None:
        """Return the number of the open pull request from this branch, and not from a fork."""

    def pull_files(self, number: int, wanted: Callable[[str], bool]) -> dict[str, str]:
        """Return the text of each wanted file that a pull request adds or changes, by path."""

    def run_finished(self, run_id: str) -> bool:
        """Return whether a workflow run is over."""

    def run_cancelled(self, run_id: str) -> bool:
        """Return whether a workflow run was cancelled."""

    def latest_run(self, workflow: str) -> WorkflowRun | None:
        """Return the newest run of a workflow, which is named by its file."""


class Writer(Protocol):
    """Writes to the tracker. Each call is one request, which is never sent twice."""

    def create_issue(self, title: str, body: str, labels: Sequence[str]) -> int: ...

    def edit_issue(self, number: int, title: str, body: str) -> None:
        """Replace the title and body of an issue or a pull request."""

    def close_issue(self, number: int, *, completed: bool = True) -> None:
        """Close an issue or a pull request."""

    def comment(self, number: int, body: str) -> int: ...

    def edit_comment(self, comment: int, body: str) -> None: ...

    def react(self, number: int, emoji: Emoji) -> None: ...

    def react_to_comment(self, comment: int, emoji: Emoji) -> None: ...

    def create_label(self, label: Label) -> None: ...

    def open_pull(self, branch: str, base: str, title: str, body: str) -> int: ...

    def dispatch(self, workflow: str, branch: str) -> None:
        """Start a workflow, named by its file."""


class Tracker(Reader, Writer, Protocol):
    """Both halves. They are apart so that a dry run can replace only the writer."""
