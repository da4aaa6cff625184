"""Making a reply fit to store: without the model's reasoning, and of a sane length."""

import re
from dataclasses import replace

from transjury_providers.calls import Call, Reply

LONGEST_REPLY = 1_000_000
# Real text has two to five characters a token. Past this, the server ignored the reply limit.
MOST_CHARACTERS_A_TOKEN = 20
_KEPT_OF_A_RUNAWAY = 2_000

# The tags that open models, and some gateways, put around reasoning in the reply's own text.
_REASONING_TAGS = (
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
)
_START_OF_JSON = r"\s*(\{|```)"


def cleaned(reply: Reply, call: Call, limit_in_tokens: int) -> Reply:
    """Return the reply to a call without its reasoning, and cut off if it is too long."""
    if call.entry is not None:  # a system with no prompt is judged on just what it returns
        return _within(reply, LONGEST_REPLY)
    for opening, closing in _REASONING_TAGS:
        if call.schema:
            reply = _without_reasoning_before_json(reply, closing)
        else:
            reply = _without_reasoning(reply, call.turns[-1].text, opening, closing)
    return _within(reply, min(limit_in_tokens * MOST_CHARACTERS_A_TOKEN, LONGEST_REPLY))


def cleaned_without_call(reply: Reply) -> Reply:
    """Clean a reply from a batch, whose call is no longer at hand.

    A closing tag by itself may belong to the source, so only a whole leading block is removed.
    """
    for opening, closing in _REASONING_TAGS:
        if reply.text.lstrip().startswith(opening):
            reply = _without_reasoning(reply, "", opening, closing)
    return _within(reply, LONGEST_REPLY)


def cleaned_stored_text(text: str, source: str) -> Reply:
    """Clean a translation of this source that was stored just as it came."""
    reply = Reply(text)
    for opening, closing in _REASONING_TAGS:
        reply = _without_reasoning(reply, source, opening, closing)
    return _within(reply, LONGEST_REPLY)


def _without_reasoning(reply: Reply, sent: str, opening: str, closing: str) -> Reply:
    """Remove all text up to the tag that ends the reasoning.

    The opening tag may be missing, because some chat templates put it in the prompt. A text about
    these tags keeps them in its translation, so as many closing tags as were sent are left alone.
    """
    extra_closings = reply.text.count(closing) - sent.count(closing)
    opens_with_reasoning = reply.text.lstrip().startswith(opening)
    if extra_closings > 0:
        *reasoning, answer = reply.text.split(closing, extra_closings)
        # A pair of tags after the start of the answer is part of the answer.
        if opens_with_reasoning or opening not in reasoning[0]:
            return replace(reply, text=answer.lstrip("\r\n"))
    elif opens_with_reasoning and opening not in sent and closing not in reply.text:
        # The reasoning never ended, so the answer never began.
        status = "truncated" if reply.status == "ok" else reply.status
        return replace(reply, text="", status=status)
    return reply


def _without_reasoning_before_json(reply: Reply, closing: str) -> Reply:
    """Remove reasoning that comes before JSON. The JSON itself may quote any tag."""
    if re.match(_START_OF_JSON, reply.text):
        return reply
    end_of_reasoning = re.search(f"{re.escape(closing)}(?={_START_OF_JSON})", reply.text)
    if end_of_reasoning is None:
        return reply
    return replace(reply, text=reply.text[end_of_reasoning.end() :].lstrip())


def _within(reply: Reply, longest: int) -> Reply:
    if len(reply.text) <= longest:
        return reply
    return replace(reply, text=reply.text[:_KEPT_OF_A_RUNAWAY], status="truncated")
