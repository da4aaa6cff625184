"""The voting page in real Chromium."""

import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.builders import NOW, add_system, entry
from tests.dashboard.sample import MARKUP
from tests.dashboard.test_browser import PHONE, check_accessible, reveal
from tests.dashboard.voter import Voter
from tests.voting.decks import SYSTEMS, add_texts, prose
from transjury.analysis.corpus import Corpus
from transjury.analysis.decks import current_deck
from transjury.dashboard import build_site
from transjury.glossary.review import review
from transjury.parsing.ballots import find_ballots
from transjury.store import Store
from transjury.voting.decks import renew_deck

REPOSITORY = "https://github.com/acme/bench"


def publish(store, at=NOW, repository=REPOSITORY):
    renew_deck(Corpus(store), at)
    return build_site(Corpus(store), store.root / "site", at, repository, review).parent


def publish_one_pair(store, source, a, b, **options):
    sentence = entry("sentence-1", source, "", **options)
    store.add_seeded("test", [sentence])
    for name, text in zip(SYSTEMS, (a, b), strict=True):
        add_system(store, name, [(sentence, text)])
    return publish(store)


@pytest.fixture(scope="module")
def site(tmp_path_factory, github_website):
    """A site with 44 pairs and their checks."""
    root = tmp_path_factory.mktemp("voting")
    (root / "config.yaml").write_text("domains: [economics]\n")
    add_texts(Store(root), 44)
    return publish(Store(root), repository=f"{github_website}/acme/bench")


@pytest.fixture
def voter(visit, site):
    return Voter(visit(site.as_uri(), "vote.html"))


def test_each_key_gives_its_answer_for_the_texts_that_were_on_the_screen(voter, site):
    shown = voter.press("abtns" * 6)
    deck = {pair.number: pair for pair in current_deck(Corpus(Store(site.parent))).pairs}
    answers = voter.answers()
    assert [answer.winner for answer in answers] == ["a", "b", "tie", "neither"] * 6
    assert {answer.swapped for answer in answers} == {True, False}
    del shown[4::5]
    for answer, seen in zip(answers, shown, strict=True):
        pair = deck[answer.number]
        assert seen["a"].strip() == (pair.b if answer.swapped else pair.a)


def test_no_pair_comes_twice_and_the_page_asks_to_send(voter, site):
    total = len(current_deck(Corpus(Store(site.parent))).pairs)
    shown = voter.press("a" * 24)
    expect(voter.page.locator("#prompt")).to_be_hidden()
    shown += voter.press("b")
    expect(voter.page.locator("#prompt")).to_contain_text("25 new answers")
    voter.page.reload()
    shown += voter.press("s" * (total - 25))
    assert len({pair["key"] for pair in shown}) == total
    expect(voter.page.get_by_text("You have seen every pair")).to_be_visible()
    assert len(voter.answers()) == 25


def test_a_reload_keeps_the_pair_and_undo_brings_back_the_last_with_its_note(voter):
    first = voter.shown()
    voter.page.keyboard.type("cabt 太生硬 😀\n")
    voter.press("a")
    second = voter.shown()
    voter.page.reload()
    assert voter.shown() == second
    voter.press(["Backspace"])
    assert voter.shown() == first
    voter.press("b")
    assert voter.shown() == second
    assert [(each.winner, each.note) for each in voter.answers()] == [("b", "abt 太生硬 😀")]


def test_answers_stay_in_the_link_until_the_voter_says_that_they_arrived(voter):
    voter.press("ab")
    title, body = voter.send()
    assert (title, len(find_ballots(body).whole[0].answers)) == ("Ballot", 2)
    voter.press(["Backspace", "t"])
    assert [answer.winner for answer in voter.answers()] == ["tie", "a", "b"]
    voter.send()
    voter.press(["Tab", "Enter", "n"])
    assert [answer.winner for answer in voter.answers()] == ["neither"]

    with voter.page.expect_download() as download:
        voter.page.get_by_role("button", name="Save").click()
    [saved] = find_ballots(Path(download.value.path()).read_text()).whole
    assert len(saved.answers) == 4
    voter.page.get_by_text("How this works").click()
    voter.page.get_by_role("button", name="Mark all answers as not sent").click()
    assert voter.ballots() == [saved]


def test_long_notes_are_sent_sooner_and_in_several_links(voter):
    for _ in range(3):
        voter.shown()
        voter.page.locator("#note").fill("译" * 300)
        voter.press(["Escape", "a"])
    expect(voter.page.locator("#prompt")).to_contain_text("nearly fill one ballot")
    sent = []
    for _ in range(3):
        sent += find_ballots(voter.send()[1]).whole[0].answers
    assert len({answer.number for answer in sent}) == 3
    assert {answer.note for answer in sent} == {"译" * 300}


def test_a_held_key_a_shortcut_a_double_click_and_space_give_no_extra_vote(voter):
    voter.shown()
    for _ in range(3):
        voter.page.keyboard.down("a")
    voter.page.keyboard.up("a")
    voter.press(["Control+b"])
    voter.page.get_by_role("button", name="Tie").dblclick()
    voter.press(["Space"])
    voter.page.dispatch_event("body", "keydown", {"key": "ى", "code": "KeyN"})
    assert [answer.winner for answer in voter.answers()] == ["a", "tie", "neither"]


def test_two_tabs_lose_no_answer_and_do_not_answer_one_pair_twice(voter):
    voter.shown()
    other = Voter(voter.page.context.new_page())
    other.page.goto(voter.page.url)
    [first] = other.press("a")
    voter.page.wait_for_function("key => current?.key !== key", arg=first["key"])
    voter.press("b")
    assert len({answer.number for answer in voter.answers()}) == 2


def test_entries_whose_authors_this_browser_showed_are_skipped(visit, served):
    page = visit(served, "entries.html#entry=sentence-7")
    reveal(page)
    page.get_by_role("link", name="Vote", exact=True).click()
    voter = Voter(page)
    items = set()
    while voter.shown():
        items.add(voter.press("s")[0]["item"])
    assert items == {f"sentence-{number}" for number in range(44)} - {"sentence-7"}


def test_answers_outlive_a_new_deck(visit, store):
    entries = add_texts(store, 3)
    voter = Voter(visit(publish(store).as_uri(), "vote.html"))
    before = voter.press("aa")
    add_system(store, "third:plain", [(each, prose(each.id)) for each in entries])
    publish(store, NOW + timedelta(hours=1))
    voter.page.reload()
    after = []
    while voter.shown():
        after += voter.press("b")
    assert not {pair["key"] for pair in before} & {pair["key"] for pair in after}
    assert [len(ballot.answers) for ballot in voter.ballots()] == [2, len(after)]


def test_with_no_repository_and_no_storage_a_ballot_can_still_be_copied(visit, store):
    add_texts(store, 3)
    page = visit(publish(store, repository=None).as_uri(), "index.html")
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    page.get_by_role("link", name="Vote on").click()
    Voter(page).press("ab")
    expect(page.get_by_role("alert")).to_contain_text("does not let the page store")
    expect(page.locator("#send")).to_be_hidden()
    page.get_by_role("button", name="Copy").click()
    [ballot] = find_ballots(page.get_by_label("Your ballot").input_value()).whole
    assert len(ballot.answers) == 2
    check_accessible(page)


def test_a_piece_that_does_not_load_is_reported(chromium, site, tmp_path):
    shutil.rmtree(shutil.copytree(site, tmp_path / "site") / "vote")
    with chromium.new_page() as page:
        page.goto((tmp_path / "site" / "vote.html").as_uri())
        expect(page.get_by_text("could not be loaded")).to_be_visible()


def test_text_is_rendered_and_its_markup_is_one_key_away(visit, store):
    source = f"So $x_t$ is [finite](https://example.org). {MARKUP}"
    a, b = (f"所以 $x_t$ 是[{word}的](https://example.org)。{MARKUP}" for word in ("有限", "稳定"))
    page = visit(publish_one_pair(store, source, a, b).as_uri(), "vote.html")
    expect(page.locator("#texts math")).to_have_count(3)
    expect(page.locator("#a mark")).to_have_count(1)
    expect(page.locator("#b")).to_contain_text("<img src=x onerror=alert(1)>")
    page.keyboard.press("m")
    expect(page.locator("#source")).to_have_text(source)
    expect(page.locator("#texts :is(a, img, math)")).to_have_count(0)


def test_texts_that_read_the_same_are_shown_as_markup(visit, store):
    site = publish_one_pair(store, "See [it](a.md).", "见[此](a.md)。", "见[此](b.md)。")
    page = visit(site.as_uri(), "vote.html")
    expect(page.get_by_text("read the same")).to_be_visible()
    assert sorted(page.locator("#texts mark").all_inner_texts()) == ["a.md", "b.md"]


def test_arabic_that_starts_with_a_formula_runs_from_right_to_left(visit, store):
    store.config_path.write_text("language_pair: {source: en, target: ar}\ndomains: [economics]")
    wide = "\n\n$$\n" + " + ".join(f"x_{n}" for n in range(30)) + "\n$$"
    a, b = (f"$x_t - 1$ هو {word} في `f(a)`{wide}" for word in ("السعر", "الثمن"))
    site = publish_one_pair(store, f"$x_t - 1$ is the price in `f(a)`{wide}", a, b)
    page = visit(site.as_uri(), "vote.html", viewport=PHONE, color_scheme="dark")
    parts = ("code", "mark", "msub", "mo")  # from left to right
    lefts = [page.locator(f"#a {part}").first.bounding_box()["x"] for part in parts]
    assert lefts == sorted(lefts)
    check_accessible(page)
