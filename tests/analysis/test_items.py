"""Documents as items: their passages, who wrote each, and the figures of whole documents."""

import pytest

from tests.builders import add_system, entry, judgment, output
from transjury.analysis import alignments
from transjury.analysis.corpus import Corpus
from transjury.analysis.document_figures import document_figures, outputs_by_name
from transjury.analysis.items import find_entry, find_item, items_of, written_for
from transjury.analysis.scorecards import Scorecards, refresh_scores
from transjury.records.alignments import Alignment

CODE = "```{code-cell} python\n" + "total = total + 1\n" * 20 + "```"
SOURCE = [
    "# Prices\n\nPrices rise when the supply of money $m$ grows faster than output does.",
    CODE,
    "## Wages\n\nWages follow prices after 12 months, because most contracts last that long.",
    "## Taxes\n\nA tax $t$ lowers what a worker takes home at the end of every month.",
]
CHINESE = [
    "# 价格\n\n当货币供给 $m$ 的增长快于产出的增长时，价格就会上涨。",
    CODE,
    "## 工资\n\n工资在 12 个月后跟随价格变动，因为大多数合同的期限就是这么长。",
    "## 税收\n\n税收 $t$ 会减少工人在每个月月底拿回家的收入。",
]
OTHER_TAXES = "## 税\n\n税 $t$ 降低了劳动者每个月月末实际到手的收入。"


def text(*sections):
    return "\n\n".join(sections) + "\n"


@pytest.fixture
def document(store):
    made = entry("document-1", text(*SOURCE), "", path="prices.md")
    store.add_seeded("test", [made])
    return made


def test_passages_leave_out_code_and_carry_their_context(store, document):
    items = items_of(Corpus(store), document)
    assert [item.entry.source for item in items] == [SOURCE[0], *SOURCE[2:]]
    assert [item.heading for item in items] == ["", "Prices", "Prices"]
    assert [item.before for item in items] == ["", SOURCE[0], SOURCE[2]]
    assert items[0].entry.origin == "prices.md:1"
    assert {item.document for item in items} == {document.id}


def test_a_lost_passage_and_a_cut_off_document_lose_without_a_vote(store, document):
    whole = add_system(store, "whole", [(document, text(*CHINESE))])
    lacking = add_system(store, "lacking", [(document, text(*CHINESE[:2], CHINESE[3]))])
    cut = add_system(store, "cut", [(document, CHINESE[0])], status="truncated")
    prices, wages, taxes = items_of(Corpus(store), document)
    assert prices.texts == {whole.id: CHINESE[0], lacking.id: CHINESE[0]}
    assert (wages.texts, wages.failed) == ({whole.id: CHINESE[2]}, {lacking.id, cut.id})
    assert (taxes.texts[lacking.id], taxes.failed) == (CHINESE[3], {cut.id})


def test_a_documents_reference_is_divided_too(store):
    made = entry("document-1", text(*SOURCE), text(*CHINESE[:3]))
    store.add_seeded("test", [made])
    references = [item.entry.reference for item in items_of(Corpus(store), made)]
    assert references == [CHINESE[0], CHINESE[2], ""]


def test_a_vote_keeps_its_authors_when_the_document_changes(store, document):
    first = add_system(store, "first", [(document, text(*CHINESE))])
    second = add_system(store, "second", [(document, text(*CHINESE[:3], OTHER_TAXES))])
    passage = items_of(Corpus(store), document)[-1].entry
    store.judgments.add("vote", [judgment(passage, CHINESE[3], OTHER_TAXES)])
    changed = document.model_copy(update={"source": text("# Money\n\nIt is new.", *SOURCE[1:])})
    store.update_entries([changed])
    store.outputs.add(f"{first.id}/new", [output(first, changed, text("# 货币\n\n这是新的。"))])

    corpus = Corpus(store)
    assert find_entry(corpus, passage.id).source == passage.source
    authors = written_for(corpus, passage.id, passage.source_digest, CHINESE[3], OTHER_TAXES)
    assert authors == {first.id: CHINESE[3], second.id: OTHER_TAXES}


def test_nothing_is_aligned_twice_and_a_damaged_alignment_is_mended(store, document, monkeypatch):
    made = add_system(store, "whole", [(document, text(*CHINESE))])
    refresh_scores(store)
    store.alignments.files()[0].write_text("{")
    assert refresh_scores(store)
    monkeypatch.setattr(alignments, "_parse", None)
    corpus = Corpus(store)
    last = items_of(corpus, document)[-1]
    assert find_item(corpus, last.id).texts == {made.id: CHINESE[3]}
    assert not refresh_scores(store)


def test_a_new_translation_is_divided_as_the_stored_source_was(store, document):
    corpus = Corpus(store)
    lines = corpus.alignments.of(document).lines
    earlier_cut = Alignment(lines=(lines[0], (lines[1][0], lines[2][1])), headings=("", ""))
    store.alignments.add(corpus.alignments.key(document), [earlier_cut])
    made = add_system(store, "whole", [(document, text(*CHINESE))])
    texts = [item.texts[made.id] for item in items_of(Corpus(store), document)]
    assert texts == [CHINESE[0], text(*CHINESE[2:]).strip()]


def test_doing_less_never_gives_fewer_faults(store, document):
    store.add_seeded("more", [entry("document-2", text(*SOURCE[::-1]), "")])
    add_system(store, "whole", [(document, text(*CHINESE))], cost=0.5)
    add_system(store, "broken", [(document, text(*CHINESE).replace("$t$", "$s$"))])
    add_system(store, "copied", [(document, document.source)])
    add_system(store, "cut", [(document, CHINESE[0])], status="truncated")
    corpus = Corpus(store)
    figures = document_figures(corpus, Scorecards(corpus), outputs_by_name(corpus))
    assert [name for name, own in figures.items() if own.need_no_repair] == ["whole"]
    rates = {name: own.faults_per_10_000_words for name, own in figures.items()}
    assert rates["copied"] == rates["cut"] == pytest.approx(3 * rates["broken"])
    assert figures["whole"].cost.dollars == pytest.approx(1.0)
