"""A benchmark's facts, read once and joined."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from transjury.analysis.alignments import Alignments
from transjury.analysis.current_outputs import CurrentOutputs
from transjury.analysis.old_outputs import as_if_new
from transjury.records.admission import is_admitted, is_listed
from transjury.records.entries import Entry
from transjury.records.errors import DamagedFileError
from transjury.records.glossary import Glossary
from transjury.records.judgments import Judgment, Pair
from transjury.records.outputs import Output, System
from transjury.records.runs import Run
from transjury.records.totals import OutputTotals
from transjury.store import Store
from transjury.store.record_groups import RecordGroups
from transjury_scoring.text import composed

if TYPE_CHECKING:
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
        self.totals = OutputTotals()

    def forget_votes(self) -> None:
        """Read the votes and the open pairs again, when they are next used."""
        vars(self).pop("open_pairs", None)
        vars(self).pop("judgments", None)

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
    def stored_outputs(self) -> RecordGroups[Output]:
        """All outputs by entry id, also those of trials and of sources that have changed."""
        return RecordGroups(self.store.outputs, "entry")

    @cached_property
    def outputs(self) -> Mapping[str, list[Output]]:
        """The outputs of each entry's present source, by entry id: one per system and repeat."""
        return CurrentOutputs(self.stored_outputs, self.entries, self.systems)

    def shown_outputs(self, entry_id: str) -> list[Output]:
        """Return the outputs that voters may have seen, for any source that the entry has had."""
        shown = []
        for output in self.stored_outputs.get(entry_id):
            if output.status == "ok" and output.repeat == 0 and output.system in self.systems:
                shown.append(output)
        return shown

    def cleaned_texts(self, entry: Entry) -> dict[str, str]:
        """Return the stored texts of an entry that `outputs` cleans, each with what it becomes."""
        cleaned = {}
        for output in self.stored_outputs.get(entry.id):
            if output.system in self.systems:
                read = as_if_new(output, self.systems[output.system], entry)
                if read is not output:
                    cleaned[composed(output.text)] = composed(read.text)
        return cleaned

    def count_stored_outputs(self) -> int:
        """Count all stored outputs, also those of trials and of sources that have changed."""
        stored = self.stored_outputs
        return sum(len(stored.get(entry_id)) for entry_id in stored.values)

    def count_stale_outputs(self, entry: Entry) -> int:
        """Count the outputs that were made from an earlier source of this entry."""
        outputs = self.stored_outputs.get(entry.id)
        stale = [output for output in outputs if output.source_digest != entry.source_digest]
        return sum(output.system in self.systems for output in stale)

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
