import pytest

from transjury.git import git
from transjury.setup import pinning
from transjury.setup.origin import Origin, of_checkout, public_url


@pytest.mark.parametrize(
    "remote",
    [
        "https://example.org/team/tj.git",
        "git+https://me:s3cret@example.org/team/tj.git",
        "https://me:s3@cret@example.org/team/tj.git?token=s3cret#egg=x",
        "git@example.org:team/tj.git",
        "ssh://git@example.org:2222/team/tj.git",
    ],
)
def test_a_remote_becomes_a_url_without_credentials(remote):
    assert public_url(remote) == "https://example.org/team/tj.git"


def test_a_checkout_names_its_remote_and_whether_that_has_the_commit(tmp_path):
    git(tmp_path, "init", "-q")
    git(tmp_path, "commit", "-q", "--allow-empty", "-m", "First")
    commit = git(tmp_path, "rev-parse", "HEAD")
    assert of_checkout(tmp_path) == Origin(tmp_path.as_uri(), commit)
    git(tmp_path, "remote", "add", "origin", "https://x:s3cret@example.org/tj")
    assert of_checkout(tmp_path) == Origin("https://example.org/tj", commit, unpushed=True)
    git(tmp_path, "update-ref", "refs/remotes/origin/main", commit)
    assert not of_checkout(tmp_path).unpushed
    (tmp_path / "unpacked").mkdir()
    assert of_checkout(tmp_path / "unpacked") == Origin()


def test_an_unknown_origin_is_said_and_can_be_given_later(tmp_path, cli, monkeypatch):
    monkeypatch.setattr(pinning, "installed", lambda stamp: Origin())
    source = tmp_path / pinning.SOURCE
    result = cli("init", tmp_path, "--empty")
    assert "--install-from URL@COMMIT" in result.stderr
    assert not source.exists()
    assert cli("init", tmp_path, "--install-from", "https://example.org/tj").exit_code == 2
    result = cli("init", tmp_path, "--install-from", f"https://s3cret@example.org/tj@{'a' * 40}")
    assert source.read_text() == f"git+https://example.org/tj@{'a' * 40}\n"
    assert "s3cret" not in result.output
