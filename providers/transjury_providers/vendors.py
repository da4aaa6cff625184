"""The table of vendors. To add one, write its protocol, and add a row.

A row names its protocols as "module:Class", so that an SDK is imported only when it is used.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from transjury_providers.errors import FatalError

DEFAULT_REALTIME_MODEL = "gpt-realtime-2.1-mini"
# A suite can also name the user's own server, which speaks OpenAI's protocols but is no vendor.
COMPATIBLE = "openai_compatible"
COMPATIBLE_KEY_VARIABLE = "OPENAI_COMPATIBLE_API_KEY"
# The user's own program is no vendor either, but it has a row.
COMMAND = "command"


@dataclass(frozen=True)
class Price:
    """Dollars per million of the units in a `Usage`, which are tokens for a language model."""

    input: float
    output: float
    cache_read: float | None = None


@dataclass(frozen=True)
class SpeechProtocol:
    """One way to hold a spoken conversation with a vendor, and the models that it serves."""

    path: str
    # It serves the models in whose id this pattern is found. The empty pattern fits them all.
    id_pattern: str = ""
    # Without a recording, these models are called through the chat protocol.
    only_with_audio: bool = False
    # The extra of this package that installs the protocol's SDK.
    extra: str = "audio"


@dataclass(frozen=True, kw_only=True)
class Vendor:
    """All that the rest of the program needs to know about one vendor."""

    # What `provider:` says in config.yaml, and other words that people use for it.
    name: str
    other_names: tuple[str, ...] = ()

    # How it is called. The variable NAME_BASE_URL replaces the URL.
    chat: str | None = None
    speech: tuple[SpeechProtocol, ...] = ()
    url: str = ""
    key_variable: str | None = None
    # Optional headers, each with the variable that holds its value.
    header_variables: Mapping[str, str] = field(default_factory=dict)
    takes_batches: bool = False
    # If not, it is sent the entry itself, and its name alone names a system.
    takes_prompt: bool = True
    # How many calls may be in flight, unless config.yaml says otherwise.
    concurrency: int = 128
    # The most tokens that a document's translation may take. With no prompt, there is no limit.
    longest_reply: int = 64_000
    # The most bytes of source in one request, written as JSON. None is no limit.
    longest_source: int | None = None

    # How it is priced: by its list in genai-prices, or at one price. Otherwise it is unknown.
    price_list: str | None = None
    fixed_price: Price | None = None
    # Whether it counts the characters of the source, and not tokens.
    bills_characters: bool = False
    # The shortest prompt that it caches for us. None if we cannot ask it to cache.
    shortest_cached_tokens: int | None = None
    caches_for_an_hour: bool = False

    # Its own models: `model=ALIAS` means the default one, and the pattern fits any of their ids.
    alias: str | None = None
    default_model: str = ""
    id_pattern: str | None = None

    # What `provider` says in a suite's test case, and the model of a case that names none,
    # if that is not `default_model`.
    suite_name: str | None = None
    suite_model: str = ""


_ANTHROPIC_CHAT = "transjury_providers.chat.anthropic:AnthropicChat"
_OPENAI_CHAT = "transjury_providers.chat.openai:OpenAIChat"
_DEEPL = "transjury_providers.translators.deepl:DeepL"
_COMMAND = "transjury_providers.translators.command:ProgramTranslator"
_REALTIME = "transjury_providers.speech.realtime:Realtime"
_GEMINI_LIVE = "transjury_providers.speech.gemini:GeminiLive"
_GEMINI_AUDIO = "transjury_providers.speech.gemini:GeminiAudio"
_PALABRA = "transjury_providers.speech.palabra:Palabra"

_ROWS = (
    Vendor(
        name="anthropic",
        other_names=("claude",),
        chat=_ANTHROPIC_CHAT,
        url="https://api.anthropic.com",
        key_variable="ANTHROPIC_API_KEY",
        header_variables={"anthropic-workspace-id": "ANTHROPIC_WORKSPACE_ID"},
        takes_batches=True,
        price_list="anthropic",
        shortest_cached_tokens=512,
        caches_for_an_hour=True,
        alias="claude",
        default_model="claude-sonnet-5-6",
        id_pattern=r"claude-[a-z0-9.-]{1,60}",
        suite_name="claude",
    ),
    Vendor(
        name="openai",
        chat=_OPENAI_CHAT,
        speech=(SpeechProtocol(_REALTIME, id_pattern="realtime"),),
        url="https://api.openai.com/v1",
        key_variable="OPENAI_API_KEY",
        takes_batches=True,
        price_list="openai",
        shortest_cached_tokens=1_024,
        alias="openai",
        default_model="gpt-6.2-sol",
        id_pattern=r"(gpt-[a-z0-9]|o[0-9])[a-z0-9.-]{0,60}",
        suite_name="openai",
        suite_model=DEFAULT_REALTIME_MODEL,
    ),
    Vendor(
        name="gemini",
        other_names=("google",),
        chat=_OPENAI_CHAT,
        speech=(
            SpeechProtocol(_GEMINI_LIVE, id_pattern="live|native-audio"),
            SpeechProtocol(_GEMINI_AUDIO, only_with_audio=True),
        ),
        url="https://generativelanguage.googleapis.com/v1beta/openai/",
        key_variable="GEMINI_API_KEY",
        price_list="google",
        alias="gemini",
        default_model="gemini-4-hydrogen",
        id_pattern=r"gemini-[a-z0-9.-]{1,60}",
        suite_name="gemini",
    ),
    Vendor(
        name="deepl",
        chat=_DEEPL,
        key_variable="DEEPL_API_KEY",
        takes_prompt=False,
        concurrency=8,
        longest_source=120_000,  # a whole request may have 128 KiB
        fixed_price=Price(input=25, output=0),
        bills_characters=True,
        alias="deepl",
        default_model="deepl",
    ),
    Vendor(name=COMMAND, chat=_COMMAND, takes_prompt=False, concurrency=4),
    Vendor(
        name="kizuna",
        speech=(SpeechProtocol(_REALTIME),),
        url="wss://sokuji.kizuna.ai/v1",
        key_variable="KIZUNA_API_KEY",
        suite_name="kizuna_ai",
        suite_model=DEFAULT_REALTIME_MODEL,
    ),
    Vendor(
        name="palabra",
        speech=(SpeechProtocol(_PALABRA, extra="palabra"),),
        key_variable="PALABRA_API_KEY",
        suite_name="palabra_ai",
        suite_model="palabra",
    ),
)
VENDORS = {vendor.name: vendor for vendor in _ROWS}


def find_vendor(name: str) -> Vendor:
    """Return the vendor with this among its names. Raises `FatalError` if there is none."""
    for vendor in VENDORS.values():
        if name in (vendor.name, vendor.suite_name, *vendor.other_names):
            return vendor
    raise FatalError(f"Unknown provider '{name}'. The providers are {', '.join(VENDORS)}.")


def chat_vendors() -> list[Vendor]:
    """Return the vendors that can translate a benchmark's entries."""
    return [vendor for vendor in VENDORS.values() if vendor.chat]


def suite_providers() -> list[str]:
    """Return what `provider` can say in a suite's test case."""
    names = [vendor.suite_name for vendor in VENDORS.values() if vendor.suite_name]
    return [*names, COMPATIBLE]


def secret_names() -> list[str]:
    """Return the variables that a workflow must pass on, so that every vendor can be called."""
    names = []
    for vendor in VENDORS.values():
        if vendor.key_variable:
            names.append(vendor.key_variable)
        names.extend(vendor.header_variables.values())
    names.append(COMPATIBLE_KEY_VARIABLE)
    return names
