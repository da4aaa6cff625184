import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.handlers.harness import form
from transjury.parsing.forms import form_type, parse_entry, read_fields
from transjury.records.errors import UserError


def parse(body):
    kind = form_type(body)
    return parse_entry("term-1", kind, read_fields(body, kind), ["economics"])


@pytest.mark.parametrize(
    "text",
    [
        "One.\n\n### Chapter 2\n\nTwo.",
        "One.\n\n- [x] done\n- [ ] not",
        "```python\nx = 1\n\n### a comment\n```",
        "  - indented\n  - twice",
        "None",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_field_holds_the_text_as_typed(text, newline):
    assert parse(form("paragraph", text).replace("\n", newline)).source == text


def test_a_line_equal_to_a_label_is_ambiguous():
    with pytest.raises(UserError, match=r"### Domain.*ambiguous"):
        parse(form("paragraph", "One.\n\n### Domain\n\nTwo."))


def test_every_problem_is_listed():
    with pytest.raises(UserError) as caught:
        parse(form(source="x" * 201, reference="_No response_", Domain="None", Difficulty="hard"))
    assert len(caught.value.problems) == 3


def test_the_reference_may_be_left_empty():
    assert parse(form(reference="_No response_")).references == ()


@pytest.mark.parametrize("typed", ["甲\n乙", "甲，乙", "甲; 乙;", "- 甲\n- 乙\n- 通货膨胀"])
def test_alternatives_as_people_list_them(typed):
    assert parse(form(Accepted_alternatives=typed)).alternatives == ("甲", "乙")


def test_an_empty_body_is_no_form():
    assert form_type("") is None


@given(st.text(st.characters(exclude_characters="\r", exclude_categories=["Cs"]), max_size=200))
def test_any_text_survives_the_form(text):
    source = f"Start{text}end"
    assert parse(form("paragraph", source)).source == source
