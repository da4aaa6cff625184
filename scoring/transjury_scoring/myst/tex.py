"""What must stay the same in a formula."""

import re

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|%[^\n]*|\S", re.DOTALL)
_TEXT = frozenset(
    rf"\{name}"
    for name in ("text", "textrm", "textbf", "textit", "textsf", "textnormal", "mbox", "hbox")
)
_SPACING = frozenset({r"\,", r"\;", r"\:", r"\!", "\\ ", "\\\n", r"\quad", r"\qquad", "~"})
_SENTENCE_MARKS = frozenset(".,;。，；、،؛")


def math_key(tex: str) -> str:
    """A formula's symbols, without its spacing, its words in `\\text{}` or a final full stop."""
    kept: list[str] = []
    depth, in_math, expects_text = 0, False, False
    for token in _TOKEN.findall(tex):
        if depth:
            depth += (token == "{") - (token == "}")
            if token == "$":
                in_math = not in_math
            elif depth and (in_math or token in "0123456789"):
                kept.append(token)
        elif expects_text and token == "{":
            depth, in_math = 1, False
        elif token not in _TEXT and token not in _SPACING and token[0] != "%":
            kept.append(token)
        expects_text = token in _TEXT
    while kept and kept[-1] in _SENTENCE_MARKS:
        kept.pop()
    return " ".join(kept)
