"""How many votes a ranking takes: transjury against Chatbot Arena, Bradley-Terry and online Elo.

    python benchmarks/votes.py DATA --tie T [--json]

DATA is JSONL, gzipped or not, with a line for each item and system: `item`, `system`, `source`,
`translation`, `reference` and a human `score` (or `scores`, one a rater). A vote compares two
scores, and is a tie when they are within T or the texts are the same. The true order is that of
all possible votes. Each run ranks eight of the systems, and no method ever sees a score.
"""

import gzip
import json
import os
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does

import click
import numpy as np
from rating_baselines import BATCH, arena, online_elo, random_bt

from transjury.analysis.corpus import Corpus
from transjury.analysis.evidence import Evidence
from transjury.analysis.scorecards import Scorecards
from transjury.records.base import digest
from transjury.records.entries import Entry
from transjury.records.judging import JudgeScore
from transjury.records.outputs import Output, System
from transjury.store import Store
from transjury_scoring.ratings.choice import choose
from transjury_scoring.ratings.pool import Floats, Ints, Mask, Pool, Votes
from transjury_scoring.ratings.rating import rate

SYSTEMS = 8
BUDGETS = (208, 400, 800)
EARLY = (32, 48, 64, 80, 96)
MOST_VOTES = 2_400
START = datetime(2025, 1, 1, tzinfo=UTC)
Rows = list[list[dict[str, Any]]]


class Field(NamedTuple):
    """Eight systems. `results[rater, entry, a, b]` is a's score in a vote."""

    pool: Pool
    results: Floats
    differ: Mask


class Curve:
    """One method's runs, advanced together: mean Kendall tau and top-right after each batch."""

    def __init__(
        self, method: Callable[..., Iterator[Floats]], fields: list[Field], runs: int, seed: int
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


def transjury(field: Field, rng: np.random.Generator) -> Iterator[Floats]:
    """The calls that `choose_pairs` and `standings` make, without the files in between."""
    pool, results = field.pool, _one_rater(field, rng)
    votes = nothing = Votes.of([])
    ratings, usable = rate(pool, votes), pool.texts >= 0
    while True:
        row, a, b = (
            np.array(choose(ratings, votes, nothing, usable, BATCH, rng), int).reshape(-1, 3).T
        )
        cast = Votes(row, row, pool.texts[row, a], pool.texts[row, b], results[row - 1, a, b])
        votes = Votes(*map(np.concatenate, zip(votes, cast, strict=True)))
        ratings = rate(pool, votes)
        yield ratings.table.rating


def baseline(
    method: Callable[..., Iterator[Floats]], field: Field, rng: np.random.Generator
) -> Iterator[Floats]:
    return method(_one_rater(field, rng), field.differ, rng)


def _one_rater(field: Field, rng: np.random.Generator) -> Floats:
    raters, *shape = field.results.shape
    if raters == 1:
        return field.results[0]
    return np.take_along_axis(field.results, rng.integers(raters, size=(1, *shape)), 0)[0]


def read(path: Path) -> Rows:
    """For each item that every system translated, its lines in the order of the systems' names."""
    by_item = defaultdict(dict)
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
        for row in map(json.loads, filter(str.strip, lines)):
            by_item[row["item"]][row["system"]] = row
    systems = sorted({system for item in by_item.values() for system in item})
    rows = [[item[s] for s in systems] for item in by_item.values() if len(item) == len(systems)]
    if len(systems) < SYSTEMS or not rows:
        raise click.UsageError(
            f"{path} needs items translated by all of {SYSTEMS} or more systems."
        )
    return rows


def fill(store: Store, rows: Rows, languages: str) -> None:
    source, _, target = languages.partition(":")
    store.config_path.write_text(
        json.dumps({"language_pair": {"source": source, "target": target}})
    )
    texts = [{key: item[0][key] for key in ("source", "reference")} for item in rows]
    entries = [
        Entry(id=f"item-{n}", type="paragraph", domain="general", **both)
        for n, both in enumerate(texts)
    ]
    store.add_seeded("replay", entries)
    for column in range(len(rows[0])):
        name = f"{column:04}"
        store.systems.add(name, [System(id=name, model=name, created=START)])
        store.outputs.add(
            name,
            [
                Output(
                    system=name,
                    entry=e.id,
                    source_digest=e.source_digest,
                    text=item[column]["translation"],
                )
                for e, item in zip(entries, rows, strict=True)
            ],
        )


def simulate_judge(
    corpus: Corpus,
    scores: Floats,
    same: Mask,
    correlation: float,
    bias: float,
    rng: np.random.Generator,
) -> None:
    """The human score plus noise, and a liking for each system of `bias` times their spread."""
    human = scores - scores.mean(1, keepdims=True)
    liking = bias * human.mean(0).std() * rng.standard_normal(SYSTEMS)
    seen = np.einsum("eab,eb->ea", same, human + liking) / same.sum(2)  # one text has one score
    noise = np.take_along_axis(rng.standard_normal(human.shape), same.argmax(2), 1)
    noise *= (seen.std(1, keepdims=True) + 1e-6) / np.maximum(noise.std(1, keepdims=True), 1e-6)
    judged = correlation * seen + np.sqrt(1 - correlation**2) * noise
    corpus.store.judge_scores.replace(
        "simulated",
        (
            JudgeScore(
                entry=entry.id,
                source_digest=entry.source_digest,
                text_digest=digest(text),
                judge="simulated",
                score=0.5 + np.arctan(score) / np.pi,
                at=START,
            )
            for entry, row in zip(corpus.entries.values(), judged, strict=True)
            for text, score in zip(corpus.translations(entry.id).values(), row, strict=True)
        ),
    )


def draw_fields(rows: Rows, store: Store, options: dict[str, Any]) -> Iterator[Field]:
    rng, judge_rng = np.random.default_rng(options["seed"]).spawn(2)
    raters = min(len(row.get("scores") or [0]) for item in rows for row in item)
    scores = np.array(
        [[(r.get("scores") or [r["score"]])[:raters] for r in item] for item in rows], float
    )
    texts = np.array([[row["translation"] for row in item] for item in rows], object)
    whole = Corpus(store)
    cards = Scorecards(whole)
    for _ in range(options["subsets"]):
        chosen: Ints = np.sort(rng.choice(len(rows[0]), SYSTEMS, replace=False))
        same = texts[:, chosen, None] == texts[:, None, chosen]
        own = scores[:, chosen].transpose(2, 0, 1)
        gap = own[..., None] - own[..., None, :]
        results = 0.5 + np.sign(gap) / 2 * ((np.abs(gap) > options["tie"]) & ~same)
        corpus = Corpus(store)
        corpus.entries = whole.entries  # the cards remember scores by entry
        corpus.systems = {key: s for key, s in whole.systems.items() if int(key) in chosen}
        if options["judge"] is not None:
            simulate_judge(
                corpus, own.mean(0), same, options["judge"], options["judge_bias"], judge_rng
            )
        yield Field(Evidence(corpus, cards).build_pool(with_signals=True), results, ~same)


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
    rows, runs, seed = read(data), options["runs"], options["seed"]
    with tempfile.TemporaryDirectory() as folder:
        fill(store := Store(Path(folder)), rows, options["languages"])
        fields = list(draw_fields(rows, store, options))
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
    report = {key: round(v, 3) if isinstance(v, float) else v for key, v in report.items()}
    click.echo(json.dumps(report) if as_json else "\n".join(f"{k}: {v}" for k, v in report.items()))


if __name__ == "__main__":
    main()
