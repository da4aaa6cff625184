"""Small benchmarks to rate."""

from tests.builders import entry, judgment
from transjury.analysis.corpus import Corpus
from transjury.analysis.standings import standings
from transjury.records.base import digest
from transjury.records.judgments import Side


def sentences(store, count, **fields):
    made = [
        entry(f"sentence-{n}", f"Prices rose by {n} points.", f"物价上涨了{n}个点。", **fields)
        for n in range(count)
    ]
    store.add_seeded("test", made)
    return made


def written(author, entries):
    return [(one, f"{author} {one.id}") for one in entries]


def named(a, b, winners, entry_type="term"):
    """Imported votes, each on its own entry."""
    sides = {"a": Side(system=a), "b": Side(system=b), "source_digest": None}
    votes = []
    for n, winner in enumerate(winners):
        voted = entry(f"{entry_type}-{digest(a, b)}-{n}")
        votes.append(judgment(voted, a, b, winner, via="import").model_copy(update=sides))
    return votes


def add_votes(store, votes):
    store.judgments.add(f"batch-{len(store.judgments.names())}", votes)


def rated(store):
    return {row.system: row for row in standings(Corpus(store)).by_system}
