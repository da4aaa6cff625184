"""Valid records with defaults, so that a test states only what it is about."""

from datetime import UTC, datetime

from transjury.records.base import Person, digest
from transjury.records.entries import Entry
from transjury.records.judgments import Judgment, Side
from transjury.records.outputs import Output, System

NOW = datetime(2027, 1, 4, 9, tzinfo=UTC)


def entry(id="term-1", source="inflation", reference="通货膨胀", **fields):
    fields = {"type": id.partition("-")[0], "domain": "economics"} | fields
    return Entry(id=id, source=source, reference=reference, **fields)


def system(name="alpha:default", **fields):
    model, _, prompt = name.partition(":")
    return System(**{"id": digest(name), "model": model, "prompt": prompt, "created": NOW} | fields)


def output(system, entry, text, **fields):
    return Output(
        system=system.id, entry=entry.id, source_digest=entry.source_digest, text=text, **fields
    )


def judgment(entry, a, b, winner="a", voter=1, **fields):
    defaults = {
        "pair": digest(entry.id, a, b),
        "entry": entry.id,
        "source_digest": entry.source_digest,
        "voter": Person(id=voter, login=f"voter{voter}"),
        "at": NOW,
        "via": "reaction",
    }
    return Judgment(a=Side(text=a), b=Side(text=b), winner=winner, **defaults | fields)


def add_system(store, name, texts, **fields):
    """Store a system with its outputs, given as (entry, text) pairs."""
    made = system(name)
    store.systems.add(made.id, [made])
    store.outputs.add(f"{made.id}/all", [output(made, *pair, **fields) for pair in texts])
    return made
