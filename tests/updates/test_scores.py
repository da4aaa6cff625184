"""The scores of an update, and the items that it gives to the ratings."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import add_system
from tests.updates import texts as t
from transjury.analysis.corpus import Corpus
from transjury.analysis.items import find_entry, items_of
from transjury.analysis.scorer import Scorer
from transjury.records.config import Config


def score(entry, text):
    return Scorer(Config(), []).score(entry, text)


def shares(entry, text):
    scores = score(entry, text)
    return scores.left_alone, scores.changes_made, scores.own_lines_kept, scores.update_score


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (t.NEW_ZH, (1, 1, 1, 1)),
        (t.NEW_ZH.replace("因此，", "因此，\n").replace("\n", "\r\n"), (1, 1, 1, 1)),
        (t.OLD_ZH, (1, 0, 1, 0)),
        (t.NEW_ZH.replace("n = 20", "n = 10"), (1, 0.5, 1, 0.5)),
        (t.NEW_ZH.replace(t.BANKS_ZH, t.REWORDED_ZH), (0.5, 1, 1, 0.5)),
        (t.REWRITTEN_ZH, (0, 1, 0, 0)),
        ("", (0, 0, 0, 0)),
    ],
)
def test_only_a_true_update_gets_full_marks(text, expected):
    assert shares(t.update(), text) == expected


def test_a_new_section_has_only_changes():
    assert shares(t.update(old="", translation=""), t.NEW_ZH) == (None, 1, None, 1)


def test_a_removed_paragraph_has_to_go():
    entry = t.update(new=t.OLD.replace(t.BANKS, ""))
    assert score(entry, t.OLD_ZH).changes_made == 0
    assert score(entry, t.OLD_ZH.replace(t.BANKS_ZH, "")).update_score == 1


def test_no_change_is_due_if_the_old_translation_has_it_or_the_reference_makes_none():
    ahead = t.OLD_ZH.replace("n = 10", "n = 20")
    entry = t.update(new=t.OLD.replace("n = 10", "n = 20"), translation=ahead)
    assert shares(entry, ahead) == (1, None, 1, 1)
    typo = t.update(old=t.OLD.replace("supply", "suply"), new=t.OLD, reference=t.OLD_ZH)
    assert shares(typo, t.OLD_ZH) == (1, None, 1, 1)


def test_a_translated_comment_is_not_a_line_of_its_own_but_a_marked_line_is():
    old = t.text(t.RISES, t.code("# the count", "n = 10", "size = 8"))
    translation = t.text(t.RISES_ZH, t.code("# 数量", "n = 10", "size = 9  # i18n"))
    entry = t.update(old, old.replace("the count", "the total"), translation)
    assert score(entry, translation.replace("数量", "总数")).own_lines_kept == 1
    assert score(entry, translation.replace("9  # i18n", "8")).own_lines_kept == 0


def test_the_checker_blames_only_new_faults():
    entry = t.update(translation=t.OLD_ZH.replace("$r$", "$i$"))
    inherited = t.NEW_ZH.replace("$r$", "$i$")
    assert score(entry, inherited).faults == ()
    assert score(entry, inherited.replace("## ", "### ")).faults == ("heading",)
    assert score(t.update(), inherited).faults == ("inline_math",)


PAIRS = [
    (t.RISES, t.RISES_ZH),
    (t.BANKS, t.BANKS_ZH),
    ("$$\nx = 1\n$$",) * 2,
    (t.code("n = 10"),) * 2,
    ("```{note}\nTaxes lower the income $y$.\n```", "```{note}\n税收会降低收入 $y$。\n```"),
]
versions = st.lists(st.sampled_from(PAIRS), min_size=1, unique=True)


@given(versions, versions)
def test_a_faithful_update_never_loses_marks(old, new):
    old_source, old_translation = (t.text(*side) for side in zip(*old, strict=True))
    new_source, new_translation = (t.text(*side) for side in zip(*new, strict=True))
    entry = t.update(old_source, new_source, old_translation)
    assert score(entry, new_translation).update_score == 1


def test_voters_get_the_change_and_the_rest_is_decided_without_them(store):
    entry = t.update()
    store.add_seeded("test", [entry])
    texts = {"good": t.NEW_ZH, "idle": t.OLD_ZH, "rewriter": t.REWRITTEN_ZH}
    for name, text in texts.items():
        add_system(store, name, [(entry, text)])
    corpus = Corpus(store)
    wording, *others = items_of(corpus, corpus.entries[entry.id])

    assert (wording.entry.old_source, wording.entry.source) == (t.RISES, t.FALLS)
    assert sorted(wording.texts.values()) == sorted([t.RISES_ZH, t.FALLS_ZH, t.FALLS_ZH])
    assert find_entry(Corpus(store), wording.id) == wording.entry
    losers = {item.entry.source: [corpus.names[one] for one in item.failed] for item in others}
    assert losers == {
        t.code("import numpy", "n = 20"): ["idle"],
        "## Prices": ["rewriter"],
        t.BANKS: ["rewriter"],
        t.FONT: ["rewriter"],
    }
