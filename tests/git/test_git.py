from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.builders import NOW
from transjury.git import GitError, Repository, git, scratch
from transjury.git.lease import Lease, LeaseLostError


@pytest.fixture
def clone(store, tmp_path):
    scratch.start(store.root, tmp_path / "remote.git")

    def make(name):
        git(tmp_path, "clone", "-q", "--depth=1", (tmp_path / "remote.git").as_uri(), name)
        return Repository(tmp_path / name)

    return make


def put(repository, name, text="fact"):
    (repository.root / "results").mkdir(exist_ok=True)
    (repository.root / "results" / name).write_text(text)


def facts(repository):
    return {path.name: path.read_text() for path in (repository.root / "results").iterdir()}


def test_racing_writers_keep_each_fact_once(clone):
    def deliver(number, repository):
        repository.publish("A fact", lambda: put(repository, f"fact-{number % 4}"))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(deliver, range(8), [clone(f"writer-{n}") for n in range(8)]))
    reader = clone("reader")
    git(reader.root, "fetch", "-q", "--unshallow")
    assert len(facts(reader)) == git(reader.root, "log", "--format=%s").count("A fact") == 4


def test_a_rejected_push_is_recomputed_on_the_new_head(clone):
    first, second = clone("first"), clone("second")
    first.publish("One", lambda: put(first, "one"))
    second.publish("Two", lambda: put(second, f"saw-{len(list(second.root.glob('results/*')))}"))
    assert set(facts(clone("reader"))) == {"one", "saw-1"}


def test_files_on_disk_survive_a_race_and_the_first_of_two_namesakes_wins(clone):
    first, second = clone("first"), clone("second")
    put(first, "shared", "first")
    put(second, "shared", "second")
    put(second, "paid")
    assert first.publish_new("One")
    assert second.publish_new("Two")
    assert not second.publish_new("Nothing")
    assert facts(clone("reader")) == {"shared": "first", "paid": "fact"}


def test_results_are_committed_despite_a_gitignore_but_hidden_files_are_not(clone):
    writer = clone("writer")
    (writer.root / "results" / ".journal").mkdir(parents=True)
    for name in (".gitignore", ".journal/unsaved", ".fact.partial", "fact"):
        put(writer, name, "*")
    with pytest.raises(GitError, match="results/fact"):
        writer.require_clean()
    writer.publish_new("One")
    writer.require_clean()
    assert set(facts(clone("reader"))) == {"fact"}


def test_a_refused_push_keeps_paid_files_and_drops_recomputable_ones(clone, tmp_path):
    hook = tmp_path / "remote.git" / "hooks" / "pre-receive"
    hook.write_text("#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    repository = clone("writer")
    with pytest.raises(GitError, match="Could not push"):
        repository.publish("Votes", lambda: put(repository, "votes"))
    put(repository, "paid")
    with pytest.raises(GitError, match="Could not push"):
        repository.publish_new("Outputs")
    assert set(facts(repository)) == {"paid"}


def test_unpushed_commits_are_not_pushed_along(clone):
    repository = clone("writer")
    git(repository.root, "commit", "-q", "--allow-empty", "-m", "Unfinished")
    with pytest.raises(GitError, match="Push them first"):
        repository.pull()


def test_a_lease_has_one_holder_and_passes_its_memo_on(clone):
    first, second = (Lease(clone(n), "sync", n, lambda: NOW, lambda _: False) for n in "ab")
    assert first.is_free()
    assert second.is_free()
    first.renew()
    with pytest.raises(LeaseLostError):
        second.renew()
    assert not second.acquire()
    first.memo = "hello"
    first.release()
    assert second.acquire()
    assert second.memo == "hello"


@pytest.mark.parametrize(("minutes", "finished"), [(16, False), (0, True)])
def test_a_dead_holders_lease_is_taken(clone, minutes, finished):
    assert Lease(clone("a"), "sync", "a", lambda: NOW, lambda _: False).acquire()
    later = NOW + timedelta(minutes=minutes)
    assert Lease(clone("b"), "sync", "b", lambda: later, lambda _: finished).acquire()


def test_a_copy_pushes_nowhere_real(clone, tmp_path):
    repository, other = clone("real"), clone("other")
    other.publish("Newer", lambda: put(other, "newer"))
    (tmp_path / "scratch").mkdir()
    copy = scratch.copy_of(repository, tmp_path / "scratch")
    copy.publish("Pretend", lambda: put(copy, "pretend"))
    assert set(facts(copy)) == {"newer", "pretend"}
    assert set(facts(clone("reader"))) == {"newer"}
