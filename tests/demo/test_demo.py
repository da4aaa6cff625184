import json

from tests.builders import add_system, entry
from transjury.analysis.corpus import Corpus
from transjury.analysis.decks import current_deck
from transjury.demo import NOTICE
from transjury.store import Store


def test_the_demo_runs_the_loop_and_can_be_run_again_until_its_folder_is_used(cli, tmp_path):
    root = tmp_path / "demo"
    for _ in range(2):
        result = cli("demo", "--dir", root, "--no-open")
        assert result.exit_code == 0, result.output
    assert NOTICE in result.output
    assert NOTICE in (root / "site" / "index.html").read_text()
    ratings = json.loads(cli("--root", root, "ratings", "--json").output)
    assert ratings["by_system"][0]["system"] == "sample-careful:action-basic"
    assert ratings["verdict"]["ship"] == "sample-careful:action-basic"
    assert "has its answer" in result.output
    assert {vote.via for vote in Store(root).judgments} == {"reaction", "ballot"}
    assert len(current_deck(Corpus(Store(root))).pairs) > 20
    assert str(root / "site" / "vote.html") in result.output
    assert cli("--root", root, "validate").exit_code == 0
    assert any(made.author for made in Store(root).entries().values())

    (root / "notes.txt").write_text("mine")
    assert "did not make" in cli("demo", "--dir", root, "--no-open").output
    assert (root / "notes.txt").exists()


def test_a_rehearsal_leaves_the_real_benchmark_alone(cli, store, tmp_path):
    store.config_path.write_text("language_pair: {source: en, target: fr}\ndomains: [economics]\n")
    entries = [entry(f"term-issue-{n}", f"rate {n}", f"taux {n}") for n in range(6)]
    store.add_seeded("real", entries)
    add_system(store, "real:default", [(made, f"le {made.reference}") for made in entries])
    before = {path: path.read_bytes() for path in store.root.rglob("*") if path.is_file()}
    result = cli("demo", "--from", store.root, "--dir", tmp_path / "copy", "--no-open")
    assert result.exit_code == 0, result.output
    assert list(Store(tmp_path / "copy").judgments)
    assert before == {path: path.read_bytes() for path in store.root.rglob("*") if path.is_file()}
    assert "another folder" in cli("demo", "--from", store.root, "--dir", store.root).output


def test_a_demo_that_fails_leaves_its_folder_ready_for_the_next(cli, tmp_path):
    root = tmp_path / "demo"
    result = cli("demo", "--from", tmp_path / "misspelt", "--dir", root, "--no-open")
    assert "not a benchmark" in result.output
    assert not list(root.glob("*"))
