"""One workflow run of the soak: the real command in a fresh clone, in a process of its own."""

import os
import random
import signal
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import httpx2
from github.Requester import Requester

from transjury.cli import environment, main, sync
from transjury.git import git
from transjury.handlers.services import Services

KILLED = 77
_REMOTE_COMMANDS = {"fetch", "push", "ls-remote"}


@dataclass(frozen=True)
class Run:
    """The run ends just after `last_step`, which counts requests, model calls, fetches and pushes.

    A run that ends `by_hand` gets SIGTERM, as when a person cancels it. Any other is killed.
    """

    command: str
    remote: Path
    folder: Path
    environ: dict[str, str]
    seed: float
    failure_rate: float
    last_step: int | None
    by_hand: bool


def carry_out(run: Run, seconds_ahead: Any) -> None:
    """Run the command. `seconds_ahead` is the clock that all runs and GitHub share."""

    def sleep(seconds: float) -> None:
        with seconds_ahead.get_lock():
            seconds_ahead.value += seconds

    os.environ.update(run.environ)
    environment.now = lambda: datetime.now(UTC) + timedelta(seconds=seconds_ahead.value)
    # The second between writes that github.com gets, on the shared clock.
    sync.Services = lambda **parts: Services(**parts | {"sleep": sleep, "write_pause": 1})
    git(run.remote, "clone", "-q", "--shared", str(run.remote), str(run.folder))
    _interfere(run)
    sys.stdout = sys.stderr = run.folder.with_suffix(".log").open("w", 1, encoding="utf-8")
    main(["--root", str(run.folder), run.command])


def _interfere(run: Run) -> None:
    """Make git fail now and then, and end the run after its last step."""
    rng, steps = random.Random(run.seed), 0
    run_program, send_request = subprocess.run, Requester.requestJson
    call_model = httpx2.Client.send

    def step(action: Callable[[], Any]) -> Any:
        nonlocal steps
        result = action()
        steps += 1
        if steps == run.last_step:
            if run.by_hand:
                os.kill(os.getpid(), signal.SIGTERM)
            else:
                os._exit(KILLED)  # no `finally` runs, as on a runner that is lost
        return result

    def unreliable_git(words: list[str], **options: Any) -> Any:
        if _REMOTE_COMMANDS.isdisjoint(words):
            return run_program(words, **options)
        if rng.random() >= run.failure_rate:
            return step(lambda: run_program(words, **options))
        if rng.random() < 0.5:
            step(lambda: run_program(words, **options))
        return subprocess.CompletedProcess(words, 128, "", "the remote end hung up unexpectedly")

    subprocess.run = unreliable_git
    Requester.requestJson = lambda *args, **options: step(lambda: send_request(*args, **options))
    httpx2.Client.send = lambda *args, **options: step(lambda: call_model(*args, **options))
