"""The dashboard: static files that work from disk and under any path of any host."""

import shutil
from datetime import datetime
from pathlib import Path
from urllib.parse import urlencode

from transjury.analysis.contributors import leaderboard
from transjury.analysis.corpus import Corpus
from transjury.analysis.coverage import coverage
from transjury.bundled import bundled
from transjury.dashboard import activity, charts
from transjury.dashboard.browser import write_browser_data
from transjury.dashboard.downloads import write_downloads
from transjury.dashboard.facts import Facts
from transjury.dashboard.folder import replacing
from transjury.dashboard.pages import Pages
from transjury.dashboard.profiles import profiles
from transjury.glossary.review import review
from transjury.records.base import digest
from transjury.records.issues import PAIR_LABEL
from transjury.store import Store
from transjury_scoring.languages import language


def build_site(
    store: Store, out: Path, now: datetime, repository_url: str | None, notice: str = ""
) -> Path:
    """Replace the last build in `out`, and return the path of the first page.

    `notice` heads every page: the demo says there that its votes are simulated.
    """
    facts = Facts(Corpus(store))
    with replacing(out) as draft:
        _write(facts, draft, now, repository_url, notice)
    return out / "index.html"


def _write(facts: Facts, folder: Path, now: datetime, repository: str | None, notice: str) -> None:
    corpus = facts.corpus
    pair, build = corpus.config.language_pair, digest(now.isoformat())
    pages = Pages(
        folder,
        now=now,
        build=build,
        notice=notice,
        repository=repository,
        languages=f"{language(pair.source).name} → {language(pair.target).name}",
        corpus=corpus,
        hidden=len(facts.hidden),
        starters=sum(entry.model_written for entry in corpus.entries.values()),
        standings=facts.standings,
    )
    # First, and not kept: the later steps then reuse the memory that these two pass through.
    people, proposals = leaderboard(corpus), _write_review(pages, corpus)
    systems = profiles(facts)
    browser = write_browser_data(facts, systems, folder / "entries", build, repository)
    open_pairs = urlencode({"q": f"is:issue is:open label:{PAIR_LABEL.name}"})
    pages.write(
        "index.html",
        vote_url=repository and f"{repository}/issues?{open_pairs}",
        pages_url=_pages_url(repository),
        charts=charts,
        systems={system.name: system for system in systems},
        proposals=proposals,
        coverage=coverage(corpus),
        leaderboard=people,
        events=activity.recent_events(facts),
        suites=activity.suite_history(corpus.store),
        downloads=write_downloads(facts, systems, people, folder / "downloads"),
    )
    pages.write("entries.html", settings=browser.settings, menus=browser.menus)
    for system in systems:
        pages.write(system.page, template="system.html", system=system)
    pages.write("badge.svg", verdict=facts.standings.verdict)
    shutil.copytree(
        bundled("templates") / "dashboard" / "assets",
        folder / "assets",
        copy_function=shutil.copyfile,
    )


def _write_review(pages: Pages, corpus: Corpus) -> dict[str, list[str]]:
    """Return the terms of each kind of proposal."""
    found = review(corpus)
    pages.write("glossary.html", review=found)
    return {kind: [each.term.source for each in some] for kind, some in found.proposals.items()}


def _pages_url(repository: str | None) -> str | None:
    """Where github.com serves a repository's Pages, unless it has a domain of its own."""
    if not repository or not repository.startswith("https://github.com/"):
        return None
    *_, owner, name = repository.split("/")
    host = f"{owner.lower()}.github.io"
    return f"https://{host}" if name.lower() == host else f"https://{host}/{name}"
