"""What the voting page is given, and what it is not."""

import re

from tests.builders import add_system, entry, judgment
from tests.dashboard.test_vote_page import publish
from tests.voting.decks import SYSTEMS, add_texts, prose
from transjury.analysis.corpus import Corpus
from transjury.analysis.decks import current_deck
from transjury.dashboard.vote_pairs import describe_pairs
from transjury.records.entries import Context


def described(store):
    corpus = Corpus(store)
    return list(describe_pairs(corpus, current_deck(corpus)))


def page_and_assets(site):
    page = site / "vote.html"
    names = re.findall(r'(?:src|href)="(assets/[^"?]+)', page.read_text("utf-8"))
    return [page, *(site / name for name in names)]


def test_no_system_is_named_in_the_page_its_data_or_the_deck(store):
    add_texts(store, 60)
    texts = Corpus(store).outputs
    votes = []
    for each in store.entries().values():
        best, other = sorted(output.text for output in texts[each.id])
        votes += [judgment(each, best, other, voter=voter, via="import") for voter in (1, 2, 3)]
    store.judgments.add("votes", votes)
    add_system(store, "otter:plain", [(each, prose(each.id)) for each in store.entries().values()])
    site = publish(store)

    files = [*page_and_assets(site), *(site / "vote").iterdir()]
    files += [path for path in store.decks.folder.rglob("*") if path.is_file()]
    assert len(files) > 15
    everything = " ".join(path.read_text("utf-8") for path in files)
    assert "zebra" in (site / "index.html").read_text("utf-8")
    for system in store.systems:
        assert system.id not in everything
        assert system.model.partition("-")[0] not in everything


def test_the_first_pair_needs_under_150_kb_even_with_long_formulas(store):
    formulas = " ".join(f"$x_{n} + y^{n}$" for n in range(40))
    entries = [entry(f"paragraph-{n}", f"{prose(n)} {formulas}", "") for n in range(20)]
    store.add_seeded("test", entries)
    for name in SYSTEMS:
        add_system(store, name, [(each, f"{name[0]} {each.source}") for each in entries])
    site = publish(store)
    largest_piece = max(path.stat().st_size for path in (site / "vote").iterdir())
    assert sum(path.stat().st_size for path in page_and_assets(site)) + largest_piece < 150_000


def test_a_check_has_the_same_fields_as_any_pair(store):
    add_texts(store, 44)
    publish(store)
    assert any(pair.plain_winner for pair in store.latest_deck().pairs)
    pairs = described(store)
    assert len(pairs) == len(store.latest_deck().pairs)
    assert len({tuple(pair) for pair in pairs}) == 1


def test_a_text_whose_author_a_reveal_named_is_left_out(store):
    first, second, _ = add_texts(store, 3)
    publish(store)
    outputs = Corpus(store).outputs
    named = judgment(first, outputs[first.id][0].text, "an older text", issue=7)
    not_named = judgment(second, *(output.text for output in outputs[second.id]), via="ballot")
    store.judgments.add("votes", [named, not_named])
    assert {pair["item"] for pair in described(store)} == {"sentence-1", "sentence-2"}


def test_a_reveal_also_gives_away_the_text_that_equals_the_reference(store):
    term = entry("term-1", "bond", "债券")
    store.add_seeded("test", [term])
    for name, text in zip(SYSTEMS, ("债券", "债卷"), strict=True):
        add_system(store, name, [(term, text)])
    publish(store)
    store.judgments.add("votes", [judgment(term, "公债", "契约", issue=7)])
    assert described(store) == []


def test_a_term_comes_with_its_use_and_is_revealed_by_its_twin(store):
    term = entry("term-1", "bond", "债券", contexts=(Context(text="A *bond* pays."),))
    store.add_seeded("test", [term, entry("term-2", "Bond", "邦德")])
    for name, text in zip(SYSTEMS, ("债券", "债卷"), strict=True):
        add_system(store, name, [(term, text)])
    publish(store)
    [pair] = described(store)
    assert pair["contexts"] == [("In use", "<p>A <em>bond</em> pays.\n</p>", False)]
    assert pair["revealedBy"] == ["term-1", "term-2"]


def test_a_passage_comes_with_its_context_and_is_revealed_by_its_document(store):
    def text(last):
        return f"# Prices\n\n{prose(1) * 15}\n\n{prose(2) * 15} {last}\n"

    document = entry("document-1", text("Rise."), "", path="prices.md")
    store.add_seeded("test", [document])
    for name, last in zip(SYSTEMS, ("上升。", "上涨。"), strict=True):
        add_system(store, name, [(document, text(last))])
    publish(store)
    [pair] = described(store)
    assert [context.label for context in pair["contexts"]] == ["Section", "Before"]
    assert pair["revealedBy"] == ["document-1"]


def test_with_no_deck_the_first_page_leads_to_the_judging_issues(store):
    add_system(store, "only:one", [])
    site = publish(store)
    assert "/issues?q=" in (site / "index.html").read_text("utf-8")
    assert list(site.glob("vote/*")) == []
