"""What an opened entry shows, in real Chromium on a desktop and on a phone. It is in Arabic."""

import pytest
from playwright.sync_api import expect

from tests.builders import NOW, add_system, entry, judgment, output
from tests.dashboard.test_browser import ON_BOTH_SCREENS, check_accessible, reveal
from transjury.analysis.corpus import Corpus
from transjury.analysis.items import items_of
from transjury.dashboard import build_site
from transjury.glossary.review import review
from transjury.records.base import digest
from transjury.records.glossary import Glossary, GlossaryTerm
from transjury.records.judging import JudgeScore
from transjury.store import Store
from transjury_scoring.error_list import ListedError

pytestmark = ON_BOTH_SCREENS

NEGATION = entry("sentence-not", "The price does not rise.", "السعر لا يرتفع.")
FORMULA = entry("sentence-math", "$x_t + 1$ is the price today.", "$x_t + 1$ هو السعر اليوم.")
PYTHON = entry("sentence-python", "Python is an easy language.", "Python لغة سهلة، ونحن نحبها.")
DOLLAR = entry("term-dollar", "Geary–Khamis dollar", "الدولار الدولي")
TAX = entry("term-tax", "Tax farming", "الالتزام الضريبي")
EDITED = entry("term-edited", "real wage", "الأجر الحقيقي")
SOURCE = "# Prices\n\nPrices rise in winter.\n\n# Wages\n\nWages fall during a drought.\n"
DOCUMENT = entry("document-1", SOURCE, "", path="prices.md")
TRANSLATION = "# الأسعار\n\nترتفع الأسعار في الشتاء.\n\n# الأجور\n\nتنخفض الأجور أثناء الجفاف.\n"
UPDATE = entry(
    "update-1",
    "# Rent\n\nRent is high in summer.\n",
    "",
    old_source="# Rent\n\nRent is low in summer.\n",
    old_translation="# الإيجار\n\nالإيجار منخفض في الصيف.\n",
)
UPDATED = UPDATE.old_translation.replace("منخفض", "مرتفع")
CARELESS = [
    (NEGATION, "السعر يرتفع."),
    (FORMULA, "$x_t + 1$ هو الراتب القديم اليوم."),
    (TAX, "# جِباية"),
    (DOCUMENT, TRANSLATION.replace("الجفاف", "القحط")),
    (UPDATE, UPDATED.replace("مرتفع", "باهظ")),
]


@pytest.fixture(scope="module")
def arabic_site(tmp_path_factory):
    root = tmp_path_factory.mktemp("arabic")
    (root / "config.yaml").write_text("language_pair: {source: en, target: ar}\n")
    store = Store(root)
    short = [NEGATION, FORMULA, PYTHON, DOLLAR, TAX]
    store.add_seeded("test", [*short, EDITED, DOCUMENT, UPDATE])
    store.save_glossary(Glossary(terms=[GlossaryTerm(source=TAX.source, target=TAX.reference)]))
    careful = [(each, each.reference) for each in short]
    careful.append((UPDATE, UPDATED))
    before_the_edit = entry(EDITED.id, "wage", "الأجر")
    add_system(store, "careful", [*careful, (DOCUMENT, TRANSLATION), (before_the_edit, "الأجر")])
    careless = add_system(store, "careless", CARELESS)
    store.outputs.add("repeat", [output(careless, TAX, "# جِباية", repeat=1)])
    change = items_of(Corpus(store), UPDATE)[0]
    store.judgments.add("vote", [judgment(change.entry, *change.texts.values())])
    score = JudgeScore(
        entry=FORMULA.id,
        source_digest=FORMULA.source_digest,
        text_digest=digest(CARELESS[1][1]),
        judge="j",
        at=NOW,
        score=-5,
        errors=[ListedError("الراتب القديم", "It means the old salary.", "major")],
    )
    store.judge_scores.add("j", [score])
    return build_site(Corpus(store), root / "site", NOW, None, review).parent


@pytest.fixture
def browse(visit, arabic_site, viewport):
    return lambda filters: visit(arabic_site.as_uri(), f"entries.html#{filters}", viewport=viewport)


def left_edges(text, *words):
    """Return how far from the left of the screen each word is drawn."""
    script = """(text, words) => words.map((word) => {
        const nodes = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
        while (nodes.nextNode() && !nodes.currentNode.data.includes(word));
        const range = new Range();
        const start = nodes.currentNode.data.indexOf(word);
        range.setStart(nodes.currentNode, start);
        range.setEnd(nodes.currentNode, start + word.length);
        return range.getBoundingClientRect().left;
    })"""
    return text.evaluate(script, words)


def test_a_dropped_negation_is_marked_before_and_after_the_reference_is_shown(browse):
    page = browse(f"entry={NEGATION.id}")
    omission = page.get_by_role("img", name="Left out: لا")
    expect(omission).to_be_visible()
    reveal(page)
    expect(page.locator(".version", has=omission)).to_contain_text("careless")
    check_accessible(page)


def test_arabic_runs_from_the_right_whatever_it_starts_with(browse):
    page = browse(f"entry={PYTHON.id}")
    edges = left_edges(page.locator(".version [lang=ar]").first, "Python", "سهلة", "نحبها")
    assert edges == sorted(edges, reverse=True)

    page = browse(f"entry={FORMULA.id}")
    edges = left_edges(page.locator(".version [lang=ar]").first, "1", "x_t", "هو", "اليوم")
    assert edges == sorted(edges, reverse=True)


def test_a_judges_error_is_marked_in_the_output_once_the_scores_are_shown(browse):
    page = browse(f"entry={FORMULA.id}")
    marked = page.locator(".text .error.major")
    expect(page.locator(".version")).to_have_count(3)
    expect(marked).to_have_count(0)
    reveal(page)
    expect(marked).to_have_text("الراتب القديم")
    expect(page.locator(".judged")).to_contain_text("It means the old salary.")
    check_accessible(page)


def test_search_finds_what_only_a_system_wrote_however_it_is_typed(browse):
    page = browse("")
    expect(page.get_by_role("status")).to_have_text("8 entries")
    assert page.evaluate("[...loads.keys()]") == ["index"]
    for words, found in (("جباية", TAX), ("geary-khamis", DOLLAR), ("القحط", DOCUMENT)):
        page.get_by_role("searchbox").fill(words)
        expect(page.locator(f"[data-id={found.id}]:only-child")).to_be_visible()


def test_search_leads_to_the_passage_of_a_document(browse):
    page = browse("q=drought")
    expect(page.locator(".passage")).to_have_count(1)
    expect(page.locator(".passage")).to_contain_text("during a drought")
    check_accessible(page)
    page.get_by_role("button", name="Show every passage").click()
    expect(page.locator(".passage").first).to_contain_text("Prices")


def test_a_number_of_faults_leads_to_that_many_outputs_and_the_source_is_not_expected(browse):
    page = browse(f"system={digest('careless')}&show=fault:page")
    expect(page.get_by_role("status")).to_have_text("2 outputs in 1 entry")
    finding = page.locator(".chosen .findings")
    expect(finding).to_contain_text("source “Tax farming”, found “# جِباية”")
    expect(finding).not_to_contain_text("expected")


def test_an_entry_whose_outputs_are_all_stale_says_so(browse):
    page = browse("show=stale")
    expect(page.locator(".entry summary")).to_contain_text("real wagestale outputs")
    note = page.get_by_text("its source has changed since 1 output was made")
    expect(note).to_be_visible()
    reveal(page)
    expect(note).to_be_visible()


def test_an_update_shows_what_changed_in_the_source_and_in_each_output(browse):
    page = browse(f"entry={UPDATE.id}")
    changes = ["low", "high", "باهظ", "مرتفع"]
    expect(page.locator(".version mark")).to_have_text(changes)
    reveal(page)
    expect(page.locator(".feed")).to_contain_text("preferred a change in Output")
    expect(page.locator(".version mark")).to_have_text(changes)


def test_the_glossary_reviews_evidence_is_on_the_screen(visit, arabic_site, viewport):
    page = visit(arabic_site.as_uri(), "glossary.html", viewport=viewport)
    row = page.locator("tr", has_text="Geary")
    expect(row.locator("[data-label=Evidence]")).to_be_in_viewport(ratio=1)
    expect(row.locator("[data-label=Proposed] .text")).to_have_css("direction", "rtl")
    check_accessible(page)


def test_a_warning_is_shown_apart_from_faults_and_has_a_filter(visit, viewport, store, tmp_path):
    note = entry("sentence-note", "**Note:** prices rise.", "")
    document = entry("document-1", "# Prices\n\n**Note:** wages rise.\n", "", path="prices.md")
    plain = entry("sentence-plain", "Prices rise.", "")
    store.add_seeded("test", [note, document, plain])
    texts = ["**注意：**物价上涨。", "# 物价\n\n**注意：**工资上涨。\n", "物价上涨。"]
    add_system(store, "bold", list(zip([note, document, plain], texts, strict=True)))
    site = build_site(Corpus(store), tmp_path / "site", NOW, None, review).parent

    page = visit(site.as_uri(), "entries.html#show=warning", viewport=viewport)
    expect(page.locator(".entry")).to_have_count(2)
    for warned in (note, document):
        page = visit(site.as_uri(), f"entries.html#entry={warned.id}", viewport=viewport)
        reveal(page)
        expect(page.locator(".warnings li")).to_contain_text("emphasis (warning)")
        expect(page.locator(".warnings li")).to_be_visible()
        expect(page.locator(".findings:not(.warnings) li")).to_have_count(0)
        check_accessible(page)
