"""Carrying out accepted commands. The only part of the bot that holds model keys."""

import math
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from transjury.git import GitError, Repository
from transjury.git.lease import Lease, LeaseLostError
from transjury.handlers.cancellation import awaits_batches, cancellation_of, cancelled_report
from transjury.llm.budget import Budget, open_budget
from transjury.llm.executor import Executor
from transjury.records.errors import UserError
from transjury.records.requests import Cancellation, Report, Request, State
from transjury.runs.batches import cancel_batches
from transjury.runs.options import parse_benchmark
from transjury.runs.plan import plan_run
from transjury.runs.report import RunReport
from transjury.runs.run import Job
from transjury.runs.shards import Shard, parse_shard, split
from transjury.runs.steps import approve, carry_out, preview
from transjury.store import Store
from transjury_providers import Connect, ProviderError

_HEARTBEAT_SECONDS = 10
_RENEWAL_TRIES = 8
_MOST_STARTS = 6
_TIME_RAN_OUT = RunReport("waiting", ["Time ran out; the next run goes on."])
_CANCELLED = "The run was cancelled."


@dataclass(frozen=True)
class Workplace:
    """`holder` and `finished` are the lease's. `wake_sync` has the new reports shown."""

    repository: Repository
    connect: Connect
    environ: Mapping[str, str]
    now: Callable[[], datetime]
    say: Callable[[str], None]
    holder: str
    finished: Callable[[str], bool]
    wake_sync: Callable[[], None]
    was_cancelled: Callable[[str], bool] = lambda job: False


def work(place: Workplace, *, matrix: bool = False) -> list[str]:
    """Give every pending request a final or a waiting report.

    With `matrix`, a request too large for one job is left to the shards that are returned, and the
    lease stays with this workflow run until a last, plain `work`.
    """
    return _Worker(place).drain(matrix)


def work_shard(place: Workplace, value: str) -> None:
    _Worker(place).do_shard(parse_shard(value))


class _TooLargeError(Exception):
    def __init__(self, shards: list[str], forecast: RunReport) -> None:
        self.shards, self.forecast = shards, forecast


class _Worker:
    def __init__(self, place: Workplace) -> None:
        self._place = place
        self._store = Store(place.repository.root)
        self._lease = Lease(place.repository, "work", place.holder, place.now, place.finished)
        self._git = threading.Lock()
        self._deadline = place.now() + timedelta(minutes=self._store.config().budget.minutes)
        self._shard: Shard | None = None
        self._unannounced = False
        self._crashes: list[str] = []

    def drain(self, matrix: bool) -> list[str]:
        if not self._begin():
            return []
        shards: list[str] = []
        try:
            seen: set[str] = set()
            large: list[Request] = []
            while fresh := [r for r in self._store.pending_requests() if r.id not in seen]:
                seen.add(fresh[0].id)
                if self._attend(fresh[0], may_split=matrix):
                    large.append(fresh[0])
                self._place.repository.pull()
            # Split last, when the others have spent what they will. The last job takes any more.
            shards = self._attend(large[0], may_split=True) if large else []
        finally:
            self._announce()
            if not shards:
                with suppress(GitError):  # then its term runs out
                    self._lease.release()
        if self._crashes and not shards:
            raise UserError(*self._crashes)
        return shards

    def do_shard(self, shard: Shard) -> None:
        self._shard = shard
        if not self._begin():
            return
        for request in self._store.pending_requests():
            if request.id == shard.request and request.id not in self._store.cancellations:
                with self._spending(request) as budget:
                    outcome = self._benchmark(request, budget, may_split=False)
                self._place.say("\n".join([f"Shard {shard.index + 1} ended.", *outcome.problems]))
        self._announce()

    def _begin(self) -> bool:
        """Take the lease, if there is work and nobody else is at it."""
        repository = self._place.repository
        repository.require_unedited("data")
        repository.pull()
        if not self._store.pending_requests():
            self._place.say("Nothing to do.")
            return False
        if not any(self._lease.acquire() for _ in range(_RENEWAL_TRIES if self._shard else 1)):
            self._place.say("Another run is at work.")
            return False
        repository.pull()  # the last holder may have finished since
        return True

    def _attend(self, request: Request, *, may_split: bool) -> list[str]:
        self._notice_cancelled_job(request)
        state: State
        markdown = ""
        try:
            if request.id not in self._store.cancellations:
                with self._spending(request) as budget:
                    state, markdown = self._carry_out(request, budget, may_split)
        except _TooLargeError as large:
            self._report(request, "running", large.forecast.markdown)
            return large.shards
        except GitError:
            raise
        except (UserError, ProviderError) as error:
            state, markdown = "failed", RunReport("failed", problems=_lines(error)).markdown
        except Exception as error:
            # Left pending, it would be woken, and might be paid for, again and again.
            self._place.say("".join(traceback.format_tb(error.__traceback__)))
            self._crashes.append(crash := f"Request {request.id} crashed: {type(error).__name__}.")
            problems = [f"{crash} This is a fault in transjury; the workflow's log has more."]
            state, markdown = "failed", RunReport("failed", problems=problems).markdown
        self._publish(f"Save answers and spending for request {request.id}")
        self._place.repository.pull()
        cancellation = cancellation_of(self._store, request.id)
        if cancellation:
            state, markdown = self._wind_up(request, cancellation)
        self._report(request, state, markdown)
        self._place.say(f"Request {request.id}: {state}")
        return []

    def _notice_cancelled_job(self, request: Request) -> None:
        """Cancel a request if somebody cancelled the workflow run that was at work on it."""
        report = self._store.latest_report(request.id)
        if report is None or report.job in (None, self._place.holder):
            return
        if self._place.was_cancelled(str(report.job)):
            now = self._place.now()
            cancellation = Cancellation(request=request.id, reason="workflow_cancelled", at=now)
            self._store.cancellations.add(request.id, [cancellation])

    def _wind_up(self, request: Request, cancellation: Cancellation) -> tuple[State, str]:
        """Stop a cancelled request's batches, and keep the answers that they finished."""
        place, store = self._place, self._store
        store.suite_progress.remove(request.id)
        problems = []
        if awaits_batches(store, request.id):
            with self._spending(request) as budget:
                problems = cancel_batches(store, self._executor(budget), request.id, place.now())
        is_over = bool(problems) or not awaits_batches(store, request.id)
        markdown = cancelled_report(store, cancellation, problems)
        return "cancelled" if is_over else "waiting", markdown

    def _carry_out(self, request: Request, budget: Budget, may_split: bool) -> tuple[State, str]:
        if self._out_of_time():
            return "waiting", _TIME_RAN_OUT.markdown
        if request.command == "benchmark":
            outcome = self._benchmark(request, budget, may_split)
            return outcome.state, outcome.markdown
        from transjury.suites.request import run_request

        self._starting(request, RunReport("waiting", ["The suite is running."]))
        place = self._place
        executor = self._executor(budget)
        markdown = run_request(
            self._store, request.words, request.id, executor, place.environ, place.now()
        )
        return ("done", markdown) if markdown else ("waiting", _TIME_RAN_OUT.markdown)

    def _benchmark(self, request: Request, budget: Budget, may_split: bool) -> RunReport:
        options = parse_benchmark(request.words, self._store, request.files)
        shard = self._shard
        part = (shard.index, shard.count) if shard else (0, 1)
        job = Job(request.id, self._place.now(), request.author, part)
        plan = plan_run(self._store, options, job, self._executor(budget))
        if options.dry_run:
            return preview(plan)
        forecast = approve(plan)
        if forecast:
            jobs = math.ceil(forecast.calls / self._store.config().budget.calls_per_job)
            if may_split and jobs > 1 and not options.batch:
                raise _TooLargeError(split(request.id, jobs, budget.left), forecast)
            if not shard:
                self._starting(request, forecast)
        return carry_out(plan)

    def _executor(self, budget: Budget) -> Executor:
        place = self._place
        return Executor(budget, place.connect, place.now().date(), self._out_of_time)

    def _starting(self, request: Request, forecast: RunReport) -> None:
        """Pushing this report proves that answers can be pushed, before any is paid for."""
        reports = sorted(self._store.reports.under(request.id), key=lambda report: report.at)
        if [report.state for report in reports[-_MOST_STARTS:]] == ["running"] * _MOST_STARTS:
            raise UserError(
                f"This was started {_MOST_STARTS} times and never ended, so it is not started "
                "again. The workflow's log says why."
            )
        self._report(request, "running", forecast.markdown)
        self._announce()

    def _report(
        self,
        request: Request,
        state: State,
        markdown: str,
    ) -> None:
        self._keep_lease()  # the request is another job's if the lease is
        last, at = self._store.latest_report(request.id), self._place.now()
        unchanged = last and (last.state, last.markdown) == ("waiting", markdown)
        if not (unchanged and state == "waiting"):
            at = max(at, last.at + timedelta(microseconds=1)) if last else at
            job = self._place.holder if state == "running" else None
            self._store.add_report(
                Report(request=request.id, state=state, markdown=markdown, at=at, job=job)
            )
        self._publish(f"Report on request {request.id}: {state}")

    def _publish(self, message: str) -> None:
        with self._git:
            self._unannounced |= self._place.repository.publish_new(message)
        self._keep_lease()  # after the push: paid answers are worth keeping in any case

    def _announce(self) -> None:
        if self._unannounced:
            self._unannounced = False
            self._place.wake_sync()

    def _out_of_time(self) -> bool:
        return self._place.now() >= self._deadline

    @contextmanager
    def _spending(self, request: Request) -> Iterator[Budget]:
        """A budget that is open only while the lease is ours, however long a call takes."""
        share = self._shard.share if self._shard else None
        ended = threading.Event()

        def heartbeat() -> None:
            while not ended.wait(_HEARTBEAT_SECONDS):
                try:
                    self._keep_lease()
                    if self._is_cancelled_on_remote(request):
                        budget.halt(_CANCELLED)
                except LeaseLostError as error:
                    budget.halt(str(error))
                except GitError:
                    pass  # the term outlasts many beats

        def publish() -> None:
            self._publish(f"Save answers and spending for request {request.id}")
            if request.id in self._store.cancellations:
                budget.halt(_CANCELLED)

        with open_budget(self._store, request.id, self._place.now(), share, publish) as budget:
            (beating := threading.Thread(target=heartbeat, daemon=True)).start()
            try:
                yield budget
            finally:
                ended.set()
                beating.join()

    def _is_cancelled_on_remote(self, request: Request) -> bool:
        repository = self._place.repository
        with self._git:
            path = self._store.cancellations.path(request.id)
            return repository.has_file(repository.fetch(), path)

    def _keep_lease(self) -> None:
        """The shards of one workflow run share the lease, and so renew it over each other."""
        with self._git:
            for tries_left in reversed(range(_RENEWAL_TRIES)):
                try:
                    self._lease.renew()
                    break
                except LeaseLostError:
                    if not (self._shard and tries_left and self._lease.is_free()):
                        raise


def _lines(error: Exception) -> list[str]:
    return list(error.problems[:30]) if isinstance(error, UserError) else [str(error)]
