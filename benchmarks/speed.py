"""Time every command and every kind of sync pass, at several sizes.

    python benchmarks/speed.py QEBENCH_CHECKOUT SOURCE_LECTURES TRANSLATED_LECTURES

Each command runs as its own process, against loopback servers for GitHub and the models.
Seconds are CPU time, git's included. "year" is the data at its own size after 5,000 closed pairs.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import click

sys.path.insert(0, str(Path(__file__).parents[1]))  # for the loopback servers in tests/rigs

from benchmarks import speed_data
from tests.rigs.github import LoopbackGitHub
from tests.rigs.github.state import ACTIONS
from tests.rigs.model_server import ModelServer
from transjury.git import scratch
from transjury.store import Store

PAIRS_A_YEAR = 5_000
SUITE = Path(__file__).parents[1] / "evals"
_FIRST_PAGE = ("index.html", "assets/site.css", "entry-types.css", "assets/icon.svg", "badge.svg")
SDKS = ("anthropic", "openai", "github")
_TYPE = """async (typed) => {
  const box = document.querySelector("[name=q]"), start = performance.now();
  const shown = new Promise((resolve) => new MutationObserver(resolve).observe(
    document.getElementById("count"), {childList: true}));
  box.value = typed;
  box.dispatchEvent(new Event("input", {bubbles: true}));
  await shown;
  return document.body.offsetHeight && performance.now() - start;
}"""
_OUTSIDE = ("GITHUB_", "GH_", "ANTHROPIC_", "OPENAI_", "GEMINI_", "JUDGE_", "KIZUNA_", "PALABRA_")


@dataclass
class Timing:
    seconds: float
    wall_seconds: float
    peak_mb: int
    sdks: list[str]


@dataclass
class Trial:
    """One size: a benchmark in a scratch folder, and what was measured on it."""

    folder: Path
    environ: dict[str, str]
    timings: dict[str, Timing] = field(default_factory=dict)
    site: dict[str, float] = field(default_factory=dict)

    @property
    def root(self) -> Path:
        return self.folder / "benchmark"

    def run(self, name: str, *words: object, finds_faults: bool = False) -> Timing:
        command = [sys.executable, "-X", "importtime", "-m", "transjury", "--root", self.root]
        with TemporaryFile("w+") as log:
            start = time.perf_counter()
            process = subprocess.Popen(
                [str(word) for word in (*command, *(words or name.split()))],
                cwd=self.folder,
                env=self.environ,
                stdout=log,
                stderr=log,
            )
            _, status, usage = os.wait4(process.pid, 0)
            wall, process.returncode = (
                time.perf_counter() - start,
                os.waitstatus_to_exitcode(status),
            )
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


def time_import(trial: Trial, checkout: Path, size: str) -> None:
    times = 1 if size == "year" else int(size)
    apart(speed_data.multiply, checkout, times, trial.folder / "qebench")
    trial.run("init", "init", trial.root, "--empty")
    trial.run("import qebench", "import", "qebench", trial.folder / "qebench")
    # The imported votes name systems. A vote on texts makes the ratings do all their work.
    apart(speed_data.simulate_year, Store(trial.root), PAIRS_A_YEAR if size == "year" else 100)


def time_site(trial: Trial, repeats: int) -> None:
    out = trial.folder / "site"
    parses = []
    for _ in range(repeats):
        trial.run("site", "site", "--out", out)
        parses.append(apart(speed_data.time_plain_parse, trial.root))
    trial.site = {
        "plain json.loads, s": min(parses),
        "site / plain json.loads": trial.timings["site"].seconds / min(parses),
        "site, peak MB": trial.timings["site"].peak_mb,
        "first page, KB": sum((out / name).stat().st_size for name in _FIRST_PAGE) / 1000,
    }
    if chromium := shutil.which("chromium"):
        trial.site["search, ms a key"] = apart(time_search, out, chromium)


def time_search(site: Path, chromium: str) -> float:
    """Milliseconds from a key to the laid-out results: the slowest key of a typed phrase."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto((site / "entries.html").as_uri())
        page.wait_for_selector(".entry")
        phrase = "markov chain"
        keys = (phrase[:length] for length in range(1, len(phrase) + 1))
        return max(min(page.evaluate(_TYPE, typed) for _ in range(3)) for typed in keys)


def time_reading(trial: Trial, lectures: tuple[Path, Path]) -> None:
    for name in ("--help", "--help", "--help", "ratings", "stats", "validate", "glossary review"):
        trial.run(name)
    trial.run("check", "check", *lectures, finds_faults=True)
    for action in ("list", "validate"):
        trial.run(f"eval {action}", "eval", action, "--suite", SUITE)
    cases = ("--case", "myst-passage", "--skip-evaluation", "--output-dir", trial.folder / "evals")
    trial.run("eval run", "eval", "run", "--suite", SUITE, *cases)
    trial.run("demo", "demo", "--no-open", "--dir", trial.folder / "demo")


def time_sync(trial: Trial, closed_pairs: int) -> None:
    remote = trial.folder / "remote.git"
    trial.run("forms")
    scratch.start(trial.root, remote)
    with LoopbackGitHub(remote, strict=False) as github:
        trial.environ |= github.environ
        github.wait(days=-366)
        for _ in range(closed_pairs):
            github.wait(days=365 / closed_pairs)
            issue = github.open_issue(ACTIONS, labels=["vote"], body="A pair. " * 200)
            github.comment(ACTIONS, issue, "The reveal. " * 100)
            github.edit(issue, open=False)
        github.ahead *= 0
        owner = github.user("owner", role="admin")
        talk = github.open_issue(owner)

        def after(event: str, comment: str = "", on: Any = talk) -> None:
            if comment:
                github.comment(owner, on, comment)
            trial.run(f"sync: {event}", "sync")

        after("first pass")
        after("nothing to do")
        after("nothing to do")
        pair = github.labelled("vote")[0]
        github.react(owner, pair, "rocket")
        after("a vote")
        after("/tally and reveal", "/tally", pair)
        assert not pair.open
        after("/pairs", "/pairs n=3")
        after("/stats", "/stats")
        after("/translate", "/translate n=3")
        github.open_issue(owner, "New term", speed_data.TERM_FORM, ["entry"])
        after("an entry form")
        github.merge(*github.pulls())
        after("a merged entry")
        after("/benchmark", "/benchmark model=claude prompt=default n=20")
        trial.run("work")
        after("new outputs")
        trial.run("sync --dry-run")
        trial.run("doctor", finds_faults=True)


def time_writing(trial: Trial, lectures: tuple[Path, Path]) -> None:
    grid = ("model=openai", "prompt=default")
    trial.run("benchmark, dry run", "benchmark", *grid, "dry-run=true")
    trial.run("benchmark, 20 entries", "benchmark", *grid, "n=20")
    outputs, entries = apart(speed_data.write_imports, Store(trial.root), trial.folder)
    trial.run("import outputs", "import", "outputs", outputs, "--system", "elsewhere")
    trial.run("import entries", "import", "entries", entries)
    trial.run("glossary refresh")
    trial.run("seed glossary")
    trial.run("seed lectures", "seed", "lectures", *lectures)
    trial.run("seed contexts", "seed", "contexts", lectures[0])


def print_table(trials: dict[str, Trial]) -> None:
    def row(name: str, cells: list[str], note: str = "") -> None:
        click.echo(f"{name:<26}" + "".join(f"{cell:>9}" for cell in cells) + f"  {note}".rstrip())

    first = next(iter(trials.values()))
    row("CPU seconds", [size if size == "year" else f"{size}x" for size in trials], "SDKs imported")
    for name in first.timings:
        timings = [trial.timings[name] for trial in trials.values()]
        sdks = sorted({sdk for timing in timings for sdk in timing.sdks})
        row(name, [f"{timing.seconds:.2f}" for timing in timings], " ".join(sdks))
    click.echo()
    for name in first.site:
        row(name, [f"{trial.site[name]:.2f}" for trial in trials.values()])


_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("checkout", type=_FOLDER)
@click.argument("lectures", type=_FOLDER, nargs=2)
@click.option("--sizes", default="1,10,100,year", show_default=True)
@click.option("--site-only", is_flag=True, help="Time only the import and the dashboard.")
@click.option("--json", "as_json", is_flag=True, help="Also gives wall time and peak memory.")
def main(
    checkout: Path, lectures: tuple[Path, Path], sizes: str, site_only: bool, as_json: bool
) -> None:
    environ = {name: value for name, value in os.environ.items() if not name.startswith(_OUTSIDE)}
    trials = {}
    for size in sizes.split(","):
        click.echo(f"Size {size}", err=True)
        with TemporaryDirectory() as folder, ModelServer() as models:
            trial = trials[size] = Trial(Path(folder), environ | models.environ)
            time_import(trial, checkout, size)
            time_site(trial, repeats=3 if size == "year" or int(size) < 100 else 1)
            if not site_only:
                time_reading(trial, lectures)
                time_sync(trial, PAIRS_A_YEAR if size == "year" else 0)
                time_writing(trial, lectures)
    if as_json:
        found = {
            size: {"commands": {name: asdict(t) for name, t in trial.timings.items()}} | trial.site
            for size, trial in trials.items()
        }
        click.echo(json.dumps(found, indent=2))
    else:
        print_table(trials)


if __name__ == "__main__":
    main()
