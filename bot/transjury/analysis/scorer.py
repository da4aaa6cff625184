"""Scoring one text against one entry."""

import multiprocessing
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial

from transjury.domain.check_config import CheckConfig
from transjury.domain.config import Config, LanguagePair
from transjury.domain.entries import Entry
from transjury.domain.scores import MAX_STORED_FINDINGS, Scores
from transjury_scoring import checks, documents
from transjury_scoring.finding import NON_TRANSLATIONS
from transjury_scoring.glossary import Matcher, Term
from transjury_scoring.languages import language
from transjury_scoring.metrics.chrf import chrf
from transjury_scoring.metrics.exact import is_exact
from transjury_scoring.metrics.overlap import similarity
from transjury_scoring.text import composed

_ENTRIES_KEPT = 256
_TEXTS_PER_TASK = 2_000
_MOST_PROCESSES = 4


def rules_for(languages: LanguagePair, allowed: CheckConfig) -> checks.Rules:
    source, target = language(languages.source), language(languages.target)
    allow_code = tuple(map(composed, allowed.allow_code))
    allow_links = tuple(map(composed, allowed.allow_links))
    return checks.Rules(source, target, allow_code, allow_links, allowed.ignore)


@dataclass(frozen=True)
class _Parsed:
    entry: Entry
    source: list[documents.Block]
    references: list[str]
    terms: list[Term]


class Scorer:
    """Quickest when one entry's texts come together, as its parts are parsed once."""

    def __init__(self, config: Config, terms: list[Term]) -> None:
        languages = config.language_pair
        self._rules = rules_for(languages, config.checks)
        self._matcher = Matcher(terms, languages.source, languages.target)
        self._recent: dict[str, _Parsed] = {}

    def score(self, entry: Entry, text: str) -> Scores:
        parsed = self._parsed(entry)
        report = checks.compare(parsed.source, text, self._rules, parsed.references)
        faults = tuple(sorted({finding.kind for finding in report.findings}))
        prose, is_term = documents.prose_of(report.target), entry.type == "term"
        references = parsed.references
        compliance = None
        if parsed.terms and is_term and not NON_TRANSLATIONS.isdisjoint(faults):
            compliance = 0.0  # a page about a term is bound to mention it
        elif parsed.terms:
            missing = self._matcher.missing(parsed.terms, prose)
            compliance = 1 - len(missing) / len(parsed.terms)
        return Scores(
            faults=faults,
            findings=report.findings[:MAX_STORED_FINDINGS],
            directive_balance=report.directive_balance,
            fence_consistency=report.fence_consistency,
            code_block_integrity=report.code_block_integrity,
            fullwidth_punctuation=_rounded(report.fullwidth_punctuation),
            directive_spacing=_rounded(report.directive_spacing),
            glossary=_rounded(compliance),
            chrf=round(chrf(prose, *references), 2) if references else None,
            overlap=_rounded(max((similarity(prose, r) for r in references), default=None)),
            exact=is_exact(text, (entry.reference, *entry.alternatives)) if is_term else None,
        )

    def _parsed(self, entry: Entry) -> _Parsed:
        parsed = self._recent.get(entry.id)
        if parsed is None or parsed.entry is not entry:
            if len(self._recent) >= _ENTRIES_KEPT:
                self._recent.clear()
            source = documents.parse(entry.source)
            references = map(documents.prose, (entry.reference, *entry.alternatives))
            terms = self._matcher.find_in_prose(documents.prose_of(source, documents.HOLE))
            parsed = _Parsed(entry, source, list(filter(None, references)), terms)
            self._recent[entry.id] = parsed
        return parsed


def score_all(
    config: Config, terms: list[Term], texts: list[tuple[Entry, str]]
) -> Iterator[Scores]:
    """In order. A job that is worth the start of a few processes is shared among them."""
    tasks = [texts[at : at + _TEXTS_PER_TASK] for at in range(0, len(texts), _TEXTS_PER_TASK)]
    processes = min(os.cpu_count() or 1, len(tasks) // 2, _MOST_PROCESSES)
    work = partial(_score_task, config, terms)
    if processes < 2:
        yield from work(texts)
        return
    # Not forked: the caller may have threads.
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn")) as pool:
        for scores in pool.map(work, tasks):
            yield from scores


def _score_task(config: Config, terms: list[Term], texts: list[tuple[Entry, str]]) -> list[Scores]:
    scorer = Scorer(config, terms)
    return [scorer.score(entry, text) for entry, text in texts]


def _rounded(share: float | None) -> float | None:
    return None if share is None else round(share, 4)
