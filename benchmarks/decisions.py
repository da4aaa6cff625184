"""How many votes a decision takes, and how often it is wrong.

    python benchmarks/decisions.py DATA --tie T [--json]

`replay.py` describes DATA. Two or four systems are drawn from the seven with the best mean score,
and eight from all. Votes come 20 at a time until the verdict names a system to ship. A run that
reaches 1,500 votes, or has no pair left, ends with the system that is ahead. A decision is wrong
if some rival wins more than 53 in 100 of all possible votes against it.

The product's chances are about more entries like the benchmark's. `--resample` tests that: the
entries are drawn from DATA with replacement, and the truth is still that of all DATA.
"""

import json
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, cycle, islice
from pathlib import Path
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does

import click
import numpy as np
from replay import Bench, Field, Replay, Rows, column, of_systems, read

from transjury_scoring.ratings.arrays import Floats

BATCH = 20
MOST_VOTES = 1_500
MARGIN = 0.03
RUNS_A_FIELD = 4
FORECAST_AT = (0, 40)  # votes
SETTINGS = ("no_judge", "judge", "shuffled_judge", "inverted_judge", "equal_challenger")


@dataclass
class Run:
    votes: int
    settled: bool
    chosen: int
    wrong: bool
    # The chance that the ending stated for its claim, and whether the claim was true.
    claim: tuple[float, bool] | None
    # The same for the chance that the leader is the best, each time that one was stated.
    leads: list[tuple[float, bool]]
    # The votes forecast at each of `FORECAST_AT` that the question was still open at.
    forecasts: dict[int, int]


def decide(field: Field, truth: Field, seed: int) -> Run:
    """Vote on `field` until the question is settled, and check the answer against `truth`."""
    replay = Replay(field, field.results, seed)
    # For each system, the largest share of the votes that a rival wins against it.
    shares = truth.results.mean(0)
    np.fill_diagonal(shares, 0)
    best_rival = shares.max(0)
    # "The best" is what the ratings mean by it: the most wins, with items weighed by length.
    lengths = [len(entry.source) for entry in truth.entries]
    best = np.average(truth.results, axis=0, weights=lengths).mean(1).argmax()

    leads, forecasts = [], {}
    while not replay.standings.contest.is_settled and len(replay.votes) < MOST_VOTES:
        if len(replay.votes) in FORECAST_AT:
            verdict = replay.standings.verdict
            forecasts[verdict.votes] = verdict.votes_needed
            if verdict.leader:
                leads.append((verdict.probability_best, int(verdict.leader) == best))
        if not replay.vote(BATCH):
            break

    verdict = replay.standings.verdict
    chosen = int(verdict.ship or replay.standings.contest.decision.choice)
    wrong = best_rival[chosen] > 0.5 + MARGIN
    is_best = chosen == best
    claim = None
    if verdict.ship:
        claim = (verdict.chance, is_best if verdict.ending == "better" else not wrong)
        leads.append((verdict.probability_best, is_best))
    return Run(len(replay.votes), bool(verdict.ship), chosen, wrong, claim, leads, forecasts)


def draw_systems(rows: Rows, count: int, fields: int, rng: np.random.Generator) -> list[list[int]]:
    """Return sets of systems. No set is used again before every set has been used."""
    ranking = np.argsort(-column(rows, "score").mean(0))
    among = ranking if count == 8 else ranking[:7]
    sets = rng.permutation(list(islice(combinations(among, count), 200_000)))
    return [rng.permutation(chosen).tolist() for chosen in islice(cycle(sets), fields)]


def judge_scores(rows: Rows, setting: str, rng: np.random.Generator) -> Floats | None:
    scores = column(rows, "judge")
    if setting == "shuffled_judge":
        return scores[:, rng.permutation(scores.shape[1])]
    if setting == "inverted_judge":
        return -scores
    return scores if setting == "judge" else None


def play(bench: Bench, rows: Rows, setting: str, count: int, options: Any) -> Iterator[Run]:
    """Yield the runs of one setting with this many systems."""
    rng = np.random.default_rng([options["seed"], count])
    fields = max(options["runs"] // RUNS_A_FIELD, 1)
    for chosen in draw_systems(rows, count, fields, rng):
        own = of_systems(rows, chosen)
        if setting == "equal_challenger":
            # Every item comes again with the two systems exchanged, so they are exactly equal.
            own += of_systems(own, [1, 0])
        field = truth = Field(bench, own, options["tie"])
        if options["resample"]:
            own = [own[item] for item in rng.integers(len(own), size=len(own))]
            field = Field(bench, own, options["tie"])
        field.set_judge(judge_scores(own, setting, rng))
        if setting == "equal_challenger":
            field.set_production(0)
        for _ in range(RUNS_A_FIELD):
            yield decide(field, truth, int(rng.integers(2**32)))


def summary(runs: list[Run]) -> dict[str, Any]:
    votes = np.array([run.votes for run in runs])
    forecasts = {}
    for at in FORECAST_AT:
        still_open = [run for run in runs if run.forecasts.get(at)]
        if still_open:
            forecast = np.median([run.forecasts[at] for run in still_open])
            taken = np.median([run.votes - at for run in still_open])
            forecasts[at] = round(float(forecast / max(taken, 1)), 2)
    return {
        "median": float(np.median(votes)),
        "p90": round(float(np.quantile(votes, 0.9))),
        "wrong": _share([run.wrong for run in runs]),
        "settled_by_300": _share([run.settled and run.votes <= 300 for run in runs]),
        "forecast_over_median": forecasts,
    }


def calibration(runs: list[Run]) -> dict[str, dict[str, float]]:
    """Return the mean of the stated chances of each kind, and how often they came true."""
    stated = {"ending": [run.claim for run in runs if run.claim], "best": []}
    for run in runs:
        stated["best"] += run.leads
    found = {}
    for kind, pairs in stated.items():
        if pairs:
            chances, outcomes = zip(*pairs, strict=True)
            found[kind] = {"stated": _share(chances), "true": _share(outcomes)}
    return found


def measure(bench: Bench, rows: Rows, setting: str, options: Any) -> tuple[Any, list[Run]]:
    """Return a setting's figures, and all its runs."""
    if setting == "equal_challenger":
        runs = list(play(bench, rows, setting, 2, options))
        return summary(runs) | {"switched": _share([run.chosen == 1 for run in runs])}, runs
    report, every_run = {}, []
    for count in options["systems"]:
        runs = list(play(bench, rows, setting, count, options))
        report[str(count)] = summary(runs)
        every_run += runs
    return report, every_run


def _share(values: Any) -> float:
    return round(float(np.mean(values)), 3)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--tie", type=float, required=True, help="5 for ESA scores, 0.5 for MQM.")
@click.option("--json", "as_json", is_flag=True)
@click.option("--runs", default=200, show_default=True, help="For each number of systems.")
@click.option("--systems", type=click.IntRange(2, 8), multiple=True, default=(2, 4, 8))
@click.option("--only", type=click.Choice(SETTINGS), multiple=True, default=SETTINGS)
@click.option("--resample", is_flag=True, help="Vote on a sample of the items.")
@click.option("--languages", default="und:und", help="SOURCE:TARGET, for the fidelity rules.")
@click.option("--seed", default=0, show_default=True)
def main(data: Path, as_json: bool, **options: Any) -> None:
    rows = read(data, max(options["systems"]))
    has_judge = not np.isnan(column(rows, "judge")).any()
    report: dict[str, Any] = {}
    chances = {}
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options["languages"])
        for setting in options["only"]:
            if not has_judge and setting not in ("no_judge", "equal_challenger"):
                continue
            report[setting], runs = measure(bench, rows, setting, options)
            chances[setting] = calibration(runs)
            if not as_json:
                click.echo(f"{setting}: {json.dumps(report[setting], indent=2)}")
    if as_json:
        click.echo(json.dumps(report | {"chances": chances}))
    else:
        click.echo(f"chances: {json.dumps(chances, indent=2)}")


if __name__ == "__main__":
    main()
