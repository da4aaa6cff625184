"""`transjury eval`: regression suites."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from transjury.cli.environment import now, variables
from transjury.cli.paths import FILE, FOLDER
from transjury.cli.suite_output import (
    print_cases,
    print_line,
    print_problems,
    print_result,
    print_summary,
)
from transjury.parsing.words import as_list, plain
from transjury.records.errors import UserError
from transjury.reports import plural
from transjury.store import Store
from transjury.store.files import write_text
from transjury.suites.folder import Suite
from transjury.suites.instructions import read_instruction
from transjury.suites.options import CaseFilter, EvalOptions, instructions_to_run, select_cases
from transjury.suites.results import CaseResult, write_schemas

_suite_option = click.option(
    "--suite", "folder", type=FOLDER, help="The folder that holds test-cases/.  [default: evals]"
)


def _filter_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add an option to a command for each field of `CaseFilter`."""
    for name in ("tag", "provider", "case"):
        add_option = click.option(
            f"--{name}", f"{name}s", multiple=True, callback=_names, help=f"Only this {name}."
        )
        function = add_option(function)
    return function


def _names(ctx: click.Context, option: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    """Return the names in an option's values, each of which may be a list with commas."""
    names = []
    for value in values:
        names += as_list(plain(value))
    if values and not names:
        raise click.BadParameter("It is empty.")
    return tuple(names)


@click.group("eval")
def command() -> None:
    """List, validate or run regression suites. Options that take names take several, by commas."""


@command.command("list")
@_suite_option
@_filter_options
@click.pass_obj
def list_cases(root: Path, /, folder: Path | None, **filters: Any) -> None:
    """Show the cases and instructions."""
    suite = _open_suite(root, folder)
    print_cases(select_cases(suite, CaseFilter(**filters)))
    print_line(f"\nInstructions: {', '.join(suite.instruction_names()) or 'none'}")
    print_problems(suite.problems)
    if suite.problems:
        raise SystemExit(1)


@command.command()
@_suite_option
@click.pass_obj
def validate(root: Path, folder: Path | None) -> None:
    """Check every case, recording and instruction. Calls no model."""
    from transjury.suites.validation import check_suite

    suite = _open_suite(root, folder)
    problems, warnings = check_suite(suite, now().date())
    print_line(f"{plural(len(suite.cases), 'case')} loaded, {plural(len(problems), 'problem')}.")
    print_problems(problems, warnings)
    if problems:
        raise SystemExit(1)


@command.command()
@_suite_option
@click.pass_obj
def schemas(root: Path, folder: Path | None) -> None:
    """Write the JSON Schemas of cases and results into the suite's schemas/."""
    target = _open_suite(root, folder).folder / "schemas"
    write_schemas(target)
    print_line(f"Wrote {target}")


@command.command()
@_suite_option
@_filter_options
@click.option(
    "--instruction", multiple=True, callback=_names, help="Use instructions/NAME.md, or 'original'."
)
@click.option(
    "--instruction-file",
    multiple=True,
    type=FILE,
    help="Use this file, and not --instruction.",
)
@click.option("--skip-evaluation", is_flag=True, help="Translate, but ask no judge.")
@click.option("--output-dir", type=FOLDER, help="[default: the suite's results/DATE/INSTRUCTION]")
@click.option("--verbose", "-v", is_flag=True, help="Show every input, output and score.")
@click.pass_obj
def run(
    root: Path,
    /,
    folder: Path | None,
    instruction: tuple[str, ...],
    instruction_file: tuple[Path, ...],
    skip_evaluation: bool,
    output_dir: Path | None,
    verbose: bool,
    **filters: Any,
) -> None:
    """Translate and judge the cases. Exits 1 unless all that ran passed."""
    suite = _open_suite(root, folder)
    if instruction_file:
        instructions = [read_instruction(path) for path in instruction_file]
    else:
        instructions = [suite.instruction(name) for name in instruction]
    cases = select_cases(suite, CaseFilter(**filters))
    options = EvalOptions(suite, cases, instructions_to_run(instructions))
    if instruction and instruction_file:
        print_problems([], warnings=["--instruction is ignored beside --instruction-file."])
    _make_folder(output_dir or suite.results_folder, git_ignored=output_dir is None)

    def keep(result: CaseResult) -> None:
        if output_dir is None:
            result.write(result.dated_folder(suite.results_folder))
        elif len(instructions) > 1:
            result.write(output_dir / result.instruction)
        else:
            result.write(output_dir)

    results = _run(root, options, not skip_evaluation, keep)
    for result in results:
        print_result(result, verbose=verbose, with_instruction=bool(instructions))
    print_summary(results, output_dir or results[0].dated_folder(suite.results_folder).parent)
    _exit_unless_passed(suite, results)


def _exit_unless_passed(suite: Suite, results: list[CaseResult]) -> None:
    """Print the run's warnings and problems. Exit with 1 after a problem, or if a case failed."""
    warnings: list[str] = []
    for result in results:
        warnings += result.warnings
    problems = list(suite.problems)
    if all(result.status == "skipped" and not result.unjudged for result in results):
        problems.append("Every case was skipped.")
    print_problems(problems, warnings=dict.fromkeys(warnings))
    if problems or any(result.status in ("failed", "error") for result in results):
        raise SystemExit(1)


def _open_suite(root: Path, folder: Path | None) -> Suite:
    """Open the suite that `--suite` names. It may also name the project that holds `evals`."""
    if folder is None:
        return Suite(Store(root).suite_folder)
    inner_folder = Store(folder).suite_folder
    return Suite(inner_folder if inner_folder.is_dir() else folder)


def _make_folder(folder: Path, *, git_ignored: bool) -> None:
    """Make the folder for the results now, so that nothing is paid for that cannot be saved."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if git_ignored and not (folder / ".gitignore").exists():
            write_text(folder / ".gitignore", "*\n")
    except OSError as error:
        raise UserError(f"{folder}: {error.strerror}") from None
    if not os.access(folder, os.W_OK):
        raise UserError(f"{folder}: not writable")


def _run(
    root: Path, options: EvalOptions, judging: bool, keep: Callable[[CaseResult], None]
) -> list[CaseResult]:
    """Run the cases. A suite inside a benchmark is held to that benchmark's caps."""
    from transjury.llm.budget import open_budget
    from transjury.llm.executor import Executor
    from transjury.suites.runner import Runner
    from transjury_providers import connect

    started = now()
    environ = variables(root)
    store = Store(root)
    inside = options.suite.folder.resolve().is_relative_to(root.resolve())
    benchmark = store if inside and store.config_path.exists() else None
    with open_budget(benchmark, f"eval-{started:%Y%m%dT%H%M%S%f}", started) as budget:
        executor = Executor(budget, partial(connect, environ=environ), started.date())
        config = benchmark.config() if benchmark else None
        return Runner(executor, environ, config, started, judging).run(options, keep)
