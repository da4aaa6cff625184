"""A command as its handler receives it."""

from dataclasses import dataclass

from transjury.records.issues import Account, Comment


@dataclass(frozen=True)
class PostedCommand:
    """A command, with the comment and the person that it came from.

    A comment that gets an answer without holding a command, such as a translation, has no `name`.
    """

    comment: Comment
    author: Account
    name: str = ""
    words: str = ""  # the rest of the command's line
    text: str = ""  # everything up to the next command
    index: int = 0  # how many commands of this name come before it in the comment

    @property
    def id(self) -> str:
        """The name under which this command's facts are stored."""
        if self.index == 0:
            return str(self.comment.id)
        return f"{self.comment.id}-{self.index}"
