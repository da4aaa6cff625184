import json

import pytest

from tests.builders import NOW, add_system, entry
from tests.voting.decks import SYSTEMS, add_texts, ballot, check_numbers, prose, real_numbers
from transjury.analysis.conduct import check_results
from transjury.analysis.corpus import Corpus
from transjury.analysis.decks import current_deck
from transjury.parsing.ballots import Answer, write_ballot
from transjury.records.base import Person
from transjury.voting.ballots import BallotBox, SentBallots
from transjury.voting.decks import renew_deck


@pytest.fixture
def deck(store):
    add_texts(store, 48)
    return renew_deck(Corpus(store), NOW)


@pytest.fixture
def bring(store, cli, tmp_path):
    def run(text, *options, encoding="utf-8"):
        path = tmp_path / "ballot.txt"
        path.write_bytes(text.encode(encoding))
        return cli("--root", store.root, "import", "votes", path, *options)

    return run


def test_a_saved_ballot_is_imported_once(store, deck, bring, said):
    numbers = real_numbers(deck)
    first = write_ballot(ballot(deck, numbers[:2], note="更自然"))
    assert "New votes: 2" in bring(f"\ufeff{first}\r\n", "--voter", "Mei Li").output
    assert {(vote.voter.login, vote.note) for vote in store.judgments} == {("Mei Li", "更自然")}

    longer = write_ballot(ballot(deck, [*numbers[:3], check_numbers(deck)[0], 900]))
    outputs = [bring(longer, "--voter", name).output for name in ("@mei li", "Bo")]
    said("import_ballot", "\n".join(outputs))
    assert len(list(store.judgments)) == 3


@pytest.mark.parametrize(
    ("spoil", "options", "problem"),
    [
        (lambda line: line, [], "--voter NAME"),
        (lambda line: line[:-4], ["--voter", "mei"], "cut short"),
        (lambda line: line.replace("a09", "b09"), ["--voter", "mei"], "was changed"),
        (lambda line: line, ["--voter", "bo"], "voting.excluded"),
    ],
)
def test_a_ballot_that_cannot_be_imported_says_why(store, deck, bring, spoil, options, problem):
    store.config_path.write_text("voting: {excluded: [bo]}")
    result = bring(spoil(write_ballot(ballot(deck, [0, 1]))), *options)
    assert (result.exit_code, list(store.receipts)) == (2, [])
    assert problem in result.output


def test_a_ballot_of_another_benchmark_or_in_utf_16_says_why(deck, bring):
    foreign = write_ballot(ballot(deck, [0])._replace(deck="0123456789"))
    assert "deck 0123456789" in bring(foreign, "--voter", "mei").output
    assert "UTF-8" in bring(foreign, "--voter", "mei", encoding="utf-16").output


def test_checks_enter_no_rating_and_show_in_the_maintainers_view(store, deck, cli):
    right, swapped, wrong, neither = check_numbers(deck)
    other_side = {"a": "b", "b": "a"}
    plain = {number: deck.pairs[number].plain_winner for number in check_numbers(deck)}
    answers = (
        Answer(right, plain[right], 9),
        Answer(swapped, other_side[plain[swapped]], 9, swapped=True),
        Answer(wrong, other_side[plain[wrong]], 9),
        Answer(neither, "neither", 9),
        Answer(real_numbers(deck)[0], "a", 0),
    )
    mei = Person(login="mei")
    box = BallotBox(Corpus(store))
    box.add(SentBallots("one", [ballot(deck, [])._replace(answers=answers)], mei, NOW))
    young = Person(login="new", id=4)
    held = [ballot(deck, real_numbers(deck)[:3], browser="browser2")]
    box.add(SentBallots("two", held, young, NOW, issue=5, held_at_days=1))

    assert check_results(Corpus(store)) == {mei.key: (2, 1)}
    rows = json.loads(cli("--root", store.root, "ratings", "--voters", "--json").output)
    assert [(row["voter"], row["votes"], row["held"]) for row in rows] == [
        ("mei", 1, 0),
        ("new", 0, 3),
    ]
    assert (rows[0]["checks_failed"], rows[0]["hasty"]) == (1, 1)
    assert "Held votes" in cli("--root", store.root, "ratings", "--voters").output


def test_a_ballot_on_passages_still_counts_after_its_document_changed(store, bring):
    def document(author):
        return "\n\n".join(f"## {n}\n\n{prose(f'{author} {n}') * 6}" for n in range(3))

    lecture = entry("document-1", document("source"), "")
    store.add_seeded("test", [lecture])
    for name in SYSTEMS:
        add_system(store, name, [(lecture, document(name))])
    deck = renew_deck(Corpus(store), NOW)
    shown = current_deck(Corpus(store)).pairs
    stored = "".join(path.read_text() for path in store.decks.files() + store.deck_texts.files())
    assert [name for name in SYSTEMS if name.partition(":")[0] in stored] == []

    store.update_entries([lecture.model_copy(update={"source": document("rewritten")})])
    output = bring(write_ballot(ballot(deck, range(len(shown)))), "--voter", "mei").output
    assert output == f"New votes: {len(shown)}\n"
    assert len(shown) > 1
    assert [(vote.a.text, vote.b.text) for vote in store.judgments] == [
        (pair.a, pair.b) for pair in shown
    ]
