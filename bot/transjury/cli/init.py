"""`transjury init`."""

import shlex
from pathlib import Path

import click
from pydantic import ValidationError

from transjury.cli.paths import FOLDER
from transjury.records.config import LanguagePair
from transjury.records.errors import UserError
from transjury.setup.init import InitResult, init
from transjury.setup.origin import Origin
from transjury.store import Store

_NEXT_STEPS = """
Next, in that folder:
  1. Add your documents:     transjury import documents DIR
  2. Name the system in use: set 'production' in config.yaml
  3. Compare another to it:  transjury compare openai:default n=5

To vote as a team on GitHub:
  1. Push this folder to a new GitHub repository.
  2. Settings > Actions > General: allow Actions to create pull requests.
  3. Settings > Pages: set the source to GitHub Actions.
  4. Settings > Secrets and variables > Actions: add ANTHROPIC_API_KEY or OPENAI_API_KEY.
  5. Comment on any issue: /compare openai:default n=5
'transjury doctor' checks these settings."""


@click.command("init")
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--empty", is_flag=True, help="Leave out the starter entries and their glossary.")
@click.option("--source", metavar="CODE", help="The language translated from.  [default: en]")
@click.option("--target", metavar="CODE", help="The language translated to.  [default: zh-cn]")
@click.option(
    "--install-from",
    metavar="URL[@COMMIT]",
    help="The git repository the workflows install transjury from.  [default: this copy's]",
)
@click.option("--upgrade", is_flag=True, help="Move the workflows to this revision of transjury.")
@click.pass_obj
def command(
    root: Path,
    folder: Path,
    empty: bool,
    source: str | None,
    target: str | None,
    install_from: str | None,
    upgrade: bool,
) -> None:
    """Scaffold a benchmark repository in DIR. Your edits are never overwritten."""
    folder = root / folder
    is_new = not Store(folder).config_path.exists()
    pair = _language_pair(source=source, target=target)
    try:
        result = init(folder, empty=empty, pair=pair, install_from=install_from, upgrade=upgrade)
    except OSError as error:
        raise UserError(f"{error.filename}: {error.strerror}") from None
    _print_files(result)
    if result.starter_entries:
        click.echo(f"Added {result.starter_entries} starter entries. They are model-written.")
    elif is_new:
        click.echo("There are no entries yet.")
    if result.origin:
        _print_origin(result.origin, folder)
    if result.problem:
        _warn(result.problem)
    if is_new:
        click.echo(_NEXT_STEPS)


def _language_pair(**typed: str | None) -> LanguagePair | None:
    """Return the pair that the options name, or None if they name no language."""
    codes = {}
    for side, code in typed.items():
        if code:
            codes[side] = code.strip().replace("_", "-")
    if not codes:
        return None
    try:
        pair = LanguagePair(**codes)
    except ValidationError as error:
        wrong = error.errors()[0]["input"]
        raise UserError(f"'{wrong}' is not a language code, such as fr or zh-tw.") from None
    if pair.source == pair.target:
        raise UserError(f"The source and target are both '{pair.source}'; give each a language.")
    return pair


def _print_files(result: InitResult) -> None:
    for path in result.written:
        click.echo(f"Wrote {path}")
    for path in result.kept:
        click.echo(f"Kept {path}, which is not as transjury wrote it. Delete it to get a new one.")
    if not result.written:
        click.echo("Nothing to write.")


def _print_origin(origin: Origin, folder: Path) -> None:
    """Say what the workflows install, and warn if they cannot."""
    remedy = f"transjury init {shlex.quote(str(folder))} --install-from URL"
    if not origin.url:
        if not origin.commit:
            remedy += "@COMMIT"
        _warn(
            "this copy of transjury does not say which repository it came from, so the workflows "
            f"cannot install it yet. Run: {remedy}"
        )
        return
    click.echo(f"The workflows install {origin.url} at {origin.commit}.")
    if origin.is_local:
        _warn(f"GitHub's runners cannot reach that folder. Push it, then run: {remedy}")
    elif origin.unpushed:
        _warn("this copy has changes that are not pushed, and the workflows will lack them.")


def _warn(text: str) -> None:
    click.echo(f"Warning: {text}", err=True)
