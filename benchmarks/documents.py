"""Whole documents: how well passages are aligned, how good the price is, and how it scales.

    python benchmarks/documents.py SOURCES TRANSLATIONS [alignment price scale] [--target CODE]

The folders hold English documents and their translations, under the same paths. The model is a
loopback server that answers with those translations, and bills four bytes a token.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.rigs.model_server import Asked, ModelServer
from transjury.analysis.corpus import Corpus
from transjury.analysis.cost_forecast import CostModel, Workload
from transjury.analysis.items import texts_of_passages
from transjury.store import Store
from transjury_scoring import documents

MODEL = "claude-sonnet-4-6"
SAMPLE = 5
SAMPLES_TRIED = 1_000
SYSTEMS = ("one", "two", "three", "four")
DECK = """
import sys, datetime, pathlib
from transjury.analysis.corpus import Corpus
from transjury.store import Store
from transjury.voting.decks import renew_deck
deck = renew_deck(Corpus(Store(pathlib.Path(sys.argv[1]))), datetime.datetime.now(datetime.UTC))
assert deck and deck.pairs
"""


class Bench:
    """A new benchmark that holds a folder's documents."""

    def __init__(self, root: Path, sources: Path, target: str) -> None:
        self.root = root
        self.store = Store(root)
        self.run("init", root, "--empty", "--target", target)
        self.run("import", "documents", sources)

    def command(self, *words: object) -> list[str]:
        return [sys.executable, "-m", "transjury", "--root", str(self.root), *map(str, words)]

    def run(self, *words: object, environ: dict[str, str] | None = None) -> str:
        # No key of this machine is passed on, so only the loopback server can be called.
        variables = {name: os.environ[name] for name in os.environ.keys() & {"PATH", "PYTHONPATH"}}
        variables.update(environ or {})
        done = subprocess.run(
            self.command(*words), env=variables, capture_output=True, text=True, check=False
        )
        if done.returncode:
            sys.exit(done.stdout + done.stderr)
        return done.stdout


def measure_alignment(folder: Path, sources: Path, translations: Path, target: str) -> None:
    """Remove each section of each translation in turn, and see whether any passage moves."""
    bench = Bench(folder / "alignment", sources, target)
    corpus = Corpus(bench.store)
    counts: Counter[str] = Counter()
    for entry in corpus.entries.values():
        if not (translations / entry.path).exists():
            continue
        text = (translations / entry.path).read_text()
        whole = texts_of_passages(corpus, entry, text)
        counts["passages"] += len(whole)
        counts["passages joined to another"] += whole.count(None)
        counts["passages lost"] += whole.count("")
        for rest, section in without_each_section(text):
            found = texts_of_passages(corpus, entry, rest)
            counts["sections removed"] += 1
            counts["removals that misplaced a passage"] += is_misplaced(whole, found, section)
    for name, count in counts.items():
        print(f"{name}: {count:,}")


def without_each_section(text: str) -> list[tuple[str, str]]:
    """Return the text without each section but the first, and that section."""
    lines = text.split("\n")
    headings = [block for block in documents.parse(text) if block.kind == "heading"]
    starts = [block.line - 1 for block in headings if not block.within]
    versions = []
    for start, end in pairwise([*starts[1:], len(lines)]):
        versions.append(("\n".join(lines[:start] + lines[end:]), "\n".join(lines[start:end])))
    return versions


def is_misplaced(whole: list[str | None], found: list[str | None], section: str) -> bool:
    heading = section.partition("\n")[0]
    for before, after in zip(whole, found, strict=True):
        if not before or after is None or after == before:
            continue
        if before in section:
            if after:
                return True
        # A passage that begins with two headings lies in two sections, so it must change.
        elif heading not in before.split("\n"):
            return True
    return False


def measure_price(folder: Path, sources: Path, translations: Path, target: str) -> None:
    """Run five documents, and hold the forecast against the bill of a run on all of them."""
    sample = Bench(folder / "sample", sources, target)
    everything = Bench(folder / "everything", sources, target)
    entries = everything.store.entries()

    def translate(asked: Asked) -> str:
        [entry] = [each for each in entries.values() if each.source.strip() in asked.text]
        return (translations / entry.path).read_text()

    words = ("benchmark", f"model={MODEL}", "prompt=default", "type=document")
    with ModelServer(translate) as server:
        sample.run(*words, f"n={SAMPLE}", environ=server.environ)
    [costs] = json.loads(sample.run("stats", "--json"))["costs"].values()
    with ModelServer(translate) as server:
        everything.run(*words, environ=server.environ)
    outputs = list(everything.store.outputs)
    bill = sum(output.cost or 0 for output in outputs)
    forecast = costs["document"]
    print(f"forecast from {SAMPLE}: ${forecast:.3f}; bill for {len(outputs)}: ${bill:.3f}")
    print(f"error: {forecast / bill - 1:+.1%}")

    rng = random.Random(0)
    workload = Workload(entries)
    errors = []
    for _ in range(SAMPLES_TRIED):
        dollars = CostModel(workload, rng.sample(outputs, SAMPLE)).cost(["document"]).dollars
        errors.append(abs((dollars or 0) / bill - 1))
    errors.sort()
    within = sum(error <= 0.1 for error in errors) / len(errors)
    print(f"{len(errors):,} other samples: {within:.1%} within 10%, worst {errors[-1]:.1%}")


def measure_scale(folder: Path, sources: Path, translations: Path, target: str) -> None:
    """Time a benchmark of 250 documents and four systems."""
    paths = sorted(path.relative_to(sources) for path in sources.rglob("*.md"))
    for number in range(250):
        path = paths[number % len(paths)]
        write(folder / "en" / str(number) / path, numbered((sources / path).read_text(), number))
        translation = numbered((translations / path).read_text(), number)
        for system in SYSTEMS:
            write(folder / system / str(number) / path, varied(translation, system, number))

    bench = Bench(folder / "scale", folder / "en", target)
    for system in SYSTEMS:
        command = bench.command("import", "outputs", folder / system, "--system", system)
        timed(f"import and score {system}", command)
    timed("compare", bench.command("compare", *SYSTEMS))
    for path in bench.store.decks.files():
        path.unlink()
    timed("deck", [sys.executable, "-c", DECK, str(bench.root)])
    timed("site", bench.command("site", "--out", folder / "site"))
    timed("stats", bench.command("stats"))


def numbered(text: str, number: int) -> str:
    """Make a copy's passages unlike those of other copies, so that no work is shared."""
    lines = text.split("\n")
    for block in documents.parse(text):
        if block.kind == "paragraph":
            lines[block.line - 1] += f" ({number})"
    return "\n".join(lines)


def varied(text: str, system: str, number: int) -> str:
    """Change half of the paragraphs a little, as another system would."""
    rng = random.Random(f"{system} {number}")
    lines = text.split("\n")
    for block in documents.parse(text):
        if block.kind == "paragraph" and rng.random() < 0.5:
            lines[block.line - 1] += rng.choice(block.prose.replace(" ", "") or "…")
    return "\n".join(lines)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def timed(name: str, command: list[str]) -> None:
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as said:
        process = subprocess.Popen(command, stdout=said, stderr=said)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            said.seek(0)
            sys.exit(said.read())
    seconds = time.perf_counter() - start
    cpu = usage.ru_utime + usage.ru_stime
    print(
        f"{name}: {seconds:.1f} s, {cpu:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB", flush=True
    )


def main() -> None:
    parts = {"alignment": measure_alignment, "price": measure_price, "scale": measure_scale}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("translations", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--target", default="zh-cn")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        for name in arguments.parts:
            parts[name](folder, arguments.sources, arguments.translations, arguments.target)


if __name__ == "__main__":
    main()
