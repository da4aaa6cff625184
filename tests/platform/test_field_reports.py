"""What GitHub has done to other bots, through `transjury sync` and real PyGithub."""

from contextlib import ExitStack
from datetime import UTC, datetime
from itertools import count
from types import SimpleNamespace

import pytest

from tests.rigs.github import Fault, LoopbackGitHub
from tests.rigs.github.seed import host, term_form
from tests.rigs.github.state import ACTIONS, GHOST
from transjury.cli import environment
from transjury.cli import sync as sync_command
from transjury.handlers import write_limits
from transjury.store import Store


@pytest.fixture
def start(cli, tmp_path, monkeypatch):
    """Host a benchmark. Each `sync` is a new workflow run, on the loopback GitHub's clock."""
    runs = count(1)

    def start(entries=6, open_pairs=2):
        remote = host(tmp_path, entries, open_pairs=open_pairs)
        github = stack.enter_context(LoopbackGitHub(remote))
        monkeypatch.setattr(environment, "now", lambda: datetime.now(UTC) + github.ahead)
        monkeypatch.setattr(sync_command, "time", SimpleNamespace(sleep=github.wait))

        def sync(exit_code=0):
            root = github.clone(tmp_path / (run := str(next(runs))))
            own = {"GITHUB_RUN_ID": run, "GITHUB_OUTPUT": str(tmp_path / "output")}
            result = cli("--root", root, "sync", env=github.environ | own)
            assert result.exit_code == exit_code, result.output
            return result.output

        github.sync = sync
        github.stored = lambda: Store(github.clone(tmp_path / f"look-{next(runs)}"))
        return github

    with ExitStack() as stack:
        yield start


@pytest.fixture
def github(start):
    """Two open pairs."""
    (github := start()).sync()
    return github


def vote_on_each_pair(github):
    pairs, mei = github.labelled("vote"), github.user("mei")
    for pair in pairs:
        github.react(mei, pair, "rocket")
    github.wait(minutes=61)
    return pairs


def voted_issues(github):
    return sorted(vote.issue for vote in github.stored().judgments)


def replies(issue):
    return [comment.body for comment in issue.comments if comment.user == ACTIONS]


def test_a_forbidden_pull_request_leaves_a_branch_and_is_opened_later(github):
    github.actions_may_open_pulls = False
    form = github.open_issue(github.user("mei"), body=term_form("inflation", "通货膨胀"))
    github.sync()
    [branch] = set(github.branches()) - {"main"}
    [reply] = replies(form)
    assert "Allow GitHub Actions to create and approve pull requests" in reply
    assert f"{github.url}/compare/main...{branch}" in reply
    github.actions_may_open_pulls = True
    github.sync()
    [pull], [reply] = github.pulls(), replies(form)
    assert pull.head == branch
    assert f"#{pull.number}" in reply


def test_the_branch_moves_between_checkout_and_push(github):
    pairs = vote_on_each_pair(github)
    github.before("POST /graphql", lambda: github.push({"notes.md": "Meanwhile"}))
    github.sync()
    assert voted_issues(github) == [pair.number for pair in pairs]
    assert github.git("show", "main:notes.md") == "Meanwhile"


@pytest.mark.parametrize("refs", ["refs/*", "refs/heads/main"])
def test_refused_pushes_fail_the_run_and_close_nothing(github, refs):
    pairs = vote_on_each_pair(github)
    github.refuse_pushes(refs)
    advice = "TRANSJURY_TOKEN" if refs == "refs/heads/main" else "Allow refs/transjury"
    assert advice in github.sync(exit_code=1)
    assert all(pair.open and not replies(pair) for pair in pairs)
    github.refuse_pushes(None)
    github.sync()
    assert voted_issues(github) == [pair.number for pair in pairs]


def test_a_locked_issue_keeps_its_votes_and_the_others_go_on(github):
    locked, other = vote_on_each_pair(github)
    github.before("POST .*/comments", lambda: github.edit(locked, locked=True))
    github.sync()
    assert voted_issues(github) == [locked.number, other.number]
    assert (len(replies(locked)), len(replies(other)), other.open) == (0, 1, False)


def test_one_run_catches_up_on_those_that_never_started(github):
    desk, ana = github.open_issue(None), github.user("ana")
    github.comment(ana, desk, "/help")
    pairs = vote_on_each_pair(github)
    github.wait(days=9)
    form = github.open_issue(ana, body=term_form("inflation", "通货膨胀"))
    github.sync()
    assert voted_issues(github) == [pair.number for pair in pairs]
    assert (len(replies(desk)), len(replies(form)), len(github.labelled("vote"))) == (1, 1, 2)


@pytest.mark.parametrize("status", [502, None])
def test_a_post_that_is_stored_and_then_fails_exists_once(start, status):
    github = start()
    github.comment(mei := github.user("mei"), desk := github.open_issue(None), "/help")
    form = github.open_issue(mei, body=term_form("inflation", "通货膨胀"))
    for path in ("issues", "issues/1/comments", "pulls", "labels"):
        github.fail(f"POST .*/{path}", status=status, after=True)
    github.sync(exit_code=1)
    github.sync()
    assert [len(pair.reactions) for pair in github.labelled("vote")] == [4, 4]
    assert (len(replies(desk)), len(replies(form)), len(github.pulls())) == (1, 1, 1)


def test_300_open_pairs_keep_to_the_write_limits_and_are_read_by_the_page(start):
    github = start(entries=300, open_pairs=300)
    github.strict = False  # for speed: the other tests check these same requests
    for _ in range(5):
        github.sync()
        github.wait(minutes=61)
    assert [len(pair.reactions) for pair in github.labelled("vote")] == [4] * 300
    assert {call.status for call in github.writes} <= {200, 201}
    github.calls.clear()
    github.sync()
    assert len(github.calls) == 6  # four pages of open issues, the closed ones, and the comments


def test_an_idle_pass_makes_three_requests_and_changes_nothing(github, tmp_path):
    refs = github.git("for-each-ref")
    github.calls.clear()
    github.sync()
    asked = [call.path.rpartition("/")[2] for call in github.calls]
    assert asked == ["graphql", "graphql", "comments"]
    assert github.git("for-each-ref") == refs
    assert (tmp_path / "output").read_text().split() == ["changed=true", "changed=false"]


@pytest.mark.parametrize("kind", ["rest", "graphql", "content"])
def test_a_rate_limit_puts_work_off_and_loses_none(github, kind):
    pairs = vote_on_each_pair(github)
    with pytest.MonkeyPatch.context() as limited:
        if kind == "content":
            limited.setitem(github.content_limits, 60, 3)
        else:
            limited.setitem(github.hourly_limits, kind, 0)
        assert "A later pass goes on" in github.sync()
    assert sum(call.status == 403 for call in github.calls) <= 1  # it stops asking
    github.sync()
    assert voted_issues(github) == [pair.number for pair in pairs]
    assert [(pair.open, len(replies(pair))) for pair in pairs] == [(False, 1)] * 2
    assert len(github.labelled("vote")) == 2


def test_more_than_100_reactions_and_comments_all_count(github):
    pair = github.labelled("vote")[0]
    for nobody in (None, GHOST, github.user("lint[bot]", bot=True), github.user("new", days_old=2)):
        github.react(nobody, pair, "eyes")
        github.comment(nobody, pair, "/vote tie")
    for number in range(130):
        github.react(github.user(f"clicker{number}"), pair, "rocket")
        github.comment(github.user(f"typist{number}"), pair, "/vote b")
    github.wait(minutes=61)
    github.calls.clear()
    github.sync()
    assert sorted(vote.winner for vote in github.stored().judgments) == ["a"] * 130 + ["b"] * 130
    assert len(github.calls) < 40  # none for each voter


def test_a_pair_closed_or_deleted_by_hand_is_replaced(github):
    closed, deleted = vote_on_each_pair(github)
    github.edit(closed, open=False)
    github.delete(deleted)
    github.sync()
    assert voted_issues(github) == [closed.number]
    assert len(github.labelled("vote")) == 2


def test_many_pairs_open_although_the_bots_reactions_have_no_user(start, monkeypatch):
    monkeypatch.setattr(write_limits, "WRITES_AN_HOUR", 18)
    github = start(open_pairs=6)
    github.names_reacting_bots = False
    github.sync()
    assert len([pair for pair in github.stored().pairs if pair.issue]) == 2
    github.wait(minutes=62)
    github.sync()
    github.wait(minutes=62)
    assert "Up to date" in github.sync()
    assert all(pair.issue for pair in github.stored().pairs)
    assert len([call for call in github.writes if call.path.endswith("/reactions")]) == 6 * 4


def test_half_an_emoji_stops_nothing(github):
    first, second = github.labelled("vote")
    mei = github.user("mei")
    github.comment(mei, first, "/vote a nice \ud83d")
    github.comment(mei, second, "/vote b")
    form = github.open_issue(mei, "New term \udc00", term_form("bond \ud83d", "债券"))
    github.comment(mei, chat := github.open_issue(mei), "/help")
    github.wait(minutes=61)
    github.sync()
    assert sorted(vote.note for vote in github.stored().judgments) == ["", "nice \ufffd"]
    assert [form.comments[-1].user, chat.comments[-1].user] == [ACTIONS, ACTIONS]


def test_an_issue_that_cannot_be_read_leaves_the_others_alone(github):
    first, second = vote_on_each_pair(github)
    github.comment(github.user("ana"), chat := github.open_issue(None), "/tally")
    for _ in range(101):
        github.comment(None, first, "Hello")

    def fail_its_second_page(call):
        if call.path == "/graphql" and call.body["variables"].get("number") == first.number:
            return Fault(400)
        return None

    github.interfere = fail_its_second_page
    assert f"Issue {first.number} could not be read" in github.sync(exit_code=1)
    assert voted_issues(github) == [second.number]
    assert first.open
    assert chat.comments[-1].user == ACTIONS
    github.interfere = lambda call: None
    github.sync()
    assert voted_issues(github) == [first.number, second.number]


def test_a_malformed_comment_stops_no_other_and_is_answered_once_it_is_readable(
    github, monkeypatch
):
    mei = github.user("mei")
    desk = github.open_issue(mei)
    malformed = github.comment(mei, desk, "/help")
    github.wait(hours=1)
    github.comment(mei, desk, "/stats")
    github.wait(hours=1)
    serve = github.serve

    def serve_without_a_time(call):
        status, body, headers = serve(call)
        if call.path.endswith("issues/comments"):
            for comment in body:
                if comment["id"] == malformed.id:
                    comment["updated_at"] = None
        return status, body, headers

    with monkeypatch.context() as patch:
        patch.setattr(github, "serve", serve_without_a_time)
        assert f"Comment {malformed.id}" in github.sync(exit_code=1)
    assert len(replies(desk)) == 1
    github.sync()
    assert len(replies(desk)) == 2
