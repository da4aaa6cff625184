"""Code as tokens, without its comments and spacing."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pygments.lexer import Lexer

STRING = '""'  # the symbol of every string
LINE_END = "\n"
# Follows the opening brace of each field that the language fills in, as in an f-string. So a
# string that lost its `f` has another value.
FILLED = "\0"

# Python has a pattern of its own, because Pygments is much slower and splits f-strings apart.
_PYTHON_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*|\\\n)
    |(?P<string>[rRbBuUfF]{0,2}(?:
        \"\"\"(?>(?:[^"\\]++|\\.|"(?!""))*)(?:\"\"\"|\Z)|'''(?>(?:[^'\\]++|\\.|'(?!''))*)(?:'''|\Z)
        |"(?>(?:[^"\\\n]++|\\.)*)"?|'(?>(?:[^'\\\n]++|\\.)*)'?))
    |(?P<symbol>\w+|[=!<>]=|[^\s\w])
    |(?P<newline>\n)""",
    re.VERBOSE | re.DOTALL,
)
_CLOSED_STRING = re.compile(
    r"""(?P<prefix>[A-Za-z]{0,2})(?P<quote>\"\"\"|'''|"|')(?P<body>.*)(?P=quote)""", re.DOTALL
)
_ESCAPE = re.compile(r"""\\([\\'"abfnrtv])""")
_ESCAPED = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_SYMBOL = re.compile(r"\w+|[=!<>]=|\S")
_INTERPOLATED_NAME = re.compile(r"\$\w+")
_MARKUP_LANGUAGES = frozenset({"html", "xml", "vue"})
_NUMBER_OR_FIELD = re.compile(r"\{\{[^{}]*\}\}|\d+")
_PYTHON_OR_UNNAMED = re.compile(r"(i?python|py)\d?|")


class Token(NamedTuple):
    symbol: str
    line: int  # counted from 0
    value: str = ""  # of a string


def python_tokens(code: str) -> Iterator[Token]:
    """Yield the tokens of Python code. Broken code gives tokens too, and never an error."""
    line = 0
    for match in _PYTHON_TOKEN.finditer(code):
        text = match[0]
        string = _CLOSED_STRING.fullmatch(text) if match.lastgroup == "string" else None
        if string:
            yield Token(STRING, line, _string_value(string["prefix"].lower(), string["body"]))
        elif match.lastgroup != "comment":
            yield Token(text, line)
        line += text.count("\n")


def pygments_tokens(code: str, lexer: "Lexer") -> Iterator[Token]:
    """Yield the tokens of code in any language that Pygments knows."""
    from pygments.token import Comment, Generic, String, Text, is_token_subtype

    preprocessor = (Comment.Preproc, Comment.PreprocFile)
    # A reader reads the text between tags, and what a console prints.
    is_markup = not _MARKUP_LANGUAGES.isdisjoint(lexer.aliases)
    for_readers = (Generic.Output, Text) if is_markup else (Generic.Output,)
    line = 0
    for kind, text in lexer.get_tokens(code):
        is_string = is_token_subtype(kind, String) and kind is not String.Symbol
        is_comment = is_token_subtype(kind, Comment) and kind not in preprocessor
        if kind is String.Interpol and _INTERPOLATED_NAME.fullmatch(text):
            yield Token(STRING, line, "{" + FILLED + text.removeprefix("$") + "}")
        elif is_string:
            yield Token(STRING, line, text.strip("\"'"))
        elif kind in for_readers:
            for symbol in _NUMBER_OR_FIELD.findall(text):
                yield Token("".join(symbol.split()), line)
        elif not is_comment:
            for symbol in _SYMBOL.findall(text):
                yield Token(symbol, line)
        if "\n" in text and not is_string:
            yield Token(LINE_END, line)
        line += text.count("\n")


@lru_cache(maxsize=64)
def pygments_lexer(language: str) -> "Lexer | None":
    """Return the lexer for a language. None means that the code is to be read as Python."""
    if _PYTHON_OR_UNNAMED.fullmatch(language):
        return None
    from pygments.lexers import get_all_lexers, get_lexer_by_name

    # Asking for an unknown name would make Pygments search every installed package for plugins.
    for _, names, _, _ in get_all_lexers(plugins=False):
        if language in names:
            return get_lexer_by_name(language, stripnl=False)
    return None


def _string_value(prefix: str, body: str) -> str:
    """Return what Python makes of a string. Without its `r`, `\\beta` starts with a backspace."""
    if "r" not in prefix:
        body = _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), body)
    if "f" in prefix:
        body = body.replace("{", "{" + FILLED)
    return body
