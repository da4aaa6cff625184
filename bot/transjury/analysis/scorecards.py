"""Every output's automatic scores: looked up if stored, computed if not, and averaged."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from transjury.analysis.corpus import Corpus
from transjury.domain.base import digest
from transjury.domain.entries import Entry, duplicate_key
from transjury.domain.errors import DamagedFileError
from transjury.domain.outputs import Output, System
from transjury.domain.scores import Scores
from transjury.store import Store
from transjury_scoring.finding import Finding
from transjury_scoring.text import composed

if TYPE_CHECKING:
    from transjury.analysis.scorer import Scorer

# Raise it whenever a rule changes a score, so that stored scores are computed again.
SCORER_VERSION = 7
MEASURES = (
    "directive_balance",
    "fence_consistency",
    "code_block_integrity",
    "fullwidth_punctuation",
    "directive_spacing",
    "glossary",
    "chrf",
    "overlap",
    "exact",
)
_KEYS_PER_FILE = 20_000
_MOST_FILES = 500


@dataclass(frozen=True)
class Mean:
    """`value` is None when the measure applied to no output."""

    value: float | None
    count: int


@dataclass(frozen=True)
class Summary:
    """`faults` counts outputs. `shown_answers` counts those whose prompt held the answer."""

    count: int
    faults: dict[str, int]
    shown_answers: int
    fidelity: Mean
    directive_balance: Mean
    fence_consistency: Mean
    code_block_integrity: Mean
    fullwidth_punctuation: Mean
    directive_spacing: Mean
    glossary: Mean
    chrf: Mean
    overlap: Mean
    exact: Mean


@dataclass(frozen=True, slots=True)
class _Card:
    entry: Entry
    key: str
    by_text: dict[str, Scores]


class Scorecards:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._cards: dict[str, _Card] = {}
        self._answers: dict[str, set[str]] = {}
        self._alike: dict[Scores, Scores] = {}
        self._unsaved: dict[str, Scores] = {}

    def of(self, entry: Entry, text: str) -> Scores:
        card = self._card(entry)
        if (scores := card.by_text.get(text)) is None:
            key = digest(card.key, text)
            if (scores := self._stored.get(key)) is None:
                scores = self._scorer.score(entry, text)
                scores = self._unsaved[key] = self._alike.setdefault(scores, scores)
            card.by_text[text] = scores
        return scores

    def findings(self, entry: Entry, text: str) -> tuple[Finding, ...]:
        """The first ten, by line."""
        return self.of(entry, text).findings

    def shown_answer(self, output: Output) -> bool:
        """Whether the output is of a term whose translation stood in its system's prompt."""
        if (answered := self._answers.get(output.system)) is None:
            system = self._corpus.systems.get(output.system)
            answered = self._answers[output.system] = self._answered_by(system) if system else set()
        return output.entry in answered

    def summarise(self, outputs: Iterable[Output]) -> Summary:
        """Outputs of a source that has since changed are left out.

        A refused or cut-off answer counts against fidelity, and in no other mean.
        """
        entries, digests = self._corpus.entries, self._source_digests
        current = [one for one in outputs if digests.get(one.entry) == one.source_digest]
        cards = [self.of(entries[one.entry], one.text) for one in current if one.status == "ok"]
        faults: Counter[str] = Counter(kind for card in cards for kind in card.faults)
        stopped = (one.status for one in current if one.status != "ok")
        faults.update("refusal" if status == "refused" else status for status in stopped)
        sound = sum(not card.faults for card in cards)
        return Summary(
            count=len(current),
            faults=dict(faults.most_common()),
            shown_answers=sum(map(self.shown_answer, current)),
            fidelity=Mean(sound / len(current) if current else None, len(current)),
            **{name: _mean(map(attrgetter(name), cards)) for name in MEASURES},
        )

    def save(self) -> bool:
        """Write the newly computed scores as new files, which no other writer can clash with."""
        lines = list(self._unsaved.items())
        self._unsaved.clear()
        self._write(lines)
        return bool(lines)

    def refresh(self) -> bool:
        """Store the scores of all current outputs, and no others; say whether a file changed."""
        texts = {
            digest(self._card(entry).key, output.text): (entry, output.text)
            for entry in self._corpus.entries.values()
            for output in self._corpus.outputs.get(entry.id, ())
            if output.status == "ok"
        }
        unstored = dict.fromkeys(texts)
        dropped = []
        for path, lines in self._files.items():
            keys = [key for line in lines for key in line.keys]
            scattered = len(self._files) > _MOST_FILES and len(keys) < _KEYS_PER_FILE
            if keys and not scattered and all(key in unstored for key in keys):
                for key in keys:
                    unstored.pop(key, None)
            else:
                dropped.append(path)
        known = self._stored
        known |= self._unsaved
        if new := [key for key in unstored if key not in known]:
            from transjury.analysis.scorer import score_all

            scored = score_all(self._corpus.config, self._terms, [texts[key] for key in new])
            for key, scores in zip(new, scored, strict=True):
                known[key] = self._alike.setdefault(scores, scores)
        pending = [(key, known[key]) for key in unstored]
        self._unsaved.clear()
        for path in dropped:
            path.unlink(missing_ok=True)
        self._write(pending)
        del self._files
        return bool(pending or dropped)

    def _write(self, scored: list[tuple[str, Scores]]) -> None:
        for start in range(0, len(scored), _KEYS_PER_FILE):
            by_key = dict(scored[start : start + _KEYS_PER_FILE])
            alike: dict[int, list[str]] = defaultdict(list)
            for key in sorted(by_key):
                alike[id(by_key[key])].append(key)
            lines = (replace(by_key[keys[0]], keys=tuple(keys)) for keys in alike.values())
            self._corpus.store.scores.add(digest(*sorted(by_key)), lines)

    def _card(self, entry: Entry) -> _Card:
        card = self._cards.get(entry.id)
        if card is None or card.entry is not entry:
            parts = entry.type, entry.source, entry.reference, *entry.alternatives
            card = self._cards[entry.id] = _Card(entry, digest(self._settings, *parts), {})
        return card

    def _answered_by(self, system: System) -> set[str]:
        prompt = composed(system.prompt_text)
        listed = self._corpus.glossary.terms if system.shown_glossary else ()
        sources, folded = {duplicate_key(term.source) for term in listed}, prompt.casefold()
        return {
            entry.id
            for entry in self._corpus.entries.values()
            if entry.type == "term"
            and (
                (sources and duplicate_key(entry.source) in sources)
                or (
                    composed(entry.reference) in prompt
                    and composed(entry.source).casefold() in folded
                )
            )
        }

    @cached_property
    def _source_digests(self) -> dict[str, str]:
        return {entry.id: entry.source_digest for entry in self._corpus.entries.values()}

    @cached_property
    def _terms(self) -> list[tuple[str, str]]:
        """The glossary, and the alternatives that entries accept for its terms."""
        terms = [(term.source, term.target) for term in self._corpus.glossary.terms]
        listed = {duplicate_key(source): source for source, _ in terms}
        for entry in self._corpus.entries.values():
            if entry.alternatives and (source := listed.get(duplicate_key(entry.source))):
                terms += [(source, target) for target in (entry.reference, *entry.alternatives)]
        return terms

    @cached_property
    def _settings(self) -> str:
        config = self._corpus.config
        settings = config.language_pair.model_dump_json(), config.checks.model_dump_json()
        return digest(str(SCORER_VERSION), *settings, *map("\t".join, self._terms))

    @cached_property
    def _files(self) -> dict[Path, list[Scores]]:
        shelf = self._corpus.store.scores
        files: dict[Path, list[Scores]] = {}
        for path in shelf.files():
            try:
                files[path] = shelf.read_file(path)
            except DamagedFileError:
                files[path] = []  # nothing is lost: its scores are computed again
        return files

    @cached_property
    def _stored(self) -> dict[str, Scores]:
        return {key: line for lines in self._files.values() for line in lines for key in line.keys}

    @cached_property
    def _scorer(self) -> "Scorer":
        from transjury.analysis.scorer import Scorer

        return Scorer(self._corpus.config, self._terms)


def refresh_scores(store: Store) -> bool:
    return Scorecards(Corpus(store)).refresh()


def _mean(values: Iterable[float | None]) -> Mean:
    applicable = [value for value in values if value is not None]
    return Mean(sum(applicable) / len(applicable) if applicable else None, len(applicable))
