"""Users act while passes race, requests fail and runs are killed. Is anything lost or doubled?

    python benchmarks/soak.py [--actions 1000] [--racers 8] [--seed 1]

The seed fixes what is drawn. The processes really race, so no two soaks interleave alike.
Faults hit git's fetches and pushes as well as API requests. Exits with 1 if it finds a fault.
"""

import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

sys.path.insert(0, str(Path(__file__).parents[1]))  # for the loopback servers in tests/rigs

from benchmarks.soak_audit import (
    audit_ballots,
    audit_commands,
    audit_posts,
    audit_votes,
    count_repeated_calls,
)
from benchmarks.soak_github import Actions, BillingServer, SharedClockGitHub
from benchmarks.soak_users import Users
from tests.rigs.github import LoopbackGitHub
from tests.rigs.github.seed import host
from transjury.llm.models import resolve_model
from transjury.store import Store
from transjury_providers import prices

_ACTIONS_A_ROUND = 25
_FEW_VOTES = 10
_MAX_CALM_PASSES = 12
# The soak lasts some weeks, and the students' accounts must stay too young throughout.
_VOTING = {"open_pairs": 10, "second_voter_share": 0.2, "min_account_days": 300}
_PROMPT = ": put this {domain} term from {source_lang} into {target_lang}.\n\n{text}"


def soak(folder: Path, actions: int, racers: int, seed: int) -> tuple[dict, dict]:
    """Run the soak. Return the counts of what happened, and the counts of faults."""
    prompts = [f"p{number}" for number in range(actions // 25 + 1)]
    files = {f"prompts/{name}.txt": name + _PROMPT for name in prompts}
    remote = host(folder, 40 + actions // 3, files, **_VOTING)
    with SharedClockGitHub(remote) as github, BillingServer() as models:
        runs = Actions(github, models, folder, seed)
        users = Users(github, random.Random(seed), prompts)
        _settle(github, runs)
        github.calls.clear()
        runs.exits.clear()
        runs.faulty = True
        done = 0
        # What happens depends on the races. A short soak goes on until it has something to audit.
        while done < actions or (done < 4 * actions and _is_too_quiet(runs, users)):
            _round(runs, users, _ACTIONS_A_ROUND, racers)
            github.wait(minutes=40)
            done += _ACTIONS_A_ROUND
        runs.faulty = False
        requests_under_faults = len(github.calls)
        runs_under_faults = len(runs.exits)
        settled = _settle(github, runs)

    store = Store(github.clone(folder / "end"))
    repeated_after_death, repeated_otherwise = count_repeated_calls(models, runs)
    model = resolve_model("claude", store.config())
    billed = round(1e6 * sum(prices.counted(model, usage) for usage in models.usages))
    stored = round(1e6 * sum(spend.dollars for spend in store.spending))
    happened = {
        "user actions": done,
        "votes": len(users.votes),
        "ballots": len(users.senders.posts),
        "answers in ballots": len(users.senders.answers),
        "paid commands": len(users.paid),
        "runs under faults": runs_under_faults,
        "runs killed": runs.killed,
        "runs cancelled by hand": len(github.conclusions),
        "paid commands cancelled": len(store.cancellations.names()),
        "API requests under faults": requests_under_faults,
        "API requests failed": runs.failed_requests,
        "API writes": len(github.writes),
        "model calls": len(models.billed),
        "model calls repeated after a run died": repeated_after_death,
        "millionths of a dollar billed": billed,
        "millionths of a dollar stored": stored,
    }
    faults = {
        **audit_votes(users, store),
        **audit_ballots(github, users.senders, store),
        **audit_posts(github, users),
        **audit_commands(github, users, store),
        "model calls repeated otherwise": repeated_otherwise,
        "millionths of a dollar billed and not stored": max(billed - stored, 0),
        "crashes": len(runs.crashes()),
        "never settled": int(not settled),
    }
    return happened, faults


def _is_too_quiet(runs: Actions, users: Users) -> bool:
    return not runs.killed or len(users.votes) <= _FEW_VOTES or not users.senders.answers


def _round(runs: Actions, users: Users, actions: int, racers: int) -> None:
    """Let the users act while passes race. `racers` start at once, and as many again follow."""
    for _ in range(racers):
        runs.start("sync")
    runs.start_dispatched_work(copies=2)
    for number in range(actions):
        users.act()
        if number % (_ACTIONS_A_ROUND // racers) == 0:
            runs.wait(until_left=racers - 1)
            runs.start("sync")
    runs.wait()


def _settle(github: LoopbackGitHub, runs: Actions) -> bool:
    """Run without faults until a pass changes nothing."""
    for _ in range(_MAX_CALM_PASSES):
        before = len(github.writes), github.git("rev-parse", "main")
        github.wait(days=3)
        runs.start("sync")
        runs.wait()
        runs.start_dispatched_work(copies=1)
        runs.wait()
        if before == (len(github.writes), github.git("rev-parse", "main")):
            return list(runs.exits.values())[-1] == 0
    return False


@click.command(help=__doc__)
@click.option("--actions", default=1_000)
@click.option("--racers", default=8, type=click.IntRange(1, _ACTIONS_A_ROUND))
@click.option("--seed", default=1)
@click.option("--keep", type=Path, help="A new folder in which to leave the remote and the logs.")
def main(actions: int, racers: int, seed: int, keep: Path | None) -> None:
    with TemporaryDirectory() as scratch:
        happened, faults = soak((keep or Path(scratch)).resolve(), actions, racers, seed)
    for name, count in (happened | faults).items():
        click.echo(f"{count:7,}  {name}")
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
