"""The API requests and the seconds of a sync pass that reads every vote and finds nothing to do.

    python benchmarks/passes.py

Each pass is the real command in a process of its own, against the loopback GitHub. Times are the
best of five. "By REST" is the list of issues, and each issue's reactions and comments.
Points are GraphQL's, by GitHub's published formula.
"""

import math
import os
import random
import sys
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from unittest.mock import patch

from click.testing import CliRunner

sys.path.insert(0, str(Path(__file__).parents[1]))  # for the loopback servers in tests/rigs

from benchmarks.speed_trial import Trial
from tests.rigs.github import LoopbackGitHub, graph
from tests.rigs.github.seed import host
from transjury.cli import environment, main, sync
from transjury.parsing.votes import VOTE_REACTIONS


def open_pairs(root: Path, hub: LoopbackGitHub) -> None:
    """The write limits spread this over hours, so it runs on a clock that jumps."""
    hub.wait(hours=-12)
    with (
        patch.object(environment, "now", lambda: datetime.now(UTC) + hub.ahead),
        patch.object(sync, "time", SimpleNamespace(sleep=hub.wait)),
    ):
        for _ in range(4):
            CliRunner().invoke(main, ["--root", str(root), "sync"], env=hub.environ)
            hub.wait(hours=2)
    hub.ahead *= 0


def measure(folder: Path, pairs: int, unrelated: int) -> str:
    with LoopbackGitHub(host(folder, 400, open_pairs=pairs, votes_per_pair=9), strict=False) as hub:
        trial = Trial(folder, os.environ | hub.environ)
        hub.clone(trial.root)
        hub.wait(days=-30)
        reporter = hub.user("reporter")
        for number in range(unrelated):
            hub.open_issue(reporter, f"Crash {number}", "It stops at the start.")
        hub.ahead *= 0
        open_pairs(trial.root, hub)
        voters, rng = [hub.user(f"voter{number}") for number in range(3)], random.Random(0)
        for issue in hub.labelled("vote"):
            for voter in voters:
                hub.react(voter, issue, rng.choice(list(VOTE_REACTIONS)))
        hub.calls.clear()
        refs, timings = hub.git("for-each-ref"), [trial.run("idle", "sync") for _ in range(5)]
        assert len(hub.labelled("vote")) == pairs
        assert not hub.writes and hub.git("for-each-ref") == refs
    cpu, wall = min(t.seconds for t in timings), min(t.wall_seconds for t in timings)
    by_rest = 2 * pairs + math.ceil((pairs + unrelated) / 100)
    points = sum(graph.points(call) for call in hub.calls if call.path == "/graphql")
    counts = f"{pairs} | {unrelated} | {len(hub.calls) / 5:g} | {points / 5:g} | {by_rest}"
    return f"| {counts} | {cpu:.2f} | {wall:.2f} |"


if __name__ == "__main__":
    print("| Open pairs | Unrelated issues | Requests | Points | By REST | CPU, s | Wall, s |")
    print("|---|---|---|---|---|---|---|")
    for sizes in ((10, 0), (200, 0), (10, 1_500)):
        with TemporaryDirectory() as scratch:
            print(measure(Path(scratch), *sizes))
