"""The tracker through real PyGithub, one method at a time."""

from datetime import timedelta

import pytest

from tests.rigs.github import TOKEN, LoopbackGitHub
from tests.rigs.github.state import ACTIONS, GHOST
from transjury.cli.github import connect
from transjury.git import scratch
from transjury.github import ForbiddenError, RateLimitError, TrackerError, api
from transjury.records.errors import UserError
from transjury.records.issues import PAIR_LABEL

WRITES = {
    "create_issue": ("Title", "Body", ["vote"]),
    "edit_issue": (1, "Title", "Body"),
    "close_issue": (1,),
    "comment": (1, "Body"),
    "edit_comment": (5_000_000_000, "Body"),
    "react": (1, "rocket"),
    "react_to_comment": (5_000_000_000, "+1"),
    "create_label": (PAIR_LABEL,),
    "open_pull": ("topic", "main", "Title", "Body"),
    "dispatch": ("work.yml", "main"),
}


@pytest.fixture
def github(monkeypatch, store, tmp_path):
    monkeypatch.setattr(api, "_READ_TRIES", [(0, size) for _, size in api._READ_TRIES])
    scratch.start(store.root, tmp_path / "remote.git")
    with LoopbackGitHub(tmp_path / "remote.git") as github:
        for name, value in github.environ.items():
            monkeypatch.setenv(name, value)
        yield github


@pytest.fixture
def tracker(github):
    return connect()


def test_200_open_pairs_take_three_requests(github, tracker):
    mei = github.user("mei")
    for _ in range(201):
        github.react(mei, github.open_issue(ACTIONS, body="通胀", labels=["vote"]), "rocket")
    github.open_pull(mei, {"a.txt": "a"})
    issues = tracker.open_issues()
    assert [issue.number for issue in issues] == list(range(1, 202))
    assert {(i.body, i.labels, i.reactions[0].author.created) for i in issues} == {
        ("通胀", ("vote",), mei.created)
    }
    assert len(github.calls) == 3


def test_inner_pages_are_followed(github, tracker):
    pull = github.open_pull(None, {"a.txt": "a"})
    for post in (github.open_issue(ACTIONS), pull):
        for number in range(205):
            github.react(voter := github.user(f"v{post.number}-{number}"), post, "eyes")
            github.comment(voter, post, "/vote a")
    for issue in (*tracker.open_issues(), tracker.issue(pull.number)):
        assert len({reaction.author.id for reaction in issue.reactions}) == 205
        assert len({comment.id for comment in issue.comments}) == 205
        assert issue.comments[-1].on_pull == (issue.number == pull.number)
    assert len(github.calls) == 10


def test_ours_goes_by_id_and_deleted_accounts_are_nobody(github, monkeypatch):
    app, other_app = github.user("helper[bot]", bot=True), github.user("other[bot]", bot=True)
    monkeypatch.setenv("GITHUB_TOKEN", github.token_of(app))
    issue = github.open_issue(GHOST, body=None)
    for user in (ACTIONS, app, other_app, github.user("github-actions"), GHOST, None):
        github.comment(user, issue, "Hello")
        github.react(user, issue, "+1")
    [read] = connect().open_issues()
    assert (read.author, read.body) == (None, "")
    for posts in (read.comments, read.reactions, connect().comments_since(None)):
        assert [post.ours for post in posts] == [True, True, False, False, False, False]
        bots = [post.author and post.author.is_bot for post in posts]
        assert bots == [True, True, True, False, None, None]


def test_a_comment_says_who_edited_it_and_whether_it_is_hidden(github, tracker):
    mei, issue = github.user("mei"), github.open_issue(None)
    comments = [github.comment(mei, issue, "/vote a") for _ in range(4)]
    github.wait(minutes=1)
    for editor, comment in zip((mei, github.user("admin"), None), comments, strict=False):
        github.edit_comment(editor, comment, "/vote b")
    comments[3].hidden = True
    read = tracker.issue(1).comments
    assert [comment.edited_by_other for comment in read] == [False, True, True, False]
    assert [comment.hidden for comment in read] == [False, False, False, True]
    assert [comment.updated for comment in read] == [comment.updated for comment in comments]


@pytest.mark.parametrize("seconds_apart", [0, 0.3, 5])
def test_comments_since_is_complete_and_includes_its_start(github, tracker, seconds_apart):
    issue = github.open_issue(None)
    github.comment(None, issue, "Too old")
    github.wait(5)
    comments = []
    for _ in range(250):
        comments.append(github.comment(None, issue, "New"))
        github.wait(seconds_apart)
    listed = tracker.comments_since(comments[0].created)
    assert [comment.id for comment in listed] == [comment.id for comment in comments]


def test_a_deletion_between_pages_hides_no_other_comment(github, tracker):
    issue = github.open_issue(None)
    for _ in range(150):
        github.comment(None, issue, "/help")
        github.wait(5)
    github.before("GET .*", lambda: None)
    github.before("GET .*", lambda: github.delete_comment(issue.comments[0]))
    assert len(tracker.comments_since(None)) == 150


def test_own_closed_issues(github, tracker):
    for user in (ACTIONS, ACTIONS, github.user("mei")):
        github.wait(hours=1)
        github.edit(github.open_issue(user), open=False)
    github.open_issue(ACTIONS)
    assert [issue.number for issue in tracker.own_closed_issues(None)] == [1, 2]
    [recent] = tracker.own_closed_issues(github.now() - timedelta(minutes=90))
    assert (recent.number, recent.open) == (2, False)


def test_a_deleted_issue_is_none_but_a_missing_repository_is_an_error(github, monkeypatch):
    github.delete(github.open_issue(None))
    assert connect().issue(1) is None
    monkeypatch.setenv("GITHUB_REPOSITORY", "example/other")
    with pytest.raises(TrackerError, match="Could not resolve to a Repository"):
        connect().issue(1)


def test_access_is_asked_of_github(github, tracker):
    people = [github.user(f"p-{role}", role) for role in ("admin", "write", "read", None)]
    assert [tracker.can_write(p.login) for p in people] == [True, True, False, False]
    assert [tracker.is_collaborator(p.login) for p in people] == [True, True, True, False]
    assert tracker.account("p-read").created == people[2].created
    with pytest.raises(TrackerError, match="404"):
        tracker.can_write("nobody")


def test_labels_and_runs(github, tracker):
    github.labels = {f"label {number}" for number in range(130)}
    github.runs = {"1": "in_progress", "2": "completed"}
    assert tracker.label_names() == github.labels
    assert [tracker.run_finished(run) for run in "123"] == [False, True, True]


def test_pull_files_are_read_at_the_head(github, tracker):
    noise = {f"notes/{number}.md": "x" for number in range(120)}
    files = {"prompts/新 #1.txt": "\ufeff译\r\n{text}", "config.yaml": None} | noise
    pull = github.open_pull(None, files)
    read = tracker.pull_files(pull.number, lambda path: not path.startswith("notes/"))
    assert read == {"prompts/新 #1.txt": "译\n{text}"}
    assert tracker.open_pull_for(pull.head) == pull.number
    assert tracker.open_pull_for("other") is None


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({f"{number}.txt": "x" for number in range(21)}, "the limit is 20"),
        ({"big.txt": "x" * 2_000_000}, "big.txt must be a file of at most 1,000,000 bytes"),
        ({"gbk.txt": "通胀".encode("gbk")}, "gbk.txt is not UTF-8"),
    ],
)
def test_pull_files_refuses_what_it_cannot_use(github, tracker, files, problem):
    with pytest.raises(UserError, match=problem):
        tracker.pull_files(github.open_pull(None, files).number, lambda path: True)
    assert len(github.calls) <= 2


@pytest.mark.parametrize("name", WRITES)
def test_a_write_is_one_request_even_when_it_fails(github, tracker, name):
    github.comment(None, github.open_issue(None), "Hello")
    github.git("branch", "topic", "main")
    for status in (502, None):
        github.fail(".*", status=status, headers={"retry-after": "0"})
        with pytest.raises(TrackerError):
            getattr(tracker, name)(*WRITES[name])
    getattr(tracker, name)(*WRITES[name])
    assert [call.status and call.status // 100 for call in github.calls] == [None, None, 2]


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 502},
        {"status": None},
        {"status": 200, "body": '{"data": {"vie'},
        {"status": 200, "body": {"data": {"viewer": None}, "errors": [{"message": "Timeout"}]}},
    ],
)
def test_a_read_is_tried_again_in_smaller_pages_then_given_up(github, tracker, fault):
    github.open_issue(None)
    github.fail(".*", times=3, **fault)
    assert len(tracker.open_issues()) == 1
    assert [call.body["variables"]["size"] for call in github.calls] == [100, 100, 25, 5]
    github.fail(".*", times=4, **fault)
    with pytest.raises(TrackerError):
        tracker.open_issues()


@pytest.mark.parametrize(
    ("status", "body", "kind"),
    [
        (401, {"message": f"Bad credentials: {TOKEN}"}, TrackerError),
        (403, {"message": "Resource not accessible by integration"}, ForbiddenError),
        (403, {"message": "API rate limit exceeded for installation."}, RateLimitError),
        (403, {"message": "You have exceeded a secondary rate limit."}, RateLimitError),
        (429, "", RateLimitError),
        (422, {"message": "Failed", "errors": ["was submitted too quickly"]}, RateLimitError),
        (410, {"message": "Issues are disabled for this repo"}, ForbiddenError),
        (307, {"message": "Moved"}, TrackerError),
        (200, {"errors": [{"type": "RATE_LIMITED", "message": "Slow down"}]}, RateLimitError),
        (200, {"errors": [{"type": "FORBIDDEN", "message": TOKEN}]}, ForbiddenError),
    ],
)
def test_a_refusal_is_told_apart_at_once_and_shows_no_token(github, tracker, status, body, kind):
    github.fail(".*", status=status, body=body)
    with pytest.raises(TrackerError) as caught:
        tracker.open_issues()
    assert caught.type is kind
    assert TOKEN not in str(caught.value)
    assert len(github.calls) == 1


def test_a_missing_permission_is_not_taken_for_a_locked_issue(github, tracker):
    github.edit(github.open_issue(None), locked=True)
    with pytest.raises(ForbiddenError):
        tracker.comment(1, "Hello")
    github.fail(".*", status=403, body={"message": "Resource not accessible by integration"})
    with pytest.raises(TrackerError, match="issues: write") as caught:
        tracker.comment(1, "Hello")
    assert caught.type is TrackerError


@pytest.mark.parametrize(
    ("name", "value", "problem"),
    [
        ("GITHUB_TOKEN", "", "GITHUB_TOKEN is not set"),
        ("GITHUB_TOKEN", "ghp_se\ncret", "GITHUB_TOKEN is malformed"),
        ("GITHUB_REPOSITORY", "benchmark", "GITHUB_REPOSITORY is malformed.*OWNER/NAME"),
        ("GITHUB_API_URL", "127.0.0.1", "GITHUB_API_URL is malformed"),
    ],
)
def test_connect_names_the_variable_to_set(github, monkeypatch, name, value, problem):
    monkeypatch.setenv(name, value)
    with pytest.raises(UserError, match=problem) as caught:
        connect()
    assert "cret" not in str(caught.value)
