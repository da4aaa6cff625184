"""`transjury sync`."""

import os
import random
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import click

from transjury.cli import environment
from transjury.cli.github import connect
from transjury.git import Repository, git, scratch
from transjury.github import TrackerError
from transjury.github.dry_run import DryRunWriter
from transjury.handlers.services import Services
from transjury.handlers.sync import SyncResult, sync
from transjury.records.errors import UserError
from transjury.store import Store

_OWN_TOKEN = "TRANSJURY_TOKEN"


@click.command("sync")
@click.option("--dry-run", is_flag=True, help="Say what would be done, and do none of it.")
@click.pass_obj
def command(root: Path, dry_run: bool) -> None:
    """Answer forms and commands, count votes and open pairs. The sync workflow runs this."""
    Store(root).config()
    if _is_live() and not (dry_run or os.environ.get("GITHUB_ACTIONS")):
        raise UserError(
            "Here sync would post as you, and take your own votes for the bot's. "
            "Use 'transjury sync --dry-run', or start it with 'gh workflow run sync.yml'."
        )
    try:
        result = _dry_run(_services(root)) if dry_run else sync(_services(root))
    except TrackerError as error:
        raise click.ClickException(str(error)) from None
    environment.set_output("changed", "true" if result.changed and not dry_run else "false")
    if result.failures:
        raise click.ClickException("\n".join(dict.fromkeys(result.failures)))
    if result.postponed:
        click.echo(f"{result.postponed} A later pass goes on.")
    elif dry_run:
        click.echo("This was a dry run: nothing was changed.")
    else:
        click.echo("Up to date.")


def _is_live() -> bool:
    """Return whether the API is GitHub's own. Only a local test server uses plain HTTP."""
    return not os.environ.get("GITHUB_API_URL", "").startswith("http:")


def _services(root: Path) -> Services:
    tracker = connect()
    return Services(
        repository=Repository(root),
        reader=tracker,
        writer=tracker,
        pulls=connect(_OWN_TOKEN) if os.environ.get(_OWN_TOKEN) else tracker,
        now=environment.now,
        sleep=time.sleep,
        rng=random.Random(),
        say=click.echo,
        write_pause=1 if _is_live() else 0,  # as GitHub asks
        holder=environment.run_name(),
        finished=lambda holder: environment.has_finished(holder, tracker.run_finished),
        deploy=_when_to_deploy(),
        has_pages=os.environ.get("TRANSJURY_DEPLOY") != "never",
    )


def _when_to_deploy() -> Literal["never", "on_change", "now"]:
    """Read what the workflow asks for. One that deploys the dashboard itself asks for nothing."""
    wanted = os.environ.get("TRANSJURY_DEPLOY")
    if wanted == "now":
        return "now"
    return "on_change" if wanted == "on_change" else "never"


def _dry_run(services: Services) -> SyncResult:
    """Run a pass on a throwaway copy of the repository, and print what it would do."""
    writer = DryRunWriter(click.echo)
    with TemporaryDirectory() as folder:
        copy = scratch.copy_of(services.repository, Path(folder))
        before = copy.head()
        quiet = replace(services, sleep=lambda seconds: None, say=lambda done: None)
        result = sync(replace(quiet, repository=copy, writer=writer, pulls=writer))
        log = git(copy.root, "log", "--reverse", "--format=Would commit: %s", f"{before}..")
    click.echo(log, nl=bool(log))
    return result
