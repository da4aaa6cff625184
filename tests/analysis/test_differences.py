"""Paired differences on documents, whose passages are not independent."""

from tests.builders import add_system, entry
from transjury.analysis.corpus import Corpus
from transjury.analysis.differences import question_differences
from transjury.analysis.question import Question
from transjury.analysis.scorecards import Scorecards

SECTIONS = 8


def document(number):
    sections = []
    for part in range(SECTIONS):
        sections.append(f"# Part {part}\n\nThe price $p_{part}$ of good {number} rose last year.")
    return entry(f"document-{number}", "\n\n".join(sections), "", path=f"{number}.md")


def translation(number, keeps_formulas=True):
    sections = []
    for part in range(SECTIONS):
        formula = f" $p_{part}$ " if keeps_formulas else ""
        sections.append(f"# 第 {part} 部分\n\n商品 {number} 的价格{formula}去年上涨了。")
    return "\n\n".join(sections)


def compared(store, count, broken):
    """Compare a sound system with one that loses every formula in the first `broken` documents."""
    documents = [document(number) for number in range(count)]
    store.add_seeded("test", documents)
    sound = add_system(store, "sound", [(one, translation(n)) for n, one in enumerate(documents)])
    texts = [(one, translation(n, n >= broken)) for n, one in enumerate(documents)]
    lossy = add_system(store, "lossy", texts)
    corpus = Corpus(store)
    [found] = question_differences(corpus, Scorecards(corpus), Question((sound.id, lossy.id)))
    return found, {measure.label: row for measure, row in found.rows}


def test_one_bad_document_among_many_is_no_clear_change(store):
    found, rows = compared(store, count=12, broken=1)
    assert found.passages == 0
    assert rows["Intact passages"].after < rows["Intact passages"].before == 1
    assert found.labels("worse") == []


def test_faults_in_most_documents_are_a_clear_change(store):
    found, rows = compared(store, count=12, broken=9)
    assert found.labels("worse") == ["Intact", "Faults per document", "Intact passages"]
    assert rows["Faults per document"].after == SECTIONS * 9 / 12
    assert "chrF" not in rows  # there is no reference


def test_with_few_documents_each_passage_counts(store):
    found, rows = compared(store, count=2, broken=2)
    assert found.passages >= 2 * SECTIONS
    assert found.labels("worse") == ["Intact passages"]
    assert rows["Intact"].conclusion == "too few entries"
