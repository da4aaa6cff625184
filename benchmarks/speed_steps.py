"""The commands that `speed.py` times, in steps. Each step gets its own copy of the benchmark."""

import re
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import speed_data
from benchmarks.speed_data import CHALLENGER, PRODUCTION
from benchmarks.speed_trial import Trial, apart
from tests.rigs.github import LoopbackGitHub
from tests.rigs.github.state import ACTIONS
from transjury.git import scratch
from transjury.parsing.ballots import ISSUE_TITLE
from transjury.store import Store

PAIRS_A_YEAR = 5_000
SUITE = Path(__file__).parents[1] / "evals"
_LOADED_FILE = re.compile(r'<(?:link|script|img)\b[^>]*\b(?:href|src)="([\w./-]+)[?"]')
_TYPE = """async (typed) => {
  const box = document.querySelector("[name=q]"), start = performance.now();
  const shown = new Promise((resolve) => new MutationObserver(resolve).observe(
    document.getElementById("count"), {childList: true}));
  box.value = typed;
  box.dispatchEvent(new Event("input", {bubbles: true}));
  await shown;
  return document.body.offsetHeight && performance.now() - start;
}"""


class Inputs(NamedTuple):
    checkout: Path
    lectures: tuple[Path, Path]  # the sources and their translations
    size: str  # how many times the checkout's data is repeated, or "year"
    repeats: int  # how often to run a command that changes nothing
    votes_only: bool = False  # whether the passes stop once votes and ballots are counted


def build(trial: Trial, inputs: Inputs) -> None:
    """Build the benchmark that the steps copy."""
    time_import(trial, inputs)
    # The imported votes name systems. A vote on texts makes the ratings do all their work.
    pairs = PAIRS_A_YEAR if inputs.size == "year" else 100
    apart(speed_data.simulate_year, Store(trial.root), pairs)


def time_import(trial: Trial, inputs: Inputs) -> None:
    """Time an import into an empty benchmark. Processes share it, so wall time is given too."""
    times = 1 if inputs.size == "year" else int(inputs.size)
    checkout = trial.folder / "qebench"
    apart(speed_data.multiply, inputs.checkout, times, checkout)
    shutil.rmtree(trial.root, ignore_errors=True)
    trial.run("init", "init", trial.root, "--empty")
    timing = trial.run("import qebench", "import", "qebench", checkout)
    trial.figures["import qebench, wall s"] = timing.wall_seconds


def time_site(trial: Trial, inputs: Inputs) -> None:
    out = trial.folder / "site"
    trial.run("site, with a new deck", "site", "--out", out)
    parses = []
    for _ in range(inputs.repeats):
        trial.run("site", "site", "--out", out)
        parses.append(apart(speed_data.time_plain_parse, trial.root))
    loaded = _LOADED_FILE.findall((out / "index.html").read_text(encoding="utf-8"))
    first_page = sum((out / name).stat().st_size for name in {"index.html", *loaded})
    trial.figures["plain json.loads, s"] = min(parses)
    trial.figures["site / plain json.loads"] = trial.timings["site"].seconds / min(parses)
    trial.figures["site, peak MB"] = trial.timings["site"].peak_mb
    trial.figures["first page, KB"] = first_page / 1000
    deck = Store(trial.root).latest_deck()
    if deck:  # an older version draws none
        trial.figures["pairs in the deck"] = len(deck.pairs)


def time_typing(trial: Trial, inputs: Inputs) -> None:
    """Time the entry browser's search. This is wall time, so it needs a quiet machine."""
    chromium = shutil.which("chromium")
    if chromium:
        out = trial.folder / "site"
        trial.run("site, with a new deck", "site", "--out", out)
        trial.figures["search, ms a key"] = apart(time_search, out, chromium)


def time_search(site: Path, chromium: str) -> float:
    """Milliseconds from a key to the laid-out results: the slowest key of a typed phrase."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto((site / "entries.html").as_uri())
        page.wait_for_selector(".entry")
        phrase = "markov chain"
        keys = (phrase[:length] for length in range(1, len(phrase) + 1))
        return max(min(page.evaluate(_TYPE, typed) for _ in range(3)) for typed in keys)


def time_reading(trial: Trial, inputs: Inputs) -> None:
    for _ in range(inputs.repeats):
        for name in ("--help", "ratings", "stats", "stats --json", "validate", "glossary review"):
            trial.run(name)


def time_fixed(trial: Trial, inputs: Inputs) -> None:
    """Time the commands that do not depend on the size of the benchmark."""
    source = min(inputs.lectures[0].rglob("*.md"), key=lambda path: path.stat().st_size)
    translation = inputs.lectures[1] / source.relative_to(inputs.lectures[0])
    for _ in range(inputs.repeats):
        trial.run("check, one file", "check", source, translation, finds_faults=True)
    trial.run("check, a folder", "check", *inputs.lectures, finds_faults=True)
    for action in ("list", "validate"):
        trial.run(f"eval {action}", "eval", action, "--suite", SUITE)
    cases = ("--case", "myst-passage", "--skip-evaluation", "--output-dir", trial.folder / "evals")
    trial.run("eval run", "eval", "run", "--suite", SUITE, *cases)
    trial.run("demo", "demo", "--no-open", "--dir", trial.folder / "demo")


def time_sync(trial: Trial, inputs: Inputs) -> None:
    """Time each kind of pass."""
    closed_pairs = PAIRS_A_YEAR if inputs.size == "year" else 0
    remote = trial.folder / "remote.git"
    trial.run("forms")
    scratch.start(trial.root, remote)
    with LoopbackGitHub(remote, strict=False) as github:
        trial.environ |= github.environ
        github.wait(days=-366)
        for _ in range(closed_pairs):
            github.wait(days=365 / closed_pairs)
            issue = github.open_issue(ACTIONS, labels=["vote"], body="A pair. " * 200)
            github.comment(ACTIONS, issue, "The reveal. " * 100)
            github.edit(issue, open=False)
        github.ahead *= 0
        owner = github.user("owner", role="admin")
        talk = github.open_issue(owner)

        def after(event: str, comment: str = "", on: Any = talk) -> None:
            if comment:
                github.comment(owner, on, comment)
            trial.run(f"sync: {event}", "sync")

        after("first pass")
        after("nothing to do")
        after("nothing to do")
        pair = github.labelled("vote")[0]
        github.react(owner, pair, "rocket")
        after("a vote")
        after("/tally and reveal", "/tally", pair)
        assert not pair.open
        if Store(trial.root).decks.names():  # an older version draws no deck
            for number, line in enumerate(apart(speed_data.write_ballots, Store(trial.root), 30)):
                github.open_issue(github.user(f"student{number}"), ISSUE_TITLE, line)
            after("30 ballots")
        if inputs.votes_only:
            return
        after("/pairs", "/pairs n=3")
        after("/stats", "/stats")
        after("/translate", "/translate n=3")
        github.open_issue(owner, "New term", speed_data.TERM_FORM, ["entry"])
        after("an entry form")
        github.merge(*github.pulls())
        after("a merged entry")
        after("/benchmark", "/benchmark model=claude prompt=default n=20")
        trial.run("work")
        after("new outputs")
        trial.run("sync --dry-run")
        trial.run("doctor", finds_faults=True)


def time_counting(trial: Trial, inputs: Inputs) -> None:
    """Time only the passes that count votes and ballots."""
    time_sync(trial, inputs._replace(votes_only=True))


def time_writing(trial: Trial, inputs: Inputs) -> None:
    lectures = inputs.lectures
    grid = ("model=openai", "prompt=default")
    trial.run("benchmark, dry run", "benchmark", *grid, "dry-run=true")
    trial.run("benchmark, 20 entries", "benchmark", *grid, "n=20")
    outputs, entries = apart(speed_data.write_imports, Store(trial.root), trial.folder)
    trial.run("import outputs", "import", "outputs", outputs, "--system", "elsewhere")
    trial.run("import entries", "import", "entries", entries)
    trial.run("glossary refresh")
    trial.run("seed glossary")
    trial.run("seed lectures", "seed", "lectures", *lectures)
    trial.run("seed contexts", "seed", "contexts", lectures[0])


def time_question(trial: Trial, inputs: Inputs) -> None:
    """Time a comparison of two imported systems, from its outputs to its votes."""
    folder = trial.folder
    store = Store(trial.root)
    apart(speed_data.write_question, store, folder)
    for system in (PRODUCTION, CHALLENGER):
        trial.run("import outputs, CSV", "import", "outputs", f"{system}.csv", "--system", system)
    trial.run("import scores", "import", "scores", "scores.csv", "--judge", "outside")
    trial.run("compare, to ask", "compare", PRODUCTION, CHALLENGER, "judge=false")
    trial.run("pairs")
    trial.run("site, with a question", "site", "--out", folder / "site")
    [ballot] = apart(speed_data.write_ballots, store, 1)
    (folder / "ballot.txt").write_text(ballot, encoding="utf-8")
    trial.run("import votes, a ballot", "import", "votes", "ballot.txt", "--voter", "mei")
    trial.run("import votes, 1,000", "import", "votes", "votes.csv")
    trial.run("compare, to read", "compare")


def time_documents(trial: Trial, inputs: Inputs) -> None:
    """Time the commands that read folders of documents."""
    sources, translations = inputs.lectures
    with_baseline = ("check", sources, translations, "--baseline", "baseline.json")
    trial.run("check, to write a baseline", *with_baseline, "--update-baseline")
    trial.run("check, with a baseline", *with_baseline)
    trial.run("glossary variants", "glossary", "variants", sources, translations)
    trial.run("import documents", "import", "documents", sources, "--references", translations)
    trial.run("import outputs, a folder", "import", "outputs", translations, "--system", "folder")
    trial.run("site, with documents", "site", "--out", trial.folder / "site")


def time_updates(trial: Trial, inputs: Inputs) -> None:
    sources, translations = inputs.lectures
    speed_data.write_earlier_version(sources, trial.folder / "earlier")
    trial.run("import updates", "import", "updates", "earlier", sources, translations)


def time_many_systems(trial: Trial, inputs: Inputs) -> None:
    """Time choosing pairs and rating, for 20 and for 200 systems on 20 entries."""
    seconds = {}
    for systems in (20, 200):
        small = replace(trial, folder=trial.folder / f"{systems}-systems")
        apart(speed_data.write_many_systems, Store(small.root), systems)
        pairs = small.run(f"pairs, {systems} systems", "pairs")
        ratings = small.run(f"ratings, {systems} systems", "ratings")
        seconds[systems] = pairs.seconds + ratings.seconds
    trial.figures["200 systems / 20 systems"] = seconds[200] / seconds[20]


STEPS = {
    "import": time_import,
    "site": time_site,
    "search": time_typing,
    "reading": time_reading,
    "counting": time_counting,
    "sync": time_sync,
    "writing": time_writing,
    "question": time_question,
    "documents": time_documents,
    "updates": time_updates,
    "fixed": time_fixed,
    "systems": time_many_systems,
}
