"""How many votes a ranking takes: transjury against Chatbot Arena, Bradley-Terry and online Elo.

    python benchmarks/votes.py DATA --tie T [--json]

`replay.py` describes DATA. The true order is that of all possible votes. Each run ranks eight of
the systems, and no method ever sees a score.
"""

import json
import os
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does

import click
import numpy as np
from rating_baselines import BATCH, arena, online_elo, random_bt
from replay import Bench, Field, Replay, Rows, of_systems, read

from transjury_scoring.ratings.arrays import Floats, Mask

SYSTEMS = 8
BUDGETS = (208, 400, 800)
EARLY = (32, 48, 64, 80, 96)
MOST_VOTES = 2_400


class RatedField(NamedTuple):
    """Eight systems. `results[rater, item, a, b]` is a's score in a vote."""

    field: Field
    results: Floats


class Curve:
    """One method's runs, advanced together: mean Kendall tau and top-right after each batch."""

    def __init__(
        self,
        method: Callable[..., Iterator[Floats]],
        fields: list[RatedField],
        runs: int,
        seed: int,
    ):
        self.rng = np.random.default_rng(seed)
        self.tau, self.top = [0.0], [1 / SYSTEMS]
        self.truth = np.repeat([f.results.mean((0, 1, 3)).round(12) for f in fields], runs, 0)
        self.runs = [method(field, rng=rng) for field in fields for rng in self.rng.spawn(runs)]

    def at(self, votes: int) -> tuple[float, float]:
        a, b = np.triu_indices(SYSTEMS, 1)
        while len(self.tau) <= votes // BATCH:
            rating = np.array([next(run) for run in self.runs])
            rating += self.rng.random(rating.shape) * 1e-9  # a tie earns no credit
            agree = np.sign(rating[:, a] - rating[:, b]) * np.sign(
                self.truth[:, a] - self.truth[:, b]
            )
            leaders = self.truth[np.arange(len(rating)), rating.argmax(1)]
            self.tau.append(float(agree.mean()))
            self.top.append(float((leaders == self.truth.max(1)).mean()))
        return self.tau[votes // BATCH], self.top[votes // BATCH]

    def top_right(self, budgets: tuple[int, ...]) -> float:
        return float(np.mean([self.at(votes)[1] for votes in budgets]))

    def votes_to_reach(self, tau: float) -> float:
        """Midway between the first and last crossing, so that a lucky blip gains nothing."""
        for votes in range(BUDGETS[-1], MOST_VOTES + 1, BATCH):
            if self.at(votes)[0] >= tau:
                rises = np.maximum.accumulate(self.tau), np.minimum.accumulate(self.tau[::-1])[::-1]
                steps = np.mean([np.interp(tau, rise, np.arange(len(rise))) for rise in rises])
                return max(float(steps), 1) * BATCH
        return np.inf


def transjury(rated: RatedField, rng: np.random.Generator) -> Iterator[Floats]:
    """Ask what the product asks: the question first, and then the whole order."""
    replay = Replay(rated.field, _one_rater(rated, rng), int(rng.integers(2**32)))
    while True:
        replay.vote(BATCH)
        yield replay.standings.ratings.posterior.mean


def baseline(
    method: Callable[..., Iterator[Floats]], rated: RatedField, rng: np.random.Generator
) -> Iterator[Floats]:
    return method(_one_rater(rated, rng), rated.field.differ, rng)


def _one_rater(rated: RatedField, rng: np.random.Generator) -> Floats:
    raters, *shape = rated.results.shape
    if raters == 1:
        return rated.results[0]
    return np.take_along_axis(rated.results, rng.integers(raters, size=(1, *shape)), 0)[0]


def simulated_judge(
    scores: Floats, same: Mask, correlation: float, bias: float, rng: np.random.Generator
) -> Floats:
    """Return the human score plus noise, and a liking for systems of `bias` times their spread."""
    human = scores - scores.mean(1, keepdims=True)
    liking = bias * human.mean(0).std() * rng.standard_normal(SYSTEMS)
    seen = np.einsum("eab,eb->ea", same, human + liking) / same.sum(2)  # one text has one score
    noise = np.take_along_axis(rng.standard_normal(human.shape), same.argmax(2), 1)
    noise *= (seen.std(1, keepdims=True) + 1e-6) / np.maximum(noise.std(1, keepdims=True), 1e-6)
    return correlation * seen + np.sqrt(1 - correlation**2) * noise


def scores_by_rater(rows: Rows) -> Floats:
    """Return [rater, item, system], for as many raters as every line has."""
    lists = []
    for item in rows:
        lists += [line.get("scores") or [line["score"]] for line in item]
    raters = min(map(len, lists))
    scores = np.array([each[:raters] for each in lists], float)
    return scores.T.reshape(raters, len(rows), -1)


def draw_fields(rows: Rows, bench: Bench, options: dict[str, Any]) -> Iterator[RatedField]:
    rng, judge_rng = np.random.default_rng(options["seed"]).spawn(2)
    scores = scores_by_rater(rows)
    for _ in range(options["subsets"]):
        chosen = np.sort(rng.choice(len(rows[0]), SYSTEMS, replace=False))
        field = Field(bench, of_systems(rows, chosen.tolist()), options["tie"])
        own = scores[:, :, chosen]
        if options["judge"] is not None:
            judge = (options["judge"], options["judge_bias"])
            field.set_judge(simulated_judge(own.mean(0), ~field.differ, *judge, judge_rng))
        yield RatedField(field, field.results_of(own))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--tie", type=float, required=True, help="5 for ESA scores, 0.5 for MQM.")
@click.option("--json", "as_json", is_flag=True)
@click.option("--languages", default="und:und", help="SOURCE:TARGET, for the fidelity rules.")
@click.option("--subsets", default=100, show_default=True, help="Random sets of eight systems.")
@click.option("--runs", default=4, show_default=True, help="On each set.")
@click.option("--seed", default=0, show_default=True)
@click.option(
    "--judge", type=click.FloatRange(-1, 1), help="Simulate a judge with this correlation."
)
@click.option("--judge-bias", default=0.0, help="Its liking for systems, in units of their spread.")
def main(data: Path, as_json: bool, **options: Any) -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options["languages"])
        fields = list(draw_fields(read(data, SYSTEMS), bench, options))
        report = compare(fields, options)
    click.echo(json.dumps(report) if as_json else "\n".join(f"{k}: {v}" for k, v in report.items()))


def compare(fields: list[RatedField], options: dict[str, Any]) -> dict[str, Any]:
    runs, seed = options["runs"], options["seed"]
    curves = {
        "transjury": Curve(transjury, fields, runs, seed),
        # The yardstick is cheap to run, so it gets more runs.
        "arena": Curve(partial(baseline, arena), fields, 4 * runs, seed),
        "bradley_terry": Curve(partial(baseline, random_bt), fields, runs, seed),
        "online_elo": Curve(partial(baseline, online_elo), fields, runs, seed),
    }
    ours, theirs = curves["transjury"], curves["arena"]
    savings = [votes / ours.votes_to_reach(theirs.at(votes)[0]) for votes in BUDGETS]
    report = {
        "saving_vs_arena": geometric_mean(savings) if all(savings) else 0.0,
        "top_right": ours.top_right(BUDGETS),
        "top_right_arena": theirs.top_right(BUDGETS),
        "top_right_early": ours.top_right(EARLY),
        "top_right_early_arena": theirs.top_right(EARLY),
        "budgets": BUDGETS,
        "savings": [round(saving, 2) for saving in savings],
        "tau": {name: [round(c.at(n)[0], 3) for n in BUDGETS] for name, c in curves.items()},
        "runs": len(ours.runs),
        "simulated_judge": options["judge"],
    }
    return {key: round(v, 3) if isinstance(v, float) else v for key, v in report.items()}


if __name__ == "__main__":
    main()
