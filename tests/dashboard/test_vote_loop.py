"""From real Chromium, through the Send link and the loopback GitHub, to a settled question."""

import json
from itertools import count

import pytest
from playwright.sync_api import expect

from tests.builders import add_system, entry
from tests.dashboard.test_browser import PHONE, check_accessible
from tests.dashboard.voter import Voter
from tests.platform.test_loop import last_reply, transjury
from tests.rigs.github import LoopbackGitHub
from tests.voting.decks import prose
from transjury.git import scratch
from transjury.store import Store

CHINESE = ("价格不会上涨", "价格会上涨")  # the right words, and the wrong ones
ARABIC = ("لن يرتفع السعر", "سيرتفع السعر")
ON_A_PHONE = {"viewport": PHONE, "is_mobile": True, "has_touch": True, "color_scheme": "dark"}


def start_benchmark(root, target, words):
    root.mkdir()
    (root / "config.yaml").write_text(
        f"language_pair: {{source: en, target: {target}}}\ndomains: [economics]\n"
        "production: walrus:plain\nvoting: {open_pairs: 0}\n"
    )
    store = Store(root)
    entries = [entry(f"sentence-{n}", f"$p$ will not rise. {prose(n)}", "") for n in range(80)]
    store.add_seeded("test", entries)
    for name, said in zip(("zebra:plain", "walrus:plain"), words, strict=True):
        add_system(store, name, [(each, f"$p$ {said} {ending(each)}") for each in entries])


def ending(sentence):
    return prose(sentence.id)


def better_side(pair, right_words):
    """Read both texts, as a careful voter does. A check has lost the end of one of them."""

    def merit(side):
        return ending(entry(pair["item"])) in pair[side], right_words in pair[side]

    return max("ab", key=merit)


def vote_by_keyboard(voter, side):
    voter.page.keyboard.press(side)


def vote_by_touch(voter, side):
    voter.page.get_by_role("button", name=f"{side.upper()} is better").tap()


def send_by_keyboard(page):
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.id") == "send":
            return page.keyboard.press("Enter")
    pytest.fail("Tab does not reach the Send link.")


def send_by_touch(page):
    page.get_by_role("link", name="Send now").tap()


@pytest.mark.parametrize(
    ("target", "words", "look", "vote", "send"),
    [
        ("zh-cn", CHINESE, {}, vote_by_keyboard, send_by_keyboard),
        ("ar", ARABIC, ON_A_PHONE, vote_by_touch, send_by_touch),
    ],
    ids=["Chinese by keyboard", "Arabic on a phone"],
)
def test_from_the_page_to_a_settled_question(
    tmp_path, visit, github_website, target, words, look, vote, send
):
    runs = count()

    def run(*command):
        """Run as on Actions, in a fresh checkout."""
        root = github.clone(tmp_path / f"run-{next(runs)}")
        environ = {"GITHUB_SERVER_URL": github_website, "GITHUB_ACTIONS": "true"}
        return transjury("--root", root, *command, **github.environ, **environ)

    start_benchmark(tmp_path / "bench", target, words)
    scratch.start(tmp_path / "bench", tmp_path / "remote.git")
    site = tmp_path / "site"
    with LoopbackGitHub(tmp_path / "remote.git") as github:
        run("sync")
        run("site", "--out", site)

        ballots = []
        for login in ("mei", "omar"):
            page = visit(site.as_uri(), "index.html", **look)
            page.get_by_role("link", name="Vote on").press("Enter")
            voter = Voter(page)
            for _ in range(25):
                side = better_side(voter.shown(), words[0])
                page.evaluate("stopwatch.start(12)")  # as if they had read for 12 seconds
                vote(voter, side)
            voter.shown()
            check_accessible(page)
            title, body = voter.send(lambda page=page: send(page))
            ballots.append(github.open_issue(github.user(login), title, body))
        run("sync")

        votes = list(Store(github.clone(tmp_path / "stored")).judgments)
        assert 50 - 14 <= len(votes) <= 50  # the rest are checks, of which the deck has 7
        for ballot in ballots:
            counted = sum(vote.voter.login == ballot.user.login for vote in votes)
            assert f"Counted: {counted} votes" in last_reply(ballot)
            assert not ballot.open
        assert all(words[0] in getattr(vote, vote.winner).text for vote in votes)
        assert json.loads(run("ratings", "--json"))["verdict"]["ship"] == "zebra:plain"

        run("site", "--out", site)
        page.reload()
        expect(page.locator(".progress")).to_contain_text("question settled")
        expect(page.locator("#tally")).to_contain_text("25 answers")
        assert "zebra" not in page.content()
