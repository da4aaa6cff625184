"""A test case. No field names an endpoint or a secret, and unknown keys are kept but never sent."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, field_validator, model_validator
from pydantic.alias_generators import to_camel

from transjury_providers.vendors import suite_providers
from transjury_scoring.rubric import DEFAULT_RUBRIC, DEFAULT_THRESHOLD, Dimension, Rubric

PROVIDERS = tuple(suite_providers())
if TYPE_CHECKING:
    Provider = str
else:
    Provider = Literal[PROVIDERS]  # pydantic checks this, and lists it in the schema
MAX_INPUTS = 100
_DETECTORS: dict[str, set[str]] = {
    "server_vad": {"threshold", "prefix_padding_ms", "silence_duration_ms"},
    "semantic_vad": {"eagerness"},
    "none": set(),
}

AudioFormat = Literal["pcm16", "g711_ulaw", "g711_alaw"]
Share = Annotated[float, Field(ge=0, le=1, strict=True)]
Milliseconds = Annotated[int, Field(ge=0, le=60_000)]
# Some vendors put the model in the URL, so it may hold no query and no step out of its path.
ModelName = Annotated[str, Field(pattern=r"^[\w-]+([.:/@+][\w-]+)*$", max_length=200)]


class Part(BaseModel):
    """An object in a suite's JSON, whose keys are in camel case."""

    model_config = ConfigDict(
        frozen=True,
        extra="allow",
        alias_generator=to_camel,
        serialize_by_alias=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, fields: Any) -> Any:
        """`pass_threshold` is `passThreshold`, not an unknown key that leaves the default on."""
        if not isinstance(fields, dict):
            return fields
        known = {_letters(name): to_camel(name) for name in cls.model_fields}
        respelt: dict[str, Any] = {}
        for typed, value in fields.items():
            key = known.get(_letters(typed)) or typed
            if key in respelt:
                raise ValueError(f"'{key}' is set twice")
            if value is not None:
                respelt[key] = value
        return respelt

    def doubtful_keys(self, where: str = "") -> Iterator[str]:
        """A warning for each unknown key that looks like a misspelt or misplaced setting."""
        unset = [to_camel(name) for name in type(self).model_fields.keys() - self.model_fields_set]
        for key in self.model_extra or ():
            if home := _HOMES.get(key):
                yield f"{where}{key} has no effect there; it belongs in {home}."
            for near in get_close_matches(key[:80], unset, n=1, cutoff=0.7):
                yield f"{where}{key} is unknown and has no effect; did you mean '{near}'?"
        for name, value in vars(self).items():
            for part in value if isinstance(value, tuple) else [value]:
                if isinstance(part, Part):
                    yield from part.doubtful_keys(f"{where}{to_camel(name)}.")


class Transcription(Part):
    model: ModelName | None = None


class TurnDetection(Part):
    type: Literal["server_vad", "semantic_vad", "none"] = "none"
    threshold: Share | None = None
    prefix_padding_ms: Milliseconds | None = None
    silence_duration_ms: Milliseconds | None = None
    eagerness: Literal["low", "medium", "high", "auto"] | None = None

    def settings(self) -> dict[str, Any] | None:
        """The fields that this type of detector takes, in snake case; None for no detector."""
        taken = self.model_dump(include=_DETECTORS[self.type], by_alias=False, exclude_none=True)
        return {"type": self.type} | taken if self.type != "none" else None

    def idle_keys(self) -> list[str]:
        taken = {"type", *map(to_camel, _DETECTORS[self.type])}
        return [key for key in self.model_dump(exclude_none=True) if key not in taken]


class CaseConfig(Part):
    model: ModelName | None = None
    system_instruction: str | None = None
    temperature: Annotated[float, Field(ge=0, le=2, strict=True)] | None = None
    voice: str | None = None
    input_audio_format: AudioFormat | None = None
    output_audio_format: AudioFormat | None = None
    input_audio_transcription: Transcription | None = None
    turn_detection: TurnDetection | None = None
    additional_params: dict[str, JsonValue] | None = None


class Input(Part):
    id: str
    type: Literal["text", "audio"]
    text_content: str | None = None
    audio_file: str | None = Field(None, description="WAV or FLAC, relative to the suite.")
    transcript: str | None = Field(None, description="What the audio says.")
    source_language: str | None = None
    target_language: str | None = None
    expected_transcription: str | None = Field(None, description="The reference translation.")
    context: dict[str, JsonValue] | None = Field(None, description="Shown to the judge alone.")

    @model_validator(mode="after")
    def _has_content(self) -> Self:
        if self.type == "text" and not (self.text_content or "").strip():
            raise ValueError("a text input needs textContent")
        if self.type == "audio" and not self.audio_file:
            raise ValueError("an audio input needs audioFile")
        return self

    @property
    def said(self) -> str | None:
        return self.text_content if self.type == "text" else self.transcript or self.text_content


class Criterion(Part):
    weight: Share
    description: str


class JudgeSettings(Part):
    provider: str | None = None
    model: ModelName | None = None
    system_prompt: str | None = None
    scoring_rubric: dict[str, Criterion] | None = None

    @field_validator("scoring_rubric")
    @classmethod
    def _has_weight(cls, rubric: dict[str, Criterion]) -> dict[str, Criterion]:
        if rubric and not any(criterion.weight for criterion in rubric.values()):
            raise ValueError("at least one weight must be above 0")
        return rubric

    @property
    def rubric(self) -> Rubric:
        own = (self.scoring_rubric or {}).items()
        return {name: Dimension(c.weight, c.description) for name, c in own} or DEFAULT_RUBRIC


class Evaluation(Part):
    type: Literal["llm-judge"]
    judge_config: JudgeSettings
    pass_threshold: Share = DEFAULT_THRESHOLD


class Case(Part):
    """One conversation with a translator, and how to judge it."""

    id: str = Field(pattern=r"^[a-z0-9-]+$", max_length=200)
    name: str
    description: str | None = None
    tags: tuple[str, ...] = ()
    provider: Provider
    config: CaseConfig
    inputs: tuple[Input, ...] = Field(min_length=1, max_length=MAX_INPUTS)
    evaluation: Evaluation
    metadata: dict[str, JsonValue] | None = None

    @property
    def recordings(self) -> list[str]:
        return [item.audio_file or "" for item in self.inputs if item.type == "audio"]

    def with_config(self, **changes: str) -> Self:
        return self.model_copy(update={"config": self.config.model_copy(update=changes)})


_HOMES = {
    to_camel(name): home
    for home, part in (
        ("evaluation.judgeConfig", JudgeSettings),
        ("evaluation", Evaluation),
        ("each input", Input),
        ("config", CaseConfig),
    )
    for name in part.model_fields.keys() - {"id", "type", "provider"}
}


def _letters(key: str) -> str:
    return "".join(filter(str.isalnum, key)).casefold()
