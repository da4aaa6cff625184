from datetime import timedelta

from tests.analysis.benches import add_votes, sentences, written
from tests.builders import NOW, add_system, entry, judgment
from tests.voting.decks import SYSTEMS, add_texts, check_numbers, prose, real_numbers
from transjury.analysis.corpus import Corpus
from transjury.analysis.decks import current_deck, find_texts
from transjury.voting.decks import renew_deck


def renew(store, days=0):
    return renew_deck(Corpus(store), NOW + timedelta(days=days))


def test_there_is_no_deck_without_texts_to_compare(store):
    assert renew(store) is None
    assert current_deck(Corpus(store)) is None


def test_a_deck_names_no_system_and_copies_no_output(store):
    add_texts(store, 44)
    renew(store)
    stored = "".join(path.read_text() for path in store.decks.files() + store.deck_texts.files())
    shown = repr(current_deck(Corpus(store)))
    names = [name.partition(":")[0] for name in SYSTEMS] + [system.id for system in store.systems]
    assert [name for name in names if name in stored + shown] == []
    assert "winner" not in shown
    assert [output for output in store.outputs if output.text in stored] == []


def test_one_pair_in_twelve_is_a_check_that_looks_like_the_others(store):
    add_texts(store, 44)
    deck = renew(store)
    assert (len(real_numbers(deck)), len(check_numbers(deck))) == (44, 4)
    corpus = Corpus(store)
    shown = current_deck(corpus).pairs
    for number in check_numbers(deck):
        pair = shown[number]
        right, wrong = (pair.a, pair.b)[:: 1 if deck.pairs[number].plain_winner == "a" else -1]
        real = corpus.system_texts(pair.entry).values()
        assert right in real
        assert wrong not in real
        assert len(wrong.split()) == len(right.split())
        assert set(wrong.split()[1:]).isdisjoint(" ".join(real).split())
        assert abs(len(wrong) - len(right)) < 7


def test_texts_that_say_nearly_the_same_give_no_check(store):
    entries = sentences(store, 30)
    for name in "AB":
        add_system(store, name, written(name, entries))
    assert check_numbers(renew(store)) == []


def test_a_deck_is_kept_until_the_texts_change(store):
    entries = add_texts(store, 12)
    first = renew(store)
    assert renew(store, days=400) is None
    add_system(store, "third:plain", [(one, prose(one.source)) for one in entries])
    second = renew(store, days=1)
    assert store.latest_deck() == second != first
    assert store.deck(first.id) == first


def test_a_deck_goes_stale_with_votes(store, monkeypatch):
    monkeypatch.setattr("transjury.voting.decks.DECK_SIZE", 10)
    add_texts(store, 30)
    renew(store)
    corpus = Corpus(store)
    shown = current_deck(corpus).pairs
    votes = [judgment(corpus.entries[pair.entry], pair.a, pair.b) for pair in shown]
    add_votes(store, votes[:4])
    assert renew(store, days=1) is None
    add_votes(store, votes[4:5])
    entries = {pair.entry for pair in renew(store, days=1).pairs}
    assert entries.isdisjoint(vote.entry for vote in votes[:5])


def test_a_changed_source_leaves_the_page_and_its_texts_are_still_found(store):
    entries = add_texts(store, 3)
    deck = renew(store)
    store.update_entries([entries[0].model_copy(update={"source": "Another source."})])
    corpus = Corpus(store)
    assert {pair.entry for pair in current_deck(corpus).pairs} == {"sentence-1", "sentence-2"}
    assert len(find_texts(corpus, deck.pairs)) == 6


def test_the_site_command_stores_a_deck_except_in_a_workflow(store, cli, tmp_path):
    add_texts(store, 3)
    words = ("--root", store.root, "site", "--out", tmp_path / "site")
    assert cli(*words, env={"GITHUB_ACTIONS": "true"}).exit_code == 0
    assert store.latest_deck() is None
    assert "new deck" in cli(*words).output
    assert "new deck" not in cli(*words).output
    assert len(store.decks.names()) == 1


def test_a_deck_holds_no_text_whose_author_a_reveal_has_named(store):
    [one] = add_texts(store, 1, systems=[f"model{number}:plain" for number in range(5)])
    renew(store)
    a, b, *blind = Corpus(store).system_texts(one.id).values()
    add_votes(store, [judgment(one, a, b)])
    assert renew(store, days=1)
    shown = current_deck(Corpus(store)).pairs
    assert {pair.a for pair in shown} | {pair.b for pair in shown} == set(blind)


def test_checks_on_terms_share_words_as_the_real_pairs_do(store):
    def word(seed):
        return prose(seed)[:5]

    terms = [entry(f"term-{n}", word(f"source {n}"), "") for n in range(88)]
    store.add_seeded("terms", terms)
    for name in SYSTEMS:
        add_system(store, name, [(one, f"{word(name + one.id)} {word(one.id)}") for one in terms])
    deck = renew(store)
    shown = current_deck(Corpus(store)).pairs
    checks = [shown[number] for number in check_numbers(deck)]
    assert len(checks) == 8
    assert all(pair.a.split()[-1] == pair.b.split()[-1] for pair in checks)


def test_checks_on_long_texts_are_marked_in_the_same_places_as_the_real_pairs(store):
    def translation(one, name):
        parts = " ".join(prose(f"{one.id} {line}") for line in range(5)).split()
        for place in (3, 20, 41):
            parts[place] = prose(f"{one.id} {name} {place}")[:5]
        return " ".join([*parts, f"$x_{{{name[:4]}}}$"])

    entries = [entry(f"paragraph-{n}", f"{prose(n)} $x$", "") for n in range(88)]
    store.add_seeded("prose", entries)
    for name in SYSTEMS:
        add_system(store, name, [(one, translation(one, name)) for one in entries])
    deck = renew(store)
    assert len(check_numbers(deck)) == 8
    for pair in current_deck(Corpus(store)).pairs:
        both = list(zip(pair.a.split(), pair.b.split(), strict=True))
        assert [place for place, (a, b) in enumerate(both) if a != b] == [3, 20, 41, 60]
        assert set(both[60]) == {"$x_{zebr}$", "$x_{walr}$"}


def test_the_right_answer_of_a_check_has_no_fault_that_the_wrong_one_lacks(store):
    entries = [entry(f"sentence-{n}", f"$x$ {prose(n)}", "") for n in range(88)]
    store.add_seeded("prose", entries)
    add_system(store, SYSTEMS[0], [(one, f"$x$ {prose(one.id)}") for one in entries])
    add_system(store, SYSTEMS[1], [(one, f"$y$ {prose(one.source)}") for one in entries])
    deck = renew(store)
    shown = current_deck(Corpus(store)).pairs
    right = [getattr(shown[n], deck.pairs[n].plain_winner) for n in check_numbers(deck)]
    assert right
    assert all(text.startswith("$x$") for text in right)
