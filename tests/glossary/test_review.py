import json
from datetime import timedelta
from itertools import count

import pytest

from tests.builders import NOW, add_system, entry, output, system
from transjury.analysis.corpus import Corpus
from transjury.glossary.review import review
from transjury.records.base import Person
from transjury.records.config import LanguagePair
from transjury.records.glossary import Glossary, GlossaryTerm
from transjury.records.judgments import Pair
from transjury.records.translations import Explanation, Translation
from transjury.store.glossary_source import parse_glossary

TERM = entry("term-1", "Primitive matrix", "原始矩阵")
_ids = count(1)


@pytest.fixture(autouse=True)
def _one_term(store):
    store.add_seeded("own", [TERM])
    listed = GlossaryTerm(source="primitive matrix", target="原始矩阵", context="algebra")
    store.save_glossary(Glossary(terms=(listed,)))


def translate(store, person, text, term=TERM, **fields):
    number = next(_ids)
    given = Translation(
        id=str(number),
        entry=term.id,
        text=text,
        author=Person(login=f"user{person}", id=person),
        at=NOW + timedelta(seconds=number),
        **fields,
    )
    store.translations.add(given.id, [given])
    return given


def answer(store, *texts):
    for text in texts:
        add_system(store, f"model{next(_ids)}:default", [(TERM, text)])


def proposed(store):
    found = review(Corpus(store)).proposals
    return [(kind, one.rendering) for kind in found for one in found[kind]]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([(1, "本原矩阵"), (2, " 本原矩阵。")], [("correction", "本原矩阵")]),
        ([(1, "本原矩阵"), (1, "本原矩阵")], []),
        ([(1, "本原矩阵"), (2, "本原矩阵"), (2, "原始矩阵")], [("needs_context", "")]),
        ([(n, "本原矩阵" if n < 3 else "原始矩阵") for n in range(1, 6)], [("needs_context", "")]),
    ],
    ids=["two people", "one person twice", "a change of mind", "outnumbered"],
)
def test_a_correction_takes_two_people(store, given, expected):
    for person, text in given:
        translate(store, person, text)
    assert proposed(store) == expected


def test_excluded_people_and_translations_of_an_older_source_do_not_count(store):
    store.config_path.write_text("voting: {excluded: [user2]}")
    translate(store, 1, "本原矩阵")
    translate(store, 2, "本原矩阵")
    translate(store, 3, "本原矩阵", source_digest="older")
    assert proposed(store) == []


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["本原矩阵", "# 本原矩阵", "# 原始矩阵\n\n一整页。"], [("doubtful", "本原矩阵")]),
        (["本原矩阵", "本原矩阵", "原始矩阵"], []),
        (["本原矩阵"], []),
        (["本原矩阵", "素矩阵", "基本矩阵"], [("needs_context", "")]),
    ],
)
def test_systems_must_be_consistent_to_raise_a_doubt(store, texts, expected):
    answer(store, *texts)
    assert proposed(store) == expected


@pytest.mark.parametrize("fields", [{"shown_glossary": True}, {"kind": "floor"}])
def test_a_system_that_saw_the_glossary_does_not_vouch_for_it(store, fields):
    answer(store, "本原矩阵", "本原矩阵")
    shown = system("shown:action-new", **fields)
    store.systems.add(shown.id, [shown])
    store.outputs.add("shown", [output(shown, TERM, "原始矩阵")])
    assert proposed(store) == [("doubtful", "本原矩阵")]


@pytest.mark.parametrize(("model_written", "expected"), [(False, ["doubtful"]), (True, [])])
def test_published_references_raise_a_doubt(store, model_written, expected):
    uses = (
        entry(f"sentence-{n}", f"{n} is a primitive matrix.", f"{n} 是本原矩阵。") for n in "ABC"
    )
    store.add_seeded(
        "own", [use.model_copy(update={"model_written": model_written}) for use in uses]
    )
    assert [kind for kind, _ in proposed(store)] == expected


def test_whole_lectures_can_be_weighed(store, cli, tmp_path):
    lines = {
        "en": "Example {0}0 shows a primitive matrix with {0}1 rows and as many columns.\n\n",
        "zh": "例 {0}0 给出了一个有 {0}1 行、列数也相同的本原矩阵。\n\n",
    }
    for side, line in lines.items():
        (tmp_path / side).mkdir()
        (tmp_path / side / "a.md").write_bytes("".join(map(line.format, "123")).encode())
    translate(store, 1, "本原矩阵")
    folders = tmp_path / "en", tmp_path / "zh"
    said = cli(
        "--root", store.root, "glossary", "review", "--out", tmp_path, "--lectures", *folders
    )
    assert "Doubtful: 1\n  primitive matrix: 原始矩阵 → 本原矩阵" in said.output


def test_a_model_written_term_is_an_addition_only_once_a_person_backs_it(store):
    new = entry("term-2", "kernel", "核", model_written=True)
    store.add_seeded("own", [new])
    assert review(Corpus(store)).is_empty
    translate(store, 1, "核", new)
    assert proposed(store) == [("addition", "核")]


def test_a_translator_can_say_that_a_term_needs_context(store):
    given = translate(store, 1, "素矩阵")
    store.explanations.add(given.id, [Explanation(translation=given.id, reason="context", at=NOW)])
    assert proposed(store) == [("needs_context", "")]


def test_a_term_that_is_being_voted_on_is_left_out(store):
    answer(store, "本原矩阵", "本原矩阵")
    pair = Pair(id="p", entry=TERM.id, source=TERM.source, a="本原矩阵", b="原始矩阵", created=NOW)
    store.pairs.add("p", [pair])
    assert "矩阵" not in review(Corpus(store)).markdown


def test_the_command_writes_both_files_and_changes_nothing(store, cli, said, tmp_path):
    store.add_seeded("own", [entry("term-2", "@octocat <b>#1</b>", "$x$ | 核")])
    translate(store, 1, "本原矩阵")
    translate(store, 2, "本原矩阵")
    answer(store, "本原矩阵", "素矩阵")
    before = {path: path.read_bytes() for path in store.root.rglob("*.*")}
    cli("--root", store.root, "glossary", "review", "--out", tmp_path)
    assert before == {path: path.read_bytes() for path in store.root.rglob("*.*")}
    said("glossary_review", (tmp_path / "glossary-review.md").read_text(encoding="utf-8"))
    text = (tmp_path / "glossary-review.json").read_text(encoding="utf-8")
    corrected = parse_glossary(text, LanguagePair()).terms[0]
    assert corrected == GlossaryTerm(
        source="primitive matrix", target="本原矩阵", context="algebra"
    )
    assert json.loads(text)["terms"][0]["review"]["people"] == {"本原矩阵": ["user1", "user2"]}


def test_a_long_review_fits_an_issue_and_says_what_it_left_out(store):
    store.add_seeded("own", [entry(f"term-x{n}", f"{n}{'@' * 190}", "#" * 190) for n in range(200)])
    found = review(Corpus(store))
    assert len(found.markdown) <= 60_000
    assert "more, which" in found.markdown
    assert "more, which" not in found.full_markdown


def test_refresh_renews_the_snapshot_and_a_failure_keeps_it(store, cli):
    answer(store, "本原矩阵")
    store.config_path.write_text("glossary_path: terms.json")
    path = store.root / "terms.json"
    path.write_text(json.dumps({"terms": [{"en": "Primitive matrix", "zh-cn": "本原矩阵"}]}))
    assert "1 new or changed" in cli("--root", store.root, "glossary", "refresh").output
    assert [scores.glossary for scores in store.scores] == [1]
    path.write_text("{")
    refused = cli("--root", store.root, "glossary", "refresh")
    assert (refused.exit_code, store.glossary().terms[0].target) == (2, "本原矩阵")
    assert "is kept" in refused.output
