"""Threads that work through queues, and pause while too many replies are unsaved."""

import threading
from collections import deque
from collections.abc import Callable, Iterable

# A lost runner loses at most this many replies, and the calls then in flight.
MOST_UNSAVED = 200

Work = Callable[[], bool]  # returns whether its thread should go on


class ThreadPool:
    """The threads of one call of `Executor.run`.

    `ended` counts the pieces of work that are over, and `unsaved` the replies at risk.
    """

    def __init__(self, save_after: int) -> None:
        self.ended = 0
        self.unsaved = 0
        self.is_stopping = False
        self._save_after = min(save_after, MOST_UNSAVED // 2)
        self._threads = 0
        self._changed = threading.Condition()
        self._this_thread = threading.local()

    @property
    def is_running(self) -> bool:
        return self._threads > 0

    @property
    def should_save(self) -> bool:
        return self.unsaved >= self._save_after

    def start(self, work: Iterable[Work], at_once: int) -> None:
        """Start up to `at_once` threads on a queue of work."""
        queue = deque(work)
        for _ in range(min(at_once, len(queue))):
            with self._changed:  # so that the thread cannot end before it is counted
                threading.Thread(target=self._work_through, args=(queue,), daemon=True).start()
                self._threads += 1

    def start_after_first(self, work: Iterable[Work], at_once: int) -> None:
        """Do the first piece of work alone, and then start up to `at_once` threads on the rest."""
        first, *rest = work

        def lead() -> bool:
            goes_on = first()
            self.count_reply()
            if goes_on:
                self.start(rest, at_once)
            return False

        self.start([lead], 1)

    def wait(self, seconds: float) -> None:
        """Wait until the work is over, it is time to save, or `seconds` have passed."""
        with self._changed:
            self._changed.wait_for(lambda: not self.is_running or self.should_save, seconds)

    def stop(self) -> None:
        """Start no more work."""
        with self._changed:
            self.is_stopping = True
            self._changed.notify_all()

    def join(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self.is_running)

    def note_reply(self) -> None:
        """Note that this thread has got a reply. `count_reply` counts it later."""
        self._this_thread.has_reply = True

    def count_reply(self) -> None:
        """Count this thread's last reply, now that it has done with it.

        If it were counted on arrival, a save could take it as saved before its result was ready.
        """
        if not getattr(self._this_thread, "has_reply", False):
            return
        self._this_thread.has_reply = False
        with self._changed:
            self.unsaved += 1
            if self.unsaved == self._save_after:
                self._changed.notify_all()

    def count_saved(self, replies: int) -> None:
        with self._changed:
            self.unsaved -= replies
            self._changed.notify_all()

    def _work_through(self, queue: deque[Work]) -> None:
        try:
            goes_on = True
            while goes_on:
                with self._changed:
                    self._changed.wait_for(lambda: self.unsaved < MOST_UNSAVED or self.is_stopping)
                    if self.is_stopping or not queue:
                        return
                    work = queue.popleft()
                goes_on = work()
                self.count_reply()
                with self._changed:
                    self.ended += 1
        finally:
            with self._changed:
                self._threads -= 1
                self._changed.notify_all()
