import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.runs.harness import PLAIN_PROMPT
from transjury.llm.prompts import fill, parse_prompt, prompt_names, prompt_text
from transjury.records.errors import UserError

LANGUAGES = "From {source_lang} to {target_lang}."


def parts(prompt):
    return prompt.system_template, prompt.user_template


def test_shipped_prompts_cache_all_but_the_entry(store):
    names = prompt_names(store)
    assert {"default", "academic", "action-basic", "action-new", "action-matches"} <= set(names)
    for name in names:
        prompt = parse_prompt(name, prompt_text(store, name))
        shared, own = parts(prompt)
        assert "{target_lang}" in shared and own.endswith("\n{text}")
        assert not prompt.repeats_glossary
        assert "fragment" in shared or not name.startswith("action")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("{source_lang} {target_lang} {text}", "lacks the placeholder {domain}"),
        (
            PLAIN_PROMPT + "{glosary}",
            "line 5: unknown placeholder {glosary}. Did you mean {glossary}",
        ),
        (PLAIN_PROMPT + "```{code-cell}", "Write {{code-cell}} for literal braces"),
        (PLAIN_PROMPT + "{text.__class__}", "unknown placeholder {text.__class__}"),
        (PLAIN_PROMPT + "{}", "unknown placeholder {}"),
        (PLAIN_PROMPT + "a } b", "a lone '}'"),
        (PLAIN_PROMPT + "x" * 200_000, "longer than 200,000"),
    ],
    ids=range(7),
)
def test_a_mistake_is_named(text, said):
    with pytest.raises(UserError) as caught:
        parse_prompt("mine", text)
    assert said in str(caught.value)


@given(st.text("a{}\n"), st.text("a{}text"))
def test_literal_braces_and_values_come_through_unchanged(literal, source):
    escaped = literal.replace("{", "{{").replace("}", "}}")
    assert fill(f"{escaped}{{text}}{escaped}", {"text": source}) == literal + source + literal


def test_how_an_editor_saves_a_prompt_does_not_change_it():
    saved = "\ufeff\r\n" + PLAIN_PROMPT.replace("\n\n", "\n \n").replace("\n", "  \r\n") + "\r\n"
    assert parse_prompt("p", saved) == parse_prompt("p", PLAIN_PROMPT)


@pytest.mark.parametrize("gap", ["\n\n", "\n"])
def test_a_domain_ahead_of_the_glossary_moves_behind_it(gap):
    pieces = [LANGUAGES, "Domain: {domain}", "Rules.", "{glossary}", "Translate:", "{text}"]
    assert parts(parse_prompt("p", gap.join(pieces))) == (
        gap.join([LANGUAGES, "Rules.", "{glossary}"]),
        gap.join(["Domain: {domain}", "Translate:", "{text}"]),
    )


@given(st.permutations([LANGUAGES, "{domain}", "{glossary}", "{text}", "Rules."]), st.data())
def test_splitting_loses_nothing_and_caches_nothing_of_an_entry(pieces, data):
    text = "".join(piece + data.draw(st.sampled_from([" ", "\n", "\n\n"])) for piece in pieces)
    shared, own = parts(parse_prompt("p", text))
    assert sorted(f"{shared} {own}".split()) == sorted(text.split())
    assert "{domain}" not in shared and "{text}" not in shared
