"""What a benchmark run leaves behind, besides its outputs."""

from pydantic import AwareDatetime, NonNegativeFloat, field_validator

from transjury.records.base import Id, Person, Record
from transjury.records.outputs import Output
from transjury.records.run_config import ModelConfig


class Run(Record):
    """One `benchmark` command. A trial compares a pull request's files and enters no rating."""

    id: Id
    words: str
    systems: tuple[str, ...]
    started: AwareDatetime
    author: Person | None = None
    trial: bool = False


class Batch(Record):
    """Calls handed to a vendor's batch API. `awaited` are their outputs, still without a text.

    Once collected, a batch is kept only if it has `failures`, so that its run does not resend them.
    """

    id: Id
    run: Id
    model: ModelConfig
    remote_id: str
    at: AwareDatetime
    held: NonNegativeFloat
    awaited: tuple[Output, ...] = ()
    failures: dict[str, str] = {}  # noqa: RUF012 (pydantic copies defaults)

    @field_validator("model")
    @classmethod
    def _at_a_vendor(cls, model: ModelConfig) -> ModelConfig:
        if model.base_url or model.command:
            raise ValueError("only config.yaml can name an endpoint or a command")
        return model
