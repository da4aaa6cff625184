import json
import re
from unittest.mock import Mock

import pytest

from tests.handlers.harness import ANA, BO, account, form, raises
from transjury.git import git
from transjury.github import ForbiddenError, TrackerError
from transjury.handlers import entries


def submit(bench, body, by=ANA):
    number = bench.github.create_issue("New entry", body, [], by=by)
    bench.sync()
    return number


def proposed(bench, number):
    branch = f"transjury/entry-{number}"
    [path] = git(bench.remote, "diff", "--name-only", f"main...{branch}").split()
    return json.loads(git(bench.remote, "show", f"{branch}:{path}"))["entries"][0]


def test_a_form_becomes_a_pull_request_that_credits_its_author(quiet, said):
    body = form(Accepted_alternatives="通胀、物价上涨", Context_sentence="Inflation rose.")
    number = submit(quiet, body)
    entry = proposed(quiet, number)
    assert entry["id"] == f"term-issue-{number}"
    assert entry["alternatives"] == ["通胀", "物价上涨"]
    assert entry["author"] == {"login": "ana", "id": 2}
    assert "Co-authored-by: ana <2+ana@" in git(quiet.remote, "log", f"transjury/entry-{number}")
    [pull] = quiet.github.pulls
    said("entry_pull", quiet.github.issues[pull].body)
    said("entry_accepted", *quiet.replies(number))


def test_a_paragraphs_features_are_detected(quiet):
    cell = "\n\n```{code-cell} python\nx = 1\n```"
    body = form("paragraph", f"Set $x$ as in {{eq}}`a`.{cell}", f"按 {{eq}}`a` 设定 $x$。{cell}")
    entry = proposed(quiet, submit(quiet, body))
    assert set(entry["features"]) == {"math", "code", "directives", "roles"}


def test_a_bad_form_gets_one_reply_that_an_edit_updates(quiet, said):
    number = submit(quiet, form(source="Price  Index 1", reference="", Domain="economy"))
    said("entry_problems", *quiet.replies(number))
    assert not quiet.github.pulls
    quiet.github.edit_issue(number, "New entry", form())
    quiet.sync()
    [reply] = quiet.replies(number)
    assert "is ready in" in reply


def test_an_edit_updates_the_same_pull_request_after_the_branch_has_moved(quiet):
    number = submit(quiet, form())
    quiet.configure(budget={"per_month": 1})
    quiet.github.edit_issue(number, "New entry", form(reference="通胀"))
    quiet.sync()
    [pull] = quiet.github.pulls
    assert proposed(quiet, number)["reference"] == "通胀"
    assert "<code>通胀</code>" in quiet.github.issues[pull].body


def test_two_open_forms_cannot_add_the_same_entry(quiet):
    first, second = submit(quiet, form()), submit(quiet, form(source="INFLATION"), by=BO)
    assert f"Issue {first} already proposes" in quiet.replies(second)[0]
    assert len(quiet.github.pulls) == 1


def test_texts_that_do_not_line_up_are_refused(quiet):
    number = submit(quiet, form("sentence", "Let $x$ be the price.", "设 $y$ 为价格。"))
    assert "fixing" in quiet.replies(number)[0]
    assert not quiet.github.pulls


def test_a_forbidden_pull_request_keeps_its_branch_and_is_opened_later(quiet, said):
    quiet.tracker.before["open_pull"] = raises(ForbiddenError("403"))
    number = quiet.github.create_issue("New entry", form(), [], by=ANA)
    assert quiet.attempt().failures == []
    said("entry_blocked", *quiet.replies(number))
    assert proposed(quiet, number)["source"] == "inflation"
    quiet.tracker.before.clear()
    quiet.sync()
    assert len(quiet.github.pulls) == len(quiet.replies(number)) == 1


def test_a_merged_entry_closes_its_issue(quiet):
    number = submit(quiet, form())
    git(quiet.store.root, "pull", "-q", "--no-rebase", "origin", f"transjury/entry-{number}")
    git(quiet.store.root, "push", "-q", "origin", "main")
    quiet.sync()
    assert not quiet.github.issues[number].open
    assert f"term-issue-{number}" in quiet.store.entries()


def test_other_issues_are_left_alone(quiet):
    numbers = [submit(quiet, body) for body in ("", "### Domain\n\nA question")]
    assert [quiet.replies(number) for number in numbers] == [[], []]


def test_a_bots_form_is_left_alone(quiet):
    assert quiet.replies(submit(quiet, form(), by=account(9, is_bot=True))) == []


def test_a_second_form_goes_ahead_once_the_first_is_closed(quiet):
    first, second = submit(quiet, form()), submit(quiet, form(), by=BO)
    quiet.github.close_issue(first)
    quiet.sync()
    assert "is ready in" in quiet.replies(second)[0]


def test_a_new_domain_reopens_only_the_forms_that_wanted_it(quiet):
    submit(quiet, form())
    waiting = submit(quiet, form(source="bond", Domain="finance"))
    quiet.settings["domains"].append("finance")
    quiet.configure()
    assert quiet.sync() == ["open_pull", "edit_comment"]
    assert "is ready in" in quiet.replies(waiting)[0]


@pytest.mark.parametrize("invalid", [form(source=""), "Never mind."])
def test_a_form_edited_to_be_invalid_loses_its_pull_request(quiet, invalid):
    number = submit(quiet, form())
    quiet.github.edit_issue(number, "New entry", invalid)
    quiet.tracker.after["close_issue"] = raises(TrackerError("502"), times=1)
    assert quiet.attempt().failures
    quiet.sync()
    assert quiet.github.open_pull_for(f"transjury/entry-{number}") is None
    assert "is ready in" not in quiet.replies(number)[0]
    quiet.github.edit_issue(number, "New entry", form(reference="通胀"))
    quiet.sync()
    pull = quiet.github.open_pull_for(f"transjury/entry-{number}")
    [reply] = quiet.replies(number)
    assert f"is ready in #{pull}" in reply
    assert proposed(quiet, number)["reference"] == "通胀"


@pytest.mark.parametrize(
    ("title", "labels", "link"),
    [
        ("New term", [], "term.yml"),
        ("new Sentence：prices", [], "sentence.yml"),
        ("inflation", ["entry"], "paragraph.yml"),
    ],
)
def test_an_issue_from_the_mobile_app_is_told_how_to_propose(quiet, title, labels, link):
    number = quiet.github.create_issue(title, "inflation = 通胀", labels, by=ANA)
    other = quiet.github.create_issue("New terms of use", "", [], by=ANA)
    quiet.sync()
    [reply] = quiet.replies(number)
    assert f"issues/new?template={link}" in reply
    assert quiet.replies(other) == []


def test_the_headings_in_that_reply_make_a_valid_form(quiet, said):
    number = quiet.github.create_issue("New term", "", [], by=ANA)
    quiet.sync()
    said("entry_no_form", *quiet.replies(number))
    headings = re.findall("(?m)^### .*", quiet.replies(number)[0])
    typed = zip(headings, ["bond", "债券", "Economics", "basic"], strict=True)
    quiet.github.edit_issue(number, "New term", "\n".join("\n".join(field) for field in typed))
    quiet.sync()
    [reply] = quiet.replies(number)
    assert "is ready in" in reply


def test_each_open_form_is_parsed_once_a_pass(quiet, monkeypatch):
    for source in ("bond", "BOND", "yield"):
        quiet.github.create_issue("New entry", form(source=source), [], by=ANA)
    read_fields = Mock(wraps=entries.read_fields)
    monkeypatch.setattr(entries, "read_fields", read_fields)
    assert quiet.attempt().failures == []
    assert (len(quiet.github.pulls), read_fields.call_count) == (2, 3)


def test_a_pull_request_that_is_merged_during_a_pass_is_not_opened_again(quiet):
    number = submit(quiet, form())
    [pull] = quiet.github.pulls

    def merge(branch):
        git(quiet.remote, "update-ref", "refs/heads/main", f"refs/heads/{branch}")
        quiet.github.close_issue(pull)

    quiet.github.edit_issue(number, "New entry", form(reference="通胀"))
    quiet.tracker.before["open_pull_for"] = merge
    assert quiet.attempt().failures == []
    quiet.sync()
    assert list(quiet.github.pulls) == [pull]
    assert not quiet.github.issues[number].open
