"""A document on the site: its figures, and its outputs side by side, in real Chromium."""

from playwright.sync_api import expect

from tests.analysis.test_items import CHINESE, OTHER_TAXES, SOURCE, text
from tests.builders import NOW, add_system, entry, judgment
from tests.dashboard.test_browser import check_accessible, reveal
from transjury.analysis.corpus import Corpus
from transjury.analysis.items import passages_of
from transjury.dashboard import build_site
from transjury.glossary.review import review


def test_a_document_is_shown_passage_by_passage_and_blind_at_first(visit, store, tmp_path):
    document = entry("document-1", text(*SOURCE), "", path="prices.md")
    store.add_seeded("test", [document])
    add_system(store, "whole", [(document, text(*CHINESE))], cost=0.5)
    add_system(store, "lacking", [(document, text(*CHINESE[:2], OTHER_TAXES))])
    taxes = passages_of(Corpus(store), document)[-1]
    store.judgments.add("vote", [judgment(taxes, CHINESE[3], OTHER_TAXES)])
    site = build_site(Corpus(store), tmp_path / "site", NOW, None, review).parent

    page = visit(site.as_uri(), "index.html")
    expect(page.locator("#documents tr", has_text="whole")).to_contain_text("100%0.0$0.50")
    page.get_by_role("link", name="Read them side by side").click()
    passages = page.locator(".passage")
    expect(passages).to_have_count(3)
    expect(passages.nth(1)).to_contain_text("lost")
    expect(passages.nth(2).locator("mark").first).to_be_visible()
    expect(page.locator("#list")).not_to_contain_text("lacking")
    expect(page.locator("#list")).not_to_contain_text("preferred")
    reveal(page)
    expect(page.locator("#list")).to_contain_text("lacking")
    expect(passages.nth(2)).to_contain_text("voter1 preferred Output")
    check_accessible(page)
    assert "total = total" not in (site / "entries" / "index.js").read_text()
