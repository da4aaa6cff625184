"""Paid commands: accepted by `sync`, carried out by `work`."""

from typing import Literal

from pydantic import AwareDatetime

from transjury.domain.base import Id, Person, Record


class Request(Record):
    """Named by its comment's id. `files` holds a pull request's changed prompts and glossary."""

    id: Id
    command: Literal["benchmark", "eval"]
    words: str
    at: AwareDatetime
    author: Person | None = None
    issue: int | None = None
    files: dict[str, str] = {}  # noqa: RUF012 (pydantic copies defaults)


class Report(Record):
    """Where a request stands. The latest one is the text of its status comment."""

    request: Id
    state: Literal["running", "waiting", "done", "failed"]
    markdown: str
    at: AwareDatetime

    @property
    def final(self) -> bool:
        return self.state in ("done", "failed")
