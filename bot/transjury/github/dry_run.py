"""A writer that says what it would do, for dry runs."""

from collections.abc import Callable, Sequence
from itertools import count

from transjury.records.issues import Emoji, Label


class DryRunWriter:
    """Implements `protocol.Writer`, and changes nothing."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._numbers = count(-1, -1)  # no real issue has a negative number

    def create_issue(self, title: str, body: str, labels: Sequence[str]) -> int:
        self._say(f"Would open an issue: {title}")
        return next(self._numbers)

    def edit_issue(self, number: int, title: str, body: str) -> None:
        self._say(f"Would edit #{number}")

    def close_issue(self, number: int, *, completed: bool = True) -> None:
        self._say(f"Would close #{number}")

    def comment(self, number: int, body: str) -> int:
        self._say(f"Would comment on #{number}")
        return next(self._numbers)

    def edit_comment(self, comment: int, body: str) -> None:
        self._say(f"Would edit comment {comment}")

    def react(self, number: int, emoji: Emoji) -> None:
        pass  # part of opening a pair

    def react_to_comment(self, comment: int, emoji: Emoji) -> None:
        self._say(f"Would acknowledge comment {comment}")

    def create_label(self, label: Label) -> None:
        self._say(f"Would create the label '{label.name}'")

    def open_pull(self, branch: str, base: str, title: str, body: str) -> int:
        self._say(f"Would open a pull request: {title}")
        return next(self._numbers)

    def dispatch(self, workflow: str, branch: str) -> None:
        self._say(f"Would start {workflow}")
