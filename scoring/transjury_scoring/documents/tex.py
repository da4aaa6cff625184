"""What must stay the same in a formula."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|(?<!\d)%[^\n]*|\S", re.DOTALL)
_TEXT = re.compile(r"\\(text(rm|bf|it|sf|normal)?|[mh]box)")
_LAYOUT = frozenset(
    {r"\,", r"\;", r"\:", r"\!", "\\ ", "\\\n", r"\quad", r"\qquad", "~", r"\left", r"\right"}
)
_SYNONYMS = {
    r"\cr": r"\\",
    r"\overline": r"\bar",
    r"\widetilde": r"\tilde",
    r"\widehat": r"\hat",
    r"\le": r"\leq",
    r"\ge": r"\geq",
    r"\ne": r"\neq",
    r"\dots": r"\ldots",
    r"\to": r"\rightarrow",
    r"\dfrac": r"\frac",
}
_SENTENCE_MARKS = frozenset(".,;。，；、،؛")
_LEFT, _RIGHT = (re.compile(rf"\\{side}(?![A-Za-z])") for side in ("left", "right"))
_LEADING_ZERO = re.compile(r"(?<![\d_^] )0 (?=\. \d)")
_DOUBLE_BRACES = re.compile(r"\{ \{ ([^{}]+) \} \}")
_NEEDLESS_BRACES = re.compile(r"\{ ([^\s{}]+) \}")
# Letters raised after a number, as in 2nd or 1er, are grammar.
_ORDINAL = re.compile(r" \^ \{ (?:s t|n d|r d|t h|e r|r e|è m e) \}")


@lru_cache(maxsize=4096)
def math_key(tex: str) -> str:
    """A formula's symbols, without layout, words in `\\text{}` or a sentence's final mark."""
    kept: list[str] = []
    for symbol in _symbols(tex):
        while symbol in (r"\end", r"\\") and kept and kept[-1] in _SENTENCE_MARKS:
            kept.pop()
        kept.append(symbol)
    while kept and kept[-1] in _SENTENCE_MARKS:
        kept.pop()
    key = _ORDINAL.sub("", " ".join(kept)).replace("{ , }", ".")  # a decimal comma
    if len(_LEFT.findall(tex)) != len(_RIGHT.findall(tex)):
        key += r" \left"  # without its \right, the formula is not drawn
    key = _LEADING_ZERO.sub("", key)
    return _NEEDLESS_BRACES.sub(r"\1", _DOUBLE_BRACES.sub(r"{ \1 }", key))


def _symbols(tex: str) -> Iterator[str]:
    depth, in_math, expects_text = 0, False, False
    for token in _TOKEN.findall(tex):
        is_text = bool(_TEXT.fullmatch(token))
        if depth:
            depth += (token == "{") - (token == "}")
            if token == "$":
                in_math = not in_math
            elif depth and (in_math or token in "0123456789"):
                yield token
        elif expects_text and token == "{":
            depth, in_math = 1, False
        elif not (is_text or token in _LAYOUT or token[0] == "%"):
            yield _SYNONYMS.get(token, token) if token.isascii() else _spelled(token)
        expects_text = is_text


def _spelled(symbol: str) -> str:
    """γ as `\\gamma`."""
    words = unicodedata.name(symbol[0], "").replace("LAMDA", "LAMBDA").split()
    if len(words) == 4 and words[0] == "GREEK" and words[2] == "LETTER":
        return "\\" + (words[3].lower() if words[1] == "SMALL" else words[3].title())
    return symbol
