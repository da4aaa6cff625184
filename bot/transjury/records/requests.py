"""Paid commands: accepted by `sync`, carried out by `work`."""

from typing import Literal

from pydantic import AwareDatetime

from transjury.records.base import Id, Person, Record

State = Literal["running", "waiting", "done", "failed", "cancelled"]


class Request(Record):
    """Named by its comment's id. `files` holds a pull request's changed prompts and glossary."""

    id: Id
    command: Literal["benchmark", "compare", "eval"]
    words: str
    at: AwareDatetime
    author: Person | None = None
    issue: int | None = None
    files: dict[str, str] = {}  # noqa: RUF012 (pydantic copies defaults)


class StoredReport(Record):
    """Where a request stands. The latest one is the text of its status comment.

    `job` names the workflow run that is at work on a running request.
    """

    request: Id
    state: State
    markdown: str
    at: AwareDatetime
    job: str | None = None

    @property
    def final(self) -> bool:
        return self.state in ("done", "failed", "cancelled")


class Cancellation(Record):
    """Somebody stopped a request. `comment` is the id of the `/cancel` that did it."""

    request: Id
    reason: Literal["cancel_command", "comment_deleted", "workflow_cancelled"]
    at: AwareDatetime
    comment: int | None = None
