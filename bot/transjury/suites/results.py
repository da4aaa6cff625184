"""A case's result: Sokuji's fields, with cost, warnings and an evaluation of each output."""

import json
from pathlib import Path
from typing import Any

from pydantic import AwareDatetime, ConfigDict, Field

from transjury.records.suites import ORIGINAL, CaseOutcome, Status
from transjury.store.files import write_text
from transjury.suites.cases import Case, CaseConfig
from transjury.suites.json_objects import JsonObject, ZeroToOne

_NOTE_LENGTH = 200


class _ResultObject(JsonObject):
    """An object in a result's file. We build these ourselves, by the names of their fields."""

    model_config = ConfigDict(validate_by_name=True, extra="ignore")


class Latency(_ResultObject):
    """In milliseconds. Chat replies are not streamed, so they have no first byte."""

    first_byte: float | None = None
    total: float | None = None


class TokenUsage(_ResultObject):
    input_tokens: int
    output_tokens: int
    total_tokens: int


class OutputEvaluation(_ResultObject):
    """The judge's scores for one output, and whether they pass."""

    overall_score: ZeroToOne
    passed: bool
    dimension_scores: dict[str, ZeroToOne] = Field(default_factory=dict)
    notes: str = ""
    is_regression: bool | None = None
    judge_model: str | None = None
    judge_response: str | None = None


class CaseOutput(_ResultObject):
    """The translator's reply to one input."""

    input_id: str
    input_transcription: str | None = None
    output_transcription: str | None = None
    expected_transcription: str | None = None
    latency: Latency | None = None
    token_usage: TokenUsage | None = None
    cost: float | None = Field(None, description="Dollars; absent when the price is unknown.")
    fault: str | None = Field(None, description="Why this cannot be a translation.")
    evaluation: OutputEvaluation | None = None


class Environment(_ResultObject):
    platform: str
    python_version: str
    app_version: str


class Failure(_ResultObject):
    message: str
    code: str


class CaseResult(_ResultObject):
    """One run of one case under one instruction."""

    run_id: str
    test_case_id: str
    timestamp: AwareDatetime
    status: Status
    duration: float | None = Field(None, description="Milliseconds, judging included.")
    config: CaseConfig | None = None
    instruction_source: str | None = None
    outputs: tuple[CaseOutput, ...]
    evaluation: OutputEvaluation | None = Field(
        None, description="That of the lowest-scoring input."
    )
    cost: float | None = Field(None, description="With the judge's; absent when unknown.")
    warnings: tuple[str, ...] = ()
    environment: Environment | None = None
    error: Failure | None = Field(None, description="Why the status is error or skipped.")

    @property
    def instruction(self) -> str:
        return self.instruction_source or ORIGINAL

    @property
    def score(self) -> float | None:
        return self.evaluation.overall_score if self.evaluation else None

    @property
    def unjudged(self) -> bool:
        """Whether the case was translated with judging turned off. That is not a pass."""
        return self.status == "skipped" and bool(self.outputs)

    @property
    def reason(self) -> str:
        """Why the result has its status: an error, a faulty reply, or the judge's notes."""
        if self.error:
            return self.error.message
        for output in self.outputs:
            if output.fault:
                return output.fault
        return self.evaluation.notes if self.evaluation else ""

    def outcome(self) -> CaseOutcome:
        """Return the short form of this result that the suite's history keeps."""
        model = self.config.model if self.config else None
        return CaseOutcome(
            case=self.test_case_id,
            instruction=self.instruction,
            status=self.status,
            model=model or "",
            score=None if self.score is None else round(self.score, 4),
            note="" if self.status == "passed" else self.reason[:_NOTE_LENGTH],
        )

    def dated_folder(self, results: Path) -> Path:
        """Return the folder under `results` for this result's day and instruction."""
        return results / f"{self.timestamp:%Y-%m-%d}" / self.instruction

    def write(self, folder: Path) -> Path:
        """Write the result as a JSON file in a folder, and return its path."""
        milliseconds = self.timestamp.microsecond // 1000
        time = f"{self.timestamp:%Y-%m-%dT%H-%M-%S}-{milliseconds:03}"
        path = folder / f"{self.test_case_id}_{time}Z.json"
        write_text(path, self.model_dump_json(indent=2, exclude_none=True) + "\n")
        return path


def write_schemas(folder: Path) -> None:
    """Write the JSON Schemas of a test case and of a result."""
    dialect: dict[str, Any] = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    for name, model in (("test-case", Case), ("test-result", CaseResult)):
        schema = json.dumps(dialect | model.model_json_schema(), indent=2)
        write_text(folder / f"{name}.schema.json", schema + "\n")
