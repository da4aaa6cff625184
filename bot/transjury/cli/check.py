"""`transjury check`."""

from pathlib import Path

import click

from transjury.cli.check_output import one_line, print_findings, print_rows
from transjury.cli.paths import EXISTING_FILE, EXISTING_PATH, FILE
from transjury.gate.checking import check_files, check_rows
from transjury.gate.files import select_files
from transjury.gate.results import CheckResult
from transjury.gate.settings import Settings, find_config
from transjury.records.errors import UserError
from transjury.reports import plural

_LANGUAGE_HELP = "[default: a catalogue's own, or the config's, or {}]"


@click.command("check")
@click.argument("source", type=EXISTING_PATH, required=False)
@click.argument("translation", type=EXISTING_PATH, required=False)
@click.option(
    "--jsonl", type=EXISTING_FILE, help="Check rows of {id, source, translation} instead."
)
@click.option("--source-lang", metavar="CODE", help=_LANGUAGE_HELP.format("en"))
@click.option("--target-lang", metavar="CODE", help=_LANGUAGE_HELP.format("zh-cn"))
@click.option("--config", type=EXISTING_FILE, help="Read language_pair and checks from this file.")
@click.option("--glossary", type=EXISTING_FILE, help="Also check the terms of this glossary.")
@click.option("--exclude", metavar="PATTERN", multiple=True, help="Leave out files, such as *.rst.")
@click.option("--require-complete", is_flag=True, help="An untranslated string is a fault.")
@click.option("--baseline", type=FILE, help="Fail only on faults that this file lacks.")
@click.option("--update-baseline", is_flag=True, help="Write all findings to the baseline.")
@click.option("--accept", metavar="FILE:LINE", multiple=True, help="Add one line's findings to it.")
@click.pass_context
def command(
    ctx: click.Context,
    *,
    source: Path | None,
    translation: Path | None,
    jsonl: Path | None,
    source_lang: str | None,
    target_lang: str | None,
    config: Path | None,
    glossary: Path | None,
    exclude: tuple[str, ...],
    require_complete: bool,
    baseline: Path | None,
    update_baseline: bool,
    accept: tuple[str, ...],
) -> None:
    """Find what a translation broke, in two files or two folders.

    It reads Markdown, gettext, XLIFF and JSON. Give a gettext or XLIFF file alone, or a folder
    of them. Exits with 1 if there is a fault, and with 2 if a file cannot be read.
    """
    is_writing = update_baseline or bool(accept)
    if is_writing and not baseline:
        raise click.UsageError("Name the baseline with --baseline FILE.")
    if update_baseline and accept:
        raise click.UsageError("Give --update-baseline or --accept, not both.")
    known = None
    if baseline:
        from transjury.gate.baseline import Baseline  # Most of the store comes with it.

        known = Baseline(baseline, may_be_new=is_writing, has_glossary=glossary is not None)
    settings = Settings(
        config=find_config(config, ctx.obj),
        source_language=source_lang,
        target_language=target_lang,
        glossary_path=glossary,
        require_complete=require_complete,
    )
    if jsonl and not source:
        result = check_rows(jsonl, settings)
    elif source and not jsonl:
        result = check_files(select_files(source, translation, exclude), settings)
    else:
        raise click.UsageError("Give SOURCE and TRANSLATION, a bilingual file, or --jsonl FILE.")

    if known and is_writing:
        _stop_if_refused(result)
        count = known.accept(result, accept) if accept else known.update(result)
        click.echo(f"Accepted {plural(count, 'finding')} in {baseline}.")
        return
    if known:
        result = known.new_findings(result)
    if jsonl:
        print_rows(result)
    else:
        print_findings(result)
    _stop_if_refused(result)
    ctx.exit(1 if result.faults else 0)


def _stop_if_refused(result: CheckResult) -> None:
    if result.refused:
        advice = ["To leave a file out, add --exclude PATTERN."] if result.files else []
        raise UserError(*map(one_line, result.refused), *advice)
