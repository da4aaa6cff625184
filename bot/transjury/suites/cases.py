"""A test case. No field names an endpoint or a secret, and unknown keys are kept but never sent."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, JsonValue, field_validator, model_validator
from pydantic.alias_generators import to_camel

from transjury.suites.json_objects import JsonObject, ZeroToOne
from transjury_providers.vendors import suite_providers
from transjury_scoring.rubric import DEFAULT_RUBRIC, DEFAULT_THRESHOLD, Dimension, Rubric

PROVIDERS = tuple(suite_providers())
if TYPE_CHECKING:
    Provider = str
else:
    Provider = Literal[PROVIDERS]  # pydantic checks this, and lists it in the schema
MAX_INPUTS = 100
# The fields that each type of turn detector takes.
_DETECTOR_FIELDS: dict[str, set[str]] = {
    "server_vad": {"threshold", "prefix_padding_ms", "silence_duration_ms"},
    "semantic_vad": {"eagerness"},
    "none": set(),
}

AudioFormat = Literal["pcm16", "g711_ulaw", "g711_alaw"]
Milliseconds = Annotated[int, Field(ge=0, le=60_000)]
# Some vendors put the model in the URL, so it may hold no query and no step out of its path.
ModelName = Annotated[str, Field(pattern=r"^[\w-]+([.:/@+][\w-]+)*$", max_length=200)]


class Transcription(JsonObject):
    """The model that writes down what the input audio says."""

    model: ModelName | None = None


class TurnDetection(JsonObject):
    """How a Realtime server tells that the speaker has finished."""

    type: Literal["server_vad", "semantic_vad", "none"] = "none"
    threshold: ZeroToOne | None = None
    prefix_padding_ms: Milliseconds | None = None
    silence_duration_ms: Milliseconds | None = None
    eagerness: Literal["low", "medium", "high", "auto"] | None = None

    def settings(self) -> dict[str, Any] | None:
        """Return the fields that this type of detector takes, in snake case, or None for none."""
        if self.type == "none":
            return None
        fields = {"type", *_DETECTOR_FIELDS[self.type]}
        return self.model_dump(include=fields, by_alias=False, exclude_none=True)

    def idle_keys(self) -> list[str]:
        """Return the keys that are set, but that this type of detector does not take."""
        taken = {"type", *map(to_camel, _DETECTOR_FIELDS[self.type])}
        return [key for key in self.model_dump(exclude_none=True) if key not in taken]


class CaseConfig(JsonObject):
    """The model that translates a case, and its settings."""

    model: ModelName | None = None
    system_instruction: str | None = None
    temperature: Annotated[float, Field(ge=0, le=2, strict=True)] | None = None
    voice: str | None = None
    input_audio_format: AudioFormat | None = None
    output_audio_format: AudioFormat | None = None
    input_audio_transcription: Transcription | None = None
    turn_detection: TurnDetection | None = None
    additional_params: dict[str, JsonValue] | None = None


class Input(JsonObject):
    """One thing that is said to the translator, as text or audio."""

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
        """The words of this input, if the case gives them."""
        if self.type == "audio" and self.transcript:
            return self.transcript
        return self.text_content


class Criterion(JsonObject):
    """One dimension of a rubric."""

    weight: ZeroToOne
    description: str


class JudgeSettings(JsonObject):
    """Which model judges a case, and by what rubric."""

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
        """The case's own rubric, or else the default one."""
        if not self.scoring_rubric:
            return DEFAULT_RUBRIC
        rubric = {}
        for name, criterion in self.scoring_rubric.items():
            rubric[name] = Dimension(criterion.weight, criterion.description)
        return rubric


class Evaluation(JsonObject):
    """How a case is judged, and the score that passes."""

    type: Literal["llm-judge"]
    judge_config: JudgeSettings
    pass_threshold: ZeroToOne = DEFAULT_THRESHOLD


class Case(JsonObject):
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
        """The names of the audio files that the inputs use."""
        return [item.audio_file or "" for item in self.inputs if item.type == "audio"]

    def with_config(self, **changes: str) -> Self:
        """Return a copy of the case with these fields of its `config` changed."""
        config = self.config.model_copy(update=changes)
        return self.model_copy(update={"config": config})
