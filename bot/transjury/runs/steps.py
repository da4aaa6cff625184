"""What is done with a plan: preview it, or approve it and carry it out."""

from transjury.analysis.progress import Progress, silent
from transjury.llm.budget import OverBudgetError
from transjury.llm.output_judge import OutputJudge
from transjury.records.errors import UserError
from transjury.reports import phrase
from transjury.runs import report
from transjury.runs.batches import batches_hold_money, calls_in_batches
from transjury.runs.missing import find_missing
from transjury.runs.plan import RunPlan
from transjury.runs.report import RunReport
from transjury.runs.results import Results
from transjury.runs.run import ActiveRun, save_run
from transjury.runs.sending import send


def preview(plan: RunPlan) -> RunReport:
    """Report what a run would cost. This needs no key, and sends and saves nothing."""
    forecast = report.forecast(plan.run, plan.estimate)
    try:
        plan.run.executor.budget.require(plan.estimate.counted)
    except OverBudgetError as error:
        forecast.notes.append(phrase("run.would_be_refused", reason=str(error)))
    forecast.sentences.append(phrase("run.dry_run"))
    return forecast


def approve(plan: RunPlan) -> RunReport | None:
    """Check the caps and the models, and raise `UserError` if the run may not start.

    Returns the forecast, or None if there is nothing to pay for.
    """
    run = plan.run
    if plan.must_wait or not plan.estimate.calls:
        return None
    if not run.job.is_shard:  # the whole request was approved before it was split
        try:
            run.executor.budget.require(plan.estimate.counted)
        except OverBudgetError as error:
            raise UserError(str(error), *report.unpriced_notes(plan.estimate.unpriced)) from None
    models = [call.model for call in plan.routes.calls]
    if run.judge:
        models.append(run.judge.model)
    run.executor.clients.check(models)
    return report.forecast(run, plan.estimate)


def carry_out(plan: RunPlan, progress: Progress = silent) -> RunReport:
    """Make an approved plan's calls, store the outputs, have them judged, and report.

    What goes wrong with a call is part of the report, and is not raised.
    """
    run = plan.run
    problems = run.executor.problems
    if plan.must_wait:
        save_run(run)
    else:
        send(run, plan.routes)
    if run.job.is_shard:
        return RunReport("waiting", problems=problems.stops)

    missing = find_missing(run).calls
    untried = len(missing.keys() - problems.failures.keys())
    in_batches = len(missing.keys() & calls_in_batches(run.store))
    can_go_on_later = in_batches or batches_hold_money(run) or not problems.stops
    if untried and can_go_on_later:
        return report.waiting(run, untried, in_batches)

    results = Results(run)
    results.score_documents(progress)
    if run.judge:
        unscored = _judge(run, run.judge, results)
        if unscored and problems.out_of_time:
            return report.waiting(run, unscored, in_batches=0)
    return report.finished(run, results, list(missing.values()))


def _judge(run: ActiveRun, judge: OutputJudge, results: Results) -> int:
    """Have the judge score the run's texts, and return how many are left without a score."""
    problems = run.executor.problems
    texts = results.texts()
    unscored = 0
    if not problems.stops:
        try:
            judge.score(texts, run.executor, run.job.now)
        except UserError as error:  # the judge cannot be called
            problems.stop(str(error))
        unscored = len(judge.unscored(texts))
        if problems.stops:
            scored = len(texts) - unscored
            run.notes.append(phrase("run.judge_stopped", scored=scored, texts=len(texts)))
        elif unscored and not problems.out_of_time:
            run.notes.append(phrase("run.judge_failed", calls=unscored))
    results.read_judge(judge.names)
    return unscored
