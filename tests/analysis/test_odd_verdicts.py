"""Verdicts on benchmarks with a past, or with entries that nobody can vote on."""

from tests.analysis.benches import sentences, written
from tests.analysis.test_verdict import verdict, vote
from tests.builders import add_system, entry
from transjury.analysis.corpus import Corpus
from transjury.analysis.question import Question
from transjury.analysis.standings import standings


def test_votes_on_removed_terms_do_not_decide_for_paragraphs(store):
    terms = [entry(f"term-{n}", f"term {n}") for n in range(40)]
    paragraphs = [entry(f"paragraph-{n}", f"Prices rose by {n}. " * 30) for n in range(100)]
    store.add_seeded("test", paragraphs)
    for name in "AB":
        add_system(store, name, written(name, terms + paragraphs))
    vote(store, "A", "B", terms)
    found = standings(Corpus(store))
    assert found.votes == 40
    assert found.verdict.ship is None
    assert list(found.by_type) == ["paragraph"]
    vote(store, "B", "A", paragraphs[:40])
    assert verdict(store).ship == "B"


def test_a_new_comparison_starts_with_no_votes(store):
    entries = sentences(store, 200)
    ids = {name: add_system(store, name, written(name, entries)).id for name in "ABC"}
    store.config_path.write_text("production: A\n")
    vote(store, "A", "B", entries[:100])
    found = verdict(store, Question((ids["C"],)))
    assert found.headline == "Not enough evidence: no votes yet."
    assert (found.votes, found.progress, found.leader) == (0, 0, None)


def test_it_says_when_passages_are_too_long_to_show(store):
    long = [entry(f"document-{n}", f"Prices rose by {n}. " * 900, "") for n in range(3)]
    store.add_seeded("long", long)
    short = sentences(store, 100)
    for name in "AB":
        texts = [(one, f"物价上涨了{name}。" * 900) for one in long]
        add_system(store, name, texts + written(name, short))
    found = verdict(store)
    assert found.needs_entries
    assert "95% of the text is in passages that are too long to show" in found.sentence
    assert found.minutes_needed < found.votes_needed / 5
