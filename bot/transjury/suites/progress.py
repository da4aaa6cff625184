"""What an `/eval` has paid for so far. It is pushed as it grows, so a later job can go on."""

from transjury.records.base import digest
from transjury.records.suites import CaseProgress
from transjury.store import Store
from transjury.suites.cases import Case
from transjury.suites.instructions import Instruction
from transjury.suites.results import Output
from transjury.suites.translators import Progress


class Checkpoint:
    """The progress of one request's cases. Without a store, nothing is kept."""

    def __init__(self, store: Store | None = None, request: str = "") -> None:
        self._shelf = store.suite_progress if store else None
        self._request = request
        self._running: dict[str, tuple[Case, Progress]] = {}
        self._saved: dict[str, CaseProgress] = {}
        if self._shelf is not None:
            self._saved = {saved.case: saved for saved in self._shelf.get(request)}

    def progress_of(self, case: Case, instruction: Instruction) -> Progress:
        """Return what an earlier job finished of this case. A case that was edited starts again."""
        key = digest(case.model_dump_json(), instruction.name)
        progress = Progress()
        if key in self._saved:
            saved = self._saved[key]
            progress.outputs = [Output.model_validate(output) for output in saved.outputs]
            progress.costs = list(saved.costs)
            progress.warnings = list(saved.warnings)
        self._running[key] = (case, progress)
        return progress

    def write(self) -> None:
        """Store each case whose conversation is complete, with the verdicts that it has so far."""
        if self._shelf is None:
            return
        for key, (case, progress) in list(self._running.items()):
            outputs = list(progress.outputs)
            if len(outputs) == len(case.inputs):
                self._saved[key] = CaseProgress(
                    case=key,
                    outputs=tuple(
                        each.model_dump(mode="json", exclude_none=True) for each in outputs
                    ),
                    costs=tuple(progress.costs),
                    warnings=tuple(progress.warnings),
                )
        if self._saved:
            self._shelf.replace(self._request, self._saved.values())

    def remove(self) -> None:
        if self._shelf is not None:
            self._shelf.remove(self._request)
