"""`transjury eval`: regression suites."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import click

from transjury.cli.environment import now
from transjury.cli.terminal import printable, variables
from transjury.parsing.words import as_list, plain
from transjury.records.errors import UserError
from transjury.reports import dollars, plural
from transjury.store import Store
from transjury.store.files import write_text
from transjury.suites.folder import Suite
from transjury.suites.instructions import read_instruction
from transjury.suites.options import EvalOptions, Filters, compared, select
from transjury.suites.results import Result, total, write_schemas

_COLOURS = {"passed": "green", "failed": "red", "error": "red", "skipped": "yellow"}
_FOLDER = click.Path(file_okay=False, path_type=Path)

_suite_option = click.option(
    "--suite", "folder", type=_FOLDER, help="The folder that holds test-cases/.  [default: evals]"
)


def _filter_options(function: Callable[..., None]) -> Callable[..., None]:
    for name in ("tag", "provider", "case"):
        function = click.option(
            f"--{name}", f"{name}s", multiple=True, callback=_names, help=f"Only this {name}."
        )(function)
    return function


def _names(ctx: click.Context, option: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    names = tuple(name for value in values for name in as_list(plain(value)))
    if values and not names:
        raise click.BadParameter("It is empty.")
    return names


@click.group("eval")
def command() -> None:
    """List, validate or run regression suites. Options that take names take several, by commas."""


@command.command("list")
@_suite_option
@_filter_options
@click.pass_obj
def list_cases(root: Path, /, folder: Path | None, **filters: Any) -> None:
    """Show the cases and instructions."""
    suite = _open(root, folder)
    cases = select(suite, Filters(**filters))
    _table(
        ("Case", "Provider", "Model", "Inputs", "Tags", "Name"),
        [
            (
                case.id,
                case.provider,
                case.config.model or "default",
                ", ".join(
                    f"{n} {kind}" for kind, n in Counter(i.type for i in case.inputs).items()
                ),
                ", ".join(case.tags),
                case.name,
            )
            for case in cases
        ],
    )
    _say(f"\nInstructions: {', '.join(suite.instruction_names()) or 'none'}")
    _end([], suite.problems)


@command.command()
@_suite_option
@click.pass_obj
def validate(root: Path, folder: Path | None) -> None:
    """Check every case, recording and instruction. Calls no model."""
    from transjury.suites.checks import check_suite

    suite = _open(root, folder)
    problems, warnings = check_suite(suite, now().date())
    _say(f"{plural(len(suite.cases), 'case')} loaded, {plural(len(problems), 'problem')}.")
    _end(warnings, problems)


@command.command()
@_suite_option
@click.pass_obj
def schemas(root: Path, folder: Path | None) -> None:
    """Write the JSON Schemas of cases and results into the suite's schemas/."""
    write_schemas(target := _open(root, folder).folder / "schemas")
    _say(f"Wrote {target}")


@command.command()
@_suite_option
@_filter_options
@click.option(
    "--instruction", multiple=True, callback=_names, help="Use instructions/NAME.md, or 'original'."
)
@click.option(
    "--instruction-file",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Use this file, and not --instruction.",
)
@click.option("--skip-evaluation", is_flag=True, help="Translate, but ask no judge.")
@click.option("--output-dir", type=_FOLDER, help="[default: the suite's results/DATE/INSTRUCTION]")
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
    suite = _open(root, folder)
    instructions = [*map(read_instruction, instruction_file)] or [
        *map(suite.instruction, instruction)
    ]
    options = EvalOptions(suite, select(suite, Filters(**filters)), compared(instructions))
    if instruction and instruction_file:
        _say("warning: --instruction is ignored beside --instruction-file.", err=True)
    _prepare(output_dir or suite.results_folder, ignored=output_dir is None)

    def keep(result: Result) -> None:
        if output_dir is None:
            result.write(result.dated_folder(suite.results_folder))
        else:
            result.write(output_dir / result.instruction if len(instructions) > 1 else output_dir)

    results = _run(root, options, not skip_evaluation, keep)
    for result in results:
        _show(result, verbose, named=bool(instructions))
    counts = Counter(map(_word, results))
    _say(
        f"\n{', '.join(f'{count} {word}' for word, count in counts.items())}; "
        f"cost {dollars(total(result.cost for result in results))}. "
        f"Results are in {output_dir or results[0].dated_folder(suite.results_folder).parent}"
    )
    idle = ["Every case was skipped."] if counts.keys() == {"skipped"} else []
    _end(dict.fromkeys(text for each in results for text in each.warnings), suite.problems + idle)
    if counts["failed"] or counts["error"]:
        raise SystemExit(1)


def _open(root: Path, folder: Path | None) -> Suite:
    """`--suite` may also name the project that holds `evals`."""
    if folder and not (Store(folder).suite_folder).is_dir():
        return Suite(folder)
    return Suite(Store(folder or root).suite_folder)


def _prepare(folder: Path, *, ignored: bool) -> None:
    """Before any call, so that nothing is bought that cannot be saved."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if ignored and not (folder / ".gitignore").exists():
            write_text(folder / ".gitignore", "*\n")
    except OSError as error:
        raise UserError(f"{folder}: {error.strerror}") from None
    if not os.access(folder, os.W_OK):
        raise UserError(f"{folder}: not writable")


def _run(
    root: Path, options: EvalOptions, judging: bool, keep: Callable[[Result], None]
) -> list[Result]:
    from transjury.llm.budget import open_budget
    from transjury.runs.calling import Executor
    from transjury.suites.runner import Runner
    from transjury.suites.translators import Translators
    from transjury_providers import connect

    started, environ, store = now(), variables(root), Store(root)
    inside = options.suite.folder.resolve().is_relative_to(root.resolve())
    benchmark = store if inside and store.config_path.exists() else None
    with open_budget(benchmark, f"eval-{started:%Y%m%dT%H%M%S%f}", started) as budget:
        executor = Executor(budget, partial(connect, environ=environ), started.date())
        translators = Translators(executor, environ)
        config = benchmark.config() if benchmark else None
        return Runner(translators, config, started, judging).run(options, keep)


def _word(result: Result) -> str:
    return "unjudged" if result.unjudged else result.status


def _show(result: Result, verbose: bool, *, named: bool) -> None:
    click.secho(f"{_word(result):<9}", fg=_COLOURS[result.status], nl=False)
    score = "" if result.score is None else f"{result.score:.2f}"
    _say(f"{score:<5}{result.test_case_id}" + (f" ({result.instruction})" if named else ""))
    for output in result.outputs:
        verdict = output.evaluation
        if verbose or result.unjudged or (verdict and not verdict.passed):
            _detail(output.input_id, output.input_transcription or "(audio)")
            _detail("output", output.output_transcription or "")
            if verdict:
                scores = (f"{name} {value:.2f}" for name, value in verdict.dimension_scores.items())
                _detail("judge", "; ".join(filter(None, [", ".join(scores), verdict.notes])))
    if result.status != "passed" and not result.evaluation and result.reason:
        _detail("why", result.reason)


def _detail(label: str, text: str) -> None:
    _say(f"{' ' * 14}{label}: " + text.replace("\n", "\n" + " " * 16))


def _table(heading: tuple[str, ...], rows: list[tuple[str, ...]]) -> None:
    widths = [max(map(len, column)) for column in zip(heading, *rows, strict=True)]
    for row in (heading, *rows):
        _say("  ".join(map(str.ljust, row, widths)).rstrip())


def _end(warnings: Iterable[str], problems: list[str]) -> None:
    for kind, lines in (("warning", warnings), ("error", problems)):
        for line in lines:
            _say(f"{kind}: {line}", err=True)
    if problems:
        raise SystemExit(1)


def _say(text: str, *, err: bool = False) -> None:
    click.echo(printable(text), err=err)
