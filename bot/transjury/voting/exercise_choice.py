"""Which entries to hand to a volunteer translator."""

import random
from collections import defaultdict
from collections.abc import Iterable

from transjury.analysis.corpus import Corpus, is_listed
from transjury.records.base import Person
from transjury.records.entries import Entry


def choose_entries(
    corpus: Corpus,
    person: Person,
    candidates: Iterable[Entry],
    count: int,
    rng: random.Random,
    *,
    uniform: bool,
) -> list[Entry]:
    """Entries that are new to this person; first those that exactly one other has translated."""
    translators: dict[str, set[str]] = defaultdict(set)
    seen = {pair.entry for pair in corpus.open_pairs}  # its reference must stay hidden
    for translation in corpus.store.translations:
        author = translation.author
        if author.key == person.key or (author.id is None and is_listed(author, [person.login])):
            seen.add(translation.entry)
        elif not translation.saw_others:
            translators[translation.entry].add(author.key)
    for exercise in corpus.store.exercises:
        if exercise.person.key == person.key:
            seen.update(exercise.entries)
    # A reveal showed this person the reference, so these come last.
    voted = {vote.entry for vote in corpus.judgments if vote.voter.key == person.key}
    fresh = [entry for entry in candidates if entry.id not in seen]
    rng.shuffle(fresh)
    if not uniform:
        attempts = {entry.id: len(translators[entry.id]) for entry in fresh}
        fresh.sort(key=lambda e: (e.id in voted, attempts[e.id] != 1, attempts[e.id]))
    return fresh[:count]
