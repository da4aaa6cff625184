"""What each case has so far. An `/eval` pushes this as it grows, so that a later job can go on."""

from dataclasses import dataclass, field

from pydantic.alias_generators import to_camel

from transjury.records.base import digest
from transjury.records.suites import CaseProgress
from transjury.store import Store
from transjury.suites.cases import Case, Input
from transjury.suites.instructions import Instruction
from transjury.suites.results import CaseOutput, Latency, TokenUsage
from transjury_providers import Call, Model, Reply


@dataclass
class RunningCase:
    """The outputs, costs and warnings of one case. They are kept when a later step fails."""

    outputs: list[CaseOutput] = field(default_factory=list)
    costs: list[float | None] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def count_cost(self, call: Call, reply: Reply) -> None:
        self.costs.append(reply.cost)

    def add_output(
        self, item: Input, reply: Reply, latency: Latency, heard: str | None = None
    ) -> None:
        """Add the reply to one input. `heard` is the model's own transcript of a recording."""
        usage = None
        if reply.usage:
            usage = TokenUsage(
                input_tokens=reply.usage.input,
                output_tokens=reply.usage.output,
                total_tokens=reply.usage.input + reply.usage.output,
            )
        fault = None
        if reply.status != "ok":
            fault = f"The reply to {item.id} was {reply.status}."
        elif not reply.text.strip():
            fault = f"The reply to {item.id} was empty."
        output = CaseOutput(
            input_id=item.id,
            input_transcription=heard or item.said,
            output_transcription=reply.text,
            expected_transcription=item.expected_transcription,
            latency=latency,
            token_usage=usage,
            cost=reply.cost,
            fault=fault,
        )
        self.outputs.append(output)

    def warn_of_unsent_settings(self, case: Case, model: Model, taken: frozenset[str]) -> None:
        """Add a warning for each of the case's settings that its protocol does not take."""
        names = []
        for name, value in case.config:
            if value not in (None, {}) and name != "model" and name not in taken:
                names.append(to_camel(name) if "_" in name else name)
        detector = case.config.turn_detection
        if detector and "turn_detection" in taken:
            names += [f"turnDetection.{name}" for name in detector.idle_keys()]
        for name in names:
            self.warnings.append(f"Not sent to {model.id}, which does not take it: {name}.")


class Checkpoint:
    """The stored progress of one request's cases. Without a store, nothing is kept."""

    def __init__(self, store: Store | None = None, request: str = "") -> None:
        self._store = store
        self._request = request
        self._running: dict[str, tuple[Case, RunningCase]] = {}
        self._saved: dict[str, CaseProgress] = {}
        if store:
            self._saved = {saved.case: saved for saved in store.suite_progress.get(request)}

    def resume(self, case: Case, instruction: Instruction) -> RunningCase:
        """Return what an earlier job finished of this case. A case that was edited starts again."""
        key = digest(case.model_dump_json(), instruction.name)
        progress = RunningCase()
        if key in self._saved:
            saved = self._saved[key]
            progress.outputs = [CaseOutput.model_validate(output) for output in saved.outputs]
            progress.costs = list(saved.costs)
            progress.warnings = list(saved.warnings)
        self._running[key] = (case, progress)
        return progress

    def write(self) -> None:
        """Store each case whose conversation is complete, with its evaluations so far."""
        if self._store is None:
            return
        for key, (case, progress) in list(self._running.items()):
            if len(progress.outputs) == len(case.inputs):
                self._saved[key] = _as_record(key, progress)
        if self._saved:
            self._store.suite_progress.replace(self._request, self._saved.values())


def _as_record(key: str, progress: RunningCase) -> CaseProgress:
    outputs = [output.model_dump(mode="json", exclude_none=True) for output in progress.outputs]
    return CaseProgress(
        case=key,
        outputs=tuple(outputs),
        costs=tuple(progress.costs),
        warnings=tuple(progress.warnings),
    )
