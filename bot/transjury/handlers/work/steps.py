"""One request, step by step: plan, approve, call, store and report."""

import math
import traceback
from dataclasses import dataclass, field

from transjury.analysis.corpus import Corpus
from transjury.git import GitError
from transjury.handlers.work.cancelling import finish_cancelled, notice_cancelled_job
from transjury.handlers.work.job import WorkJob
from transjury.handlers.work.reporting import publish_report, report_start
from transjury.handlers.work.spending import open_executor
from transjury.llm.executor import Executor
from transjury.records.errors import UserError
from transjury.records.requests import Request, State
from transjury.reports import phrase
from transjury.runs.compare.options import parse_compare
from transjury.runs.compare.steps import carry_out_comparison, preview_comparison
from transjury.runs.options import Options, parse_benchmark
from transjury.runs.plan import RunPlan, plan_run
from transjury.runs.report import RunReport
from transjury.runs.run import Job
from transjury.runs.shards import split
from transjury.runs.steps import approve, carry_out, preview
from transjury_providers import ProviderError

_MAX_PROBLEMS = 30


@dataclass(frozen=True)
class JobResult:
    """How far a job got with a request.

    `state` and `markdown` become its report. `shards` is set if the request is too large for one
    job, and `crash` if it met a fault in transjury.
    """

    state: State
    markdown: str
    shards: list[str] = field(default_factory=list)
    crash: str = ""


def handle_request(job: WorkJob, request: Request, *, may_split: bool) -> JobResult:
    """Carry out a request as far as this job can, and push its report."""
    notice_cancelled_job(job, request)
    if request.id not in job.store.cancellations:
        result = _carry_out_safely(job, request, may_split=may_split)
        # Catch up with the remote, where a cancellation or a new request may have arrived.
        job.publisher.publish(f"Save answers and spending for request {request.id}")
        job.services.repository.pull()
    if request.id in job.store.cancellations:
        result = JobResult(*finish_cancelled(job, request))
    publish_report(job, request, result.state, result.markdown)
    job.services.say(f"Request {request.id}: {result.state}")
    return result


def handle_shard(job: WorkJob, request: Request) -> list[str]:
    """Make this job's part of a request's calls, and return the problems that it met."""
    with open_executor(job, request) as executor:
        if request.command == "compare":
            options = parse_compare(request.words, Corpus(job.store)).run
        else:
            options = parse_benchmark(request.words, job.store, request.files)
        plan = _plan(job, request, executor, options)
        approve(plan)
        return carry_out(plan).problems


def _carry_out_safely(job: WorkJob, request: Request, *, may_split: bool) -> JobResult:
    """Carry out a request, and turn an error into a failed report."""
    if job.out_of_time():
        return _out_of_time()
    try:
        with open_executor(job, request) as executor:
            if request.command == "benchmark":
                return _run_benchmark(job, request, executor, may_split=may_split)
            if request.command == "compare":
                return _run_comparison(job, request, executor, may_split=may_split)
            return _run_suite(job, request, executor)
    except GitError:
        raise  # no report could be pushed either, so a later job tries again
    except UserError as error:
        return _failed(list(error.problems[:_MAX_PROBLEMS]))
    except ProviderError as error:
        return _failed([str(error)])
    except Exception as error:
        # If the request stayed pending, it would be started and paid for again and again.
        job.services.say("".join(traceback.format_tb(error.__traceback__)))
        crash = phrase("work.crashed", request=request.id, error=type(error).__name__)
        return _failed([crash], crash)


def _run_benchmark(
    job: WorkJob, request: Request, executor: Executor, *, may_split: bool
) -> JobResult:
    options = parse_benchmark(request.words, job.store, request.files)
    plan = _plan(job, request, executor, options)
    if options.dry_run:
        return _from_report(preview(plan))
    for_shards = _start(job, request, plan, may_split=may_split)
    return for_shards or _from_report(carry_out(plan))


def _run_comparison(
    job: WorkJob, request: Request, executor: Executor, *, may_split: bool
) -> JobResult:
    def before_judging(sentence: str) -> None:
        report_start(job, request, RunReport("waiting", [sentence]).markdown)

    options = parse_compare(request.words, Corpus(job.store))
    plan = _plan(job, request, executor, options.run)
    if options.run.dry_run:
        return _from_report(preview_comparison(plan, options))
    for_shards = _start(job, request, plan, may_split=may_split)
    if for_shards:
        return for_shards
    return _from_report(carry_out_comparison(plan, options, request.issue, before_judging))


def _start(job: WorkJob, request: Request, plan: RunPlan, *, may_split: bool) -> JobResult | None:
    """Approve a plan and report its start. If it is too large for one job, return its shards."""
    forecast = approve(plan)
    if forecast is None:
        return None
    jobs_needed = math.ceil(forecast.calls / job.store.config().budget.calls_per_job)
    if may_split and jobs_needed > 1 and not plan.run.options.batch:
        shards = split(request.id, jobs_needed, plan.run.executor.budget.left)
        return JobResult("running", forecast.markdown, shards)
    report_start(job, request, forecast.markdown)
    return None


def _plan(job: WorkJob, request: Request, executor: Executor, options: Options) -> RunPlan:
    part = (job.shard.index, job.shard.count) if job.shard else (0, 1)
    run = Job(request.id, job.services.now(), author=request.author, shard=part)
    return plan_run(job.store, options, run, executor)


def _run_suite(job: WorkJob, request: Request, executor: Executor) -> JobResult:
    from transjury.suites.request import run_request  # slow to import

    report_start(job, request, RunReport("waiting", [phrase("work.suite_running")]).markdown)
    services = job.services
    markdown = run_request(
        job.store, request.words, request.id, executor, services.environ, services.now()
    )
    if markdown is None:
        return _out_of_time()
    return JobResult("done", markdown)


def _from_report(report: RunReport) -> JobResult:
    return JobResult(report.state, report.markdown)


def _out_of_time() -> JobResult:
    return _from_report(RunReport("waiting", [phrase("work.out_of_time")]))


def _failed(problems: list[str], crash: str = "") -> JobResult:
    return JobResult("failed", RunReport("failed", problems=problems).markdown, crash=crash)
