"""Reading answers that were stored before replies were cleaned. The files stay as they are."""

import re
from dataclasses import replace

from transjury.records.entries import Entry
from transjury.records.outputs import Output, System

_MAY_HOLD_REASONING = re.compile(r"[<\[◁/:](?i:think|thought|reasoning)")
_LONG_ANSWER = 100_000  # characters


def as_if_new(output: Output, system: System, entry: Entry) -> Output:
    """Return an output as it would be stored today: with no reasoning, and of a sane length."""
    text = output.text
    if len(text) < _LONG_ANSWER and not _MAY_HOLD_REASONING.search(text):
        return output
    # A system with no prompt is judged on just what it returns.
    if output.status != "ok" or system.kind != "model" or not system.prompt_text:
        return output
    from transjury_providers.reply_text import cleaned_stored_text  # slow to import

    reply = cleaned_stored_text(text, entry.source + entry.old_translation)
    if reply.text == text:
        return output
    return replace(output, text=reply.text.strip("\r\n"), status=reply.status)
