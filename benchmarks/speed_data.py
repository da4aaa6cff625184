"""Large benchmarks to time: a qebench checkout multiplied, and a year of simulated votes."""

import csv
import json
import random
import shutil
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import yaml

from transjury.analysis.corpus import Corpus
from transjury.records.base import Person, digest
from transjury.records.judgments import Judgment, Side
from transjury.store import Store

PRODUCTION = "in-use"
CHALLENGER = "challenger"

_FORM_FIELDS = {
    "Source term": "Sunspot equilibrium",
    "Reference translation": "太阳黑子均衡",
    "Accepted alternatives": "_No response_",
    "Context sentence": "_No response_",
    "Domain": "economics",
    "Difficulty": "basic",
    "Where it comes from": "_No response_",
}
TERM_FORM = "\n\n".join(f"### {label}\n\n{value}" for label, value in _FORM_FIELDS.items())

_IDS = ("id", "entry_id")
_TEXTS = ("en", "zh", "source_text", "translated_text", "attempt", "reference")


def multiply(checkout: Path, times: int, into: Path) -> Path:
    """Repeat every entry and result. Each copy's texts are numbered, so no cache can help."""
    shutil.copytree(checkout, into, copy_function=shutil.copyfile)
    config = yaml.safe_load((into / "config.yaml").read_bytes())
    config["targets"] = {kind: count * times for kind, count in config["targets"].items()}
    (into / "config.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")
    for path in into.glob("data/*/*.json"):
        rows = _copies(json.loads(path.read_bytes()), times)
        path.write_text(json.dumps(rows, ensure_ascii=False, indent=2), encoding="utf-8")
    for path in into.glob("results/*/*.jsonl"):
        rows = _copies([json.loads(line) for line in path.read_bytes().splitlines()], times)
        lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        path.write_text("".join(lines), encoding="utf-8")
    return into


def _copies(rows: list[dict[str, Any]], times: int) -> list[dict[str, Any]]:
    return rows + [
        row
        | {key: f"{row[key]}-{copy}" for key in _IDS if key in row}
        | {key: _numbered(row[key], copy) for key in _TEXTS if key in row}
        for copy in range(1, times)
        for row in rows
    ]


def _numbered(text: str, number: int) -> str:
    ends_a_block = text.rstrip().endswith(("```", "$$", ":::", ")"))
    return f"{text}\n\n({number})" if ends_a_block and "\n" in text else f"{text} ({number})"


def simulate_year(store: Store, pairs: int, seed: int = 0) -> None:
    """Add closed pairs, voted on by simulated people who tend to prefer some systems."""
    rng, corpus = random.Random(seed), Corpus(store)
    strength = {system: rng.gauss(0, 0.8) for system in sorted(corpus.systems)}
    entries = [
        entry for entry in corpus.outputs if len(set(corpus.system_texts(entry).values())) > 1
    ]
    start = datetime.now(UTC) - timedelta(days=366)
    for number in range(pairs):
        entry = corpus.entries[rng.choice(entries)]
        texts = sorted(corpus.system_texts(entry.id).items())
        a, *others = rng.sample(texts, len(texts))
        a, b = rng.sample([a, next(other for other in others if other[1] != a[1])], 2)
        pair = digest("simulated", str(number))
        votes = []
        for voter in rng.sample(range(1, 21), 2 if rng.random() < 0.2 else 1):
            lead = strength[a[0]] - strength[b[0]] + rng.gauss(0, 1.5)
            votes.append(
                Judgment(
                    pair=pair,
                    entry=entry.id,
                    source_digest=entry.source_digest,
                    a=Side(text=a[1], accuracy=rng.randint(3, 5), fluency=rng.randint(3, 5)),
                    b=Side(text=b[1], accuracy=rng.randint(3, 5), fluency=rng.randint(3, 5)),
                    winner="tie" if abs(lead) < 0.4 else "a" if lead > 0 else "b",
                    voter=Person(id=voter, login=f"simulated-{voter}"),
                    at=start + timedelta(days=365) * number / pairs,
                    via="comment",
                )
            )
        store.judgments.add(pair, votes)


def write_imports(store: Store, folder: Path) -> tuple[Path, Path]:
    """A new system's output for every entry, and 100 new terms."""
    outputs, entries = folder / "outputs.jsonl", folder / "entries.csv"
    rows = (
        {"id": entry.id, "translation": _numbered(entry.reference, 0)}
        for entry in store.entries().values()
    )
    outputs.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    terms = (f"Price index {number},价格指数{number},economics\n" for number in range(100))
    entries.write_text("source,reference,domain\n" + "".join(terms), encoding="utf-8")
    return outputs, entries


def write_question(store: Store, folder: Path) -> None:
    """Write two systems' outputs for every entry, a judge's scores of them, and 1,000 votes."""
    rng = random.Random(0)
    entries = list(store.entries().values())
    scores = [("entry", "system", "score")]
    for number, system in enumerate((PRODUCTION, CHALLENGER)):
        rows = [(entry.id, _numbered(entry.reference, number)) for entry in entries]
        _write_csv(folder / f"{system}.csv", [("id", "translation"), *rows])
        scores += [(entry.id, system, f"{rng.random():.3f}") for entry in entries]
    _write_csv(folder / "scores.csv", scores)

    votes = [("entry", "system_a", "system_b", "winner", "voter")]
    for number in range(1_000):
        winner = rng.choice(("a", "b", "tie"))
        votes.append((rng.choice(entries).id, PRODUCTION, CHALLENGER, winner, f"v{number % 20}"))
    _write_csv(folder / "votes.csv", votes)


def _write_csv(path: Path, rows: list[tuple[str, ...]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def write_ballots(store: Store, count: int) -> list[str]:
    """Return ballots of 20 votes each, on the newest deck."""
    from benchmarks.classroom import ballot_line

    deck = store.latest_deck()
    rng = random.Random(0)
    return [ballot_line(deck, f"{number:08}", 20, rng) for number in range(count)]


def write_earlier_version(sources: Path, into: Path) -> None:
    """Copy a folder of English documents, with a few words of each changed."""
    shutil.copytree(sources, into, copy_function=shutil.copyfile)
    for path in into.rglob("*.md"):
        text = path.read_text(encoding="utf-8")
        path.write_text(text.replace(" the ", " that ", 5), encoding="utf-8")


def write_many_systems(store: Store, systems: int) -> None:
    """Make a benchmark of 20 sentences, on each of which all these systems differ."""
    from tests.builders import add_system, entry

    store.root.mkdir(parents=True)
    store.config_path.write_text("domains: [economics]\n", encoding="utf-8")
    entries = [
        entry(f"sentence-s{number}", f"The price index of town {number} rose.", "物价指数上涨了。")
        for number in range(20)
    ]
    store.add_seeded("sentences", entries)
    rng = random.Random(0)
    for number in range(systems):
        texts = [(one, "".join(rng.sample("这个城镇的物价指数上涨了", 12))) for one in entries]
        add_system(store, f"model{number // 4}:prompt{number % 4}", texts)
    simulate_year(store, 200)


def time_plain_parse(root: Path) -> float:
    """CPU seconds to read each stored file and `json.loads` it, keeping nothing."""
    paths = [path for folder in ("data", "results") for path in (root / folder).rglob("*.json*")]
    start = time.process_time()
    for path in paths:
        text = path.read_text(encoding="utf-8")
        for document in text.split("\n")[:-1] if path.suffix == ".jsonl" else [text]:
            json.loads(document)
    return time.process_time() - start
