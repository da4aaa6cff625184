"""Making model calls side by side, within the caps, and saving the results as they arrive."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from transjury.llm.budget import Budget, OverBudgetError
from transjury.llm.models import open_client
from transjury.records.errors import UserError
from transjury.runs.reply_limit import larger_limit
from transjury_providers import Call, Client, Connect, FatalError, Model, ProviderError, Reply
from transjury_providers.errors import StoppedError

# A lost runner loses a chunk at most: no task starts while that many replies await their push.
CHUNK = 200
_SAVE_AT = CHUNK // 2
_SAVE_EVERY_SECONDS = 20
_GLANCE_SECONDS = 0.1
_MIXED_TASKS_AT_ONCE = 128

OnReply = Callable[[Call, Reply], object]


@dataclass
class Trouble:
    """`failures` are reasons by call; `stops` are reasons why calls were not even tried."""

    failures: dict[str, str] = field(default_factory=dict)
    stops: list[str] = field(default_factory=list)
    out_of_time: bool = False

    def stop(self, reason: str) -> None:
        if reason not in self.stops:
            self.stops.append(reason)


@dataclass(frozen=True)
class Step:
    """Work for one thread. `model` is the one it calls, or None if it may call several."""

    key: str
    action: Callable[[], object]
    model: Model | None = None


class Executor:
    """Makes every model call of one command. `progress` hears how many steps have ended."""

    def __init__(
        self,
        budget: Budget,
        connect: Connect,
        today: date,
        out_of_time: Callable[[], bool] = lambda: False,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> None:
        self.budget, self.connect, self.today = budget, connect, today
        self.trouble = Trouble()
        self._out_of_time, self._progress = out_of_time, progress
        self._clients: dict[Model, Client] = {}
        self._refusals: dict[Model, UserError] = {}
        self._opening = threading.Lock()
        self._least_limits: dict[Model, int] = {}
        self._tried: set[tuple[Model, str]] = set()
        self._trying: dict[tuple[Model, str], threading.Lock] = {}
        self._changed = threading.Condition()
        self._at_risk = self._ended = self._working = 0
        self._save_at = _SAVE_AT
        self._first_alone = True
        self._over_budget = self._stopping = False
        self._crash: BaseException | None = None

    def client(self, model: Model) -> Client:
        """Return the model's one client, or raise `UserError` if it cannot be called. Free."""
        with self._opening:
            if model not in self._clients and model not in self._refusals:
                try:
                    self._clients[model] = open_client(model, self.connect, self.today)
                except UserError as error:
                    self._refusals[model] = error
        if model in self._refusals:
            raise UserError(*self._refusals[model].problems)
        return self._clients[model]

    def open(self, models: Iterable[Model]) -> dict[Model, Client]:
        """Return the clients of these models, or name every model's problem at once."""
        clients = {}
        problems: list[str] = []
        for model in dict.fromkeys(models):
            try:
                clients[model] = self.client(model)
            except UserError as error:
                problems += error.problems
        if problems:
            raise UserError(*problems)
        return clients

    def ask(self, model: Model, call: Call, on_reply: OnReply) -> Reply:
        """Return the model's reply. If it is cut off, ask again with a larger limit.

        `on_reply` gets every reply that was paid for, so none is lost when a later try raises.
        """
        # The first call goes alone, so that only one call pays to learn that a limit is too small.
        # The first call with a cacheable prompt goes alone anyway, so it waits for no other.
        kind = (model, call.system if call.cacheable else "")
        with self._trying.setdefault(kind, threading.Lock()):
            if self._first_alone and kind not in self._tried:
                self._tried.add(kind)
                return self._ask_until_whole(model, call, on_reply)
        return self._ask_until_whole(model, call, on_reply)

    def ask_once(self, client: Client, call: Call, on_reply: OnReply) -> Reply:
        """Return the reply to one call, even if it is cut off."""
        reply = self.budget.ask(client, call)
        on_reply(call, reply)
        with self._changed:
            self._at_risk += 1
            if self._at_risk == self._save_at:
                self._changed.notify_all()
        return reply

    def run(
        self,
        steps: Sequence[Step],
        write: Callable[[], object],
        *,
        save_at: int = 0,
        first_alone: bool = True,
    ) -> None:
        """Carry out the steps, and save with `write` as they go. Failures go to `trouble`.

        However this ends, calls in flight are paid for, so it waits for them and saves them.
        """
        self._ended = 0
        self._first_alone = first_alone
        self._save_at = save_at or _SAVE_AT
        try:
            self._start(steps)
            self._watch(len(steps), write)
        except BaseException as error:
            self._stop("Interrupted.")
            if isinstance(error, KeyboardInterrupt):
                self.budget.save(write)  # Actions kills a cancelled job within ten seconds
            with self._changed:
                self._changed.wait_for(lambda: not self._working)
            raise
        finally:
            self.budget.save(write)
            self._at_risk = 0
        if self._crash:
            raise self._crash

    def _ask_until_whole(self, model: Model, call: Call, on_reply: OnReply) -> Reply:
        client = self.client(model)
        limit = model.max_tokens or max(call.max_tokens, self._least_limits.get(model, 0))
        reply = self.ask_once(client, replace(call, max_tokens=limit), on_reply)
        while reply.status == "truncated":
            larger = larger_limit(model, limit, call.turns[-1].text, reply.text)
            if larger is None:
                break
            limit = larger
            reply = self.ask_once(client, replace(call, max_tokens=limit), on_reply)
            # Only now is it known that the server accepts this limit.
            self._least_limits[model] = max(limit, self._least_limits.get(model, 0))
        return reply

    def _start(self, steps: Sequence[Step]) -> None:
        queues: dict[Model | None, deque[Step]] = defaultdict(deque)
        for step in steps:
            queues[step.model].append(step)
        self._check_time()
        for model, queue in queues.items():
            width = self.client(model).concurrency if model else _MIXED_TASKS_AT_ONCE
            for _ in range(min(width, len(queue))):
                threading.Thread(target=self._work, args=(queue,), daemon=True).start()
                with self._changed:
                    self._working += 1

    def _watch(self, total: int, write: Callable[[], object]) -> None:
        saved_at = time.monotonic()
        while self._working:
            with self._changed:
                self._changed.wait_for(self._needs_attention, _GLANCE_SECONDS)
            self._progress(self._ended, total)
            self._check_time()
            saving = self._at_risk
            overdue = time.monotonic() - saved_at >= _SAVE_EVERY_SECONDS
            if self._working and (overdue or saving >= self._save_at):
                self.budget.save(write)
                saved_at = time.monotonic()
                with self._changed:
                    self._at_risk -= saving
                    self._changed.notify_all()

    def _check_time(self) -> None:
        if self._out_of_time() and not self._stopping:
            self.trouble.out_of_time = True
            self._stop("Out of time.")

    def _needs_attention(self) -> bool:
        return not self._working or self._at_risk >= self._save_at

    def _work(self, queue: deque[Step]) -> None:
        try:
            while step := self._next(queue):
                self._take(step)
        except OverBudgetError as error:
            with self._changed:
                if not self._over_budget:
                    self.trouble.stop(str(error))
                self._over_budget = True
        except FatalError as error:
            self.trouble.stop(str(error))
        except StoppedError as error:
            if not self._stopping:
                self.trouble.stop(str(error))
        except BaseException as error:
            self._crash = error
            self._stop("Another call crashed.")
        finally:
            with self._changed:
                self._working -= 1
                self._changed.notify_all()

    def _next(self, queue: deque[Step]) -> Step | None:
        with self._changed:
            self._changed.wait_for(lambda: self._at_risk < CHUNK or self._stopping)
            return queue.popleft() if queue and not (self._stopping or self._over_budget) else None

    def _take(self, step: Step) -> None:
        try:
            step.action()
        except (FatalError, StoppedError):
            raise
        except ProviderError as error:
            self.trouble.failures[step.key] = str(error)
        with self._changed:
            self._ended += 1

    def _stop(self, reason: str) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        self.budget.stop_clients(reason)
