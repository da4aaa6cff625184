import pytest

from tests.handlers.harness import ANA, OWNER, account, raises
from transjury.github import TrackerError
from transjury.records.requests import StoredReport

RUN = "/benchmark model=claude prompt=plain"


def report(bench, state, markdown):
    [request] = bench.store.requests
    made = StoredReport(request=request.id, state=state, markdown=markdown, at=bench.time)
    bench.push(lambda: bench.store.add_report(made))
    bench.sync()


def test_a_run_is_accepted_acknowledged_and_followed_in_one_comment(quiet, said):
    said("status_queued", quiet.ask(f"{RUN}\r\nthanks", by=OWNER))
    [request] = quiet.store.requests
    assert request.words == "model=claude prompt=plain"
    assert quiet.github.comment_reactions == {(int(request.id), "+1")}
    assert quiet.github.dispatched == ["work.yml"]
    report(quiet, "running", "1 of 3")
    assert "1 of 3" in quiet.replies(request.issue)[0]
    report(quiet, "done", "The table")
    status, notice = quiet.replies(request.issue)
    said("status_done", status)
    said("ended", notice)


def test_work_is_woken_again_only_while_a_request_is_unfinished(quiet):
    quiet.ask(RUN, by=OWNER)
    quiet.count()
    assert len(quiet.github.dispatched) == 2
    report(quiet, "failed", "No key")
    quiet.count()
    assert len(quiet.github.dispatched) == 2


@pytest.mark.parametrize("on_pull", [False, True])
def test_an_outsider_cannot_spend(quiet, on_pull):
    on = quiet.github.open_pull("fork", "main", "A change", "") if on_pull else None
    assert "needs write access" in quiet.ask(RUN, by=ANA, on=on)
    assert not list(quiet.store.requests)
    assert not quiet.github.dispatched


def test_spending_is_refused_when_the_permission_check_fails(quiet):
    quiet.tracker.before["can_write"] = raises(TrackerError("502"))
    assert "did not confirm" in quiet.ask(RUN, by=OWNER)
    assert not list(quiet.store.requests)


def test_typos_get_the_nearest_name(quiet, said):
    said("refusal", quiet.ask("/benchmrk", by=OWNER))
    assert "claude" in quiet.ask("/benchmark model=cluade prompt=plain", by=OWNER)
    assert not list(quiet.store.requests)


@pytest.mark.parametrize("hours_later", [0, 30])
def test_an_edited_comment_is_not_answered_again(quiet, hours_later):
    number = quiet.github.create_issue("Runs", "", [], by=OWNER)
    comments = [quiet.github.comment(number, text, by=OWNER) for text in (RUN, "/benchmark x=1")]
    quiet.sync()
    report(quiet, "done", "The table")
    quiet.wait(hours=hours_later)
    quiet.ask("/help")
    for comment in comments:
        quiet.github.edit_comment(comment, f"{RUN} n=2")
    assert quiet.sync() == []
    assert len(list(quiet.store.requests)) == 1


def test_a_pull_requests_prompt_is_stored_as_data(quiet):
    pull = quiet.github.open_pull("better", "main", "A better prompt", "")
    prompt = "Better: {source_lang} {target_lang} {domain} {text}"
    quiet.github.pull_contents[pull] = {"prompts/plain.txt": prompt, "config.yaml": "models: {}"}
    quiet.ask(RUN, by=OWNER, on=pull)
    assert [request.files for request in quiet.store.requests] == [{"prompts/plain.txt": prompt}]


def test_a_schedule_makes_one_request_a_period(quiet):
    quiet.configure(schedule={"benchmark": "model=claude prompt=plain", "every_days": 7})
    for days in (0, 3, 3, 3):
        quiet.wait(days=days)
        quiet.sync()
    ids = sorted(request.id for request in quiet.store.requests)
    assert ids == ["scheduled-benchmark-2027-01-04", "scheduled-benchmark-2027-01-11"]


def test_one_outsider_cannot_make_the_bot_post_without_end(quiet):
    number = quiet.github.create_issue("Chat", "", [], by=ANA)
    for _ in range(60):
        quiet.github.comment(number, "/help", by=ANA)
    quiet.sync()
    assert len(quiet.replies(number)) == 40
    assert quiet.ask("/help", by=account(9))


def test_bots_and_quoted_commands_are_ignored(quiet):
    assert quiet.ask("/help", by=account(9, is_bot=True)) == ""
    assert quiet.ask(f"> {RUN}\n\n```\n{RUN}\n```\n/benchmarks", by=OWNER) == ""
