"""What the bot reads from an issue tracker."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, BeforeValidator

from transjury.records.base import Frozen, Person

Emoji = Literal["+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes"]


def _replace_lone_surrogates(text: str) -> str:
    """Put U+FFFD in place of half an emoji. JSON can carry one, but no UTF-8 file can."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


Text = Annotated[str, BeforeValidator(_replace_lone_surrogates)]


class Account(Frozen):
    """`created` is None where the listing that named the account does not say."""

    id: int
    login: str
    is_bot: bool = False
    created: AwareDatetime | None = None

    @property
    def person(self) -> Person:
        return Person(id=self.id, login=self.login)


class Post(Frozen):
    """`author` is None for a deleted account. `ours` means the bot wrote it."""

    author: Account | None
    ours: bool = False
    created: AwareDatetime


class Reaction(Post):
    emoji: Emoji


class Comment(Post):
    """`edited_by_other` and `hidden` are known only for comments read with their issue.

    If `read_error` is set, this only stands for a comment that could not be read.
    """

    id: int
    issue: int
    body: Text
    updated: AwareDatetime
    on_pull: bool = False
    edited_by_other: bool = False
    hidden: bool = False
    read_error: str = ""


class Issue(Post):
    """If `read_error` is set, the reactions and comments are missing, and it says why."""

    number: int
    title: Text
    body: Text
    open: bool = True
    locked: bool = False
    labels: tuple[Text, ...] = ()
    reactions: tuple[Reaction, ...] = ()
    comments: tuple[Comment, ...] = ()
    read_error: str = ""


class WorkflowRun(Frozen):
    """One run of a workflow. `conclusion` is GitHub's word, and None until the run has ended."""

    id: str
    created: AwareDatetime
    conclusion: str | None = None


class Label(Frozen):
    name: str
    colour: str
    description: str


PAIR_LABEL = Label(name="vote", colour="0e8a16", description="A blind pair: one click is one vote")
ENTRY_LABEL = Label(name="entry", colour="1d76db", description="A proposed benchmark entry")
EXERCISE_LABEL = Label(name="exercise", colour="5319e7", description="A translation exercise")
STATUS_LABEL = Label(name="status", colour="fbca04", description="Kept current by transjury")
LABELS = (PAIR_LABEL, ENTRY_LABEL, EXERCISE_LABEL, STATUS_LABEL)
