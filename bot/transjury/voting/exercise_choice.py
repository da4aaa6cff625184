"""Which entries to hand to a volunteer translator."""

import random
from collections import defaultdict
from collections.abc import Iterable

from transjury.analysis.blindness import HiddenEntries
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
    """Choose up to `count` entries that are new to this person, and are not being judged.

    Unless the choice is `uniform`, entries that exactly one other person has translated come
    first, because a second translation shows whether people agree.
    """
    seen: set[str] = set()
    translators: dict[str, set[str]] = defaultdict(set)
    for translation in corpus.store.translations:
        if _is_same_person(translation.author, person):
            seen.add(translation.entry)
        elif not translation.saw_others:
            translators[translation.entry].add(translation.author.key)
    for exercise in corpus.store.exercises:
        if exercise.person.key == person.key:
            seen.update(exercise.entries)

    hidden = HiddenEntries(corpus)
    fresh = [entry for entry in candidates if entry.id not in seen and entry.id not in hidden]
    rng.shuffle(fresh)
    if uniform:
        return fresh[:count]

    # A reveal showed this person the references of the entries they voted on, so those come last.
    voted_on = {vote.entry for vote in corpus.judgments if vote.voter.key == person.key}

    def priority(entry: Entry) -> tuple[bool, bool, int]:
        attempts = len(translators[entry.id])
        return entry.id in voted_on, attempts != 1, attempts

    return sorted(fresh, key=priority)[:count]


def _is_same_person(author: Person, person: Person) -> bool:
    """Compare accounts. An imported author has no account, and is known by login alone."""
    if author.id is None:
        return is_listed(author, [person.login])
    return author.key == person.key
