"""A benchmark's facts, read once and joined."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from transjury.analysis.alignments import Alignments
from transjury.analysis.old_outputs import as_if_new
from transjury.records.admission import is_admitted, is_listed
from transjury.records.entries import Entry, document_id
from transjury.records.entry_filter import EntryFilter
from transjury.records.errors import DamagedFileError
from transjury.records.glossary import Glossary
from transjury.records.judgments import Judgment, Pair
from transjury.records.outputs import Output, System
from transjury.records.runs import Run
from transjury.store import Store
from transjury_scoring.text import composed

if TYPE_CHECKING:
    from transjury.analysis.cost_forecast import Costs
    from transjury.analysis.items import Item
    from transjury.analysis.text_table import TextTable
    from transjury.analysis.update_items import UpdateParts


class Corpus:
    """Each part is read when first used. Make a new corpus after writing to the store."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.config = store.config()
        self.alignments = Alignments(store, self.config.language_pair)
        # `analysis/items.py` keeps here what it has worked out, by the id of the document.
        self.passages: dict[str, list[Entry]] = {}
        self.passage_items: dict[str, list[Item]] = {}
        self.update_parts: dict[str, UpdateParts] = {}
        # The ratings keep here what votes do not change, since one pass rates several times.
        self.text_table: TextTable | None = None
        self.costs: dict[EntryFilter, Costs] = {}
        self._stored_output_count: int | None = None
        # The stored texts that `outputs` has cleaned, each with what it became.
        self.cleaned_texts: dict[str, str] = {}
        self._stale_counts: Counter[str] = Counter()

    def follow(self, changed: Iterable[Path]) -> "Corpus":
        """Return the corpus as it is after these files changed.

        If only votes, pairs or requests changed, the outputs are not read again.
        """
        store = self.store
        cheap_folders = [
            store.pairs.folder,
            store.judgments.folder,
            store.held_votes.folder,
            store.receipts.folder,
            store.decks.folder,
            store.deck_texts.folder,
            store.requests.folder,
            store.exercises.folder,
            store.translations.folder,
        ]
        for path in changed:
            if not any(path.is_relative_to(folder) for folder in cheap_folders):
                return Corpus(store)
        # Forget these cached properties, so that they are read again.
        vars(self).pop("open_pairs", None)
        vars(self).pop("judgments", None)
        vars(self).pop("document_outputs", None)
        return self

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return self.store.entries()

    @cached_property
    def glossary(self) -> Glossary:
        return self.store.glossary()

    @cached_property
    def runs(self) -> list[Run]:
        return sorted(self.store.runs, key=lambda run: (run.started, run.id))

    @cached_property
    def systems(self) -> dict[str, System]:
        """The systems by id. A pull request's trial has no system, so it competes nowhere."""
        return {system.id: system for system in self.store.systems}

    @cached_property
    def names(self) -> dict[str, str]:
        """Each system's `model:prompt`, by id. All but the version run last get `@version`."""
        last_used = {system.id: system.created for system in self.systems.values()}
        for run in self.runs:
            if run.trial:
                continue
            for system_id in run.systems:
                if system_id in last_used:
                    last_used[system_id] = max(last_used[system_id], run.started)

        by_age = sorted(self.systems.values(), key=lambda system: (last_used[system.id], system.id))
        latest = {system.name: system for system in by_age}
        names = {}
        for system in by_age:
            is_latest = latest[system.name] is system
            names[system.id] = system.name if is_latest else f"{system.name}@{system.id[-6:]}"
        return names

    @cached_property
    def outputs(self) -> dict[str, list[Output]]:
        """The outputs of each entry's present source, by entry id: one per system and repeat."""
        digests = {entry.id: entry.source_digest for entry in self.entries.values()}
        by_entry: dict[str, list[Output]] = defaultdict(list)
        strings: dict[str, str] = {}
        count = 0
        for output in self.store.outputs:
            count += 1
            if digests.get(output.entry) == output.source_digest and output.system in self.systems:
                read = as_if_new(output, self.systems[output.system], self.entries[output.entry])
                if read is not output:
                    self.cleaned_texts[composed(output.text)] = composed(read.text)
                _share_strings(read, strings)
                by_entry[output.entry].append(read)
            elif output.system in self.systems:
                self._stale_counts[output.entry] += 1
        self._stored_output_count = count
        return {entry: _one_each(outputs) for entry, outputs in by_entry.items()}

    @cached_property
    def document_outputs(self) -> dict[str, list[Output]]:
        """The translations of each entry that has votes on passages, also of earlier sources."""
        voted = {document_id(vote.entry) for vote in self.judgments}
        voted.update(document_id(pair.entry) for pair in self.open_pairs)
        by_entry: dict[str, list[Output]] = defaultdict(list)
        for output in self.store.outputs:
            is_shown = output.status == "ok" and output.repeat == 0
            if is_shown and output.entry in voted and output.system in self.systems:
                by_entry[output.entry].append(output)
        return by_entry

    def count_stored_outputs(self) -> int:
        """Count all stored outputs, also those of trials and of sources that have changed."""
        if self._stored_output_count is None:
            self._stored_output_count = sum(1 for _ in self.store.outputs)
        return self._stored_output_count

    def count_stale_outputs(self, entry: str) -> int:
        """Count the outputs that were made from an earlier source of this entry."""
        _ = self.outputs  # Reading the outputs counts them.
        return self._stale_counts[entry]

    def system_texts(self, entry: str) -> dict[str, str]:
        """Return each system's first complete answer to a stored entry, by system id."""
        texts = {}
        for output in self.outputs.get(entry, ()):
            if output.status == "ok" and output.repeat == 0:
                texts[output.system] = output.text
        return texts

    @cached_property
    def open_pairs(self) -> list[Pair]:
        """The pairs that wait for votes, without those whose file is damaged."""
        pairs = []
        for path in self.store.pairs.files():
            with suppress(DamagedFileError):  # `sync` and `validate` report it
                pairs += self.store.pairs.read_file(path)
        return sorted(pairs, key=lambda pair: (pair.created, pair.id))

    @cached_property
    def judgments(self) -> list[Judgment]:
        """The votes that count, oldest first."""
        logged = list(self.store.judgments)
        logged += self._released_votes(logged)
        excluded = self.config.voting.excluded
        # A login excludes its account under every name it has voted with.
        keys = {vote.voter.key for vote in logged if is_listed(vote.voter, excluded)}
        counted = (vote for vote in logged if vote.voter.key not in keys)
        in_order = sorted(counted, key=lambda vote: (vote.at, vote.pair, vote.voter.key))
        return _without_second_votes(in_order)

    def _released_votes(self, others: list[Judgment]) -> list[Judgment]:
        """Return the held votes that the config now allows, unless the same vote is in `others`."""
        released = {}
        for held in self.store.held_votes:
            vote = held.judgment
            if is_admitted(vote.voter, held.account_days, self.config.voting):
                released[vote.pair, vote.voter.key] = vote
        if released:
            for vote in others:
                released.pop((vote.pair, vote.voter.key), None)
        return list(released.values())


def _without_second_votes(votes: list[Judgment]) -> list[Judgment]:
    """Keep a person's first vote on a pair that was both in a deck and in a judging issue."""
    in_ballots = {(vote.voter.key, vote.entry) for vote in votes if vote.via == "ballot"}
    if not in_ballots:
        return votes
    seen = set()
    kept = []
    for vote in votes:
        if (vote.voter.key, vote.entry) in in_ballots:
            key = (vote.voter.key, vote.texts_key)
            if key in seen:
                continue
            seen.add(key)
        kept.append(vote)
    return kept


def _share_strings(output: Output, strings: dict[str, str]) -> None:
    """Store equal strings only once, which saves a third of the outputs' memory."""
    assign = object.__setattr__  # the record is frozen, and its values stay equal
    assign(output, "entry", strings.setdefault(output.entry, output.entry))
    assign(output, "source_digest", strings.setdefault(output.source_digest, output.source_digest))
    assign(output, "text", strings.setdefault(output.text, output.text))


def _one_each(outputs: list[Output]) -> list[Output]:
    """Keep one output for each system and repeat: the first that is a translation, or the last."""
    chosen: dict[tuple[str, int], Output] = {}
    for output in outputs:
        kept = chosen.setdefault((output.system, output.repeat), output)
        if kept.status != "ok":
            chosen[output.system, output.repeat] = output
    return list(chosen.values())
