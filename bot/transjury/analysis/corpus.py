"""A benchmark's facts, read once and joined."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from transjury.records.base import Person
from transjury.records.entries import Entry
from transjury.records.glossary import Glossary
from transjury.records.judgments import Judgment, Pair
from transjury.records.outputs import Output, System
from transjury.records.runs import Run
from transjury.store import Store


class Corpus:
    """Each part is read when first used. Make a new corpus after writing to the store."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.config = store.config()

    def follow(self, changed: Iterable[Path]) -> "Corpus":
        """The corpus after these files changed. A vote is no reason to read all outputs again."""
        store = self.store
        light = (store.pairs, store.judgments, store.requests, store.exercises, store.translations)
        if not all(any(path.is_relative_to(shelf.folder) for shelf in light) for path in changed):
            return Corpus(store)
        for part in ("open_pairs", "judgments"):
            vars(self).pop(part, None)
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
        """By id. A pull request's trial has outputs but no system, so it competes nowhere."""
        return {system.id: system for system in self.store.systems}

    @cached_property
    def names(self) -> dict[str, str]:
        """Each system id's `model:prompt`. All but the version run last also get `@version`."""
        last_used = {system.id: system.created for system in self.systems.values()}
        for run in self.runs:
            for system_id in last_used.keys() & (() if run.trial else run.systems):
                last_used[system_id] = max(last_used[system_id], run.started)
        by_age = sorted(self.systems.values(), key=lambda system: (last_used[system.id], system.id))
        current = {system.name: system for system in by_age}
        return {
            system.id: system.name
            + ("" if current[system.name] is system else f"@{system.id[-6:]}")
            for system in by_age
        }

    @cached_property
    def outputs(self) -> dict[str, list[Output]]:
        """By entry id: answers to its present source, one for each system and repeat."""
        digests = {entry.id: entry.source_digest for entry in self.entries.values()}
        by_entry: dict[str, list[Output]] = defaultdict(list)
        # Equal strings become one object, which saves a third of the outputs' memory.
        shared, assign = dict[str, str]().setdefault, object.__setattr__
        for output in self.store.outputs:
            if digests.get(output.entry) == output.source_digest and output.system in self.systems:
                assign(output, "entry", shared(output.entry, output.entry))
                assign(output, "source_digest", digests[output.entry])
                assign(output, "text", shared(output.text, output.text))
                by_entry[output.entry].append(output)
        return {entry: _one_each(outputs) for entry, outputs in by_entry.items()}

    def translations(self, entry: str) -> dict[str, str]:
        """The text each system puts before voters, by system id."""
        return {
            output.system: output.text
            for output in self.outputs.get(entry, ())
            if output.status == "ok" and output.repeat == 0
        }

    @cached_property
    def open_pairs(self) -> list[Pair]:
        return sorted(self.store.pairs, key=lambda pair: (pair.created, pair.id))

    @cached_property
    def judgments(self) -> list[Judgment]:
        """The votes that count, oldest first."""
        logged = list(self.store.judgments)
        excluded = self.config.voting.excluded
        # A login excludes its account under every name it has voted with.
        keys = {vote.voter.key for vote in logged if is_listed(vote.voter, excluded)}
        counted = (vote for vote in logged if vote.voter.key not in keys)
        return sorted(counted, key=lambda vote: (vote.at, vote.pair, vote.voter.key))


def is_listed(person: Person, people: Iterable[int | str]) -> bool:
    names = (person.login.casefold(), str(person.id))
    return any(str(listed).lstrip("@").casefold() in names for listed in people)


def _one_each(outputs: list[Output]) -> list[Output]:
    chosen: dict[tuple[str, int], Output] = {}
    for output in outputs:
        kept = chosen.setdefault((output.system, output.repeat), output)
        if kept.status != "ok":
            chosen[output.system, output.repeat] = output
    return list(chosen.values())
