"""What is asked of a model, and what comes back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal, Protocol, runtime_checkable

from transjury_providers.errors import ProviderError

Vendor = Literal["anthropic", "openai", "gemini"]
Status = Literal["ok", "truncated", "refused"]
# No vendor caches fewer than 512 tokens, and a token is rarely shorter than three bytes.
_SHORTEST_CACHED_BYTES = 1_500


@dataclass(frozen=True)
class Price:
    """Dollars per million tokens."""

    input: float
    output: float
    cache_read: float | None = None


@dataclass(frozen=True)
class Model:
    """With a `base_url`, `provider` names only the protocol, and gets no vendor's key."""

    provider: Vendor
    id: str
    base_url: str | None = None
    key_variable: str | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict, hash=False)
    max_tokens: int | None = None
    price: Price | None = None
    concurrency: int | None = None

    @property
    def takes_batches(self) -> bool:
        return self.base_url is None and self.provider != "gemini"


@dataclass(frozen=True)
class Turn:
    role: Literal["user", "assistant"]
    text: str


@dataclass(frozen=True)
class Call:
    """`system` is cached, so keep it the same from call to call. `max_tokens` includes thinking."""

    turns: tuple[Turn, ...]
    system: str = ""
    schema: Mapping[str, Any] | None = None
    max_tokens: int = 4_096
    cache_for_an_hour: bool = False

    @property
    def cacheable(self) -> bool:
        return len(self.system.encode()) >= _SHORTEST_CACHED_BYTES


@dataclass(frozen=True)
class Usage:
    """`input` includes the tokens read from and written to the cache."""

    input: int
    output: int
    cache_read: int = 0
    cache_write: int = 0
    cache_write_for_an_hour: int = 0


@dataclass(frozen=True)
class Reply:
    """`cost` is None when the price or the usage is unknown.

    `guessed_usage` goes by the length of the texts, when the server reports no usage.
    """

    text: str
    status: Status = "ok"
    usage: Usage | None = None
    cost: float | None = None
    latency_ms: float | None = None
    guessed_usage: Usage | None = None
    cache_write_cost: float | None = None  # the part of `cost` that later calls do not pay again


class Provider(Protocol):
    """One model behind one protocol. Each method makes one attempt; `Client` retries."""

    def check(self, today: date) -> None:
        """Raise `FatalError` if the server says that it cannot serve this model."""

    def send(self, call: Call) -> Reply: ...


@runtime_checkable
class BatchProvider(Protocol):
    def submit(self, calls: Mapping[str, Call]) -> str:
        """Hand over calls by id, and return the batch's id."""

    def collect(self, batch: str) -> Mapping[str, Reply | ProviderError] | None:
        """The result of each call by id, or None while the batch is still running."""
