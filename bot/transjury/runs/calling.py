"""Making a run's calls, all models at once, and saving the answers as they arrive."""

import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from transjury.runs.answers import Answers, answered
from transjury.runs.budget import Budget, OverBudgetError
from transjury.runs.plan import Task
from transjury_providers import Client, FatalError, Model, ProviderError
from transjury_providers.errors import StoppedError

# A lost runner loses a chunk at most: no call starts while that many answers await their push.
CHUNK = 200
_SAVE_AT = CHUNK // 2
_SAVE_EVERY_SECONDS = 20
_GLANCE_SECONDS = 0.1


@dataclass
class Trouble:
    """`failures` are reasons by call; `stops` are reasons why calls were not even tried."""

    failures: dict[str, str] = field(default_factory=dict)
    stops: list[str] = field(default_factory=list)
    out_of_time: bool = False

    def stop(self, reason: str) -> None:
        if reason not in self.stops:
            self.stops.append(reason)


@dataclass
class Caller:
    """`save` makes the answers durable, and `progress` hears how many calls have ended."""

    clients: Mapping[Model, Client]
    budget: Budget
    answers: Answers
    trouble: Trouble
    save: Callable[[], None]
    progress: Callable[[int, int], None]
    out_of_time: Callable[[], bool]

    def __post_init__(self) -> None:
        self._changed = threading.Condition()
        self._at_risk = self._ended = self._working = 0
        self._over_budget = self._stopping = False
        self._crash: BaseException | None = None

    def call(self, tasks: Sequence[Task]) -> None:
        """However this ends, calls in flight are paid for, so it waits for them and saves them."""
        self._ended = 0
        for model, client in self.clients.items():
            queue = deque(task for task in tasks if task.model == model)
            for _ in range(min(client.concurrency, len(queue))):
                with self._changed:
                    self._working += 1
                threading.Thread(target=self._work, args=(client, queue), daemon=True).start()
        try:
            self._watch(len(tasks))
        except BaseException:
            self._stop("Interrupted.")
            with self._changed:
                self._changed.wait_for(lambda: not self._working)
            raise
        finally:
            self.save()
            self._at_risk = 0
        if self._crash:
            raise self._crash

    def _watch(self, total: int) -> None:
        saved_at = time.monotonic()
        while self._working:
            with self._changed:
                self._changed.wait_for(self._needs_attention, _GLANCE_SECONDS)
            self.progress(self._ended, total)
            if self.out_of_time() and not self._stopping:
                self.trouble.out_of_time = True
                self._stop("Out of time.")
            overdue = time.monotonic() - saved_at >= _SAVE_EVERY_SECONDS
            if self._working and (saving := self._at_risk) >= (1 if overdue else _SAVE_AT):
                self.save()
                saved_at = time.monotonic()
                with self._changed:
                    self._at_risk -= saving
                    self._changed.notify_all()

    def _needs_attention(self) -> bool:
        return not self._working or self._at_risk >= _SAVE_AT

    def _work(self, client: Client, queue: deque[Task]) -> None:
        try:
            while task := self._next(queue):
                self._make(client, task)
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

    def _next(self, queue: deque[Task]) -> Task | None:
        with self._changed:
            self._changed.wait_for(lambda: self._at_risk < CHUNK or self._stopping)
            return queue.popleft() if queue and not (self._stopping or self._over_budget) else None

    def _make(self, client: Client, task: Task) -> None:
        try:
            reply = self.budget.ask(client, task.call)
        except (FatalError, StoppedError):
            raise
        except ProviderError as error:
            self.trouble.failures[task.key] = str(error)
        else:
            self.answers.add_paid([answered(output, reply) for output in task.awaited])
        with self._changed:
            self._ended += 1
            self._at_risk += 1
            if self._at_risk == _SAVE_AT:
                self._changed.notify_all()

    def _stop(self, reason: str) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        for client in self.clients.values():
            client.stop(reason)
