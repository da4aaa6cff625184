"""Computing the faults and metrics of a text."""

from dataclasses import dataclass, replace
from typing import Any

from transjury.analysis.check_rules import rules_for
from transjury.analysis.update_items import read_update
from transjury.records.config import Config
from transjury.records.entries import Entry
from transjury.records.scores import MAX_STORED_FINDINGS, Scores
from transjury_scoring import checks, documents
from transjury_scoring.checks.checker import compare
from transjury_scoring.checks.fences import ReadTranslation, read_and_repair
from transjury_scoring.checks.inherited import without_inherited
from transjury_scoring.glossary import Matcher, Term
from transjury_scoring.metrics import METRICS, Sample
from transjury_scoring.updates.changes import Update

_ENTRIES_KEPT = 256


@dataclass(frozen=True)
class _ParsedEntry:
    entry: Entry
    source: list[documents.Block]
    references: tuple[str, ...]
    reference_prose: tuple[str, ...]
    terms: list[Term]
    rules: checks.Rules
    update: Update | None = None
    old_report: checks.Report | None = None  # of an update's old translation

    def read(self, text: str) -> ReadTranslation:
        return read_and_repair(self.source, text, self.rules.format)

    def check(self, translation: ReadTranslation) -> checks.Report:
        report = compare(self.source, translation, self.rules, self.reference_prose)
        return without_inherited(report, self.old_report) if self.old_report else report


class Scorer:
    """Scores texts. It is quickest when the texts of one entry come together."""

    def __init__(self, config: Config, terms: list[Term]) -> None:
        languages = config.language_pair
        self._languages = languages
        self._rules = rules_for(languages, config.checks)
        self._glossary = Matcher(terms, languages.source, languages.target)
        self._recent: dict[str, _ParsedEntry] = {}

    def score(self, entry: Entry, text: str) -> Scores:
        """Check a translation of the entry, and measure it by every metric."""
        [scores] = self.score_many([(entry, text)])
        return scores

    def score_many(self, texts: list[tuple[Entry, str]]) -> list[Scores]:
        """Score several translations, each given with its entry."""
        # Each step is done for all the texts before the next begins. The processor then keeps
        # that step's code at hand, which saves a quarter of the time.
        jobs = [(self._parsed(entry), text) for entry, text in texts]
        translations = [(parsed, parsed.read(text)) for parsed, text in jobs]
        reports = [parsed.check(translation) for parsed, translation in translations]
        samples = []
        for (parsed, text), report in zip(jobs, reports, strict=True):
            samples.append(self._sample(parsed, text, report))
        values: list[dict[str, Any]] = [{} for _ in samples]
        for name, metric in METRICS.items():
            for sample, of_sample in zip(samples, values, strict=True):
                of_sample[name] = metric.score(sample)
        scores = []
        for (parsed, _), sample, of_sample in zip(jobs, samples, values, strict=True):
            scores.append(_scores(sample, of_sample, parsed.old_report))
        return scores

    def _sample(self, parsed: _ParsedEntry, text: str, report: checks.Report) -> Sample:
        return Sample(
            text=text,
            prose=documents.prose_of(report.target),
            is_term=parsed.entry.type == "term",
            report=report,
            references=parsed.references,
            reference_prose=parsed.reference_prose,
            terms=parsed.terms,
            glossary=self._glossary,
            update=parsed.update.outcome(text) if parsed.update else None,
        )

    def _parsed(self, entry: Entry) -> _ParsedEntry:
        parsed = self._recent.get(entry.id)
        if parsed is None or parsed.entry is not entry:
            if len(self._recent) >= _ENTRIES_KEPT:
                self._recent.clear()
            parsed = self._parse(entry)
            self._recent[entry.id] = parsed
        return parsed

    def _parse(self, entry: Entry) -> _ParsedEntry:
        rules = self._rules
        text_format = documents.format_of(entry.path) if entry.path else None
        if text_format:
            rules = replace(rules, format=text_format)
        source = documents.parse(entry.source, rules.format)
        terms = self._glossary.find_in_prose(documents.prose_of(source, documents.HOLE))
        references = entry.references
        all_prose = map(documents.prose, references)
        reference_prose = tuple(prose for prose in all_prose if prose)
        parsed = _ParsedEntry(entry, source, references, reference_prose, terms, rules)
        if entry.is_update:
            parsed = replace(parsed, update=read_update(entry, self._languages))
        if entry.old_source and entry.old_translation:
            old_report = checks.check(entry.old_source, entry.old_translation, rules)
            parsed = replace(parsed, old_report=old_report)
        return parsed


def _scores(sample: Sample, values: dict[str, Any], old_report: checks.Report | None) -> Scores:
    """Return what is stored about a sample. `values` are those of its metrics."""
    if old_report:
        values = values | _inherited_misses(values, replace(sample, report=old_report))
    report = sample.report
    kinds = {finding.kind for finding in report.findings}
    return Scores(
        faults=tuple(sorted(kinds)),
        fault_count=len(report.findings),
        findings=report.findings[:MAX_STORED_FINDINGS],
        warnings=report.warnings[:MAX_STORED_FINDINGS],
        **values,
    )


def _inherited_misses(values: dict[str, Any], old: Sample) -> dict[str, None]:
    """Return "not applicable" for each measure of markup that the old translation missed too."""
    missed = []
    for name, metric in METRICS.items():
        if metric.scope == "markup" and values[name] is False and metric.score(old) is False:
            missed.append(name)
    return dict.fromkeys(missed)
