"""Scoring many texts. A large job is shared among a few processes."""

import gc
import multiprocessing
import os
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TYPE_CHECKING

from transjury.records.config import Config
from transjury.records.entries import Entry
from transjury.records.scores import Scores

if TYPE_CHECKING:
    from transjury.analysis.scorer import Scorer

Task = list[tuple[Entry, str]]
Terms = list[tuple[str, str]]

# A task takes about half a second, and so does starting a process.
_TEXTS_PER_TASK = 1_000
_CHARACTERS_PER_TASK = 500_000
_TASKS_FOR_PROCESSES = 3
_MOST_PROCESSES = 4

_scorer_of_process: "Scorer"


class ScoringJob:
    """Takes texts one by one. Other processes score them while the caller prepares the next ones.

    Close the job after use.
    """

    def __init__(self, config: Config, terms: Terms) -> None:
        self._config = config
        self._terms = terms
        self._processes = min(os.cpu_count() or 1, _MOST_PROCESSES)
        self._pool: ProcessPoolExecutor | None = None
        self._started: list[Future[list[Scores]]] = []
        self._waiting: list[Task] = [[]]
        self._characters = 0  # in the last task

    def add(self, entry: Entry, text: str) -> None:
        if len(self._waiting[-1]) >= _TEXTS_PER_TASK or self._characters >= _CHARACTERS_PER_TASK:
            is_worth_sharing = self._processes > 1 and len(self._waiting) >= _TASKS_FOR_PROCESSES
            if self._pool or is_worth_sharing:
                self._start_waiting_tasks()
            self._waiting.append([])
            self._characters = 0
        self._waiting[-1].append((entry, text))
        self._characters += len(entry.source) + len(text)

    def scores(self) -> Iterator[Scores]:
        """Yield the scores of all the texts, in the order in which they were added."""
        if self._pool:
            self._start_waiting_tasks()
            while self._started:
                yield from self._started.pop(0).result()
        elif any(self._waiting):
            scorer = _new_scorer(self._config, self._terms)
            for task in self._waiting:
                yield from scorer.score_many(task)

    def close(self) -> None:
        """Stop the processes. After an error, the tasks that have not begun are dropped."""
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def _start_waiting_tasks(self) -> None:
        if self._pool is None:
            # The caller may have threads, so it is not safe to fork.
            context = multiprocessing.get_context("spawn")
            settings = (self._config, self._terms, gc.get_threshold())
            self._pool = ProcessPoolExecutor(self._processes, context, _prepare_process, settings)
        for task in self._waiting:
            self._started.append(self._pool.submit(_score_task, task))
        self._waiting.clear()


def _new_scorer(config: Config, terms: Terms) -> "Scorer":
    # The scorer loads the parser, which a command that finds all scores stored does not need.
    from transjury.analysis.scorer import Scorer

    return Scorer(config, terms)


def _prepare_process(config: Config, terms: Terms, gc_threshold: tuple[int, int, int]) -> None:
    global _scorer_of_process  # noqa: PLW0603 (a pool has no other place for a process's state)
    gc.set_threshold(*gc_threshold)  # to look for garbage as seldom as the command does
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _scorer_of_process = _new_scorer(config, terms)


def _end_with_parent() -> None:
    """End this process when the command ends. A killed command cannot close its pool."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _score_task(task: Task) -> list[Scores]:
    return _scorer_of_process.score_many(task)
