"""Running cases side by side, each to a result. One case's trouble never stops another."""

import platform
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial
from importlib.metadata import version

from transjury.git import GitError
from transjury.llm.budget import OverBudgetError
from transjury.records.config import Config
from transjury.records.errors import UserError
from transjury.records.suites import Status
from transjury.runs.calling import Step
from transjury.suites import models
from transjury.suites.cases import Case
from transjury.suites.checks import case_warnings
from transjury.suites.folder import Suite
from transjury.suites.instructions import OWN, Instruction
from transjury.suites.judge import ask_judge, scoring_call
from transjury.suites.options import EvalOptions
from transjury.suites.progress import Checkpoint
from transjury.suites.results import Environment, Failure, Output, Result, Verdict, total
from transjury.suites.translators import Progress, Translators
from transjury_providers import Model, ProviderError
from transjury_providers.errors import StoppedError
from transjury_scoring.languages import language

_SAVE_AFTER_REPLIES = 10
_INPUTS_AT_ONCE = 8
_EARLIER_TURNS_SHOWN = 3


class UnusableJudgeError(UserError):
    pass


_CODES: dict[type[Exception], str] = {
    models.NotSetUpError: "not_set_up",
    OverBudgetError: "over_budget",
    UnusableJudgeError: "judge",
    ProviderError: "provider",
    UserError: "case",
}


@dataclass(frozen=True)
class Runner:
    """`config` is the benchmark's, when the suite is part of one."""

    translators: Translators
    config: Config | None
    now: datetime
    judging: bool = True

    def run(
        self,
        options: EvalOptions,
        keep: Callable[[Result], None] = lambda result: None,
        checkpoint: Checkpoint | None = None,
    ) -> list[Result]:
        """Results by case, then instruction. `keep` gets each as it ends, from its own thread."""
        if self.judging:
            models.judge_provider(self.translators.environ)  # one message for a typo, not fifty
        # Here and not in the threads, where one SDK would trip over another's half-done imports.
        for case in options.cases:
            with suppress(UserError):  # raised again for the case's result
                self._prepare(case)

        checkpoint = checkpoint or Checkpoint()
        results: dict[int, Result] = {}

        def run_and_keep(index: int, case: Case, instruction: Instruction) -> None:
            results[index] = self._run_case(options.suite, case, instruction, checkpoint)
            keep(results[index])

        steps: list[Step] = []
        for case in options.cases:
            for instruction in options.instructions:
                steps.append(Step(case.id, partial(run_and_keep, len(steps), case, instruction)))
        executor = self.translators.executor
        executor.run(steps, checkpoint.write, save_at=_SAVE_AFTER_REPLIES, first_alone=False)
        if executor.trouble.stops:
            raise UserError(*executor.trouble.stops)
        return [results[index] for index in sorted(results)]

    def _run_case(
        self, suite: Suite, case: Case, instruction: Instruction, checkpoint: Checkpoint
    ) -> Result:
        started, progress = time.perf_counter(), Progress()
        failure = None
        try:
            case = instruction.apply(case)
            name = models.model_id(case)
            case = case.with_config(model=name)
            progress = checkpoint.progress_of(case, instruction)
            progress.warnings += case_warnings(case, self.now.date())
            self._translate_and_judge(suite, case, progress)
        except (StoppedError, GitError):
            raise
        except Exception as error:  # a fault of ours, too, must not lose the other cases
            failure = _failure(error)
            progress.costs += (
                [None] if isinstance(error, ProviderError) and error.maybe_billed else []
            )
        verdicts = [output.evaluation for output in progress.outputs if output.evaluation]
        lowest = min(verdicts, key=lambda each: (each.passed, each.overall_score), default=None)
        return Result(
            run_id=f"run_{round(self.now.timestamp() * 1000)}_{uuid.uuid4().hex[:6]}",
            test_case_id=case.id,
            timestamp=self.now,
            status=_status(progress.outputs, lowest, failure),
            duration=round((time.perf_counter() - started) * 1000, 1),
            config=case.config,
            instruction_source=None if instruction == OWN else instruction.name,
            outputs=tuple(progress.outputs),
            evaluation=None if failure else lowest,
            cost=total(progress.costs),
            warnings=tuple(dict.fromkeys(progress.warnings)),
            environment=_environment(),
            error=failure,
        )

    def _prepare(self, case: Case) -> tuple[Model, Model | None]:
        """The judge is opened too, so that no translation is bought that cannot be judged."""
        environ = self.translators.environ
        models.speech_protocol(case)
        model = models.served_by(case.provider, models.model_id(case), environ)
        models.require_key(model, environ)
        self.translators.prepare(case, model)
        return model, self._judge_for(case) if self.judging else None

    def _translate_and_judge(self, suite: Suite, case: Case, progress: Progress) -> None:
        model, judge = self._prepare(case)
        if judge and (asked := case.evaluation.judge_config.model) not in (None, judge.id):
            progress.warnings.append(f"Judged by {judge.id}, in place of {asked}.")
        if not progress.outputs:  # or else an earlier job has translated it
            self.translators.translate(suite, case, model, progress)
        if judge:
            with ThreadPoolExecutor(_INPUTS_AT_ONCE) as pool:
                judge_input = partial(self._judge_input, judge, case, progress)
                jobs = [pool.submit(judge_input, index) for index in range(len(case.inputs))]
            for job in jobs:
                job.result()

    def _judge_for(self, case: Case) -> Model:
        asked, environ = case.evaluation.judge_config, self.translators.environ
        try:
            model = models.judge_model(asked, environ, self.config, self.now.date())
            models.require_key(model, environ)
            self.translators.executor.client(model)
            return model
        except UserError as error:
            raise UserError(
                f"No judge: {error} JUDGE_PROVIDER and JUDGE_MODEL choose another."
            ) from None

    def _judge_input(self, judge: Model, case: Case, progress: Progress, index: int) -> None:
        output, settings = progress.outputs[index], case.evaluation.judge_config
        if output.evaluation:
            return
        if output.fault:
            verdict = Verdict(overall_score=0, passed=False, notes=output.fault)
        else:
            evidence = _evidence(case, progress.outputs, index)
            call = scoring_call(evidence, settings.rubric, settings.system_prompt)
            executor = self.translators.executor
            marks, reply, problem = ask_judge(
                executor, judge, call, settings.rubric, progress.costs
            )
            if marks is None:
                raise UnusableJudgeError(
                    f"The judge's reply was unusable twice: {problem}. It said: {reply[:300]}"
                )
            verdict = Verdict(
                overall_score=float(marks.overall),
                passed=marks.reach(case.evaluation.pass_threshold),
                dimension_scores={name: float(score) for name, score in marks.scores.items()},
                notes=marks.explanation,
                is_regression=marks.regression,
                judge_model=judge.id,
                judge_response=reply,
            )
        progress.outputs[index] = output.model_copy(update={"evaluation": verdict})


def _evidence(case: Case, outputs: list[Output], index: int) -> dict[str, object]:
    item, output = case.inputs[index], outputs[index]
    earlier = outputs[max(index - _EARLIER_TURNS_SHOWN, 0) : index]
    # What was really said: a mishearing is the translator's fault too.
    source = item.said or output.input_transcription
    if not (source or item.expected_transcription):
        raise UserError(
            f"Nothing to judge {item.id} against: give it a transcript or expectedTranscription."
        )
    return {
        "case": case.name,
        "description": case.description,
        "sourceLanguage": item.source_language and language(item.source_language).name,
        "targetLanguage": item.target_language and language(item.target_language).name,
        # Without a stated target, only the instruction says what was asked for.
        "translatorWasTold": None if item.target_language else case.config.system_instruction,
        "context": item.context,
        "earlierSources": [each.input_transcription for each in earlier],
        "source": source,
        "reference": item.expected_transcription,
        "translation": output.output_transcription,
    }


def _status(outputs: list[Output], lowest: Verdict | None, failure: Failure | None) -> Status:
    if failure:
        return "skipped" if failure.code == "not_set_up" else "error"
    if lowest:
        return "passed" if lowest.passed else "failed"
    return "failed" if any(output.fault for output in outputs) else "skipped"


def _failure(error: Exception) -> Failure:
    for kind, code in _CODES.items():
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
