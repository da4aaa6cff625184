"""What the bot needs from GitHub. `github` implements it for real, `local` in memory."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Protocol

from transjury.records.issues import Account, Comment, Emoji, Issue, Label, WorkflowRun


class TrackerError(Exception):
    """A request failed. If it was a write, it may still have taken effect."""


class ForbiddenError(TrackerError):
    """GitHub refused and did nothing: a locked issue, a missing permission or a setting."""


class RateLimitError(TrackerError):
    """No more requests for now; a later pass goes on."""


class Reader(Protocol):
    """Lists are complete, however many pages they take."""

    url: str

    def open_issues(self) -> list[Issue]:
        """Oldest first, with reactions and comments; no pull requests."""

    def issue(self, number: int) -> Issue | None:
        """An issue or pull request with its reactions and comments; None once deleted."""

    def own_closed_issues(self, since: datetime | None) -> list[Issue]:
        """The bot's closed issues updated since then, without reactions or comments."""

    def comments_since(self, since: datetime | None) -> list[Comment]:
        """Comments on any issue or pull request, updated at or after then; oldest first."""

    def account(self, login: str) -> Account:
        """The account with its creation time."""

    def can_write(self, login: str) -> bool:
        """The permission endpoint's answer. Raises when it gives none."""

    def is_collaborator(self, login: str) -> bool:
        """Whether access was granted. Everyone can read a public repository, so ask this."""

    def label_names(self) -> set[str]: ...

    def open_pull_for(self, branch: str) -> int | None:
        """The open pull request from this branch of the repository itself."""

    def pull_files(self, number: int, wanted: Callable[[str], bool]) -> dict[str, str]:
        """Text, at the pull request's head, of the wanted paths it adds or changes."""

    def run_finished(self, run_id: str) -> bool:
        """Whether a workflow run is over."""

    def run_cancelled(self, run_id: str) -> bool:
        """Whether a workflow run was cancelled."""

    def latest_run(self, workflow: str) -> WorkflowRun | None:
        """The newest run of a workflow, which is named by its file."""


class Writer(Protocol):
    """Each call is one write request, and is never sent twice."""

    def create_issue(self, title: str, body: str, labels: Sequence[str]) -> int: ...

    def edit_issue(self, number: int, title: str, body: str) -> None:
        """Works on a pull request too."""

    def close_issue(self, number: int, *, completed: bool = True) -> None:
        """Works on a pull request too."""

    def comment(self, number: int, body: str) -> int: ...

    def edit_comment(self, comment: int, body: str) -> None: ...

    def react(self, number: int, emoji: Emoji) -> None: ...

    def react_to_comment(self, comment: int, emoji: Emoji) -> None: ...

    def create_label(self, label: Label) -> None: ...

    def open_pull(self, branch: str, base: str, title: str, body: str) -> int: ...

    def dispatch(self, workflow: str, branch: str) -> None:
        """Start a workflow, named by its file."""


class Tracker(Reader, Writer, Protocol):
    pass
