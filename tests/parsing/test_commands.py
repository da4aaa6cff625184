from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from transjury.parsing.commands import find_commands
from transjury.parsing.words import choose, parse_words
from transjury.records.errors import UserError

KEYS = ("model", "prompt", "n", "dry-run")


@pytest.mark.parametrize(
    "body",
    [
        "/benchmark model=claude",
        "/benchmark model=claude\r\nthanks",
        "\ufeff  /Benchmark   model=claude ",
        "Let us see.\n/benchmark model=claude",
        "／benchmark：model=claude",
        "> Shall we?\n\n/benchmark model=claude",
        "An odd ` mark\n/benchmark model=claude",
        "1. first\n/benchmark model=claude",
        "/benchmark model=claude\n-- \nAna\n/help",
        "/benchmark model=claude\n\nOn Mon, 4 Jan 2027, Bo <b@example.org>\nwrote:\n/help",
    ],
)
def test_a_command_as_people_type_it(body):
    assert [command[:2] for command in find_commands(body)] == [("benchmark", "model=claude")]


@pytest.mark.parametrize(
    "body",
    [
        "",
        "/benchmarks model=claude",
        "/help/me",
        "/usr is full",
        "Try /help",
        "`/help`",
        "> /help",
        "> Quoted\n/help",
        "    /help",
        "```\n/help\n```",
        "~~~\n/help",
        "- item\n  ```\n  /help\n  ```",
        "Type `this\n/help\nthere`",
        "<!--\n/help\n-->",
        "Hidden <!--\n/help\n-->",
        "<blockquote>\n\n/help\n\n</blockquote>",
    ],
)
def test_what_is_not_a_command(body):
    assert find_commands(body) == []


def test_text_runs_to_the_next_command():
    first, second = find_commands("/suggest 一\n\n```\n/help\n```\n/vote a")
    assert (first.text, second.name) == ("一\n\n```\n/help\n```", "vote")


@pytest.mark.parametrize(
    "text",
    [
        "model=a,b dry-run=true",
        "MODEL = a, b  Dry_Run=true",
        "model＝a，b　dry-run=true",
        "model=a、b, dry-run=true;",
        'model="a,b" --dry-run=`true`',
    ],
)
def test_words_as_people_type_them(text):
    assert parse_words(text, KEYS) == {"model": "a,b", "dry-run": "true"}


def test_every_mistake_in_the_words_is_reported():
    with pytest.raises(UserError) as caught:
        parse_words("modle=a prompt= n=1 n=2", KEYS)
    typo, empty, twice = caught.value.problems
    assert "Did you mean 'model'?" in typo
    assert "'prompt' needs a value" in empty
    assert "twice" in twice


def test_a_bare_number_is_the_count():
    assert parse_words("５ model=a", KEYS) == {"n": "5", "model": "a"}


def test_a_name_is_chosen_in_any_spelling():
    assert choose("Game Theory", ["game-theory"], "domain") == "game-theory"


PIECES = st.sampled_from(
    [*"/`\n\r >=,\"'<-　／", "vote", "help", "n", "```", "<!--", "-->", "<pre>"]
)


@given(st.lists(PIECES | st.text(max_size=3)).map("".join))
def test_no_comment_crashes_the_parsers_and_none_escapes_a_quote(body):
    with suppress(UserError):
        assert set(parse_words(body, KEYS)) <= set(KEYS)
    assert all("\n" not in command.words for command in find_commands(body))
    quoted = "\n".join(f"> {line}" for line in body.replace("\r", "\n").split("\n"))
    assert find_commands(quoted) == []
