def test_sync_does_not_post_to_github_as_a_person(cli, store):
    result = cli("--root", store.root, "sync")
    assert result.exit_code == 2
    assert "--dry-run" in result.output
