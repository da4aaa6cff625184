import json

from tests.analysis.benches import add_votes, named, sentences, written
from tests.builders import add_system, judgment


def test_json_has_the_fixed_shape_best_first_within_each_group(store, cli):
    add_votes(store, named("A", "B", "aaab" * 15) + named("C", "D", ["tie"]))
    found = json.loads(cli("--root", store.root, "ratings", "--json").output)
    assert list(found) == ["by_system", "by_model", "verdict"]
    for table in (found["by_system"], found["by_model"]):
        assert [row["system"] for row in table] == ["A", "B", "C", "D"]
        assert all(list(row) == ["system", "rating", "low", "high", "votes"] for row in table)
    assert found["verdict"]["groups"] == [["A", "B"], ["C", "D"]]


def test_tables_show_ties_groups_and_names_as_text(store, cli, said):
    votes = named("[red]A\x1b[2J", "B", "aab" * 3) + named("C", "D", ["neither"])
    add_votes(store, votes)
    said("ratings", cli("--root", store.root, "ratings").output)


def test_before_any_vote_only_the_paired_differences_are_shown(store, cli):
    entries = sentences(store, 8)
    add_system(store, "exact", [(one, one.reference) for one in entries])
    add_system(store, "poor", written("x", entries))
    shown = cli("--root", store.root, "ratings").output
    assert shown.startswith("Not enough evidence: no votes yet.")
    assert "The automatic measures favour exact: poor is worse on Intact and chrF." in shown
    assert "No person has confirmed" in shown
    assert "Rating" not in shown


def test_an_unknown_winner_is_refused_with_its_file_and_line(store, cli):
    add_votes(store, named("A", "B", "ab"))
    (path,) = store.judgments.files()
    path.write_text(path.read_text().replace('"winner":"b"', '"winner":"both"'))
    result = cli("--root", store.root, "ratings")
    assert result.exit_code == 2
    assert f"{path}:2" in result.output


def test_the_maintainer_sees_who_counts_for_how_much_and_the_verdict_names_nobody(store, cli, said):
    entries = sentences(store, 60)
    for name in "AB":
        add_system(store, name, written(name, entries))
    votes = []
    for n, one in enumerate(entries):
        texts = (f"A {one.id}", f"B {one.id}")
        careful = judgment(one, *texts, "b" if n % 7 == 0 else "a", voter=n % 2, seconds=9)
        votes += [careful, judgment(one, *texts, "ab"[n % 2], voter=7, seconds=0)]
    add_votes(store, votes)
    said("voters", cli("--root", store.root, "ratings", "--voters").output)
    voters = json.loads(cli("--root", store.root, "ratings", "--voters", "--json").output)
    assert (voters[-1]["voter"], voters[-1]["hasty"]) == ("voter7", 60)
    assert voters[-1]["worth"] < 1

    shown = cli("--root", store.root, "ratings").output
    assert "60 votes by 2 people. Besides, 60 votes seemed careless" in shown
    assert "voter7" not in shown
