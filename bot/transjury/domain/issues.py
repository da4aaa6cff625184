"""What the bot reads from an issue tracker."""

from typing import Literal

from pydantic import AwareDatetime

from transjury.domain.base import Model, Person

Emoji = Literal["+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes"]


class Account(Model):
    """`created` is None where the listing that named the account does not say."""

    id: int
    login: str
    is_bot: bool = False
    created: AwareDatetime | None = None

    @property
    def person(self) -> Person:
        return Person(id=self.id, login=self.login)


class Post(Model):
    """`author` is None for a deleted account. `ours` means the bot wrote it."""

    author: Account | None
    ours: bool = False
    created: AwareDatetime


class Reaction(Post):
    emoji: Emoji


class Comment(Post):
    """`edited_by_other` and `hidden` are known only for comments read with their issue."""

    id: int
    issue: int
    body: str
    updated: AwareDatetime
    on_pull: bool = False
    edited_by_other: bool = False
    hidden: bool = False


class Issue(Post):
    number: int
    title: str
    body: str
    open: bool = True
    locked: bool = False
    labels: tuple[str, ...] = ()
    reactions: tuple[Reaction, ...] = ()
    comments: tuple[Comment, ...] = ()


class WorkflowRun(Model):
    """One run of a workflow. `conclusion` is GitHub's word, and None until the run has ended."""

    id: str
    created: AwareDatetime
    conclusion: str | None = None


class Label(Model):
    name: str
    colour: str
    description: str


PAIR_LABEL = Label(name="vote", colour="0e8a16", description="A blind pair: one click is one vote")
ENTRY_LABEL = Label(name="entry", colour="1d76db", description="A proposed benchmark entry")
EXERCISE_LABEL = Label(name="exercise", colour="5319e7", description="A translation exercise")
STATUS_LABEL = Label(name="status", colour="fbca04", description="Kept current by transjury")
LABELS = (PAIR_LABEL, ENTRY_LABEL, EXERCISE_LABEL, STATUS_LABEL)
