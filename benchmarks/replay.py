"""Replays human scores as votes, through the calls that the bot makes.

The data is JSONL, gzipped or not, with a line for each item and system: `item`, `system`,
`source`, `translation`, `reference` and a human `score` (or `scores`, one for each rater). A line
may also hold a model's score, `judge`. A vote compares two human scores. It is a tie when they are
within the tie margin, or when the texts are the same. The product never sees a human score.
"""

import gzip
import json
import random
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click
import numpy as np

from transjury.analysis.corpus import Corpus
from transjury.analysis.scorecards import Scorecards
from transjury.analysis.standings import Standings, standings
from transjury.records.base import Person, digest
from transjury.records.entries import Entry
from transjury.records.judging import JudgeScore, text_key
from transjury.records.judgments import Judgment, Side
from transjury.records.outputs import Output, System
from transjury.store import Store
from transjury.voting.pair_choice import pairs_for
from transjury_scoring.ratings.arrays import Floats

START = datetime(2025, 1, 1, tzinfo=UTC)
VOTERS = [Person(login=f"voter{number}", id=number) for number in range(5)]
WINNERS = {1.0: "a", 0.0: "b", 0.5: "tie"}
Rows = list[list[dict[str, Any]]]  # [item][system]


def read(path: Path, least_systems: int) -> Rows:
    """Return the lines of each item that every system translated, in the order of their names."""
    by_item = defaultdict(dict)
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig") as lines:
        for line in filter(str.strip, lines):
            row = json.loads(line)
            by_item[row["item"]][row["system"]] = row
    systems = sorted(set().union(*by_item.values()))
    rows = []
    for item in by_item.values():
        if len(item) == len(systems):
            rows.append([item[system] for system in systems])
    if len(systems) < least_systems or not rows:
        problem = f"{path} needs items translated by all of {least_systems} or more systems."
        raise click.UsageError(problem)
    return rows


def column(rows: Rows, key: str) -> Floats:
    """Return one number of every line, as [item, system]. A missing one is NaN."""
    values = []
    for item in rows:
        values.append([line.get(key) for line in item])
    return np.array(values, float)


def of_systems(rows: Rows, chosen: list[int]) -> Rows:
    kept = []
    for item in rows:
        kept.append([item[system] for system in chosen])
    return kept


class Bench:
    """An empty benchmark in a folder. Its fields share the automatic scores, to save time."""

    def __init__(self, folder: Path, languages: str) -> None:
        self.store = Store(folder)
        source, _, target = languages.partition(":")
        config = {"language_pair": {"source": source, "target": target}}
        self.store.config_path.write_text(json.dumps(config))
        self.cards = Scorecards(Corpus(self.store))
        self._entries: dict[tuple[int, str], Entry] = {}

    def entry(self, number: int, line: dict[str, Any]) -> Entry:
        key = (number, line["source"])
        if key not in self._entries:
            texts = {"source": line["source"], "reference": line.get("reference") or ""}
            fields = {"id": f"item-{number}", "type": "paragraph", "domain": "general"}
            self._entries[key] = Entry(**fields, **texts)
        return self._entries[key]


class Field:
    """Some systems' outputs in a corpus, and the result of every possible vote on them.

    The facts are put straight into the corpus, since files would only make the replay slower.
    Systems are named by their column.
    """

    def __init__(self, bench: Bench, rows: Rows, tie: float) -> None:
        self.bench = bench
        self.entries = [bench.entry(number, item[0]) for number, item in enumerate(rows)]
        self.row_of = {entry.id: row for row, entry in enumerate(self.entries)}
        self.texts = []
        for item in rows:
            self.texts.append([line["translation"] for line in item])
        texts = np.array(self.texts, object)
        self.differ = texts[:, :, None] != texts[:, None]
        self.tie = tie
        # [item, a, b]: a's score in a vote.
        self.results = self.results_of(column(rows, "score"))
        self.corpus = self._corpus()

    def results_of(self, scores: Floats) -> Floats:
        gap = scores[..., None] - scores[..., None, :]
        return 0.5 + np.sign(gap) / 2 * ((np.abs(gap) > self.tie) & self.differ)

    def set_judge(self, scores: Floats | None) -> None:
        """Store a judge's scores, [item, system]. Call it before the first vote."""
        records = []
        for row, item in enumerate([] if scores is None else scores.tolist()):
            for text, score in zip(self.texts[row], item, strict=True):
                key = text_key(self.entries[row], text)._asdict()
                records.append(JudgeScore(**key, judge="judge", score=score, at=START))
        self.bench.store.judge_scores.replace("judge", records)
        self.corpus.text_table = None
        standings(self.corpus, self.bench.cards)  # This reads the scores.

    def set_production(self, system: int) -> None:
        self.corpus.config = self.corpus.config.model_copy(update={"production": str(system)})

    def _corpus(self) -> Corpus:
        corpus = Corpus(self.bench.store)
        names = [str(system) for system in range(len(self.texts[0]))]
        corpus.entries = {entry.id: entry for entry in self.entries}
        corpus.systems = {name: System(id=name, model=name, created=START) for name in names}
        corpus.outputs = {}
        for entry, texts in zip(self.entries, self.texts, strict=True):
            place = {"entry": entry.id, "source_digest": entry.source_digest, "cost": 0.001}
            written = zip(names, texts, strict=True)
            corpus.outputs[entry.id] = [Output(system=n, text=t, **place) for n, t in written]
        corpus.judgments = []
        return corpus


class Replay:
    """One history of votes on a field, by five voters who take turns."""

    def __init__(self, field: Field, results: Floats, seed: int) -> None:
        self._field = field
        self._results = results
        self._rng = random.Random(seed)
        self.votes: list[Judgment] = []
        self.standings = self._rate()

    def vote(self, count: int) -> int:
        """Vote on the next pairs that the product asks for. Return how many it had."""
        field = self._field
        field.corpus.judgments = self.votes
        pairs = pairs_for(self.standings.contest, count, self._rng)
        votes = list(self.votes)
        for entry, a, b in pairs:
            row = field.row_of[entry.id]
            result = self._results[row, field.texts[row].index(a), field.texts[row].index(b)]
            vote = Judgment(
                pair=digest(entry.id, a, b),
                entry=entry.id,
                source_digest=entry.source_digest,
                a=Side(text=a),
                b=Side(text=b),
                winner=WINNERS[result],
                voter=VOTERS[len(votes) % len(VOTERS)],
                at=START,
                via="ballot",
            )
            votes.append(vote)
        self.votes = votes
        self.standings = self._rate()
        return len(pairs)

    def _rate(self) -> Standings:
        self._field.corpus.judgments = self.votes
        return standings(self._field.corpus, self._field.bench.cards)
