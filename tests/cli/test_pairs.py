import json

import pytest

from tests.builders import add_system, entry

ENTRIES = [entry(f"term-{number}", f"tax {number}", f"税{number}") for number in range(30)]


@pytest.fixture
def run(cli, store):
    store.add_seeded("test", ENTRIES)
    for name, ending in (("alpha:default", "甲"), ("beta:default", "乙")):
        add_system(store, name, [(each, each.reference + ending) for each in ENTRIES])
    return lambda *words: cli("--root", store.root, *words)


def test_pairs_hold_two_texts_name_no_system_and_store_nothing(run, store):
    before = sorted(store.root.rglob("*"))
    pairs = json.loads(run("pairs", "--json").output)
    assert len({pair["entry"] for pair in pairs}) == len(pairs) == 20
    for pair in pairs:
        text = "税" + pair["entry"].removeprefix("term-")
        assert set(pair) == {"entry", "a", "b"}
        assert {pair["a"], pair["b"]} == {text + "甲", text + "乙"}
    shown = run("pairs", "2").output
    assert shown.count("Source: tax") == 2 and "alpha" not in shown
    assert sorted(store.root.rglob("*")) == before


def test_pairs_come_back_as_votes_and_are_not_asked_again(run, store, tmp_path):
    pairs = json.loads(run("pairs", "n=12", "--json", "--sources").output)
    assert all(pair["source"].startswith("tax") for pair in pairs)
    votes = tmp_path / "votes.jsonl"
    votes.write_text("\n".join(json.dumps(pair | {"winner": "tie"}) for pair in pairs))
    assert "New votes: 12" in run("import", "votes", votes, "--voter", "Ann").output
    rest = json.loads(run("pairs", "n=1000", "--json").output)
    assert sorted(pair["entry"] for pair in pairs + rest) == sorted(each.id for each in ENTRIES)


def test_too_many_pairs_are_refused(run):
    result = run("pairs", "n=1001")
    assert result.exit_code == 2 and "from 1 to 1,000" in result.output
