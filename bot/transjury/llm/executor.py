"""The one place where models are called: side by side, within the caps, saving as replies come."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial

from transjury.llm.budget import Budget, OverBudgetError
from transjury.llm.clients import Clients
from transjury.llm.costs import counted_cost, is_paid_program
from transjury.llm.pool import MOST_UNSAVED, ThreadPool, Work
from transjury.llm.reply_limit import larger_limit
from transjury_providers import Call, Client, Connect, FatalError, Model, ProviderError, Reply
from transjury_providers.errors import StoppedError

_SAVE_EVERY_SECONDS = 20
_CHECK_EVERY_SECONDS = 0.1
_MIXED_TASKS_AT_ONCE = 128

OnReply = Callable[[Call, Reply], object]


@dataclass(frozen=True)
class Task:
    """Work for one thread. `action` makes its calls through `Executor.ask`.

    `model` is the model that it calls, or None if it may call several.
    """

    key: str
    action: Callable[[], object]
    model: Model | None = None


@dataclass
class Problems:
    """`failures` say why each task failed, by its key. `stops` say why others were not tried."""

    failures: dict[str, str] = field(default_factory=dict)
    stops: list[str] = field(default_factory=list)
    out_of_time: bool = False

    def stop(self, reason: str) -> None:
        if reason not in self.stops:
            self.stops.append(reason)


class Executor:
    """Makes every model call of one command. `progress` hears how many tasks have ended."""

    def __init__(
        self,
        budget: Budget,
        connect: Connect,
        today: date,
        out_of_time: Callable[[], bool] = lambda: False,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> None:
        self.budget = budget
        self.clients = Clients(connect, today)
        self.problems = Problems()
        self._out_of_time = out_of_time
        self._progress = progress
        self._pool = ThreadPool(MOST_UNSAVED)
        self._lock = threading.Lock()
        self._is_over_budget = False
        self._crash: BaseException | None = None
        self._needed_limits: dict[Model, int] = {}
        self._first_call_alone = True
        self._first_calls: dict[tuple[Model, str], threading.Lock] = {}
        self._begun: set[tuple[Model, str]] = set()
        budget.on_halt(self.clients.stop)

    def run(
        self,
        tasks: Sequence[Task],
        write: Callable[[], object],
        *,
        save_after: int = MOST_UNSAVED,
        first_call_alone: bool = True,
    ) -> None:
        """Carry out tasks side by side. What goes wrong with their calls is noted in `problems`.

        `write` stores the results so far. It is called after `save_after` replies at the latest,
        and at the end. Calls in flight are paid for, so even an interrupt waits for them.
        """
        self._pool = ThreadPool(save_after)
        self._first_call_alone = first_call_alone
        try:
            self._check_time()
            self._start(tasks)
            self._supervise(len(tasks), write)
        except BaseException as error:
            self._stop("Interrupted.")
            if isinstance(error, KeyboardInterrupt):
                self.budget.save(write)  # Actions kills a cancelled job within ten seconds
            self._pool.join()
            raise
        finally:
            self.budget.save(write)
        if self._crash:
            raise self._crash

    def ask(self, model: Model, call: Call, on_reply: OnReply) -> Reply:
        """Return a model's reply. If it is cut off, ask again with a larger limit.

        `on_reply` gets every reply that was paid for, so none is lost when a later try raises.
        """
        if not self._waits_for_first_call(model, call):
            return self._ask_until_whole(model, call, on_reply)
        # A cacheable prompt's first call goes alone anyway, so it need not wait for another's.
        kind = (model, call.system if call.cacheable else "")
        with self._first_calls.setdefault(kind, threading.Lock()):
            if kind not in self._begun:
                self._begun.add(kind)
                return self._ask_until_whole(model, call, on_reply)
        return self._ask_until_whole(model, call, on_reply)

    def ask_once(self, client: Client, call: Call, on_reply: OnReply) -> Reply:
        """Return the reply to one call, even if it is cut off. A spoken turn cannot be repeated."""
        self._pool.count_reply()
        self.clients.track(client)
        reply = client.ask(call, partial(self._pay, client, call))
        on_reply(call, reply)
        self._pool.note_reply()
        return reply

    def _waits_for_first_call(self, model: Model, call: Call) -> bool:
        """Say whether a model's first call goes alone, so that the others learn from it.

        It shows which reply limit the model needs.
        """
        if call.is_document or model.max_tokens or not model.vendor.takes_prompt:
            return False
        return self._first_call_alone

    def _ask_until_whole(self, model: Model, call: Call, on_reply: OnReply) -> Reply:
        client = self.clients.get(model)
        # A document's limit follows from its length, and says nothing about another call's.
        shares_limit = not call.is_document
        needed = self._needed_limits.get(model, 0) if shares_limit else 0
        call = replace(call, max_tokens=model.max_tokens or max(call.max_tokens, needed))
        reply = self.ask_once(client, call, on_reply)
        while reply.status == "truncated":
            larger = larger_limit(model, call, reply.text)
            if larger is None:
                break
            call = replace(call, max_tokens=larger)
            reply = self.ask_once(client, call, on_reply)
            if shares_limit:  # only now is it known that the server accepts this limit
                self._needed_limits[model] = max(larger, self._needed_limits.get(model, 0))
        return reply

    def _pay(self, client: Client, call: Call, attempt: Callable[[], Reply]) -> Reply:
        """Make one attempt within the caps. One whose reply was lost counts at its worst case."""
        with self.budget.hold(lambda: client.worst_case(call)) as hold:
            try:
                reply = attempt()
            except ProviderError as error:
                if not error.maybe_billed:
                    hold.dollars = 0
                raise
            hold.dollars = counted_cost(client.model, reply, otherwise=hold.dollars)
            return reply

    def _start(self, tasks: Sequence[Task]) -> None:
        """Give each model its own queue, so that a slow one holds up no other."""
        queues: dict[Model | None, list[Work]] = defaultdict(list)
        for task in tasks:
            queues[task.model].append(partial(self._carry_out, task))
        for model, queue in queues.items():
            at_once = self.clients.get(model).concurrency if model else _MIXED_TASKS_AT_ONCE
            if model and is_paid_program(model):  # its first answer shows what it costs
                self._pool.start_after_first(queue, at_once)
            else:
                self._pool.start(queue, at_once)

    def _supervise(self, total: int, write: Callable[[], object]) -> None:
        """Report progress, watch the clock and save, until the tasks have ended."""
        pool = self._pool
        saved_at = time.monotonic()
        while pool.is_running:
            pool.wait(_CHECK_EVERY_SECONDS)
            self._progress(pool.ended, total)
            self._check_time()
            is_overdue = time.monotonic() - saved_at >= _SAVE_EVERY_SECONDS
            if pool.is_running and (pool.should_save or is_overdue):
                replies = pool.unsaved
                self.budget.save(write)
                pool.count_saved(replies)
                saved_at = time.monotonic()

    def _carry_out(self, task: Task) -> bool:
        """Carry out one task, and return whether the next in its queue is worth trying."""
        if self._is_over_budget:
            return False
        try:
            task.action()
        except OverBudgetError as error:
            with self._lock:
                if not self._is_over_budget:  # each refusal names other figures; one is enough
                    self.problems.stop(str(error))
                self._is_over_budget = True
            return False
        except (FatalError, StoppedError) as error:
            stopped_by_us = isinstance(error, StoppedError) and self._pool.is_stopping
            if not stopped_by_us:
                self.problems.stop(str(error))
            return False
        except ProviderError as error:
            self.problems.failures[task.key] = str(error)
        except BaseException as error:
            self._crash = error
            self._stop("Another call crashed.")
        return True

    def _check_time(self) -> None:
        if self._out_of_time() and not self._pool.is_stopping:
            self.problems.out_of_time = True
            self._stop("Out of time.")

    def _stop(self, reason: str) -> None:
        self._pool.stop()
        self.clients.stop(reason)
