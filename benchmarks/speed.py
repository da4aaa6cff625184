"""Time every command and every kind of sync pass, at several sizes.

    python benchmarks/speed.py QEBENCH_CHECKOUT SOURCE_LECTURES TRANSLATED_LECTURES

Each command runs as its own process, against loopback servers for GitHub and the models. Seconds
are CPU time, user and system, with that of git and of every other process that it starts.
"year" is the data at its own size after 5,000 closed pairs.
"""

import json
import os
import shutil
import sys
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click

sys.path.insert(0, str(Path(__file__).parents[1]))  # for the loopback servers in tests/rigs

from benchmarks.speed_steps import STEPS, Inputs, build
from benchmarks.speed_trial import Trial, apart
from tests.rigs.model_server import ModelServer
from transjury.analysis.scorecards import refresh_scores
from transjury.store import Store

_OUTSIDE = ("GITHUB_", "GH_", "ANTHROPIC_", "OPENAI_", "GEMINI_", "JUDGE_", "KIZUNA_", "PALABRA_")
_USUAL_STEPS = [name for name in STEPS if name != "counting"]  # "sync" includes it
_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


def measure(trial: Trial, inputs: Inputs, steps: list[str]) -> None:
    """Build the benchmark unless it was kept, and run each step on a copy of it."""
    built = trial.folder / "built"
    if not built.exists():
        shutil.rmtree(trial.folder, ignore_errors=True)  # an earlier build may have been stopped
        trial.folder.mkdir(parents=True)
        build(trial, inputs)
        built.touch()
        steps = [step for step in steps if step != "import"]  # the build has timed it
    elif trial.python == sys.executable:
        apart(refresh_scores, Store(trial.root))  # the scorer may have changed since the build
    for step in steps:
        with TemporaryDirectory() as folder:
            # The copy writes its timings and figures into the same two dictionaries.
            copy = replace(trial, folder=Path(folder), environ=dict(trial.environ))
            shutil.copytree(trial.root, copy.root)
            STEPS[step](copy, inputs)


def print_table(trials: dict[str, Trial]) -> None:
    """Print a row for each command and figure, and a column for each size."""
    rows: dict[str, dict[str, float]] = {}
    sdks: dict[str, set[str]] = {}
    for size, trial in trials.items():
        for name, timing in trial.timings.items():
            rows.setdefault(name, {})[size] = timing.seconds
            sdks.setdefault(name, set()).update(timing.sdks)
        for name, figure in trial.figures.items():
            rows.setdefault(name, {})[size] = figure
    sizes = "".join(f"{size:>9}" for size in trials)
    click.echo(f"{'CPU seconds, by size':<28}{sizes}  SDKs imported")
    for name, row in rows.items():
        cells = "".join(f"{row[size]:9.2f}" if size in row else " " * 9 for size in trials)
        click.echo(f"{name:<28}{cells}  {' '.join(sorted(sdks.get(name, ())))}".rstrip())


def print_json(trials: dict[str, Trial]) -> None:
    found = {}
    for size, trial in trials.items():
        commands = {name: asdict(timing) for name, timing in trial.timings.items()}
        found[size] = {"commands": commands} | trial.figures
    click.echo(json.dumps(found, indent=2))


@click.command(help=__doc__)
@click.argument("checkout", type=_FOLDER)
@click.argument("lectures", type=_FOLDER, nargs=2)
@click.option("--sizes", default="1,10,100,year", show_default=True)
@click.option("--step", "steps", type=click.Choice(STEPS), multiple=True, default=_USUAL_STEPS)
@click.option(
    "--repeats", default=3, help="Runs of a command that changes nothing. The best counts."
)
@click.option(
    "--keep",
    type=_FOLDER,
    help="Build each size in this folder, and use it again. Use one folder for each --python.",
)
@click.option("--python", default=sys.executable, help="Time the transjury that this Python has.")
@click.option("--json", "as_json", is_flag=True, help="Also gives wall time and peak memory.")
def main(
    *,
    checkout: Path,
    lectures: tuple[Path, Path],
    sizes: str,
    steps: tuple[str, ...],
    repeats: int,
    keep: Path | None,
    python: str,
    as_json: bool,
) -> None:
    environ = {name: value for name, value in os.environ.items() if not name.startswith(_OUTSIDE)}
    environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each start would compile the program
    trials = {}
    for size in sizes.split(","):
        click.echo(f"Size {size}", err=True)
        with TemporaryDirectory() as scratch, ModelServer() as models:
            folder = (keep or Path(scratch)) / f"transjury-speed-{size}"
            trials[size] = Trial(folder, environ | models.environ, python)
            measure(trials[size], Inputs(checkout, lectures, size, repeats), list(steps))
    if as_json:
        print_json(trials)
    else:
        print_table(trials)


if __name__ == "__main__":
    main()
