"""The voting page: the first pair's bytes, the next pair's time, and what a deck adds to `site`.

    python benchmarks/voting_page.py SOURCES TRANSLATIONS [--target CODE]

The folders hold English documents and their translations, under the same paths. Two more systems
are made from the translations by swapping words. It needs Chromium.
"""

import argparse
import os
import random
import resource
import shutil
import statistics
import sys
import tempfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

sys.path.insert(0, str(Path(__file__).parents[1]))

from playwright.sync_api import Browser, CDPSession, sync_playwright

from benchmarks.documents import Bench
from transjury.analysis.corpus import Corpus
from transjury.analysis.decks import current_deck
from transjury.voting.check_pairs import marked_share
from transjury_scoring.documents.differences import words

VISITS = 20
VOTES = 50
SWAPPED_SHARE = 0.1  # of the words in each line of prose
READING_MS = 150  # far less than any voter needs, so that little time is left for loading ahead

# Everything that the page had asked for when its first pair appeared, uncompressed.
NOTE_FIRST_PAIR = """new MutationObserver(() => {
  if (document.getElementById("a")?.firstChild) window.shownAt ??= performance.now();
}).observe(document, {childList: true, subtree: true})"""
BYTES_BEFORE = """moment => performance.getEntries()
  .filter(entry => entry.decodedBodySize && entry.startTime <= moment)
  .reduce((sum, entry) => sum + entry.decodedBodySize, 0)"""
# From a key to the end of the frame that draws the next pair.
TIME_ONE_VOTE = """async () => {
  const start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "a", bubbles: true}));
  do await new Promise(requestAnimationFrame); while (isBusy);
  await new Promise(resolve => setTimeout(resolve));
  return performance.now() - start;
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args: object) -> None:
        pass


def write_variant(translations: Path, out: Path, seed: int) -> None:
    """Copy the translations, with some words of their prose replaced by others from the line."""
    rng = random.Random(seed)
    for path in sorted(translations.rglob("*.md")):
        lines = []
        for line in path.read_text(encoding="utf-8").split("\n"):
            parts = words(line)
            places = [n for n, part in enumerate(parts) if part.isalpha() and not part.isascii()]
            for place in places:
                if rng.random() < SWAPPED_SHARE:
                    parts[place] = parts[rng.choice(places)]
            lines.append("".join(parts))
        copy = out / path.relative_to(translations)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text("\n".join(lines), encoding="utf-8")


def site_seconds(bench: Bench) -> float:
    """Build the site as a workflow does, drawing no deck, and return the CPU time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environ = {"GITHUB_ACTIONS": "true", "GITHUB_REPOSITORY": "acme/bench"}
    bench.run("site", "--out", bench.root / "site", environ=environ)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure_build(bench: Bench) -> None:
    without = site_seconds(bench)
    bench.run("site", "--out", bench.root / "site")  # this one draws a deck
    with_deck = site_seconds(bench)
    deck = bench.store.latest_deck()
    assert deck
    print(
        f"site: {without:.1f} s of CPU with no deck, and {with_deck:.1f} s with "
        f"{len(deck.pairs)} pairs ({with_deck / without:.2f} times)"
    )


def measure_checks(bench: Bench) -> None:
    """Say whether the amount of highlighting gives the check pairs away."""
    stored = bench.store.latest_deck()
    shown = current_deck(Corpus(bench.store))
    assert stored and shown
    shares: dict[str, list[float]] = {"real": [], "check": []}
    for pair in shown.pairs:
        kind = "check" if stored.pairs[pair.number].plain_winner else "real"
        shares[kind].append(marked_share(pair.a, pair.b))
    for kind, values in shares.items():
        print(f"{len(values)} {kind} pairs: a median of {statistics.median(values):.0%} is marked")


def measure_first_pair(browser: Browser, url: str) -> None:
    sizes = []
    for _ in range(VISITS):
        with browser.new_page() as page:
            page.add_init_script(NOTE_FIRST_PAIR)
            page.goto(url)
            shown_at = page.wait_for_function("() => window.shownAt").json_value()
            sizes.append(page.evaluate(BYTES_BEFORE, shown_at) / 1000)
    print(f"first pair: median {statistics.median(sizes):.0f} KB, at most {max(sizes):.0f} KB")


def measure_next_pair(browser: Browser, url: str) -> None:
    """Time each vote by the clock, and by the page's CPU time, which varies less."""
    clock_times = []
    cpu_times = []
    with browser.new_page() as page:
        devtools = page.context.new_cdp_session(page)
        page.goto(url)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        page.locator("#pair").wait_for()
        for _ in range(VOTES):
            page.wait_for_timeout(READING_MS)
            before = cpu_ms(devtools)
            clock_times.append(page.evaluate(TIME_ONE_VOTE))
            cpu_times.append(cpu_ms(devtools) - before)
    for name, times in (("by the clock", clock_times), ("of CPU", cpu_times)):
        slow = statistics.quantiles(times, n=20)[-1]
        print(f"next pair, {name}: median {statistics.median(times):.0f} ms, 95% {slow:.0f} ms")
    print(f"load average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


def cpu_ms(devtools: CDPSession) -> float:
    metrics = devtools.send("Performance.getMetrics")["metrics"]
    return next(1000 * metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


def measure_in_browser(site: Path) -> None:
    handler = partial(QuietHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        url = f"http://127.0.0.1:{server.server_port}/vote.html"
        measure_first_pair(browser, url)
        measure_next_pair(browser, url)
        server.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("translations", type=Path)
    parser.add_argument("--target", default="zh-cn")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        bench = Bench(folder / "bench", arguments.sources, arguments.target)
        bench.run("import", "outputs", arguments.translations, "--system", "published")
        for seed, name in enumerate(("second", "third")):
            write_variant(arguments.translations, folder / name, seed)
            bench.run("import", "outputs", folder / name, "--system", name)
        measure_build(bench)
        measure_checks(bench)
        measure_in_browser(bench.root / "site")


if __name__ == "__main__":
    main()
