"""Running a suite's cases side by side, each to a result. One case's error stops no other."""

import platform
import threading
import time
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cache, partial
from importlib.metadata import version

from transjury.git import GitError
from transjury.llm.budget import OverBudgetError
from transjury.llm.costs import total_cost
from transjury.llm.executor import Executor, Task
from transjury.llm.models import NotSetUpError, choose_judge, judge_provider, model_at, require_key
from transjury.records.config import Config
from transjury.records.errors import UserError
from transjury.records.suites import Status
from transjury.suites.cases import Case
from transjury.suites.chat import translate_by_chat, with_temperature
from transjury.suites.evaluations import UnusableJudgeError, add_evaluations
from transjury.suites.folder import Suite
from transjury.suites.instructions import OWN, Instruction
from transjury.suites.models import model_id, speech_protocol
from transjury.suites.options import EvalOptions
from transjury.suites.progress import Checkpoint, RunningCase
from transjury.suites.results import CaseOutput, CaseResult, Environment, Failure, OutputEvaluation
from transjury.suites.speech import conversation_class, translate_by_speech
from transjury.suites.validation import case_warnings
from transjury_providers import Model, ProviderError
from transjury_providers.errors import StoppedError

_SAVE_AFTER_REPLIES = 10
_SPOKEN_CASES_AT_ONCE = 64
# A result's error code is that of the first kind that fits.
_ERROR_CODES: dict[type[Exception], str] = {
    NotSetUpError: "not_set_up",
    OverBudgetError: "over_budget",
    UnusableJudgeError: "judge",
    ProviderError: "provider",
    UserError: "case",
}


class Runner:
    """`config` is the benchmark's, when the suite is part of one."""

    def __init__(
        self,
        executor: Executor,
        environ: Mapping[str, str],
        config: Config | None,
        now: datetime,
        judging: bool = True,
    ) -> None:
        self._executor = executor
        self._environ = environ
        self._config = config
        self._now = now
        self._judging = judging
        self._spoken_cases = threading.Semaphore(_SPOKEN_CASES_AT_ONCE)

    def run(
        self,
        options: EvalOptions,
        keep: Callable[[CaseResult], None] = lambda result: None,
        checkpoint: Checkpoint | None = None,
    ) -> list[CaseResult]:
        """Return the results by case, then instruction. Some are missing if time ran out.

        `keep` gets each result as it ends, from its own thread.
        """
        self._open_everything(options)
        checkpoint = checkpoint or Checkpoint()
        results: dict[int, CaseResult] = {}

        def run_and_keep(position: int, case: Case, instruction: Instruction) -> None:
            results[position] = self._run_case(options.suite, case, instruction, checkpoint)
            keep(results[position])

        tasks: list[Task] = []
        for case in options.cases:
            for instruction in options.instructions:
                tasks.append(Task(case.id, partial(run_and_keep, len(tasks), case, instruction)))
        self._executor.run(
            tasks, checkpoint.write, save_after=_SAVE_AFTER_REPLIES, first_call_alone=False
        )
        if self._executor.problems.stops:
            raise UserError(*self._executor.problems.stops)
        return [results[position] for position in sorted(results)]

    def _open_everything(self, options: EvalOptions) -> None:
        """Open the models in advance, as two threads cannot safely import SDKs at once."""
        if self._judging:
            judge_provider(self._environ)  # one message for a typo, and not one for each case
        for case in options.cases:
            with suppress(UserError):  # it is raised again, for the case's result
                self._open_model(case)
                self._open_judge(case)

    def _run_case(
        self, suite: Suite, case: Case, instruction: Instruction, checkpoint: Checkpoint
    ) -> CaseResult:
        started = time.perf_counter()
        progress = RunningCase()
        failure = None
        try:
            case = instruction.apply(case)
            case = case.with_config(model=model_id(case))
            progress = checkpoint.resume(case, instruction)
            progress.warnings += case_warnings(case, self._now.date())
            self._translate_and_judge(suite, case, progress)
        except (StoppedError, GitError):
            raise  # the whole run is ending, which says nothing about this case
        except Exception as error:  # a fault of ours, too, must not lose the other cases
            failure = _failure(error)
            if isinstance(error, ProviderError) and error.maybe_billed:
                progress.costs.append(None)

        lowest = _lowest_evaluation(progress.outputs)
        return CaseResult(
            run_id=f"run_{round(self._now.timestamp() * 1000)}_{uuid.uuid4().hex[:6]}",
            test_case_id=case.id,
            timestamp=self._now,
            status=_status(progress.outputs, lowest, failure),
            duration=round((time.perf_counter() - started) * 1000, 1),
            config=case.config,
            instruction_source=None if instruction == OWN else instruction.name,
            outputs=tuple(progress.outputs),
            evaluation=None if failure else lowest,
            cost=total_cost(progress.costs),
            warnings=tuple(dict.fromkeys(progress.warnings)),
            environment=_environment(),
            error=failure,
        )

    def _translate_and_judge(self, suite: Suite, case: Case, progress: RunningCase) -> None:
        model = self._open_model(case)
        # The judge is opened first, so that no translation is bought that cannot be judged.
        judge = self._open_judge(case)
        asked_for = case.evaluation.judge_config.model
        if judge and asked_for not in (None, judge.id):
            progress.warnings.append(f"Judged by {judge.id}, in place of {asked_for}.")
        if not progress.outputs:  # or else an earlier job has translated it
            self._translate(suite, case, model, progress)
        if judge:
            add_evaluations(self._executor, judge, case, progress)

    def _translate(self, suite: Suite, case: Case, model: Model, progress: RunningCase) -> None:
        executor = self._executor
        protocol = speech_protocol(case)
        if protocol is None:
            translate_by_chat(executor, case, model, progress)
            return
        with self._spoken_cases:
            translate_by_speech(executor, suite, case, model, protocol, self._environ, progress)

    def _open_model(self, case: Case) -> Model:
        """Return the case's model, once it is known that it can be called. Free."""
        protocol = speech_protocol(case)
        model = model_at(case.provider, model_id(case), self._environ)
        require_key(model, self._environ)
        if protocol is None:
            self._executor.clients.get(with_temperature(model, case))
        else:
            conversation_class(protocol)
        return model

    def _open_judge(self, case: Case) -> Model | None:
        """Return the case's judge, once it is known that it can be called. Free."""
        if not self._judging:
            return None
        asked = case.evaluation.judge_config
        today = self._now.date()
        try:
            judge = choose_judge(asked.model, asked.provider, self._environ, self._config, today)
            require_key(judge, self._environ)
            self._executor.clients.get(judge)
        except UserError as error:
            raise UserError(
                f"No judge: {error} JUDGE_PROVIDER and JUDGE_MODEL choose another."
            ) from None
        return judge


def _lowest_evaluation(outputs: list[CaseOutput]) -> OutputEvaluation | None:
    evaluations = [output.evaluation for output in outputs if output.evaluation]
    return min(
        evaluations,
        key=lambda evaluation: (evaluation.passed, evaluation.overall_score),
        default=None,
    )


def _status(
    outputs: list[CaseOutput], lowest: OutputEvaluation | None, failure: Failure | None
) -> Status:
    if failure:
        return "skipped" if failure.code == "not_set_up" else "error"
    if lowest:
        return "passed" if lowest.passed else "failed"
    # Judging was turned off, so only an output that is no translation decides anything.
    return "failed" if any(output.fault for output in outputs) else "skipped"


def _failure(error: Exception) -> Failure:
    for kind, code in _ERROR_CODES.items():
        if isinstance(error, kind):
            return Failure(message=str(error), code=code)
    return Failure(message=f"Unexpected {error!r}"[:400], code="unexpected")


@cache
def _environment() -> Environment:
    return Environment(
        platform=platform.system().lower(),
        python_version=platform.python_version(),
        app_version=version("transjury"),
    )
