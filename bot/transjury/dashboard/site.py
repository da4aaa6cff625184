"""Building the whole site: its pages, the entry browser's data, the downloads and the badge."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import urlencode

from transjury.analysis.contributors import leaderboard
from transjury.analysis.corpus import Corpus
from transjury.analysis.coverage import coverage
from transjury.analysis.document_figures import documents_table, outputs_by_name
from transjury.analysis.paired_table import differences_table
from transjury.bundled import bundled
from transjury.dashboard import activity, charts
from transjury.dashboard.browser import write_browser_data
from transjury.dashboard.downloads import write_downloads
from transjury.dashboard.facts import Facts
from transjury.dashboard.folder import replacing
from transjury.dashboard.pages import Pages
from transjury.dashboard.profiles import main_metrics, profiles
from transjury.dashboard.question import shown_question
from transjury.dashboard.rendering import direction
from transjury.dashboard.vote_counts import VoteCounts
from transjury.dashboard.vote_page import write_vote_page
from transjury.records.base import digest
from transjury.records.issues import PAIR_LABEL
from transjury.reports.addresses import pages_url
from transjury_scoring.languages import language


class GlossaryReview(Protocol):
    """The review that `glossary.html` shows. The caller makes it, as it is another feature."""

    @property
    def proposals(self) -> Mapping[Any, Sequence[Any]]:
        """The proposals of each kind."""


def build_site(
    corpus: Corpus,
    out: Path,
    now: datetime,
    repository_url: str | None,
    review_glossary: Callable[[Corpus], GlossaryReview],
    notice: str = "",
) -> Path:
    """Replace the last build in `out`, and return the path of the first page.

    `notice` heads every page: the demo says there that its votes are simulated.
    """
    facts = Facts(corpus)
    build = digest(now.isoformat())
    with replacing(out) as folder:
        pages = Pages(
            folder,
            now=now,
            build=build,
            notice=notice,
            repository=repository_url,
            languages=_language_names(corpus),
            corpus=corpus,
            starters=sum(entry.model_written for entry in corpus.entries.values()),
            standings=facts.standings,
        )
        # These two need much memory for a moment. They go first, so that later steps can reuse it.
        people = leaderboard(corpus)
        proposed_terms = _write_review(pages, review_glossary(corpus))

        systems = profiles(facts)
        for system in systems:
            pages.write(system.page, template="system.html", system=system)
        browser = write_browser_data(facts, systems, folder / "entries", build, repository_url)
        pages.write("entries.html", settings=browser.settings, menus=browser.menus)
        has_pairs = write_vote_page(corpus, pages, folder / "vote", build, repository_url)
        vote_counts = VoteCounts(facts.standings)
        pages.write("contributors.html", leaderboard=people)
        pages.write(
            "index.html",
            question=shown_question(facts.standings, systems),
            vote_counts=vote_counts,
            main_metrics=main_metrics(systems),
            vote_url="vote.html" if has_pairs else _judging_issues_url(repository_url),
            pages_url=pages_url(repository_url),
            charts=charts,
            differences_table=differences_table,
            systems={system.name: system for system in systems},
            documents=documents_table(corpus, facts.cards, outputs_by_name(corpus)),
            proposals=proposed_terms,
            coverage=coverage(corpus),
            leaderboard=people,
            events=activity.recent_events(facts),
            suites=activity.suite_history(corpus.store),
            downloads=write_downloads(facts, systems, people, vote_counts, folder / "downloads"),
        )
        pages.write("entry-types.css", types=facts.standings.by_type)
        pages.write("badge.svg", verdict=facts.standings.verdict)
        assets = bundled("templates") / "dashboard" / "assets"
        shutil.copytree(assets, folder / "assets", copy_function=shutil.copyfile)
    return out / "index.html"


def _language_names(corpus: Corpus) -> str:
    pair = corpus.config.language_pair
    return f"{language(pair.source).name} → {language(pair.target).name}"


def _write_review(pages: Pages, review: GlossaryReview) -> dict[str, list[str]]:
    """Write the glossary review's page, and return the terms of each kind of proposal."""
    pages.write("glossary.html", review=review, direction=direction)
    terms = {}
    for kind, proposals in review.proposals.items():
        terms[kind] = [proposal.term.source for proposal in proposals]
    return terms


def _judging_issues_url(repository_url: str | None) -> str | None:
    """Return the address of the list of open pairs."""
    if not repository_url:
        return None
    search = urlencode({"q": f"is:issue is:open label:{PAIR_LABEL.name}"})
    return f"{repository_url}/issues?{search}"
