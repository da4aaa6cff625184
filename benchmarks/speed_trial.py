"""Running a command in a process of its own, and measuring what it took."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import click

SDKS = ("anthropic", "openai", "github")


@dataclass
class Timing:
    seconds: float  # user and system CPU time, of the command and of all that it started
    wall_seconds: float
    peak_mb: int
    sdks: list[str]


@dataclass
class Trial:
    """A benchmark in a scratch folder, and what was measured on it."""

    folder: Path
    environ: dict[str, str]
    python: str = sys.executable
    timings: dict[str, Timing] = field(default_factory=dict)
    figures: dict[str, float] = field(default_factory=dict)  # all that is no command's time

    @property
    def root(self) -> Path:
        return self.folder / "benchmark"

    def run(self, name: str, *words: object, finds_faults: bool = False) -> Timing:
        """Run the words, or else the name, as a command. Of equal names, the quickest is kept."""
        command = [self.python, "-X", "importtime", "-m", "transjury", "--root", self.root]
        command += words or name.split()
        with TemporaryFile("w+") as log:
            start = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)), cwd=self.folder, env=self.environ, stdout=log, stderr=log
            )
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            log.seek(0)
            said = log.read()
        if process.returncode not in (0, int(finds_faults)) or "Traceback" in said:
            problem = re.sub(r"import time:.*\n", "", said)
            raise click.ClickException(f"{name}: {problem[-3000:]}")
        sdks = [sdk for sdk in SDKS if re.search(rf"\| +{sdk}$", said, re.MULTILINE)]
        timing = Timing(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss // 1024, sdks)
        click.echo(f"{timing.seconds:7.2f} s {timing.peak_mb:5} MB  {name}", err=True)
        if name not in self.timings or timing.seconds < self.timings[name].seconds:
            self.timings[name] = timing
        return timing


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    """In another process: a child's peak memory counts that of the parent it came from."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()
