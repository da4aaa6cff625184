"""`transjury doctor`."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from transjury.records.config import Config
from transjury.records.errors import DamagedFileError, UserError
from transjury.setup.doctor.files import check_files
from transjury.setup.doctor.keys import check_keys
from transjury.setup.doctor.results import Line, fail, skip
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
    for subject, result in _run_checks(ctx.obj):
        counts[result.status] += 1
        status = click.style(f"{result.status:4}", fg=_COLOURS[result.status])
        click.echo(f"{status}  {subject:13}  {excerpt(result.text, 2_000)}")
    click.echo(f"\n{counts['ok']} passed, {counts['FAIL']} to change, {counts['skip']} skipped.")
    ctx.exit(1 if counts["FAIL"] else 0)


def _run_checks(root: Path) -> Iterator[Line]:
    store = Store(root)
    try:
        config = store.config()
    except DamagedFileError as error:
        for problem in error.problems:
            yield "Config", fail(problem)
        return
    yield from check_files(store, config)
    if os.environ.get("GITHUB_TOKEN"):
        yield from _check_github(root, config)
    else:
        yield from _check_this_shell(config)


def _check_this_shell(config: Config) -> Iterator[Line]:
    variables = {name for name, value in os.environ.items() if value.strip()}
    keys = check_keys(config, variables, "in this shell")
    # The keys may well be on GitHub, so their absence here is no failure.
    yield "Keys", keys if keys.status == "ok" else skip("None is in this shell.")
    advice = (
        "To check secrets, labels, pull requests, branch rules, Pages and the schedule, run: "
        "GITHUB_TOKEN=$(gh auth token) transjury doctor"
    )
    yield "GitHub", skip(advice)


def _check_github(root: Path, config: Config) -> Iterator[Line]:
    from transjury.cli.github import connect
    from transjury.github.settings import RepositorySettings
    from transjury.setup.doctor.repository import OWN_TOKEN, check_own_token, check_repository

    name = _repository_name(root)
    try:
        tracker = connect(repository=name)
        yield from check_repository(config, tracker, RepositorySettings(tracker.api))
        if os.environ.get(OWN_TOKEN):
            yield "Token", check_own_token(RepositorySettings(connect(OWN_TOKEN, name).api))
    except UserError as error:
        yield "GitHub", fail(str(error))


def _repository_name(root: Path) -> str:
    """Return OWNER/NAME from the checkout's remote, or nothing if that is not on GitHub."""
    server = os.environ.get("GITHUB_SERVER_URL", "https://github.com")
    path = of_checkout(root).url.partition(f"{server}/")[2]
    return path.rstrip("/").removesuffix(".git")
