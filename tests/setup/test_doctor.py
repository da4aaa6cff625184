import pytest

from tests.builders import entry
from tests.rigs.github import TOKEN, LoopbackGitHub
from transjury.git import git, scratch
from transjury.records.issues import LABELS
from transjury.setup.generated import stamped
from transjury.store import Store

SOURCE = "https://example.org/transjury@" + "a" * 40
ACTIVE = dict.fromkeys(("sync.yml", "schedule.yml", "work.yml"), "active")
ONLY_PUSH = {"type": "restrict_action_events", "parameters": {"allowed_events": ["push"]}}
ONLY_MEI = {
    "type": "restrict_actions_actors",
    "parameters": {"allowed_actors": [{"id": 7, "type": "User"}]},
}
OTHER_WORKFLOW = {"workflow_path": {"include": [".github/workflows/release*"], "exclude": []}}


def policy(rule, **fields):
    return {"id": 1, "name": "Strict", "enforcement": "active", "rules": [rule]} | fields


@pytest.fixture
def root(cli, tmp_path):
    cli("init", root := tmp_path / "bench", "--empty", "--install-from", SOURCE)
    Store(root).add_seeded("test", [entry()])
    return root


@pytest.fixture
def github():
    with LoopbackGitHub() as github:
        github.labels = {label.name for label in LABELS}
        github.secrets = {"ANTHROPIC_API_KEY"}
        yield github


@pytest.fixture
def doctor(cli, root, github):
    def run(role="admin", **variables):
        token = github.token_of(github.user("mei", role))
        result = cli(
            "--root", root, "doctor", env=github.environ | {"GITHUB_TOKEN": token} | variables
        )
        assert not github.writes
        assert "loopback" not in result.output  # part of every token
        return result

    return run


def lines(result, mark):
    return [line for line in result.output.splitlines() if line.startswith(mark)]


def test_a_sound_set_up_passes(doctor, said):
    result = doctor()
    said("doctor", result.output)
    assert result.exit_code == 0


def test_offline_it_checks_the_files_and_says_what_it_skipped(cli, root):
    result = cli("--root", root, "doctor", env={"OPENAI_API_KEY": "sk-secret"})
    assert result.exit_code == 0
    assert "Ready in this shell: openai." in result.output
    assert "sk-secret" not in result.output
    assert "GITHUB_TOKEN=" in lines(result, "skip")[0]


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"has_issues": False}, "Settings > General > Features > Issues"),
        ({"actions_enabled": False}, "Settings > Actions > General > Actions permissions"),
        ({"actions_may_open_pulls": False}, "Allow GitHub Actions to create and approve pull"),
        ({"labels": {"Vote", "entry", "status"}}, "Missing: exercise."),
        ({"secrets": set()}, "add one of: ANTHROPIC_API_KEY (claude)"),
        ({"pages": None}, "Settings > Pages"),
        ({"pages": "legacy"}, "Settings > Pages"),
        ({"about": {"private": True}}, "private but its Pages site is public"),
        ({"rules": ["deletion", "pull_request"]}, "(pull_request). Under Settings > Secrets"),
        ({"protection": {"lock_branch": {"enabled": True}}}, "add TRANSJURY_TOKEN"),
        ({"protection": {"required_status_checks": {"strict": True}}}, "add TRANSJURY_TOKEN"),
        ({"workflows": ACTIVE | {"work.yml": None}}, "Push .github/workflows/work.yml to main"),
        ({"issue_policy": "COLLABORATORS_ONLY"}, "Only collaborators may open issues"),
        ({"about": {"has_pull_requests": False}}, "Features > Pull requests"),
        ({"about": {"pull_request_creation_policy": "collaborators_only"}}, "may open pull"),
        ({"workflow_policies": [policy(ONLY_PUSH)]}, "blocks schedule.yml on schedule."),
        ({"workflow_policies": [policy(ONLY_MEI)]}, "github-actions[bot] from starting work.yml"),
        (
            {"workflows": ACTIVE | {"schedule.yml": "disabled_inactivity"}},
            "after 60 days without activity. Choose Actions > schedule > Enable workflow",
        ),
    ],
)
def test_each_wrong_setting_is_named(doctor, github, settings, advice):
    vars(github).update(settings)
    result = doctor()
    [failure] = lines(result, "FAIL")
    assert advice in failure
    assert result.exit_code == 1


@pytest.mark.parametrize(
    "settings",
    [
        {"rules": ["deletion", "non_fast_forward"]},
        {"protection": {"lock_branch": {"enabled": False}}},
        {"workflow_policies": [policy(ONLY_PUSH, enforcement="disabled")]},
        {"workflow_policies": [policy(ONLY_MEI, conditions=OTHER_WORKFLOW)]},
        {"pages": None, "variables": {"TRANSJURY_PAGES": "false"}},
        {"about": {"private": True}, "variables": {"TRANSJURY_PAGES": "public"}},
        {"about": {"private": True}, "pages_are_public": False},
        {
            "rules": ["pull_request"],
            "actions_may_open_pulls": False,
            "secrets": {"OPENAI_API_KEY", "TRANSJURY_TOKEN"},
        },
    ],
)
def test_a_setting_that_does_no_harm_passes(doctor, github, settings):
    vars(github).update(settings)
    assert doctor().exit_code == 0


@pytest.mark.parametrize(
    ("name", "old", "new", "advice"),
    [
        ("config.yaml", "domains:", "domians:", "config.yaml"),
        ("data/terms/_seed_test.json", "economics", "economix", "_seed_test.json:"),
        (".github/workflows/sync.yml", "issues: write", "issues: read", "'issues: write' under"),
        (
            ".github/workflows/schedule.yml",
            "  schedule:\n    - cron",
            "  push:\n#",
            "needs 'schedule:'",
        ),
        (".github/workflows/work.yml", "jobs:", "jobs: [", "is not a valid workflow"),
        (".github/transjury/source.txt", "https://example.org", "file://", "--install-from"),
    ],
)
def test_each_wrong_file_is_named(cli, root, name, old, new, advice):
    (root / name).write_text((root / name).read_text("utf-8").replace(old, new), "utf-8")
    [failure] = lines(cli("--root", root, "doctor"), "FAIL")
    assert advice in failure


def test_what_only_an_admin_can_see_is_skipped_and_not_passed(doctor):
    result = doctor("write")
    assert [line.split()[1] for line in lines(result, "skip")] == [
        "Actions",
        "Policies",
        "Pull",
        "Keys",
    ]
    assert result.exit_code == 0


def test_bad_tokens_are_named(doctor, github):
    assert "Set GITHUB_TOKEN" in lines(doctor(GITHUB_TOKEN=TOKEN + "0"), "FAIL")[0]
    weak = github.token_of(github.user("reader", "read"))
    assert "Give TRANSJURY_TOKEN write access" in lines(doctor(TRANSJURY_TOKEN=weak), "FAIL")[0]


def test_the_repository_is_known_from_the_remote(doctor, root, tmp_path):
    scratch.start(root, tmp_path / "remote.git")
    assert "GITHUB_REPOSITORY is not set" in doctor(GITHUB_REPOSITORY=None).output
    git(root, "remote", "set-url", "origin", "git@github.com:example/benchmark.git")
    assert doctor(GITHUB_REPOSITORY=None).exit_code == 0


def test_a_private_repository_is_told_what_the_schedule_costs(doctor, github):
    github.about = {"private": True}
    assert "744 minutes" in doctor().output


def test_a_sync_workflow_that_holds_the_schedule_is_upgraded_only_on_request(cli, root):
    workflows = root / ".github" / "workflows"
    old = "on: {schedule: [cron: 23 * * * *]}\njobs: {}\n"
    (workflows / "sync.yml").write_text(stamped(old))
    (workflows / "schedule.yml").unlink()
    cli("init", root)
    assert not (workflows / "schedule.yml").exists()
    [failure] = lines(cli("--root", root, "doctor"), "FAIL")
    assert "init . --upgrade" in failure
    cli("init", root, "--upgrade", "--install-from", SOURCE)
    assert cli("--root", root, "doctor").exit_code == 0


def test_what_would_lose_a_ballot_is_named(cli, root):
    chooser = root / ".github" / "ISSUE_TEMPLATE" / "config.yml"
    assert "blank_issues_enabled: true" in chooser.read_text()
    chooser.write_text("blank_issues_enabled: false\ncontact_links: []\n")
    assert "blank issues off" in cli("init", root).output
    assert "blank issues off" in lines(cli("--root", root, "doctor"), "FAIL")[0]

    chooser.write_text("contact_links: []\n")
    workflow = root / ".github" / "workflows" / "sync.yml"
    workflow.write_text(workflow.read_text(encoding="utf-8").replace("ballot1", "/"), "utf-8")
    assert "does not start" in lines(cli("--root", root, "doctor"), "FAIL")[0]
