"""The site in real Chromium."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.builders import NOW
from tests.dashboard.sample import FORMULA, GOOD, MARKUP, POOR, SECRET
from transjury.analysis.corpus import Corpus
from transjury.dashboard import build_site
from transjury.glossary.review import review
from transjury.records.base import digest

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 720}
ON_BOTH_SCREENS = pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])


def reveal(page):
    page.get_by_role("button", name="Show authors").press("Enter")


def check_accessible(page):
    results = Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("look", [{}, {"color_scheme": "dark", "viewport": PHONE}], ids=str)
def test_every_page_is_accessible_and_fits_the_screen(visit, site, look):
    page = visit(site.as_uri(), "entries.html#entry=term-1", **look)
    reveal(page)
    expect(page.get_by_text("Earlier text 1").first).to_be_visible()
    check_accessible(page)
    for name in ("index", "glossary", f"system-{digest(POOR.id)}"):
        page.goto(f"{site.as_uri()}/{name}.html")
        check_accessible(page)


def test_the_empty_site_is_accessible(visit, store, tmp_path):
    folder = build_site(Corpus(store), tmp_path / "site", NOW, None, review).parent.as_uri()
    page = visit(folder, "index.html")
    check_accessible(page)
    page.get_by_role("link", name="Browse all").click()
    expect(page.get_by_role("status")).to_have_text("No entry matches.")


def test_ratings_are_filtered_by_keyboard_with_scripts_off(visit, site):
    page = visit(site.as_uri(), "index.html", java_script_enabled=False)
    names = page.locator("#ratings .ladder:visible tbody th")
    expect(names.first).to_contain_text("good:glossary")
    page.get_by_label("By system", exact=True).press("ArrowRight")
    expect(names.first).not_to_contain_text("good:glossary")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("If only the terms counted")).to_be_visible()
    expect(names).to_have_count(2)


def test_a_search_shows_what_it_can_while_the_outputs_are_downloaded(visit, served):
    page = visit(served, "entries.html")
    held = []

    def hold(route):
        held.append(route)

    page.route("**/words.js*", hold)
    count = page.get_by_role("status")
    page.get_by_role("searchbox").fill("价钱11")  # only a system wrote this
    expect(count).to_have_text("0 entries so far. Searching the outputs…")
    page.get_by_role("searchbox").fill("价 11")
    expect(count).to_have_text("11 entries so far. Searching the outputs…")
    page.locator(".entry summary").nth(1).click()
    opened = page.locator(".entry[open]").get_attribute("data-id")

    [download] = held
    download.continue_()
    expect(count).to_have_text("11 entries")
    expect(page.locator(".entry[open]")).to_have_attribute("data-id", opened)
    page.get_by_role("searchbox").fill("价钱11")
    expect(count).to_have_text("11 entries")


def test_search_and_filters_under_a_sub_path(visit, served):
    page = visit(served, "index.html")
    page.get_by_label("Search the entries").fill("PRICE")
    page.keyboard.press("Enter")
    count = page.get_by_role("status")
    expect(count).to_have_text("120 entries")
    page.get_by_role("button", name="Show more").press("Enter")
    expect(page.locator(".entry summary").nth(40)).to_be_focused()
    page.get_by_role("searchbox").fill("价格１１９")
    expect(page.locator(".version").filter(has_text="价钱119")).to_be_visible()
    page.get_by_role("searchbox").fill("")
    page.locator("[name=domain]").select_option("economics")
    page.locator("[name=type]").select_option("term")
    expect(count).to_have_text("3 entries")
    page.reload()
    expect(count).to_have_text("3 entries")


def test_a_figure_leads_to_its_outputs_with_findings_and_differences_marked(visit, site):
    page = visit(site.as_uri(), f"system-{digest(POOR.id)}.html")
    page.get_by_role("row", name="inline math").get_by_role("link").click()
    output = page.locator(".version.chosen")
    expect(output.locator(".findings")).to_contain_text("E[y]")
    expect(output.locator(".faulty mark")).to_have_text(["y"])
    expect(page.locator(".version").first).to_contain_text(FORMULA.source)
    output.get_by_role("button").press("Enter")
    expect(page.locator(".version mark").first).to_have_text("x_t")
    expect(output.get_by_role("button")).to_be_focused()


def test_stored_text_stays_text(visit, site):
    page = visit(site.as_uri(), "entries.html#entry=term-odd")
    expect(page.locator(".version .text").nth(1)).to_have_text(MARKUP)
    reveal(page)
    expect(page.locator(".version .text").nth(2)).to_have_text(MARKUP)
    page.goto(f"{site.as_uri()}/entries.html#entry=term-1")
    reveal(page)
    expect(page.locator(".feed")).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)


def test_authors_and_the_reference_are_shown_only_when_asked_for(visit, site):
    page = visit(site.as_uri(), "entries.html#entry=term-blind")
    entry = page.locator(".entry")
    link = page.get_by_role("link", name="Vote on the pair")
    expect(link).to_have_attribute("href", "https://github.com/Acme/bench/issues/7")
    expect(entry).to_contain_text("秘甲")
    for hint in (GOOD.name, "poor", "秘参考", "秘别称", "秘人", "chrF", "preferred"):
        expect(entry).not_to_contain_text(hint)
    check_accessible(page)
    assert page.evaluate("[...revealedEntries()]") == []

    reveal(page)
    expect(entry).to_contain_text(GOOD.name)
    expect(entry.locator("summary")).to_be_focused()
    page.reload()
    expect(entry).to_contain_text("秘别称")
    assert page.evaluate("[...revealedEntries()]") == ["term-blind"]


def test_a_filter_by_system_reveals_only_the_entries_that_are_opened(visit, site):
    page = visit(site.as_uri(), f"entries.html#q=bond&system={GOOD.id}")
    expect(page.get_by_role("status")).to_have_text("2 outputs in 2 entries")
    expect(page.locator("#list")).not_to_contain_text(SECRET)
    page.locator(".entry summary").first.click()
    expect(page.locator(".version.chosen")).to_contain_text(GOOD.name)
    assert page.evaluate("[...revealedEntries()]") == ["term-blind"]

    page.get_by_label("every listed entry").check()
    expect(page.locator(".entry summary").last).to_contain_text("秘参考")
    assert page.evaluate("[...revealedEntries()]") == ["term-blind", "term-twin"]


def test_data_from_another_build_is_not_shown(visit, site, tmp_path):
    part = shutil.copytree(site, tmp_path / "site") / "entries" / "part-0.js"
    part.write_bytes(part.read_bytes().replace(b'("', b'("other', 1))
    page = visit((tmp_path / "site").as_uri(), "entries.html#entry=term-1")
    expect(page.get_by_text("reload the page")).to_be_visible()
