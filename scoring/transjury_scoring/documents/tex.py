"""What must stay the same in a formula."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

# A command, an escaped character, a comment, or any other single character.
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|(?<!\d)%[^\n]*|\S", re.DOTALL)
_TEXT_COMMANDS = frozenset(
    {r"\text", r"\textrm", r"\textbf", r"\textit", r"\textsf", r"\textnormal", r"\mbox", r"\hbox"}
)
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
_LINE_ENDS = (r"\end", r"\\")
_SENTENCE_MARKS = frozenset(".,;。，；、،؛")
_LEFT = re.compile(r"\\left(?![A-Za-z])")
_RIGHT = re.compile(r"\\right(?![A-Za-z])")
# The patterns below run on symbols that are joined by spaces.
_DECIMAL_COMMA = "{ , }"
_LEADING_ZERO = re.compile(r"(?<![\d_^] )0 (?=\. \d)")
_DOUBLE_BRACES = re.compile(r"\{ \{ ([^{}]+) \} \}")
_NEEDLESS_BRACES = re.compile(r"\{ ([^\s{}]+) \}")
# Letters raised after a number, as in 2nd or 1er, are grammar.
_ORDINAL = re.compile(r" \^ \{ (?:s t|n d|r d|t h|e r|r e|è m e) \}")


@lru_cache(maxsize=4096)
def math_key(tex: str) -> str:
    """Return a text that is equal for two formulas that say the same.

    It leaves out layout, the words in `\\text{}`, and punctuation at the end of a line.
    """
    symbols: list[str] = []
    for symbol in _symbols(tex):
        if symbol in _LINE_ENDS:
            _drop_final_punctuation(symbols)
        symbols.append(symbol)
    _drop_final_punctuation(symbols)
    key = " ".join(symbols)
    key = _ORDINAL.sub("", key)
    key = key.replace(_DECIMAL_COMMA, ".")
    if len(_LEFT.findall(tex)) != len(_RIGHT.findall(tex)):
        key += r" \left"  # without its \right, the formula is not drawn
    key = _LEADING_ZERO.sub("", key)
    key = _DOUBLE_BRACES.sub(r"{ \1 }", key)
    return _NEEDLESS_BRACES.sub(r"\1", key)


def _drop_final_punctuation(symbols: list[str]) -> None:
    while symbols and symbols[-1] in _SENTENCE_MARKS:
        symbols.pop()


def _symbols(tex: str) -> Iterator[str]:
    """Yield the symbols of a formula, each in one standard spelling."""
    tokens = iter(_TOKEN.findall(tex))
    previous = ""
    for token in tokens:
        is_comment = token.startswith("%")
        if token == "{" and previous in _TEXT_COMMANDS:
            yield from _symbols_in_text(tokens)
        elif not (is_comment or token in _TEXT_COMMANDS or token in _LAYOUT):
            yield _SYNONYMS.get(token, token) if token.isascii() else _greek_as_command(token)
        previous = token


def _symbols_in_text(tokens: Iterator[str]) -> Iterator[str]:
    """Read to the brace that closes a `\\text{`, and yield only the digits and math inside it."""
    depth = 1
    in_math = False
    for token in tokens:
        if token == "{":
            depth += 1
        elif token == "}":
            depth -= 1
        if depth == 0:
            return
        if token == "$":
            in_math = not in_math
        elif in_math or token in "0123456789":
            yield token


def _greek_as_command(symbol: str) -> str:
    """Return `\\gamma` for γ and `\\Gamma` for Γ. Any other symbol is returned as it is."""
    name = unicodedata.name(symbol[0], "").replace("LAMDA", "LAMBDA")
    match name.split():
        case ["GREEK", "SMALL", "LETTER", letter]:
            return "\\" + letter.lower()
        case ["GREEK", "CAPITAL", "LETTER", letter]:
            return "\\" + letter.title()
    return symbol
