"""`transjury work`."""

import json
import os
from pathlib import Path

import click

from transjury.cli import environment
from transjury.cli.job_secrets import connect_in_a_job
from transjury.git import Repository
from transjury.github import Tracker, TrackerError
from transjury.handlers.work import WorkerServices, work, work_shard
from transjury.records.errors import UserError
from transjury.store import Store
from transjury_providers import Connect

_SYNC_WORKFLOW = "sync.yml"


@click.command("work")
@click.option("--matrix", is_flag=True, help="Leave a request too large for one job to shards.")
@click.option("--shard", metavar="VALUE", help="Do one of the shards that --matrix listed.")
@click.pass_obj
def command(root: Path, matrix: bool, shard: str | None) -> None:
    """Carry out accepted /compare, /benchmark and /eval commands, as the work workflow does."""
    if matrix and shard is not None:
        raise UserError("Give --matrix or --shard, not both.")
    Store(root).config()
    with connect_in_a_job(root) as connect:
        services = _services(root, connect)
        if shard is not None:
            work_shard(services, shard)
        elif matrix:
            shards = json.dumps(work(services, matrix=True))
            environment.set_output("shards", shards)
            click.echo(f"Shards: {shards}")
        else:
            work(services)


def _services(root: Path, connect: Connect) -> WorkerServices:
    repository = Repository(root)
    return WorkerServices(
        repository=repository,
        connect=connect,
        environ=os.environ,
        now=environment.now,
        say=click.echo,
        holder=environment.run_name(),
        finished=lambda holder: environment.has_finished(holder, _run_finished),
        wake_sync=lambda: _wake_sync(repository.branch),
        was_cancelled=_run_cancelled,
    )


def _github() -> Tracker:
    from transjury.cli.github import connect

    return connect()


def _run_finished(run: str) -> bool:
    """Ask GitHub whether a workflow run is over. With no answer, assume that it is not."""
    try:
        return _github().run_finished(run)
    except (UserError, TrackerError):
        return False


def _run_cancelled(run: str) -> bool:
    """Ask GitHub whether a workflow run was cancelled. With no answer, raise and pay nothing."""
    if not run.isdecimal() or not os.environ.get("GITHUB_TOKEN"):
        return False  # not a workflow run
    try:
        return _github().run_cancelled(run)
    except TrackerError as error:
        raise UserError(
            f"Could not tell whether workflow run {run} was cancelled. {error}"
        ) from None


def _wake_sync(branch: str) -> None:
    """Start the sync workflow. A failure only delays the report, which is already pushed."""
    try:
        _github().dispatch(_SYNC_WORKFLOW, branch)
    except (UserError, TrackerError) as error:
        click.echo(f"Could not start {_SYNC_WORKFLOW}; its next run shows the report. {error}")
