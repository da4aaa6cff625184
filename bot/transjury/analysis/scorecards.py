"""Every output's automatic scores: looked up if stored, computed if not, and averaged."""

from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING

from transjury.analysis.corpus import Corpus
from transjury.analysis.items import items_of
from transjury.analysis.mean import Mean
from transjury.analysis.progress import Progress, silent, with_progress
from transjury.analysis.score_cache import ScoreCache
from transjury.records.base import digest
from transjury.records.entries import Entry, duplicate_key
from transjury.records.outputs import Output, System
from transjury.records.scores import Scores
from transjury.store import Store
from transjury_scoring.finding import Finding
from transjury_scoring.metrics import METRICS
from transjury_scoring.text import composed

# The scorer loads the parser, which a command that finds all scores stored does not need.
if TYPE_CHECKING:
    from transjury.analysis.scorer import Scorer

# Raise it whenever a rule changes a score, so that stored scores are computed again.
SCORER_VERSION = 18


@dataclass(frozen=True)
class Summary:
    """The scores of many outputs. A metric's mean is also an attribute, as in `summary.chrf`."""

    count: int
    faults: dict[str, int]  # how many outputs have each kind of fault, the commonest first
    shown_answers: int  # how many outputs had their answer in the prompt
    fidelity: Mean  # the share of outputs with no fault
    means: dict[str, Mean]  # by the name of the metric

    def __getattr__(self, metric: str) -> Mean:
        if metric not in METRICS:
            raise AttributeError(metric)
        return self.means[metric]


@dataclass(frozen=True, slots=True)
class _EntryScores:
    entry: Entry
    key: str  # a digest of all that the scorer reads, except the text
    by_text: dict[str, Scores]


class Scorecards:
    """The scores of a benchmark's texts."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._cache = ScoreCache(corpus.store)
        self._by_entry: dict[str, _EntryScores] = {}
        self._shown_by_system: dict[str, set[str]] = {}

    def of(self, entry: Entry, text: str) -> Scores:
        """Return the scores of a translation of the entry."""
        known = self._entry_scores(entry)
        scores = known.by_text.get(text)
        if scores is None:
            key = digest(known.key, text)
            scores = self._cache.get(key)
            if scores is None:
                scores = self._cache.add(key, self._scorer.score(entry, text))
            known.by_text[text] = scores
        return scores

    def findings(self, entry: Entry, text: str) -> tuple[Finding, ...]:
        """Return the first ten faults of a translation, by line."""
        return self.of(entry, text).findings

    def shown_answer(self, output: Output) -> bool:
        """Say whether the output is of a term whose translation stood in its system's prompt."""
        shown = self._shown_by_system.get(output.system)
        if shown is None:
            system = self._corpus.systems.get(output.system)
            shown = self._terms_shown_to(system) if system else set()
            self._shown_by_system[output.system] = shown
        return output.entry in shown

    def summarise(self, outputs: Iterable[Output]) -> Summary:
        """Count the faults of these outputs, and average each metric.

        An output of a source that has since changed is left out. A refused or cut-off answer
        counts against fidelity, and in no other mean.
        """
        digests = self._source_digests
        current = [one for one in outputs if digests.get(one.entry) == one.source_digest]
        entries = self._corpus.entries
        scored = [self.of(entries[one.entry], one.text) for one in current if one.status == "ok"]
        return self.summarise_scored(current, scored)

    def summarise_scored(self, current: list[Output], scored: list[Scores]) -> Summary:
        """Return the same as `summarise`, given the scores of the outputs that are translations."""
        without_fault = sum(not scores.faults for scores in scored)
        fidelity = without_fault / len(current) if current else None
        return Summary(
            count=len(current),
            faults=_count_faults(current, scored),
            shown_answers=sum(map(self.shown_answer, current)),
            fidelity=Mean(fidelity, len(current)),
            means={name: Mean.of(map(attrgetter(name), scored)) for name in METRICS},
        )

    def save(self) -> bool:
        """Store the scores and alignments computed so far, and say whether there were any."""
        saved_alignments = self._corpus.alignments.save()
        return self._cache.save() or saved_alignments

    def refresh(self, progress: Progress = silent) -> bool:
        """Store the scores of all current outputs, and no others. Say whether a file changed."""
        keys = self.score_entries(self._corpus.entries.values(), progress)
        alignments_changed = self._corpus.alignments.store_only(self._alignment_keys())
        return self._cache.store_only(keys) or alignments_changed

    def score_entries(self, entries: Iterable[Entry], progress: Progress = silent) -> list[str]:
        """Score all outputs of these entries and of their passages, and return the scores' keys."""
        from transjury.analysis.scoring_job import ScoringJob  # slow to import

        keys: dict[str, None] = {}  # Two documents may have the same passage.
        new_keys = []
        with closing(ScoringJob(self._corpus.config, self._terms)) as job:
            for entry in with_progress(entries, "Entries read", progress):
                for key, (translated, text) in self._current_texts(entry).items():
                    if key not in keys and self._cache.get(key) is None:
                        new_keys.append(key)
                        job.add(translated, text)
                    keys[key] = None
            scored = with_progress(job.scores(), "Texts scored", progress, len(new_keys))
            for key, scores in zip(new_keys, scored, strict=True):
                self._cache.add(key, scores)
        return list(keys)

    def _alignment_keys(self) -> set[str]:
        """Return the keys of the alignments that the current items are made from."""
        corpus = self._corpus
        keys = set()
        for entry in corpus.entries.values():
            if entry.has_passages:
                texts = [entry.reference, *corpus.system_texts(entry.id).values()]
                keys.add(corpus.alignments.key(entry))
                keys.update(corpus.alignments.key(entry, text) for text in texts if text.strip())
        return keys

    def _current_texts(self, entry: Entry) -> dict[str, tuple[Entry, str]]:
        """Return each translation of an entry or of its passages, by the key of its scores."""
        texts = {}
        outputs = self._corpus.outputs.get(entry.id, ())
        for text in dict.fromkeys(output.text for output in outputs if output.status == "ok"):
            texts[digest(self._entry_scores(entry).key, text)] = (entry, text)
        if entry.is_divided:
            for item in items_of(self._corpus, entry):
                for text in item.texts.values():
                    texts[digest(self._entry_scores(item.entry).key, text)] = (item.entry, text)
        return texts

    def _entry_scores(self, entry: Entry) -> _EntryScores:
        known = self._by_entry.get(entry.id)
        if known is None or known.entry is not entry:
            parts = (entry.type, entry.source, entry.reference, *entry.alternatives)
            if entry.is_update:
                parts += (entry.old_source, entry.old_translation)
            known = _EntryScores(entry, digest(self._settings_digest, *parts), {})
            self._by_entry[entry.id] = known
        return known

    def _terms_shown_to(self, system: System) -> set[str]:
        """Return the ids of the terms whose answer the system was given, in a glossary or not."""
        glossary = self._corpus.glossary.terms if system.shown_glossary else ()
        listed = {duplicate_key(term.source) for term in glossary}
        prompt = composed(system.prompt_text)
        caseless_prompt = prompt.casefold()
        shown = set()
        for entry in self._corpus.entries.values():
            if entry.type != "term":
                continue
            is_listed = bool(listed) and duplicate_key(entry.source) in listed
            has_answer = bool(entry.reference) and composed(entry.reference) in prompt
            if is_listed or (has_answer and composed(entry.source).casefold() in caseless_prompt):
                shown.add(entry.id)
        return shown

    @cached_property
    def _source_digests(self) -> dict[str, str]:
        return {entry.id: entry.source_digest for entry in self._corpus.entries.values()}

    @cached_property
    def _terms(self) -> list[tuple[str, str]]:
        """The glossary, and the alternatives that entries accept for its terms."""
        terms = [(term.source, term.target) for term in self._corpus.glossary.terms]
        listed = {duplicate_key(source): source for source, _ in terms}
        for entry in self._corpus.entries.values():
            if not entry.alternatives:
                continue
            source = listed.get(duplicate_key(entry.source))
            if source:
                terms += [(source, target) for target in entry.references]
        return terms

    @cached_property
    def _settings_digest(self) -> str:
        """A digest that changes whenever all texts must be scored again."""
        config = self._corpus.config
        languages = config.language_pair.model_dump_json()
        allowed = config.checks.model_dump_json()
        terms = ["\t".join(term) for term in self._terms]
        return digest(str(SCORER_VERSION), *METRICS, languages, allowed, *terms)

    @cached_property
    def _scorer(self) -> "Scorer":
        from transjury.analysis.scorer import Scorer

        return Scorer(self._corpus.config, self._terms)


def refresh_scores(store: Store, progress: Progress = silent) -> bool:
    """Bring a benchmark's stored scores up to date, and say whether a file changed."""
    return Scorecards(Corpus(store)).refresh(progress)


def _count_faults(outputs: list[Output], scored: list[Scores]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for scores in scored:
        for kind in scores.faults:
            counts[kind] += 1
    for output in outputs:
        if output.status == "refused":
            counts["refusal"] += 1
        elif output.status != "ok":
            counts[output.status] += 1
    return dict(counts.most_common())
