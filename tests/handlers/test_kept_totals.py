"""A pass that only counts votes reuses the last pass's totals, and comes to the same result."""

import shutil
from dataclasses import replace

import pytest

from tests.builders import add_system, entry
from tests.handlers.harness import ANA, Bench
from tests.handlers.test_recovery import lose_memo
from transjury.analysis import evidence
from transjury.analysis.corpus import Corpus
from transjury.analysis.standings import standings
from transjury.git import git
from transjury.handlers import board
from transjury.store import Store
from transjury.store.record_groups import RecordGroups

ENTRIES = 60


@pytest.fixture
def large(tmp_path, monkeypatch):
    """A benchmark that is large enough for the ratings to take a sample."""
    monkeypatch.setattr(evidence, "SAMPLED_TEXTS", 0)
    monkeypatch.setattr(evidence, "SMALLEST_SAMPLE", 5)
    monkeypatch.setattr("transjury.handlers.posted_review.can_stand", lambda sync_pass: True)
    bench = Bench(tmp_path, entries=ENTRIES)
    some = list(bench.store.entries().values())[10:40]
    bench.push(lambda: add_system(bench.store, "paid:p", [(one, "价") for one in some], cost=0.01))
    bench.sync()
    return bench


@pytest.fixture
def shown(monkeypatch):
    """The standings that each board was made from."""
    found = []
    message = board.message

    def noting_message(template, **values):
        if template == "board":
            found.append(values["standings"])
        return message(template, **values)

    monkeypatch.setattr(board, "message", noting_message)
    return found


def vote(bench):
    bench.github.react(bench.pair(), "rocket", by=ANA)
    bench.count()


def assert_plain(found, store):
    plain = standings(Corpus(store))
    assert found.verdict == plain.verdict
    assert found.by_system == plain.by_system
    assert found.candidates == plain.candidates
    assert found.evidence.rows.tolist() == plain.evidence.rows.tolist()
    assert found.evidence.pool.stands_for.tolist() == plain.evidence.pool.stands_for.tolist()


def test_a_fresh_runner_parses_only_the_sample_and_what_has_votes(large, shown, monkeypatch):
    parsed = set()
    get = RecordGroups.get

    def noting_get(groups, entry_id):
        parsed.add(entry_id)
        return get(groups, entry_id)

    monkeypatch.setattr(RecordGroups, "get", noting_get)
    large.fresh_runner()
    vote(large)
    assert len(large.votes()) == 1
    assert 10 <= len(parsed) <= 15
    assert_plain(shown[-1], large.store)


def test_new_pairs_do_not_make_a_pass_rate_again(large, shown, monkeypatch):
    made = []

    def noting_standings(*given):
        made.append(standings(*given))
        return made[-1]

    monkeypatch.setattr("transjury.analysis.standings.standings", noting_standings)
    vote(large)
    assert large.log.count("Open pairs") == 2
    assert made == shown
    assert_plain(shown[-1], large.store)


def change_prices(store):
    folder = store.outputs
    for name in folder.names():
        folder.replace(name, [replace(one, cost=0.5) for one in folder.get(name)])


def edit_sources(store):
    entries = list(store.entries().values())[15:30]
    store.update_entries(one.model_copy(update={"source": one.id}) for one in entries)


def add_newcomer(store):
    entries = list(store.entries().values())[:20]
    add_system(store, "new:p", [(one, "新") for one in entries], cost=0.02)


def add_entry(store):
    store.add_seeded("a", [entry("term-new")])


@pytest.mark.parametrize("change", [change_prices, edit_sources, add_newcomer, add_entry])
def test_a_change_to_the_texts_renews_the_totals(large, shown, change):
    vote(large)
    large.push(lambda: change(large.store))
    large.sync()
    assert_plain(shown[-1], large.store)


def test_a_change_that_overtakes_a_pass_renews_the_totals(large, shown, tmp_path):
    other = Store(shutil.copytree(large.store.root, tmp_path / "other"))
    change_prices(other)
    git(other.root, "commit", "-q", "--all", "-m", "Correct the prices")
    large.github.react(large.pair(), "rocket", by=ANA)
    large.wait(minutes=61)

    def push_once(*args):
        del large.tracker.before["comments_since"]
        git(other.root, "pull", "-q", "--rebase", "origin", "main")
        git(other.root, "push", "-q", "origin", "main")

    large.tracker.before["comments_since"] = push_once
    assert not large.attempt().failures
    assert {one.cost for one in large.store.outputs} == {0.5}
    assert_plain(shown[-1], large.store)


def test_without_the_memo_the_totals_are_worked_out_again(large, shown):
    lose_memo(large)
    vote(large)
    assert_plain(shown[-1], large.store)


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_text("{")])
def test_lost_scores_are_stored_again_though_no_text_changed(bench, damage):
    bench.sync()
    before = list(bench.store.scores)
    bench.push(lambda: damage(bench.store.scores.files()[0]))
    bench.sync()
    assert list(bench.store.scores) == before
