"""A decision in a terminal: made by `import votes`, and kept when more votes arrive."""

import json

import pytest

from tests.builders import entry, output, system
from tests.runs.harness import configure

ENTRIES = [entry(f"sentence-{n}", f"Price {n} rose.", "") for n in range(30)]


@pytest.fixture
def run(cli, store):
    """Run a command on a benchmark that compares two imported systems."""

    def run(*words):
        result = cli("--root", store.root, *words)
        assert result.exit_code == 0, result.output
        return result.output

    store.add_seeded("test", ENTRIES)
    for name, ending in (("Old one", "上涨了。"), ("new", "涨了。"), ("third", "高了。")):
        made = system(name, kind="imported")
        store.systems.add(made.id, [made])
        outputs = [output(made, one, f"价格{n}{ending}") for n, one in enumerate(ENTRIES)]
        store.outputs.add(f"{made.id}/all", outputs)
    configure(store, "production: Old one")
    run("compare", "new", "judge=false")
    return run


def vote(run, store, winner, voters, entries=ENTRIES):
    rows = ["entry,system_a,system_b,winner,voter"]
    for voter in voters:
        rows += [f"{one.id},Old one,new,{winner},{voter}" for one in entries]
    path = store.root.parent / "votes.csv"
    path.write_text("\n".join(rows))
    return run("import", "votes", path)


def verdict(run):
    return json.loads(run("ratings", "--json"))["verdict"]


@pytest.mark.parametrize("voters", [[], ["ana"]], ids=["open", "decided"])
def test_the_scope_is_said_once_wherever_the_verdict_is_shown(run, store, tmp_path, voters):
    scope = "This is about the sentences."
    assert scope not in run("compare", "new", "type=sentence", "judge=false")
    if voters:
        assert scope in vote(run, store, "b", voters)
    assert len(list(store.decisions)) == len(voters)
    assert scope in run("ratings")

    run("site", "--out", tmp_path / "site")
    first_page = (tmp_path / "site" / "index.html").read_text(encoding="utf-8")
    for shown in (first_page, run("compare")):
        assert "Which should we ship for the sentences" in shown
        assert scope not in shown


def test_votes_show_progress_and_then_the_answer(run, store):
    assert "5 votes by one person" in vote(run, store, "b", ["ana"], ENTRIES[:5])
    assert not list(store.decisions)
    shown = vote(run, store, "b", ["bo", "cy"])
    assert "Switch to new" in shown
    assert "set 'production: new' in config.yaml" in shown
    [decision] = store.decisions
    assert (decision.ship, decision.votes, decision.voters) == ("new", 65, 3)
    assert f"This was decided on {decision.at.date()}." in run("compare", "new", "judge=false")
    assert len(list(store.comparisons)) == 1

    store.config_path.write_text(store.config_path.read_text().replace("Old one", "new"))
    assert "and the switch has been made" in run("compare")


def test_later_votes_change_the_decision_only_when_it_is_asked_again(run, store):
    vote(run, store, "b", ["ana", "bo"])
    assert "The evidence now favours Old one" in vote(run, store, "a", [f"v{n}" for n in range(20)])
    assert (verdict(run)["ship"], verdict(run)["votes"]) == ("new", 60)
    assert "Keep Old one" in run("compare", "new", "judge=false")
    assert sorted(decision.ship for decision in store.decisions) == ["Old one", "new"]


@pytest.mark.parametrize("change", ["voting: {excluded: [ana, bo]}", "retired: [new]"])
def test_a_decision_lapses_with_its_voters_or_its_system(run, store, change):
    vote(run, store, "b", ["ana", "bo"])
    assert verdict(run)["ship"] == "new"
    configure(store, change)
    assert verdict(run)["ship"] is None


def test_shipping_the_winner_leaves_the_decision_as_it_was(run, store):
    vote(run, store, "b", ["ana", "bo"])
    store.config_path.write_text(store.config_path.read_text().replace("Old one", "new"))
    shown = run("compare")
    assert "Switch to new: it is better than Old one" in shown
    assert "There is nothing to change." in shown
