"""A judging issue on one passage of a document."""

import random

import pytest

from tests.analysis.test_items import CHINESE, OTHER_TAXES, SOURCE, text
from tests.builders import NOW, add_system, entry
from tests.handlers.harness import ANA, Bench
from transjury.analysis.blindness import HiddenEntries
from transjury.analysis.corpus import Corpus
from transjury.analysis.decks import current_deck
from transjury.analysis.items import passages_of
from transjury.voting.pair_choice import choose_pairs
from transjury.voting.pairs import make_pair

DOCUMENT = entry("document-1", text(*SOURCE), "", path="prices.md")


@pytest.fixture
def bench(tmp_path):
    made = Bench(tmp_path, entries=0, systems=(), open_pairs=0)

    def add():
        store = made.store
        store.add_seeded("test", [DOCUMENT])
        add_system(store, "first", [(DOCUMENT, text(*CHINESE))])
        add_system(store, "second", [(DOCUMENT, text(*CHINESE[:3], OTHER_TAXES))])
        pair = make_pair(passages_of(Corpus(store), DOCUMENT)[-1], CHINESE[3], OTHER_TAXES, NOW)
        store.pairs.add(pair.id, [pair])

    made.push(add)
    return made


def edit(bench, *sections):
    changed = DOCUMENT.model_copy(update={"source": text(*sections)})
    bench.push(lambda: bench.store.update_entries([changed]))
    bench.sync()


def test_a_passage_is_shown_with_its_context_and_revealed_with_its_authors(bench, said):
    number = bench.pair()
    issue = bench.github.issues[number]
    said("passage_pair", f"{issue.title}\n{issue.body.partition(chr(10))[2]}")
    bench.ask("/suggest 税收会减少收入。", on=number)
    bench.github.react(number, "rocket", by=ANA)
    bench.count()
    said("passage_reveal", bench.replies(number)[-1])
    [vote] = bench.store.judgments
    [suggestion] = bench.store.translations
    assert vote.entry == suggestion.entry != DOCUMENT.id


def test_a_passage_that_is_being_judged_hides_its_document_but_not_its_neighbours(bench):
    corpus = Corpus(bench.store)
    hidden = HiddenEntries(corpus)
    assert DOCUMENT.id in hidden
    assert [each.id in hidden for each in passages_of(corpus, DOCUMENT)] == [False, False, True]


def test_a_pair_is_withdrawn_only_when_its_own_passage_changes(bench):
    number = bench.pair()
    edit(bench, "# Money\n\nThis part is new.", *SOURCE[1:])
    assert bench.github.issues[number].open
    edit(bench, *SOURCE[:3], "## Taxes\n\nThis part is new.")
    assert "withdrawn" in bench.replies(number)[0]


def test_a_deleted_document_is_put_before_no_voter_until_it_is_back(bench):
    number = bench.pair()
    assert current_deck(Corpus(bench.store))

    deleted = DOCUMENT.model_copy(update={"deleted": True})
    bench.push(lambda: bench.store.update_entries([deleted]))
    assert current_deck(Corpus(bench.store)) is None
    bench.sync()
    assert "withdrawn" in bench.replies(number)[0]
    assert bench.store.latest_deck().pairs == ()
    assert choose_pairs(Corpus(bench.store), 5, random.Random(0)) == []

    edit(bench, *SOURCE)
    assert current_deck(Corpus(bench.store))
