"""What is asked of a model, and what comes back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, Literal, Protocol, runtime_checkable

from transjury_providers.errors import FatalError, ProviderError
from transjury_providers.vendors import Price, Vendor, find_vendor

Status = Literal["ok", "truncated", "refused"]
# No vendor caches fewer than 512 tokens, and a token is rarely shorter than three bytes.
_SHORTEST_CACHED_BYTES = 1_500


@dataclass(frozen=True)
class Program:
    """The user's own program. `version` names its outputs, and `variables` are all that it sees.

    `install` is a shell script that runs once before it. Both run in `folder`.
    """

    words: tuple[str, ...]
    version: str
    variables: tuple[str, ...] = ()
    timeout: float = 600
    install: str = ""
    folder: Path = Path()


@dataclass(frozen=True)
class Model:
    """A model and its settings.

    `provider` is a vendor's name. With a `base_url`, the model is on another server that speaks
    that vendor's protocol. Such a server gets none of the vendor's keys or headers.
    """

    provider: str
    id: str
    base_url: str | None = None
    key_variable: str | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict, hash=False)
    max_tokens: int | None = None
    price: Price | None = None
    concurrency: int | None = None
    program: Program | None = None

    @property
    def vendor(self) -> Vendor:
        return find_vendor(self.provider)

    @property
    def takes_batches(self) -> bool:
        return self.base_url is None and self.vendor.takes_batches

    def is_at(self, vendor_name: str) -> bool:
        """Say whether that vendor itself serves the model."""
        return self.base_url is None and self.vendor.name == vendor_name


@dataclass(frozen=True)
class Turn:
    """One message of a conversation."""

    role: Literal["user", "assistant"]
    text: str


@dataclass(frozen=True)
class Call:
    """One request to a model.

    `system` is cached, so keep it the same from call to call. `schema` asks for JSON of that
    shape. `max_tokens` limits the reply, and includes the model's reasoning. The reply to a
    document is streamed. `entry` is for a system with no prompt: all about the entry but its text.
    """

    turns: tuple[Turn, ...]
    system: str = ""
    schema: Mapping[str, Any] | None = None
    max_tokens: int = 4_096
    cache_for_an_hour: bool = False
    is_document: bool = False
    entry: Mapping[str, str] | None = None

    @property
    def cacheable(self) -> bool:
        return len(self.system.encode()) >= _SHORTEST_CACHED_BYTES


@dataclass(frozen=True)
class Usage:
    """The tokens of one call. `input` includes those read from and written to the cache."""

    input: int
    output: int
    cache_read: int = 0
    cache_write: int = 0
    cache_write_for_an_hour: int = 0


@dataclass(frozen=True)
class Reply:
    """A model's answer to one call.

    `cost` is None when the price or the usage is unknown. When the server reports no usage,
    `guessed_usage` is worked out from the length of the texts, with any reasoning that it showed.
    `cache_write_cost` is the part of `cost` that later calls do not pay again.
    """

    text: str
    status: Status = "ok"
    usage: Usage | None = None
    cost: float | None = None
    latency_ms: float | None = None
    guessed_usage: Usage | None = None
    cache_write_cost: float | None = None


class Provider(Protocol):
    """One model behind one protocol. Each method makes one attempt; `Client` retries."""

    def check(self, today: date) -> None:
        """Raise `FatalError` if the server says that it cannot serve this model."""

    def send(self, call: Call) -> Reply:
        """Return the whole reply, or raise a `ProviderError`."""


@runtime_checkable
class StreamProvider(Protocol):
    """What a provider also has when it can stream, so that a long reply does not time out."""

    def stream(self, call: Call, on_begin: Callable[[], object]) -> Reply:
        """Return the whole reply, as `send` does. `on_begin` is called when the reply begins."""


@runtime_checkable
class BatchProvider(Protocol):
    """What a provider also has when its vendor takes batches."""

    def submit(self, calls: Mapping[str, Call]) -> str:
        """Hand over calls by id, and return the batch's id."""

    def collect(self, batch: str) -> Mapping[str, Reply | ProviderError] | None:
        """Return the result of each call by id, or None while the batch is still running."""

    def cancel(self, batch: str) -> None:
        """Ask for a batch to end early. `collect` then returns the calls that were made."""


def reply_limit(model: Model, call: Call) -> int:
    """Return the most tokens that a reply may have. The model's own setting comes first."""
    return model.max_tokens or call.max_tokens


def entry_of(call: Call, model: Model) -> Mapping[str, str]:
    """Return a call's entry, for a system that takes no prompt. Refuses any other call."""
    if call.entry is None:
        raise FatalError(f"{model.id} takes no prompt, so it can translate entries and no more.")
    return call.entry
