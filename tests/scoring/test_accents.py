"""A text is the same text whether its accents are composed or decomposed."""

import random
import unicodedata

import pytest

from tests.builders import add_system, entry, judgment, output, system
from tests.scoring.samples import LECTURES, kinds
from transjury.analysis.corpus import Corpus
from transjury.analysis.evidence import Evidence
from transjury.analysis.scorecards import Scorecards
from transjury.records.glossary import Glossary, GlossaryTerm
from transjury.voting.pair_choice import choose_pairs

SOURCE = "Elasticity fell last summer."
FRENCH = "L'élasticité a diminué l'été dernier."
OTHER = "L'élasticité a baissé cet été."


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def use_language(store, code):
    store.config_path.write_text(f"language_pair: {{source: en, target: {code}}}")


@pytest.mark.parametrize(
    ("code", "reference", "term"),
    [
        ("fr", FRENCH, "élasticité"),
        ("vi", "Độ co giãn đã giảm vào mùa hè năm ngoái.", "độ co giãn"),
        ("ko", "지난여름 탄력성이 떨어졌다.", "탄력성"),
        ("ja", "昨年の夏、だんりょく性が下がった。", "だんりょく性"),
    ],
)
def test_every_score_is_the_same_for_either_spelling(store, code, reference, term):
    use_language(store, code)
    store.save_glossary(Glossary(terms=[GlossaryTerm(source="elasticity", target=term)]))
    cards = Scorecards(Corpus(store))
    expected = cards.of(entry("sentence-1", SOURCE, reference), reference)
    assert (expected.ok, expected.chrf, expected.glossary) == (True, 100, 1)
    assert cards.of(entry("sentence-1", SOURCE, reference), decomposed(reference)) == expected
    assert cards.of(entry("sentence-1", SOURCE, decomposed(reference)), reference) == expected


def test_the_checks_read_either_spelling():
    assert kinds(LECTURES["en"], decomposed(LECTURES["fr"]), "fr") == []
    source = "See {ref}`café` and run `résumé()` on it."
    assert kinds(source, decomposed("Voir {ref}`café` et lancer `résumé()`."), "fr") == []
    refusal = decomposed("Désolé, cette requête échoue.")
    assert kinds(SOURCE, refusal, "fr") == ["refusal"]


def test_two_spellings_are_not_put_to_a_vote(store):
    sentence = entry("sentence-1", SOURCE, FRENCH)
    store.add_seeded("test", [sentence])
    add_system(store, "alpha", [(sentence, decomposed(FRENCH))])
    assert choose_pairs(Corpus(store), 5, random.Random(0)) == []
    add_system(store, "beta", [(sentence, FRENCH)])
    assert choose_pairs(Corpus(store), 5, random.Random(0)) == []


def test_a_vote_counts_for_the_authors_of_both_spellings(store):
    sentence = entry("sentence-1", SOURCE, FRENCH)
    store.add_seeded("test", [sentence])
    for name, text in {"alpha": FRENCH, "beta": decomposed(FRENCH), "gamma": OTHER}.items():
        add_system(store, name, [(sentence, text)])
    vote = judgment(sentence, decomposed(FRENCH), OTHER)
    store.judgments.add("vote", [vote])
    evidence = Evidence(Corpus(store))
    assert evidence.counted == [vote]
    assert evidence.authors(vote, vote.a) == [0, 1]


def test_an_answer_in_the_prompt_is_found_in_either_spelling(store):
    term = entry("term-1", "elasticity", "élasticité")
    store.add_seeded("test", [term])
    told = system("alpha:told", prompt_text=decomposed("elasticity: élasticité"))
    store.systems.add(told.id, [told])
    assert Scorecards(Corpus(store)).shown_answer(output(told, term, "élasticité"))
