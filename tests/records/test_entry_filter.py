import pytest

from tests.builders import entry
from transjury.parsing.filters import parse_entry_filter
from transjury.records.errors import UserError

DOMAINS = ("economics", "game-theory")
ENTRIES = [
    entry("term-1", difficulty="basic"),
    entry("sentence-1", domain="game-theory"),
    entry("paragraph-1"),
]


@pytest.mark.parametrize(
    ("words", "ids"),
    [
        ({}, ["term-1", "sentence-1", "paragraph-1"]),
        ({"type": "ALL", "difficulty": "Basic"}, ["term-1"]),
        ({"type": "terms,sentence"}, ["term-1", "sentence-1"]),
        ({"type": "term,sentence", "domain": "Game_Theory"}, ["sentence-1"]),
        ({"type": "term", "domain": "game-theory"}, []),
    ],
)
def test_an_entry_must_match_every_word(words, ids):
    chosen = parse_entry_filter(words, DOMAINS).select(ENTRIES)
    assert [one.id for one in chosen] == ids


def test_every_mistake_is_named():
    with pytest.raises(UserError) as raised:
        parse_entry_filter({"type": "word", "domain": "econ", "difficulty": ","}, DOMAINS)
    starts = [problem.partition(" '")[0] for problem in raised.value.problems]
    assert starts == ["Unknown type", "Unknown domain", "Unknown difficulty"]
