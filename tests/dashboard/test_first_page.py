"""The first page in real Chromium, at desktop and phone size."""

import csv
import re
from collections import Counter
from typing import get_args

import pytest
from playwright.sync_api import expect

from tests.builders import NOW
from tests.dashboard import compared
from tests.dashboard.compared import CHALLENGER, OUTSIDER, PRODUCTION
from tests.dashboard.sample import POOR
from tests.dashboard.test_browser import PHONE, check_accessible
from transjury.analysis.corpus import Corpus
from transjury.dashboard import build_site
from transjury.dashboard.pages import _templates
from transjury.glossary.review import review
from transjury.records.base import digest
from transjury.store import Store
from transjury_scoring.finding import Kind
from transjury_scoring.metrics import METRICS

DESKTOP = {"width": 1200, "height": 800}


def build(tmp_path_factory, fill):
    root = tmp_path_factory.mktemp(fill.__name__)
    (root / "config.yaml").write_text("domains: [economics]\n")
    fill(Store(root))
    return build_site(
        Corpus(Store(root)), root / "site", NOW, "https://github.com/a/b", review
    ).parent


@pytest.fixture(scope="module")
def settled(tmp_path_factory):
    return build(tmp_path_factory, compared.settled_on_documents)


@pytest.fixture(scope="module")
def unsettled(tmp_path_factory):
    return build(tmp_path_factory, compared.open_among_many)


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def open_page(request, visit):
    return lambda site, address="index.html": visit(site.as_uri(), address, viewport=request.param)


def test_it_reads_question_answer_price_button_and_then_the_two_systems(open_page, settled):
    page = open_page(settled)
    parts = [".question", "h1", "#price", ".button", "#two-systems", "#ratings"]
    tops = [page.locator(part).bounding_box()["y"] for part in parts]
    assert tops == sorted(tops)
    expect(page.locator(".question")).to_have_text(
        f"Which should we ship for the documents: {PRODUCTION} (in production) or {CHALLENGER}?"
    )
    expect(page.locator("h1")).to_have_text(
        f"Switch to {CHALLENGER}: it is better than {PRODUCTION} (over 99% likely)."
    )
    expect(page.locator("#price h2")).to_have_text("Price to translate all 24 documents once")
    expect(page.locator("#price dd")).to_have_text(["$0.24", "$0.48"])
    check_accessible(page)

    page.goto(f"{settled.as_uri()}/badge.svg")
    expect(page.locator("text").last).to_have_text(f"ship {CHALLENGER}")


def test_after_the_switch_only_the_new_system_is_in_production(open_page, tmp_path_factory):
    page = open_page(build(tmp_path_factory, compared.switched))
    expect(page.locator(".verdict .lede")).to_contain_text("the switch has been made")
    expect(page.locator("#price dt")).to_have_text([f"{CHALLENGER} in production keep", PRODUCTION])
    in_production = re.compile("in production")
    expect(page.locator("[name=from] option", has_text=in_production)).to_contain_text(CHALLENGER)
    expect(page.locator(".ladder:visible tr", has_text=in_production)).to_contain_text(CHALLENGER)


def test_the_reader_picks_any_two_systems_and_can_link_to_them(open_page, settled):
    page = open_page(settled)
    votes = page.locator("#two-votes")
    expect(votes).to_contain_text(f"In 24 votes between these two, {CHALLENGER} won 24")
    expect(votes).not_to_contain_text("had no winner")
    expect(votes).to_contain_text(f"{CHALLENGER} is over 99% likely to be the better")
    expect(page.locator(".paired")).to_be_visible()

    page.get_by_label("Switch from").select_option(CHALLENGER)
    expect(votes).to_have_text("Pick two different systems.")
    page.get_by_label("Switch to").select_option(PRODUCTION)
    prices = page.locator("table.two").first.locator("tbody td:visible")
    expect(prices).to_have_text(["$0.48", "$0.24"])
    expect(votes).to_contain_text(f"{CHALLENGER} is over 99% likely to be the better")
    expect(page.locator(".paired")).to_be_hidden()

    page.get_by_label("Switch to").select_option(OUTSIDER)
    page.reload()
    expect(votes).to_have_text("No vote on the question's entries compares these two.")
    expect(page.locator(".unpaired tbody tr").first.locator("td:visible")).to_have_text(
        [re.compile("100%"), "not run"]
    )


def test_the_words_on_terms_agree_with_their_table_and_are_in_the_address(open_page, settled):
    page = open_page(settled)
    expect(page.get_by_label("Documents", exact=True).and_(page.locator("input"))).to_be_checked()
    page.get_by_label("Terms", exact=True).check()
    page.get_by_role("navigation").get_by_role("link", name="Systems").click()
    assert "type=term" in page.url
    page.reload()
    card = page.locator("#ratings > .card:visible").first
    expect(card).to_contain_text(f"Switch to {CHALLENGER}: it is better than {PRODUCTION}")
    expect(card).to_contain_text("It costs $0.60 for all 30 terms, against $0.30")
    expect(card).to_contain_text("To translate all 30 terms once")
    rows = card.locator(".for-system tbody tr")
    expect(rows.locator(".rank")).to_have_text(["1", "2"])
    expect(rows.locator("td:last-child:visible")).to_have_text(["$0.60", "$0.30"])

    page.goto(f"{settled.as_uri()}/index.html?type=poem")
    expect(page.locator("#lost-choice")).to_contain_text("“poem”")


def test_an_open_question_says_why_and_what_to_do(open_page, unsettled):
    page = open_page(unsettled)
    answer = page.locator(".verdict")
    expect(answer).to_contain_text("So far it has 4 votes by one person")
    expect(answer.locator(".progress")).to_contain_text("4 of about")
    expect(answer).to_contain_text("7 votes in all, of which 4 on this question")
    expect(answer).to_contain_text("One person cast every vote (voter1)")
    expect(answer.locator("code")).to_have_text(re.compile(r"/compare \w:p \w:p"))
    expect(answer).not_to_contain_text("open pair")
    expect(page.locator("#votes")).to_contain_text("of 6 votes between two texts")
    expect(page.locator("#ratings")).to_contain_text("Some results need no vote")
    expect(page.locator(".feed")).to_contain_text("New outputs from d:p, c:p and 2 others")
    expect(page.locator(".feed")).not_to_contain_text("1787098739")


def test_every_count_of_votes_is_that_many_rows_of_the_download(open_page, settled):
    page = open_page(settled)
    expect(page.locator(".verdict")).to_contain_text("57 votes in all, of which 24 on this")
    uses = page.locator("#votes tbody code").all_inner_texts()
    *counts, total = map(int, page.locator("#votes tbody td").all_inner_texts())
    link = page.get_by_role("link", name="Download every vote").get_attribute("href")
    with (settled / link).open(encoding="utf-8-sig", newline="") as file:
        rows = Counter(row["use"] for row in csv.DictReader(file))
    assert rows == dict(zip(uses, counts, strict=True))
    assert rows == {"question": 24, "ratings": 30, "one_text": 1, "reference": 1, "no_pair": 1}
    assert total == 57


def test_the_eleventh_of_21_people_finds_their_row(open_page, settled):
    page = open_page(settled)
    page.locator(".verdict").get_by_role("link", name="Find your XP").click()
    rows = page.locator("tbody tr:visible")
    expect(rows).to_have_count(21)
    page.get_by_label("Your GitHub name").fill("@Voter11")
    expect(rows.locator("th, td")).to_have_text(["11", "voter11 1 vote", "5"])
    expect(rows).to_be_in_viewport()


def test_prices_and_head_to_head_need_no_sideways_scrolling(open_page, site):
    page = open_page(site)
    expect(page.locator(".ladder:visible th", has_text="Price")).to_be_visible()
    expect(page.locator(".matrix td", has_text="80–0–0")).to_be_visible()
    too_wide = """boxes => boxes
        .filter(box => box.scrollWidth > box.clientWidth + 1)
        .map(box => box.ariaLabel)"""
    assert page.locator(".scroll").evaluate_all(too_wide) == []
    count_lines = """heading => {
        const text = document.createRange();
        text.selectNodeContents(heading);
        return text.getClientRects().length;
    }"""
    assert page.locator(".ladder:visible th.rank").evaluate(count_lines) == 1

    page.set_viewport_size({"width": 200, "height": 600})
    expect(page.locator(".sideways:visible").first).to_have_text("Scroll sideways for more →")


def test_a_figure_leads_to_that_many_outputs_or_votes(open_page, settled):
    page = open_page(settled, f"system-{digest(digest(OUTSIDER))}.html")
    page.locator(".explained").get_by_role("link", name="35").click()
    expect(page.get_by_role("status")).to_have_text("35 outputs in 30 entries")

    page.goto(f"{settled.as_uri()}/index.html")
    page.locator("#systems td", has_text="30 of 30 fell short").get_by_role("link").click()
    expect(page.get_by_role("status")).to_contain_text(re.compile(r"^30 "))

    # A vote against the reference is also on this system's text, but it is not in the count.
    page.goto(f"{settled.as_uri()}/index.html?type=term")
    row = page.locator(".ladder:visible tr", has_text=PRODUCTION)
    row.get_by_role("link", name="30", exact=True).click()
    expect(page.get_by_role("status")).to_have_text("30 votes on 30 entries")


def test_chrf_floors_and_faults_are_explained_where_they_appear(open_page, site):
    page = open_page(site)
    for section in ("#two-systems", "#systems"):
        chrf = page.locator(f"{section} .legend div:visible", has_text="chrF")
        expect(chrf).to_contain_text("How close the wording is to the reference")
    expect(page.locator("#systems")).to_contain_text("A floor is not a translator")
    page.goto(f"{site.as_uri()}/system-{digest(POOR.id)}.html")
    expect(page.get_by_role("row", name="inline math")).to_contain_text("A formula within a")
    expect(page.locator(".legend")).to_contain_text("How close the wording is")


def test_every_kind_of_fault_and_every_metric_has_an_explanation():
    explanations = _templates().get_template("explanations.html").module
    assert set(explanations.FAULTS) == set(get_args(Kind))
    assert set(explanations.MEASURES) >= set(METRICS)
