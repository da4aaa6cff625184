"""`transjury doctor`."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from transjury.records.config import Config
from transjury.records.errors import DamagedFileError, UserError
from transjury.setup.doctor import Finding
from transjury.setup.doctor.files import check_files
from transjury.setup.doctor.keys import check_keys
from transjury.setup.origin import of_checkout
from transjury.store import Store
from transjury_scoring.text import excerpt

_COLOURS = {"ok": "green", "FAIL": "red", "skip": "yellow"}


@click.command("doctor")
@click.pass_context
def command(ctx: click.Context) -> None:
    """Check the set-up, and exit with 1 if something must change. Nothing is written.

    With an admin's token in GITHUB_TOKEN, it checks the repository's settings too.
    """
    counts: Counter[str] = Counter()
    for result, subject, text in _findings(ctx.obj):
        counts[result] += 1
        mark = click.style(f"{result:4}", fg=_COLOURS[result])
        click.echo(f"{mark}  {subject:13}  {excerpt(text, 2_000)}")
    click.echo(f"\n{counts['ok']} passed, {counts['FAIL']} to change, {counts['skip']} skipped.")
    ctx.exit(1 if counts["FAIL"] else 0)


def _findings(root: Path) -> Iterator[Finding]:
    store = Store(root)
    try:
        config = store.config()
    except DamagedFileError as error:
        yield from (Finding("FAIL", "Config", problem) for problem in error.problems)
        return
    yield from check_files(store, config)
    if os.environ.get("GITHUB_TOKEN"):
        yield from _on_github(root, config)
        return
    set_here = {name for name, value in os.environ.items() if value.strip()}
    ready, text, _ = check_keys(config, set_here, "in this shell")
    yield Finding("ok" if ready else "skip", "Keys", text if ready else "None is in this shell.")
    yield Finding(
        "skip",
        "GitHub",
        "To check secrets, labels, pull requests, branch rules, Pages and the schedule, run: "
        "GITHUB_TOKEN=$(gh auth token) transjury doctor",
    )


def _on_github(root: Path, config: Config) -> Iterator[Finding]:
    from transjury.cli.github import connect
    from transjury.github.github.settings import Settings
    from transjury.setup.doctor.repository import OWN_TOKEN, check_own_token, check_repository

    server = os.environ.get("GITHUB_SERVER_URL", "https://github.com")
    name = of_checkout(root).url.partition(f"{server}/")[2].rstrip("/").removesuffix(".git")
    try:
        tracker = connect(repository=name)
        yield from check_repository(config, tracker, Settings(tracker.api))
        if os.environ.get(OWN_TOKEN):
            yield check_own_token(Settings(connect(OWN_TOKEN, name).api))
    except UserError as error:
        yield Finding("FAIL", "GitHub", str(error))
