"""The soak's outside world: GitHub, a model vendor, and Actions at its worst."""

import multiprocessing
import random
import re
import shutil
import time
from datetime import timedelta
from pathlib import Path

from benchmarks.soak_run import KILLED, Run, carry_out
from tests.rigs.github import Call, Fault, LoopbackGitHub
from tests.rigs.model_server import ModelServer
from transjury_providers import Usage

FAILURE_RATE = 0.1
KILLED_SHARE = 0.3
BY_HAND_SHARE = 0.3  # of the work runs that end early
_RUN_SECONDS = 600
_CRASH = re.compile("Traceback|unexpected [A-Z]|crashed")
_PROCESSES = multiprocessing.get_context("forkserver")
# Imported once, and not by each of several hundred runs.
_PRELOADED = [
    *("anthropic", "graphql", "pytest", "transjury.cli.sync", "transjury.cli.work"),
    *("transjury.voting.pair_choice", "transjury.analysis.standings", "transjury.glossary.review"),
]


class SharedClockGitHub(LoopbackGitHub):
    """A loopback GitHub whose clock the runs' processes can read and move."""

    def __init__(self, remote: Path) -> None:
        self.seconds_ahead = _PROCESSES.Value("d")
        super().__init__(remote)

    @property
    def ahead(self) -> timedelta:
        return timedelta(seconds=self.seconds_ahead.value)

    @ahead.setter
    def ahead(self, span: timedelta) -> None:
        self.seconds_ahead.value = span.total_seconds()


class BillingServer(ModelServer):
    """Keeps the usage of every answer, as a vendor does for its bill."""

    def __init__(self) -> None:
        super().__init__()
        self.usages: list[Usage] = []

    def _complete(self, *args, **options):
        answer = super()._complete(*args, **options)
        usage = answer["usage"]
        read = usage["cache_read_input_tokens"]
        written = usage["cache_creation_input_tokens"]
        sent = usage["input_tokens"] + read + written
        self.usages.append(Usage(sent, usage["output_tokens"], read, written))
        return answer


class Actions:
    """Starts workflow runs, and honours no concurrency group.

    While `faulty` is set, requests fail and runs end early. `exits` has each run's exit code.
    """

    def __init__(self, github: SharedClockGitHub, models: ModelServer, folder: Path, seed: int):
        _PROCESSES.set_forkserver_preload(_PRELOADED)
        self._github = github
        self._models = models
        self._folder = folder
        self._rng = random.Random(seed)
        self._running: dict[str, multiprocessing.process.BaseProcess] = {}
        self._cancelled_by_hand: set[str] = set()
        self.exits: dict[str, int | None] = {}
        self.faulty = False
        self.failed_requests = 0
        github.interfere = self._maybe_fail

    @property
    def killed(self) -> int:
        return list(self.exits.values()).count(KILLED)

    def start(self, command: str) -> None:
        name = str(len(self._github.runs) + 1)
        self._github.runs[name] = "in_progress"
        last_step = self._draw_last_step(command)
        by_hand = bool(last_step) and command == "work" and self._rng.random() < BY_HAND_SHARE
        if by_hand:
            self._cancelled_by_hand.add(name)
        # The key names the run, so that the audit knows which run paid for a call.
        own = {"GITHUB_RUN_ID": name, "ANTHROPIC_API_KEY": f"sk-loopback-run-{name}"}
        run = Run(
            command=command,
            remote=self._github.remote,
            folder=self._folder / name,
            environ=self._github.environ | self._models.environ | own,
            seed=self._rng.random(),
            failure_rate=FAILURE_RATE if self.faulty else 0,
            last_step=last_step,
            by_hand=by_hand,
        )
        process = _PROCESSES.Process(target=carry_out, args=(run, self._github.seconds_ahead))
        self._running[name] = process
        process.start()

    def start_dispatched_work(self, copies: int) -> None:
        """Start the work workflow this many times, if a pass has asked for it."""
        with self._github.lock:
            is_wanted = "work.yml" in self._github.dispatched
            self._github.dispatched = []
        if is_wanted:
            for _ in range(copies):
                self.start("work")

    def wait(self, until_left: int = 0) -> None:
        """Wait until at most this many runs are still going."""
        deadline = time.monotonic() + _RUN_SECONDS
        while True:
            for name, process in list(self._running.items()):
                if not process.is_alive():
                    self._complete(name)
            if len(self._running) <= until_left:
                return
            assert time.monotonic() < deadline, "a run hangs"
            time.sleep(0.02)

    def crashes(self) -> list[str]:
        """Return the lines of the runs' logs that show a fault in transjury."""
        lines = []
        for log in self._folder.glob("*.log"):
            lines += log.read_text(encoding="utf-8").splitlines()
        return [line for line in lines if _CRASH.search(line)]

    def _draw_last_step(self, command: str) -> int | None:
        """Return the step after which a run ends early, or None if it may finish."""
        # A run can finish before that step, so end more runs early until the share is met.
        too_few = self.killed < KILLED_SHARE * len(self.exits)
        chance = 0.9 if too_few else KILLED_SHARE
        if not self.faulty or self._rng.random() >= chance:
            return None
        lengths = (12, 20, 30) if command == "work" else (4, 12, 60)
        return self._rng.randint(1, self._rng.choice(lengths))

    def _complete(self, name: str) -> None:
        self.exits[name] = self._running.pop(name).exitcode
        if name in self._cancelled_by_hand and self.exits[name] != 0:
            self._github.conclusions[name] = "cancelled"
        self._github.runs[name] = "completed"
        shutil.rmtree(self._folder / name, ignore_errors=True)

    def _maybe_fail(self, call: Call) -> Fault | None:
        if not self.faulty or self._rng.random() >= FAILURE_RATE:
            return None
        self.failed_requests += 1
        return Fault(self._rng.choice((500, 502, None)), after=self._rng.random() < 0.5)
