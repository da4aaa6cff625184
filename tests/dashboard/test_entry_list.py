"""Finding entries and coming back to them, in real Chromium on a desktop and on a phone."""

import pytest
from playwright.sync_api import expect

from tests.dashboard.sample import FLOOR, GOOD, POOR
from tests.dashboard.test_browser import ON_BOTH_SCREENS, check_accessible, reveal
from tests.dashboard.test_site import table

pytestmark = ON_BOTH_SCREENS
REPOSITORY = "https://github.com/Acme/bench"


@pytest.fixture
def browse(visit, site, viewport):
    return lambda filters: visit(site.as_uri(), f"entries.html#{filters}", viewport=viewport)


def test_the_skip_link_keeps_the_filters(browse):
    page = browse("type=sentence")
    expect(page.get_by_role("status")).to_have_text("1 entry")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_be_focused()
    expect(page.get_by_role("status")).to_have_text("1 entry")
    assert page.url.endswith("#type=sentence")


def test_back_returns_to_the_same_place(browse):
    page = browse(f"system={GOOD.id}")
    page.get_by_role("button", name="Show more").click()
    page.get_by_role("button", name="Show more").click()
    card = page.locator(".entry").nth(100)
    card.locator("summary").click()
    # The first link leads to another page, and the second to another view of this page.
    for name in (GOOD.name, card.get_attribute("data-id")):
        link = card.get_by_role("link", name=name)
        link.scroll_into_view_if_needed()
        place = link.bounding_box()["y"]
        link.click()
        expect(card).to_have_count(0)
        page.go_back()
        expect(link).to_be_in_viewport()
        assert link.bounding_box()["y"] == pytest.approx(place, abs=2)
        expect(page.locator(".entry")).to_have_count(120)
        expect(page.locator(".entry[open]")).to_have_count(1)


def test_a_link_whose_filter_is_gone_says_so(browse):
    page = browse("type=sentence&system=gone&domain=astrology")
    notice = page.get_by_role("alert")
    expect(notice).to_contain_text("“Domain: astrology”, which is not in the benchmark now")
    expect(notice).to_contain_text("“System: gone”")
    expect(page.get_by_role("status")).to_have_text("1 entry")
    check_accessible(page)
    page.locator("[name=type]").select_option("term")
    expect(notice).to_be_empty()
    page.evaluate("location.hash = 'entry=term-gone'")
    expect(notice).to_contain_text("the entry “term-gone”")


def test_the_chosen_systems_output_comes_first_and_the_list_names_its_faults(browse):
    page = browse("type=sentence")
    faults = page.locator(".entry summary .tag.bad")
    expect(faults).to_have_text("fault: inline math, untranslated")
    page.get_by_text("What the scores and faults mean").click()
    expect(page.locator(".meanings div", has_text="inline math")).to_contain_text("A formula")
    check_accessible(page)
    for system, fault in ((POOR, "inline math"), (FLOOR, "untranslated")):
        page.locator("[name=system]").select_option(system.id)
        expect(faults).to_have_text(f"fault: {fault}")
        expect(page.locator(".authors").first).to_contain_text(system.name)


def test_a_number_of_votes_leads_to_that_many_votes(browse, site):
    ratings = table(site, "ratings")
    rated = next(row["votes"] for row in ratings if row["system"] == GOOD.name)
    page = browse(f"system={GOOD.id}&show=votes")
    expect(page.get_by_role("status")).to_contain_text(f"{rated} votes on ")
    # One of this entry's two votes is against a text that no system wrote, so it rates nobody.
    card = page.locator("[data-id=term-1]")
    card.locator("summary").click()
    expect(card.locator(".feed li")).to_have_count(1)
    expect(card).to_contain_text("leaves out 1 other vote")
    page.locator("[name=show]").select_option("voted")
    expect(page.get_by_role("status")).to_have_text("82 votes on 80 entries")
    page.locator("[name=system]").select_option("")
    expect(page.get_by_role("status")).to_have_text("82 votes on 80 entries")


def test_links_lead_to_the_voting_page_and_to_the_repositorys_issues(browse):
    page = browse("entry=term-blind")
    open_pair = page.get_by_role("link", name="Vote on the pair first")
    expect(open_pair).to_have_attribute("href", f"{REPOSITORY}/issues/7")
    reveal(page)
    expect(page.get_by_role("link", name="#13")).to_have_attribute(
        "href", f"{REPOSITORY}/issues/13"
    )
    expect(page.get_by_role("link", name="GitHub")).to_have_attribute("href", REPOSITORY)
    page.get_by_role("link", name="vote blind").click()
    page.wait_for_url("**/vote.html")
