"""Running one program, within limits on its time and its output, and leaving nothing behind."""

import atexit
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

MOST_BYTES = 10_000_000
_KEPT_OF_ERRORS = 20_000
_CHECK_EVERY_SECONDS = 0.1

Limit = Literal["time", "output"]

_running: set["subprocess.Popen[bytes]"] = set()


@dataclass(frozen=True)
class Ended:
    """How a program ended. `passed` names the limit for which it was killed, if it was."""

    exit_code: int
    output: bytes
    last_errors: str
    passed: Limit | None


def run(
    words: Sequence[str], given: bytes, variables: Mapping[str, str], folder: Path, seconds: float
) -> Ended:
    """Run a program with `given` as its input. Raises `OSError` if it cannot be started."""
    # Files, not pipes: a pipe stays open for as long as any process that the program started.
    with (
        tempfile.TemporaryFile() as stdin,
        tempfile.TemporaryFile() as stdout,
        tempfile.TemporaryFile() as stderr,
    ):
        stdin.write(given)
        stdin.seek(0)
        process = subprocess.Popen(
            words,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            cwd=folder,
            env=variables,
            start_new_session=True,
        )
        _running.add(process)
        try:
            passed = _wait(process, seconds, stdout, stderr)
        finally:
            _kill_group(process)
            process.wait()
            _running.discard(process)

        stdout.seek(0)
        stderr.seek(max(_size(stderr) - _KEPT_OF_ERRORS, 0))
        last_errors = stderr.read(_KEPT_OF_ERRORS).decode(errors="replace")
        return Ended(process.returncode, stdout.read(MOST_BYTES), last_errors, passed)


def _wait(
    process: "subprocess.Popen[bytes]", seconds: float, stdout: IO[bytes], stderr: IO[bytes]
) -> Limit | None:
    """Wait until the process ends or passes a limit, and return that limit."""
    deadline = time.monotonic() + seconds
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_CHECK_EVERY_SECONDS)
        if max(_size(stdout), _size(stderr)) > MOST_BYTES:
            return "output"
        if process.returncode is not None:
            return None
        if time.monotonic() >= deadline:
            return "time"


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _kill_group(process: "subprocess.Popen[bytes]") -> None:
    """Kill a process and all that it started. Windows has no such groups."""
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):  # they have all ended
            os.killpg(process.pid, signal.SIGKILL)


@atexit.register
def _kill_all() -> None:
    """Kill the programs that still run. They do not hear the Ctrl-C that ends this process."""
    for process in _running.copy():
        _kill_group(process)
