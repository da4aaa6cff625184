"""What a run of `transjury benchmark` takes in seconds, calls and dollars.

    python benchmarks/runs.py QEBENCH [speed cost limit kill jobs scale]
    python benchmarks/runs.py QEBENCH --documents FOLDER

QEBENCH is a qebench checkout, whose terms are translated. The model is a loopback server that
models latency, caching and rate limits, so every cost is computed, at four bytes a token.
"""

import argparse
import os
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.rigs.model_server import ModelServer
from transjury.git import git, scratch
from transjury.llm.prompts import fill, glossary_lines, parse_prompt, prompt_text
from transjury.records.entries import Entry
from transjury.records.requests import Request
from transjury.store import Store
from transjury_providers import Call, Model, Turn, connect

LATENCY = 1.5
MODEL = Model("anthropic", "claude-sonnet-4-6")  # what qebench ran
WORDS = f"model={MODEL.id} type=term prompt=action-new"
TRANSJURY = [sys.executable, "-m", "transjury"]


class Bench:
    def __init__(self, qebench: Path, folder: Path) -> None:
        self.folder, self.root = folder, folder / "imported"
        for words in (
            ["init", self.root, "--empty"],
            ["--root", self.root, "import", "qebench", qebench],
        ):
            subprocess.run([*TRANSJURY, *map(str, words)], check=True, capture_output=True)
        self.store = Store(self.root)
        self.terms = [entry for entry in self.store.entries().values() if entry.type == "term"]
        self._references = {entry.source: entry.reference for entry in self.terms}

    def server(self, **settings: Any) -> ModelServer:
        return ModelServer(
            lambda asked: self._references.get(asked.text.rpartition("\n")[2], "译文"), **settings
        )

    def copy(self) -> Path:
        root = Path(tempfile.mkdtemp(dir=self.folder)) / "bench"
        return shutil.copytree(self.root, root)

    def qebench_method(self, server: ModelServer) -> float:
        """Its cost: a cached prompt for each domain, warmed by one call, and a pool of ten."""
        shared = parse_prompt("action-new", prompt_text(self.store, "action-new")).system_template
        terms = glossary_lines((term.source, term.target) for term in self.store.glossary().terms)
        values = {"source_lang": "English", "target_lang": "Simplified Chinese", "glossary": terms}
        rules, provider = fill(shared, values), connect(MODEL, server.environ)

        def translate(entry: Entry) -> float:
            turn = Turn("user", f"Text to translate:\n{entry.source}")
            return provider.send(Call((turn,), f"Subject: {entry.domain}\n\n{rules}")).cost or 0

        first = list({entry.domain: entry for entry in self.terms}.values())
        rest = [entry for entry in self.terms if entry not in first]
        with ThreadPoolExecutor(10) as pool:
            return sum(sum(pool.map(translate, entries)) for entries in (first, rest))


def start(root: Path, words: str, server: ModelServer) -> "subprocess.Popen[bytes]":
    environ = {k: v for k, v in os.environ.items() if not k.startswith("GITHUB_")} | server.environ
    command = [*TRANSJURY, "--root", str(root), *words.split()]
    quiet = subprocess.DEVNULL
    return subprocess.Popen(
        command, env=environ, stdout=quiet, stderr=quiet, start_new_session=True
    )


def run(root: Path, words: str, server: ModelServer) -> float:
    """Seconds, from the start of the process to its end."""
    started = time.perf_counter()
    if start(root, words, server).wait():
        raise SystemExit(f"'{words}' failed in {root}")
    return time.perf_counter() - started


def kill_after(process: "subprocess.Popen[bytes]", server: ModelServer, answers: int) -> bool:
    """Kill a process once so many answers are billed. Return False if it ended before that."""
    while len(server.billed) < answers:
        if process.poll() is not None:
            return False
        time.sleep(0.001)
    os.killpg(process.pid, 9)  # its own group, with any git that it started
    process.wait()
    return True


def spent(root: Path) -> float:
    return sum(spend.dollars for spend in Store(root).spending)


def stored(root: Path) -> int:
    return sum(bool(output.call) for output in Store(root).outputs)


def speed(bench: Bench) -> None:
    with bench.server(latency=LATENCY) as server:
        started = time.perf_counter()
        bench.qebench_method(server)
        theirs = time.perf_counter() - started
    with bench.server(latency=LATENCY) as server:
        ours = run(root := bench.copy(), f"benchmark {WORDS}", server)
        calling = server.billed[-1].at - server.asked[0].at + LATENCY
        calls = len(server.asked)
        run(root, f"benchmark {WORDS}", server)
    print(f"pool of ten, calls alone: {theirs:.1f} s")
    print(f"ours, calls alone: {calling:.1f} s, {theirs / calling:.1f}x as fast")
    print(f"ours, with start-up and scoring: {ours:.1f} s, {theirs / ours:.1f}x as fast")
    print(f"a re-run makes {len(server.asked) - calls} calls")


def cost(bench: Bench) -> None:
    with bench.server() as server:
        theirs = bench.qebench_method(server)
    print(f"qebench's method: ${theirs:.3f}, {server.cache_writes} cache writes (computed)")
    variants = [("", 0.0), ("batch=true", 0.7), *(("batch=always", m) for m in (0.0, 0.02, 0.7))]
    ways = [(f"{WORDS} {extra}", misses) for extra, misses in variants]
    matches = WORDS.replace("action-new", "action-matches")
    for words, misses in [*ways, (matches, 0.0), (f"{matches} batch=true", 0.0)]:
        with bench.server() as server:
            server.batch_cache_misses, root, commands = misses, bench.copy(), 0
            while stored(root) < len(bench.terms):
                run(root, f"benchmark {words}", server)
                commands += 1
        name = words.partition("prompt=")[2].strip() + (f", {misses:.0%} misses" if misses else "")
        print(
            f"{name}: ${spent(root):.3f}, {theirs / spent(root):.1f}x cheaper, "
            f"{server.cache_writes} cache writes, {commands} commands"
        )


def limit(bench: Bench) -> None:
    with bench.server(latency=LATENCY, rate_limit=(50, 60)) as server:
        seconds = run(root := bench.copy(), f"benchmark {WORDS}", server)
    least = (len(bench.terms) - 1) // 50 * 60 + LATENCY
    print(f"at 50 a minute: {stored(root)} of {len(bench.terms)} stored, {len(server.billed)} paid")
    print(f"{seconds:.0f} s where the limit allows {least:.0f} s; {server.rate_limited} refusals")


def kill(bench: Bench) -> None:
    total = len(bench.terms)
    for answers in sorted(random.Random(0).sample(range(1, total), 5)):
        with bench.server(latency=LATENCY) as server:
            process = start(root := bench.copy(), f"benchmark {WORDS}", server)
            kill_after(process, server, answers)
            run(root, f"benchmark {WORDS}", server)
        print(
            f"killed after {answers} answers: {stored(root)} stored, {len(server.billed) - total} "
            f"paid twice, {server.most_in_flight} in flight at most"
        )
    remote = requested(bench.copy())
    with bench.server(latency=LATENCY) as server:
        kill_after(start(fresh_clone(remote), "work", server), server, total - 20)
        second = fresh_clone(remote)
        run(second, "work", server)
    print(f"lost runner: {stored(second)} stored, {len(server.billed) - total} paid twice")


def jobs(bench: Bench) -> None:
    """A job on GitHub: its time with the reservation, and what killed jobs leave in the ledger."""
    remote = requested(bench.copy())
    for name, root, words in (
        ("terminal", bench.copy(), f"benchmark {WORDS}"),
        ("one job", fresh_clone(remote), "work"),
    ):
        with bench.server(latency=LATENCY) as server:
            seconds = run(root, words, server)
        calling = server.billed[-1].at - server.asked[0].at + LATENCY
        print(f"{name}: {seconds:.1f} s, {calling:.1f} s of calls, {server.most_in_flight} at once")

    remote = requested(bench.copy())
    with bench.server(latency=LATENCY) as server:
        killed = 0
        while killed < 6:
            process = start(fresh_clone(remote), "work", server)
            if not kill_after(process, server, len(server.billed) + 40):
                break  # too little is left of the command's cap
            killed += 1
        time.sleep(LATENCY)  # the calls in flight are billed too
    counted = spent(fresh_clone(remote))
    print(f"{killed} killed jobs: {len(server.billed)} calls, ${counted:.2f} in the ledger")


def documents(bench: Bench, folder: Path) -> None:
    """A job on five documents and two default models, which answer with the source."""
    root = bench.copy()
    imports = [*TRANSJURY, "--root", str(root), "import", "documents", str(folder)]
    subprocess.run(imports, check=True, capture_output=True)
    clone = fresh_clone(requested(root, "model=claude,openai type=document n=5"))
    with ModelServer(lambda asked: asked.text.partition("translate:\n")[2], latency=20) as server:
        run(clone, "work", server)
    reserved = sum(spend.dollars for spend in Store(clone).spending if spend.reserved)
    print(f"{len(server.billed)} calls, {server.most_in_flight} at once")
    print(f"${reserved:.2f} reserved, ${spent(clone):.2f} spent")
    reports = " ".join(report.markdown for report in Store(clone).reports)
    forecast = re.search(r"at about \S*?(\d+\.\d+)", reports)
    print(f"estimated, in dollars: {forecast[1] if forecast else 'unknown'}")


def requested(root: Path, words: str = WORDS) -> Path:
    """Return a new remote that holds a benchmark and one accepted `/benchmark`."""
    request = Request(id="1", command="benchmark", words=words, at=datetime.now(UTC))
    Store(root).requests.add(request.id, [request])
    remote = root.with_name("remote.git")
    scratch.start(root, remote)
    return remote


def fresh_clone(remote: Path) -> Path:
    root = Path(tempfile.mkdtemp(dir=remote.parent))
    git(root, "clone", "-q", str(remote), ".")
    return root


def scale(bench: Bench) -> None:
    for repeats in (1, 10):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        config = Store(root := bench.copy()).config_path
        config.write_text(config.read_text() + "\nbudget: {per_command: 25}\n")
        with bench.server() as server:
            run(root, f"benchmark {WORDS} repeats={repeats}", server)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        print(f"{len(server.billed):,} calls: {seconds:.1f} s of CPU, {after.ru_maxrss >> 10} MB")


PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part for part in (speed, cost, limit, kill, jobs, scale)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("qebench", type=Path)
    parser.add_argument("parts", nargs="*", help=f"of: {', '.join(PARTS)}; 'limit' takes 6 minutes")
    parser.add_argument("--documents", type=Path, help="a folder of documents, to run on five")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.qebench.resolve(), Path(folder))
        if arguments.documents:
            print("\ndocuments", flush=True)
            documents(bench, arguments.documents.resolve())
        for part in arguments.parts or ([] if arguments.documents else PARTS):
            print(f"\n{part}, {len(bench.terms)} terms", flush=True)
            PARTS[part](bench)
