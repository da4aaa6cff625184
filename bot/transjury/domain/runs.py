"""What a benchmark run leaves behind, besides its outputs."""

from pydantic import AwareDatetime

from transjury.domain.base import Id, Person, Record


class Run(Record):
    """One `benchmark` command. A trial compares a pull request's files and enters no rating."""

    id: Id
    words: str
    systems: tuple[str, ...]
    started: AwareDatetime
    author: Person | None = None
    trial: bool = False


class Batch(Record):
    """Calls handed to a vendor's batch API, to be collected by a later run."""

    id: Id
