"""What is kept of a reply: the answer, without reasoning and of a sane length."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.providers.test_chat import CALL, GPT, both, client_of
from tests.rigs.model_server import Answer
from transjury_providers import Call, Reply, Turn, connect
from transjury_providers.reply_text import LONGEST_REPLY, cleaned

ABOUT_TAGS = "Models write <think> and </think> around it."
TRANSLATED = "模型在两侧写上 <think> 和 </think>。"
SCORES = '{"explanation": "It leaks </think> {here}.", "scores": {}}'


def kept(text, source="inflation", **fields):
    return cleaned(Reply(text), Call((Turn("user", source),), **fields), 4_096)


@both
@pytest.mark.parametrize(
    "text",
    [
        "<think>\n\n</think>\n\n通胀",
        "The user wants Chinese.\n</think>\n\n通胀",
        "\n<thinking>Short.</thinking>通胀",
        "<thought>One.</thought>\n<thought>Two.</thought>\n通胀",
        "[THINK]Short.[/THINK]通胀",
    ],
)
def test_reasoning_is_paid_for_but_is_no_part_of_the_answer(model, text, server):
    server.respond = lambda asked: text
    reply = client_of(model, server).ask(CALL)
    assert (reply.text, reply.status) == ("通胀", "ok")
    assert reply.usage.output > 2


@both
def test_reasoning_is_removed_in_a_batch_too(model, server):
    texts = {"a": "<think>Short.</think>\n通胀", "b": "以 </think> 结束"}
    server.respond = lambda asked: texts[asked.text]
    provider = connect(model, server.environ)
    results = provider.collect(
        provider.submit({name: Call((Turn("user", name),)) for name in texts})
    )
    assert (results["a"].text, results["b"].text) == ("通胀", texts["b"])


@pytest.mark.parametrize("status", ["ok", "truncated"])
def test_reasoning_that_never_ends_is_a_truncated_answer(status, server):
    server.respond = lambda asked: Answer("<think>The user wants", status)
    reply = client_of(GPT, server).ask(CALL)
    assert (reply.text, reply.status) == ("", "truncated")


@pytest.mark.parametrize(
    "reasoning", ["", "<think>Keep </think> as it is.</think>\n", "Hm</think>"]
)
def test_a_text_about_the_tags_keeps_them(reasoning):
    assert kept(reasoning + TRANSLATED, ABOUT_TAGS).text == TRANSLATED


def test_the_first_line_keeps_its_indentation():
    assert kept("<think>Code.</think>\n\n    x = 1\n").text == "    x = 1\n"


@pytest.mark.parametrize("reasoning", ["", "<think>It has </think> in it.</think>\n", "Hm</think>"])
@pytest.mark.parametrize("verdict", [SCORES, f"```json\n{SCORES}\n```"])
def test_a_judge_may_reason_about_a_text_that_has_the_tags(reasoning, verdict):
    assert kept(reasoning + verdict, ABOUT_TAGS * 2, schema={"type": "object"}).text == verdict


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["<think>", "</think>", "[THINK]", "[/THINK]", "字", "\n", " "])))
def test_a_reply_that_copies_its_source_is_never_changed(pieces):
    source = "".join(pieces)
    assert kept(source, source) == Reply(source)


@both
def test_a_runaway_answer_is_truncated_and_still_priced(model, server):
    server.respond = lambda asked: "ha" * 5_000_000
    reply = client_of(model, server).ask(CALL)
    assert (reply.status, len(reply.text)) == ("truncated", 2_000)
    assert reply.usage.output == 2_500_000 and reply.cost > 1


def test_the_longest_answer_follows_the_reply_limit():
    assert kept("x" * 81_920).status == "ok"
    assert kept("x" * 81_921).status == "truncated"
    roomy = replace(CALL, max_tokens=128_000)
    assert cleaned(Reply("x" * LONGEST_REPLY), roomy, 128_000).status == "ok"
    assert cleaned(Reply("x" * (LONGEST_REPLY + 1)), roomy, 128_000).status == "truncated"
