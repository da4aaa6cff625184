"""Choosing the entries to hand to a volunteer translator."""

import random
from collections import defaultdict
from collections.abc import Iterable

from transjury.analysis.blindness import HiddenEntries
from transjury.analysis.corpus import Corpus
from transjury.records.admission import is_listed
from transjury.records.base import Person
from transjury.records.entries import Entry
from transjury.records.translations import Exercise, Translation


def choose_entries(
    corpus: Corpus,
    person: Person,
    candidates: Iterable[Entry],
    count: int,
    rng: random.Random,
    *,
    uniform: bool,
) -> list[Entry]:
    """Return up to `count` entries that are new to this person.

    Unless `uniform` is set, entries that exactly one other person has translated come first,
    because a second translation shows whether people agree.
    """
    translations = list(corpus.store.translations)
    seen = _seen_by(person, translations, corpus.store.exercises)
    hidden = HiddenEntries(corpus)  # the reply to an exercise shows the reference
    entries = [entry for entry in candidates if entry.id not in seen and entry.id not in hidden]
    entries = [entry for entry in entries if not entry.is_divided]  # too long for a comment
    rng.shuffle(entries)
    if uniform:
        return entries[:count]
    translators = _translators(translations)
    # A reveal showed this person the reference, so these come last.
    voted_on = {vote.entry for vote in corpus.judgments if vote.voter.key == person.key}

    def order(entry: Entry) -> tuple[bool, bool, int]:
        people = len(translators[entry.id])
        return entry.id in voted_on, people != 1, people

    return sorted(entries, key=order)[:count]


def _seen_by(
    person: Person, translations: list[Translation], exercises: Iterable[Exercise]
) -> set[str]:
    """Return the ids of the entries that this person has translated or was given."""
    seen = set()
    for translation in translations:
        author = translation.author
        # An imported translation names its author by login alone.
        has_same_login = author.id is None and is_listed(author, [person.login])
        if author.key == person.key or has_same_login:
            seen.add(translation.entry)
    for exercise in exercises:
        if exercise.person.key == person.key:
            seen.update(exercise.entries)
    return seen


def _translators(translations: list[Translation]) -> dict[str, set[str]]:
    """Return who has translated each entry without seeing other translations first."""
    translators = defaultdict(set)
    for translation in translations:
        if not translation.saw_others:
            translators[translation.entry].add(translation.author.key)
    return translators
