"""Pushing a request's reports. The sync pass shows the latest one in the status comment."""

from datetime import timedelta

from transjury.handlers.work.job import WorkJob
from transjury.records.errors import UserError
from transjury.records.requests import Request, State, StoredReport
from transjury.reports import phrase

_MAX_STARTS = 6


def report_start(job: WorkJob, request: Request, markdown: str) -> None:
    """Push a "running" report. This proves that answers can be pushed, before any is paid for."""
    reports = sorted(job.store.reports.under(request.id), key=lambda report: report.at)
    latest_states = [report.state for report in reports[-_MAX_STARTS:]]
    if latest_states.count("running") == _MAX_STARTS:
        raise UserError(phrase("work.never_ended", starts=_MAX_STARTS))
    publish_report(job, request, "running", markdown)
    job.publisher.announce()


def publish_report(job: WorkJob, request: Request, state: State, markdown: str) -> None:
    """Store a report and push it. A request that is still waiting for the same thing gets none."""
    job.publisher.keep_lease()  # if another run has the lease, the request is that run's too
    last = job.store.latest_report(request.id)
    at = job.services.now()
    is_repeat = False
    if last:
        is_repeat = state == last.state == "waiting" and markdown == last.markdown
        at = max(at, last.at + timedelta(microseconds=1))  # the clocks of two runners differ
    if not is_repeat:
        holder = job.services.holder if state == "running" else None
        report = StoredReport(request=request.id, state=state, markdown=markdown, at=at, job=holder)
        job.store.add_report(report)
    job.publisher.publish(f"Report on request {request.id}: {state}")
