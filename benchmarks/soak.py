"""Users act while passes race, requests fail and runs are killed. Is anything lost or doubled?

    python benchmarks/soak.py [--actions 1000] [--racers 8] [--seed 1]

The seed fixes what is drawn. The processes really race, so no two soaks interleave alike.
Faults hit git's fetches and pushes as well as API requests. Exits with 1 unless all counts are 0.
"""

import multiprocessing
import random
import re
import shutil
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import click

sys.path.insert(0, str(Path(__file__).parents[1]))  # for the loopback servers in tests/rigs

from benchmarks.soak_run import KILLED, Run, carry_out
from benchmarks.soak_users import Users
from tests.rigs.github import Call, Fault, LoopbackGitHub
from tests.rigs.github.seed import host
from tests.rigs.github.state import ACTIONS
from tests.rigs.model_server import ModelServer
from transjury.llm.models import resolve_model
from transjury.store import Store
from transjury_providers import Usage, prices

FAILURE_RATE = 0.1
KILLED_SHARE = 0.3
BY_HAND_SHARE = 0.3  # of the work runs that end early
_ACTIONS_A_ROUND = 25
_MOST_CALM_PASSES = 12
_RUN_SECONDS = 600
_MARKER = re.compile(r"<!-- transjury (\w+) (\S+)")
_PROCESSES = multiprocessing.get_context("forkserver")
# Imported once, and not by each of several hundred runs.
_PRELOADED = [
    *("anthropic", "graphql", "pytest", "transjury.cli.sync", "transjury.cli.work"),
    *("transjury.voting.pair_choice", "transjury.analysis.standings", "transjury.glossary.review"),
]


class SharedClockGitHub(LoopbackGitHub):
    def __init__(self, remote: Path) -> None:
        self.seconds_ahead = _PROCESSES.Value("d")
        super().__init__(remote)

    @property
    def ahead(self) -> timedelta:
        return timedelta(seconds=self.seconds_ahead.value)

    @ahead.setter
    def ahead(self, span: timedelta) -> None:
        self.seconds_ahead.value = span.total_seconds()


class BillingServer(ModelServer):
    """Keeps the usage of every answer, as a vendor does for its bill."""

    def __init__(self) -> None:
        super().__init__()
        self.usages: list[Usage] = []

    def _complete(self, *args, **options):
        answer = super()._complete(*args, **options)
        usage = answer["usage"]
        read, written = usage["cache_read_input_tokens"], usage["cache_creation_input_tokens"]
        sent = usage["input_tokens"] + read + written
        self.usages.append(Usage(sent, usage["output_tokens"], read, written))
        return answer


class Actions:
    """GitHub Actions at its worst: no concurrency group holds, and runs are cancelled."""

    def __init__(self, github: SharedClockGitHub, models: ModelServer, folder: Path, seed: int):
        self._github, self._models, self._folder = github, models, folder
        self._rng = random.Random(seed)
        self._running: dict[str, multiprocessing.process.BaseProcess] = {}
        self.exits: dict[str, int | None] = {}
        self._by_hand: set[str] = set()
        self.stormy = False
        self.failed_requests = 0
        github.interfere = self._spoil

    def start(self, command: str) -> None:
        github, rng, name = self._github, self._rng, str(len(self._github.runs) + 1)
        github.runs[name] = "in_progress"
        # A run can end before its last step, so doom more of them until the share is met.
        behind = list(self.exits.values()).count(KILLED) < KILLED_SHARE * len(self.exits)
        doomed = self.stormy and rng.random() < (0.9 if behind else KILLED_SHARE)
        lengths = (12, 20, 30) if command == "work" else (4, 12, 60)
        own = {"GITHUB_RUN_ID": name, "ANTHROPIC_API_KEY": f"sk-loopback-run-{name}"}
        run = Run(
            command=command,
            remote=github.remote,
            folder=self._folder / name,
            environ=github.environ | self._models.environ | own,
            seed=rng.random(),
            failure_rate=FAILURE_RATE * self.stormy,
            last_step=rng.randint(1, rng.choice(lengths)) if doomed else None,
            by_hand=doomed and command == "work" and rng.random() < BY_HAND_SHARE,
        )
        if run.by_hand:
            self._by_hand.add(name)
        self._running[name] = _PROCESSES.Process(target=carry_out, args=(run, github.seconds_ahead))
        self._running[name].start()

    def start_dispatched_work(self, copies: int) -> None:
        with self._github.lock:
            wanted, self._github.dispatched = "work.yml" in self._github.dispatched, []
        for _ in range(copies * wanted):
            self.start("work")

    def wait(self, until_left: int = 0) -> None:
        deadline = time.monotonic() + _RUN_SECONDS
        while True:
            for name, process in list(self._running.items()):
                if not process.is_alive():
                    self.exits[name] = self._running.pop(name).exitcode
                    if name in self._by_hand and self.exits[name] != 0:
                        self._github.conclusions[name] = "cancelled"
                    self._github.runs[name] = "completed"
                    shutil.rmtree(self._folder / name, ignore_errors=True)
            if len(self._running) <= until_left:
                return
            assert time.monotonic() < deadline, "a run hangs"
            time.sleep(0.02)

    def crashes(self) -> list[str]:
        lines = (line for log in self._folder.glob("*.log") for line in log.open(encoding="utf-8"))
        return [line for line in lines if re.search("Traceback|unexpected [A-Z]|crashed", line)]

    def _spoil(self, call: Call) -> Fault | None:
        if not self.stormy or self._rng.random() >= FAILURE_RATE:
            return None
        self.failed_requests += 1
        return Fault(self._rng.choice((500, 502, None)), after=self._rng.random() < 0.5)


def soak(folder: Path, actions: int, racers: int, seed: int) -> tuple[dict, dict]:
    """What happened, and the counts that must all be 0."""
    _PROCESSES.set_forkserver_preload(_PRELOADED)
    prompts = [f"p{number}" for number in range(actions // 25 + 1)]
    ask = ": put this {domain} term from {source_lang} into {target_lang}.\n\n{text}"
    files = {f"prompts/{name}.txt": name + ask for name in prompts}
    remote = host(folder, 40 + actions // 3, files, open_pairs=10, second_voter_share=0.2)
    with SharedClockGitHub(remote) as github, BillingServer() as models:
        runs, users = (
            Actions(github, models, folder, seed),
            Users(github, random.Random(seed), prompts),
        )
        _settle(github, runs)
        github.calls.clear()
        runs.exits.clear()
        runs.stormy = True
        for done in range(0, actions, _ACTIONS_A_ROUND):
            _round(runs, users, min(_ACTIONS_A_ROUND, actions - done), racers)
            github.wait(minutes=40)
        runs.stormy = False
        stormy_requests, stormy_runs = len(github.calls), len(runs.exits)
        settled = _settle(github, runs)
    store, repaid = Store(github.clone(folder / "end")), _repaid(models, runs)
    model = resolve_model("claude", store.config())
    billed = round(1e6 * sum(prices.counted(model, usage) for usage in models.usages))
    stored = round(1e6 * sum(spend.dollars for spend in store.spending))
    happened = {
        "user actions": actions,
        "votes": len(users.votes),
        "paid commands": len(users.paid),
        "runs under faults": stormy_runs,
        "runs killed": list(runs.exits.values()).count(KILLED),
        "runs cancelled by hand": len(github.conclusions),
        "paid commands cancelled": len(store.cancellations.names()),
        "API requests under faults": stormy_requests,
        "API requests failed": runs.failed_requests,
        "API writes": len(github.writes),
        "model calls": len(models.billed),
        "model calls repeated after a run died": repaid[False],
        "millionths of a dollar billed": billed,
        "millionths of a dollar stored": stored,
    }
    return happened, _audit(github, users, store) | {
        "model calls repeated otherwise": repaid[True],
        "millionths of a dollar billed and not stored": max(billed - stored, 0),
        "writes past GitHub's limits": sum(call.status == 403 for call in github.writes),
        "crashes": len(runs.crashes()),
        "never settled": int(not settled),
    }


def _round(runs: Actions, users: Users, actions: int, racers: int) -> None:
    """`racers` passes start at once, and as many again as those end, while the users act."""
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
    for _ in range(_MOST_CALM_PASSES):
        before = len(github.writes), github.git("rev-parse", "main")
        github.wait(days=3)
        runs.start("sync")
        runs.wait()
        runs.start_dispatched_work(copies=1)
        runs.wait()
        if before == (len(github.writes), github.git("rev-parse", "main")):
            return list(runs.exits.values())[-1] == 0
    return False


def _audit(github: LoopbackGitHub, users: Users, store: Store) -> dict[str, int]:
    logged = Counter((vote.issue, vote.voter.id, vote.winner) for vote in store.judgments)
    cast = Counter((*key, winner) for key, winner in users.votes.items())
    posts = Counter((0, *marker) for _, marker in _marked(github.issues.values()))
    posts += Counter((comment.issue, *marker) for comment, marker in _marked(github.comments()))
    posts += Counter(pull.head for pull in github.pulls())
    kept = [c for c in users.paid if c in github.issues[c.issue].comments]  # not deleted
    owed = [(comment.issue, "reply", str(comment.id)) for comment in users.asked]
    owed += [(comment.issue, "status", str(comment.id)) for comment in kept]
    owed += [(form.number, "entry", "-") for form in users.forms if form.open]
    subjects = Counter(github.git("log", "--format=%s", "main").splitlines())
    done = [subjects[f"Report on request {comment.id}: done"] for comment in users.paid]
    return {
        "votes lost": (cast - logged).total(),
        "votes doubled or invented": (logged - cast).total(),
        "duplicate posts": posts.total() - len(posts),
        "posts missing": sum(post not in posts for post in owed),
        "commands run twice": sum(times > 1 for times in done),
        "commands never ended": sum(not _has_ended(store, comment.id) for comment in kept),
        "commands cancelled by nobody": len(_cancelled_by_nobody(github, users, store)),
        "commands run for outsiders": len(
            set(store.requests.names()) - {str(c.id) for c in users.paid}
        ),
    }


def _has_ended(store: Store, comment: int) -> bool:
    report = store.latest_report(str(comment))
    return report is not None and report.state in ("done", "cancelled")


def _cancelled_by_nobody(github: LoopbackGitHub, users: Users, store: Store) -> list[str]:
    stopped = {str(comment.id) for comment in users.stopped}
    for report in store.reports:
        if report.job in github.conclusions:
            stopped.add(report.request)
    return [name for name in store.cancellations.names() if name not in stopped]


def _marked(posts: Iterable) -> list[tuple]:
    ours = (post for post in posts if post.user == ACTIONS)
    return [(post, marker.groups()) for post in ours if (marker := _MARKER.match(post.body))]


def _repaid(models: ModelServer, runs: Actions) -> Counter[bool]:
    """Calls that were paid for again, by whether the run that first paid ended well."""
    payers = defaultdict(list)
    for asked in models.billed:
        payers[asked.system, asked.text].append(asked.headers["authorization"].rpartition("-")[2])
    return Counter(runs.exits[name] == 0 for names in payers.values() for name in names[:-1])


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
