"""Cutting documents into passages, and finding each passage in a translation."""

import random

import pytest

from transjury_scoring.documents import parse
from transjury_scoring.documents.passage_places import LOST, place_passages
from transjury_scoring.documents.passages import PASSAGE_LENGTH, cut_passages
from transjury_scoring.documents.sections import align_by_section
from transjury_scoring.languages import language

ENGLISH = "The price of bread rose again."
GERMAN = "Der Brotpreis stieg schon wieder."


def cut(text):
    lines = text.split("\n")
    passages = cut_passages(text, parse(text))
    return ["\n".join(lines[each.line - 1 : each.last_line]).strip() for each in passages]


def place(source, translation):
    blocks = parse(source)
    matches = align_by_section(blocks, parse(translation), language("en"), language("de"))
    lines = translation.split("\n")
    texts = []
    for found in place_passages(cut_passages(source, blocks), matches):
        if found in (None, LOST):
            texts.append(found)
        else:
            texts.append("\n".join(lines[found[0] - 1 : found[1]]).strip())
    return texts


def random_sections(rng):
    """Return the same sections in two languages. Only their lengths tell them apart."""
    sections = {ENGLISH: [], GERMAN: []}
    for paragraphs in rng.sample(range(1, 9), 6):
        lengths = [rng.randint(1, 4) for _ in range(paragraphs)]
        for sentence, written in sections.items():
            body = [" ".join([sentence] * length) for length in lengths]
            written.append("\n\n".join([f"## {sentence[:13].strip()}", *body]))
    return sections[ENGLISH], sections[GERMAN]


@pytest.mark.parametrize("seed", range(20))
def test_a_lost_section_is_lost_and_moves_no_other_passage(seed):
    rng = random.Random(seed)
    source, translation = random_sections(rng)
    gone = rng.randrange(len(source))
    kept = translation[:gone] + translation[gone + 1 :]
    expected = [*translation[:gone], LOST, *translation[gone + 1 :]]
    assert place("\n\n".join(source), "\n\n".join(kept)) == expected


def test_a_translation_that_lost_its_heading_marks_loses_no_passage():
    source, translation = random_sections(random.Random(1))
    assert LOST not in place("\n\n".join(source), "\n\n".join(translation).replace("## ", ""))


def test_a_passage_of_which_only_the_title_is_left_is_lost():
    source = f"# Bread\n\n## Prices\n\n{ENGLISH * 9}\n\n## Wages\n\n{ENGLISH} $w$"
    wages = f"## Löhne\n\n{GERMAN} $w$"
    assert place(source, f"# Brot\n\n{wages}") == [LOST, wages]


def test_a_long_section_is_cut_between_paragraphs_and_nothing_is_dropped():
    text = "\n\n".join(f"{ENGLISH * 5} It was day {day}." for day in range(40))
    passages = cut(text)
    assert max(map(len, passages)) <= PASSAGE_LENGTH
    assert "\n\n".join(passages) == text


def test_a_sentence_that_runs_through_a_formula_stays_whole():
    sentence = f"{ENGLISH * 10} So\n\n$$\nx = 1\n$$\n\nwhere {ENGLISH * 10}"
    assert cut(f"{ENGLISH * 25}\n\n{sentence}") == [ENGLISH * 25, sentence]


def test_no_passage_holds_half_of_a_fence():
    short = f"```{{note}}\n{ENGLISH}\n```"
    inside = [ENGLISH * 30, ENGLISH * 31]
    long = "```{note}\n" + "\n\n".join(inside) + "\n```"
    assert cut(f"{short}\n\n{long}") == [short, *inside]


def test_code_formulas_and_front_matter_alone_are_no_passage():
    assert cut("---\ntitle: Bread\n---\n\n```python\nx = 1\n```\n\n$$\nx\n$$\n\n$y$ 12\n") == []


def test_a_remark_that_the_translator_added_is_shown_with_its_passage():
    added = "Hier ist die Übersetzung:"
    assert place(f"# Bread\n\n{ENGLISH}", f"{added}\n\n# Brot\n\n{GERMAN}") == [
        f"{added}\n\n# Brot\n\n{GERMAN}"
    ]
