from tests.rigs.github import LoopbackGitHub
from tests.rigs.github.seed import host, term_form


def test_sync_does_not_post_to_github_as_a_person(cli, store):
    result = cli("--root", store.root, "sync")
    assert result.exit_code == 2
    assert "--dry-run" in result.output


def test_a_dry_run_says_what_is_outstanding_and_changes_nothing(cli, tmp_path):
    with LoopbackGitHub(host(tmp_path, open_pairs=1), strict=False) as hub:
        hub.clone(root := tmp_path / "checkout")
        form = hub.open_issue(hub.user("ana"), "New term", term_form("bond", "债券"))
        hub.comment(hub.user("bo"), form, "/translate n=1")
        refs = hub.git("for-each-ref")
        result = cli("--root", root, "sync", "--dry-run", env=hub.environ)
        assert (result.exit_code, hub.writes, hub.git("for-each-ref")) == (0, [], refs)
    for line in ("Would open a pull request", "Would open an issue: A or B?", "Would commit"):
        assert line in result.output
    assert "Up to date" not in result.output
