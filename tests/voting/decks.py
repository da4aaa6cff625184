"""A benchmark whose texts differ enough for checks, and ballots on its deck."""

import random

from tests.builders import add_system, entry
from transjury.parsing.ballots import Answer, Ballot

SYSTEMS = ("zebra-large:plain", "walrus-mini:plain")


def prose(seed):
    rng = random.Random(seed)
    return " ".join("".join(rng.choices("bdefgikmnopstu", k=5)) for _ in range(12)) + "."


def add_texts(store, count, systems=SYSTEMS):
    """Store entries, and a translation from each system that starts with the system's number."""
    entries = [entry(f"sentence-{n}", prose(f"source {n}"), prose(n)) for n in range(count)]
    store.add_seeded("prose", entries)
    for number, name in enumerate(systems):
        texts = [(one, f"{number} {prose(name + one.id)}") for one in entries]
        add_system(store, name, texts)
    return entries


def real_numbers(deck):
    return [number for number, pair in enumerate(deck.pairs) if pair.plain_winner is None]


def check_numbers(deck):
    return [number for number, pair in enumerate(deck.pairs) if pair.plain_winner]


def ballot(deck, numbers, winner="a", browser="browser1", **fields):
    answers = tuple(Answer(number, winner, 9, **fields) for number in numbers)
    return Ballot(deck.id, browser, answers)
