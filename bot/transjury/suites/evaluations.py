"""An evaluation on each of a case's outputs, from the judge's scores and the case's threshold."""

from concurrent.futures import ThreadPoolExecutor

from transjury.llm.executor import Executor
from transjury.llm.judge import ask_judge, rubric_call
from transjury.records.errors import UserError
from transjury.suites.cases import Case
from transjury.suites.progress import RunningCase
from transjury.suites.results import CaseOutput, OutputEvaluation
from transjury_providers import Model
from transjury_scoring.languages import language
from transjury_scoring.rubric import read_marks

_OUTPUTS_AT_ONCE = 8
_EARLIER_TURNS_SHOWN = 3


class UnusableJudgeError(UserError):
    """The judge replied, but gave no scores that could be read."""


def add_evaluations(executor: Executor, judge: Model, case: Case, progress: RunningCase) -> None:
    """Give an evaluation to each output that has none. One that fails does not stop the others."""

    def add_evaluation(index: int) -> None:
        evaluation = _evaluation(executor, judge, case, progress, index)
        progress.outputs[index] = progress.outputs[index].model_copy(
            update={"evaluation": evaluation}
        )

    unjudged = [index for index, output in enumerate(progress.outputs) if not output.evaluation]
    with ThreadPoolExecutor(_OUTPUTS_AT_ONCE) as threads:
        futures = [threads.submit(add_evaluation, index) for index in unjudged]
    for future in futures:
        future.result()  # raises what its thread raised


def _evaluation(
    executor: Executor, judge: Model, case: Case, progress: RunningCase, index: int
) -> OutputEvaluation:
    fault = progress.outputs[index].fault
    if fault:
        return OutputEvaluation(overall_score=0, passed=False, notes=fault)

    settings = case.evaluation.judge_config
    evidence = _evidence(case, progress.outputs, index)
    opinion = ask_judge(
        executor,
        judge,
        rubric_call(evidence, settings.rubric, settings.system_prompt),
        read=lambda reply: read_marks(reply, settings.rubric),
        on_reply=progress.count_cost,
    )
    marks = opinion.value
    if marks is None:
        said = opinion.reply.text[:300]
        raise UnusableJudgeError(
            f"The judge's last reply was unusable: {opinion.problem}. It said: {said}"
        )
    return OutputEvaluation(
        overall_score=float(marks.overall),
        passed=marks.reach(case.evaluation.pass_threshold),
        dimension_scores={name: float(score) for name, score in marks.scores.items()},
        notes=marks.explanation,
        is_regression=marks.regression,
        judge_model=judge.id,
        judge_response=opinion.reply.text,
    )


def _evidence(case: Case, outputs: list[CaseOutput], index: int) -> dict[str, object]:
    """Return what the judge is shown about one output."""
    item = case.inputs[index]
    output = outputs[index]
    earlier = outputs[max(index - _EARLIER_TURNS_SHOWN, 0) : index]
    # Prefer what was really said: a mishearing is the translator's fault too.
    source = item.said or output.input_transcription
    if not source and not item.expected_transcription:
        raise UserError(
            f"Nothing to judge {item.id} against: give it a transcript or expectedTranscription."
        )
    return {
        "case": case.name,
        "description": case.description,
        "sourceLanguage": _language_name(item.source_language),
        "targetLanguage": _language_name(item.target_language),
        # Without a stated target, only the instruction says what was asked for.
        "translatorWasTold": None if item.target_language else case.config.system_instruction,
        "context": item.context,
        "earlierSources": [each.input_transcription for each in earlier],
        "source": source,
        "reference": item.expected_transcription,
        "translation": output.output_transcription,
    }


def _language_name(code: str | None) -> str | None:
    return language(code).name if code else None
