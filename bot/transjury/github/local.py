"""An issue tracker in memory, for the demo and the tests."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Any

from transjury.github.errors import ForbiddenError, TrackerError
from transjury.records.issues import Account, Comment, Emoji, Issue, Label, Reaction, WorkflowRun

BOT = Account(id=41898282, login="github-actions[bot]", is_bot=True)


class LocalTracker:
    """Implements `protocol.Tracker`. A write acts as the bot, or as the account given in `by`."""

    url = "https://github.com/example/benchmark"

    def __init__(
        self, now: Callable[[], datetime], writers: Iterable[str] = (), first_number: int = 1
    ) -> None:
        self.now = now
        self.writers = set(writers)
        self.issues: dict[int, Issue] = {}
        self.pulls: dict[int, str] = {}  # the branch of each pull request, by its number
        self.pull_contents: dict[int, dict[str, str]] = {}
        self.labels: set[str] = set()
        self.comment_reactions: set[tuple[int, Emoji]] = set()
        self.dispatched: list[str] = []
        self.cancelled_runs: set[str] = set()
        self.latest_runs: dict[str, WorkflowRun] = {}
        self._last_number = first_number - 1
        self._last_comment = 1000

    def open_issues(self, since: datetime | None = None) -> list[Issue]:
        return [issue for issue in self._without_pulls() if issue.open]

    def numbered_issues(self, numbers: Sequence[int]) -> list[Issue]:
        return [self.issues[number] for number in numbers if number in self.issues]

    def issue(self, number: int) -> Issue | None:
        return self.issues.get(number)

    def closed_issues(self, since: datetime | None) -> list[Issue]:
        return [issue for issue in self._without_pulls() if not issue.open]

    def own_closed_issues(self, since: datetime | None) -> list[Issue]:
        return [issue for issue in self._without_pulls() if issue.ours and not issue.open]

    def comments_since(self, since: datetime | None) -> list[Comment]:
        comments = []
        for issue in self.issues.values():
            for comment in issue.comments:
                if since is None or comment.updated >= since:
                    comments.append(comment)
        return sorted(comments, key=lambda comment: comment.id)

    def account(self, login: str) -> Account:
        for comment in self.comments_since(None):
            if comment.author and comment.author.login == login:
                return comment.author
        raise TrackerError(f"The account {login} has never commented.")

    def can_write(self, login: str) -> bool:
        return login in self.writers

    def is_collaborator(self, login: str) -> bool:
        return login in self.writers

    def label_names(self) -> set[str]:
        return set(self.labels)

    def open_pull_for(self, branch: str) -> int | None:
        for number, head in self.pulls.items():
            if head == branch and self.issues[number].open:
                return number
        return None

    def pull_files(self, number: int, wanted: Callable[[str], bool]) -> dict[str, str]:
        files = self.pull_contents.get(number, {})
        return {path: text for path, text in files.items() if wanted(path)}

    def run_finished(self, run_id: str) -> bool:
        return True

    def run_cancelled(self, run_id: str) -> bool:
        return run_id in self.cancelled_runs

    def latest_run(self, workflow: str) -> WorkflowRun | None:
        return self.latest_runs.get(workflow)

    def create_issue(
        self, title: str, body: str, labels: Sequence[str], by: Account | None = BOT
    ) -> int:
        self._last_number += 1
        number = self._last_number
        self.issues[number] = Issue(
            number=number, title=title, body=body, labels=tuple(labels), **self._posted(by)
        )
        return number

    def edit_issue(self, number: int, title: str, body: str) -> None:
        self.change(number, title=title, body=body)

    def close_issue(self, number: int, *, completed: bool = True) -> None:
        self.change(number, open=False)

    def comment(self, number: int, body: str, by: Account | None = BOT) -> int:
        earlier = self._unlocked(number).comments
        self._last_comment += 1
        comment = Comment(
            id=self._last_comment,
            issue=number,
            body=body,
            updated=self.now(),
            on_pull=number in self.pulls,
            **self._posted(by),
        )
        self.change(number, comments=(*earlier, comment))
        return comment.id

    def edit_comment(self, comment: int, body: str, **changes: Any) -> None:
        [old] = [each for each in self.comments_since(None) if each.id == comment]
        comments = list(self.issues[old.issue].comments)
        update = {"body": body, "updated": self.now(), **changes}
        comments[comments.index(old)] = old.model_copy(update=update)
        self.change(old.issue, comments=tuple(comments))

    def react(self, number: int, emoji: Emoji, by: Account | None = BOT) -> None:
        earlier = self._unlocked(number).reactions
        if any(reaction.author == by and reaction.emoji == emoji for reaction in earlier):
            return
        reaction = Reaction(emoji=emoji, **self._posted(by))
        self.change(number, reactions=(*earlier, reaction))

    def react_to_comment(self, comment: int, emoji: Emoji) -> None:
        self.comment_reactions.add((comment, emoji))

    def create_label(self, label: Label) -> None:
        self.labels.add(label.name)

    def open_pull(self, branch: str, base: str, title: str, body: str) -> int:
        number = self.create_issue(title, body, ())
        self.pulls[number] = branch
        return number

    def dispatch(self, workflow: str, branch: str) -> None:
        self.dispatched.append(workflow)

    def change(self, number: int, /, **changes: Any) -> None:
        """Set any fields of an issue, as a person could on GitHub."""
        self.issues[number] = self.issues[number].model_copy(update=changes)

    def _without_pulls(self) -> list[Issue]:
        return [issue for issue in self.issues.values() if issue.number not in self.pulls]

    def _posted(self, by: Account | None) -> dict[str, Any]:
        """Return the fields of a post that this account makes now."""
        return {"author": by, "ours": by == BOT, "created": self.now()}

    def _unlocked(self, number: int) -> Issue:
        if number not in self.issues:
            raise TrackerError(f"Issue {number} does not exist.")
        if self.issues[number].locked:
            raise ForbiddenError(f"Issue {number} is locked.")
        return self.issues[number]
