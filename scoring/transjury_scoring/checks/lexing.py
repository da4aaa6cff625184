"""Code as statements, without what has no effect: comments, docstrings, spacing, wrapping."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pygments.lexer import Lexer

STRING = '""'
# Python has a pattern of its own: Pygments is much slower and splits f-strings apart.
_PYTHON = re.compile(
    r"""(?P<comment>\#[^\n]*|\\\n)
    |(?P<string>[rRbBuUfF]{0,2}(?:
        \"\"\"(?:[^"\\]++|\\.|"(?!""))*+(?:\"\"\"|\Z)|'''(?:[^'\\]++|\\.|'(?!''))*+(?:'''|\Z)
        |"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?))
    |(?P<symbol>\w+|[=!<>]=|[^\s\w])
    |(?P<newline>\n)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r"""([A-Za-z]{0,2})(\"\"\"|'''|"|')(.*)\2""", re.DOTALL)
_ESCAPES = dict(zip("\\'\"abfnrtv", "\\'\"\a\b\f\n\r\t\v", strict=True))
_ESCAPE = re.compile(r"""\\([\\'"abfnrtv])""")
_INTERPOLATED = re.compile(r"\$(\w+)")
_PYTHON_NAMES = re.compile(r"(i?python|py)\d?|")
_PLAIN_TEXT = ("none", "text")
_MOST_FOR_PYGMENTS = 20_000  # some of its lexers take quadratic time


class Token(NamedTuple):
    """Every string's `symbol` is STRING; only a string has a `value`."""

    symbol: str
    line: int
    value: str = ""


@dataclass
class Statement:
    """Lines count from 0."""

    indent: int
    tokens: list[Token] = field(default_factory=list)

    @property
    def shape(self) -> str:
        return f"{self.indent} " + " ".join(token.symbol for token in self.tokens)


def statements(code: str, language: str) -> list[Statement]:
    if language.lower() in _PLAIN_TEXT:
        return list(_figures(code))
    lexer = _lexer(language.lower()) if len(code) <= _MOST_FOR_PYGMENTS else None
    lines = code.expandtabs().split("\n")
    found: list[Statement] = []
    indents: list[int] = []
    for tokens in _logical_lines(_other_tokens(code, lexer) if lexer else _python_tokens(code)):
        line = lines[tokens[0].line]
        width = 0 if lexer else len(line) - len(line.lstrip())
        if lexer is None and [token.symbol for token in tokens] == [STRING]:
            opens_body = found and found[-1].tokens[-1].symbol == ":"
            if not opens_body or width > indents[-1]:
                continue  # a docstring, unless it is out of place and so stops the code
        while indents and indents[-1] >= width:
            indents.pop()
        indents.append(width)
        found.append(Statement(len(indents), tokens))
    return found


def _figures(text: str) -> Iterator[Statement]:
    """In a block of plain text the words may be translated."""
    for number, line in enumerate(text.split("\n")):
        if digits := re.findall(r"\d+", line):
            yield Statement(0, [Token(figure, number) for figure in sorted(digits)])


def _logical_lines(tokens: Iterator[Token]) -> Iterator[list[Token]]:
    line: list[Token] = []
    depth = 0
    for token in tokens:
        symbol, last = token.symbol, line[-1].symbol if line else ""
        depth = max(0, depth + (symbol in ("(", "[", "{")) - (symbol in (")", "]", "}")))
        if symbol == "\n":
            if line and not depth:
                yield line
                line = []
        elif symbol == last == STRING:
            line[-1] = line[-1]._replace(value=line[-1].value + token.value)
        elif last == "," and symbol in ("]", "}"):
            line[-1] = token
        else:
            line.append(token)
    if line:
        yield line


def _python_tokens(code: str) -> Iterator[Token]:
    line = 0
    for match in _PYTHON.finditer(code):
        text = match[0]
        if match.lastgroup == "string" and (quoted := _QUOTED.fullmatch(text)):
            yield Token(STRING, line, _value(quoted[1].lower(), quoted[3]))
        elif match.lastgroup != "comment":
            yield Token(text, line)
        line += text.count("\n")


def _value(prefix: str, text: str) -> str:
    """A lost `r` turns `\\beta` into a backspace, and a lost `f` leaves the fields unfilled."""
    if "r" not in prefix:
        text = _ESCAPE.sub(lambda escape: _ESCAPES[escape[1]], text)
    return text.replace("{", "{\0") if "f" in prefix else text


def _other_tokens(code: str, lexer: "Lexer") -> Iterator[Token]:
    from pygments.token import Comment, String, is_token_subtype

    line = 0
    for kind, text in lexer.get_tokens(code):
        is_string = is_token_subtype(kind, String) and kind is not String.Symbol
        if kind is String.Interpol and (name := _INTERPOLATED.fullmatch(text)):
            yield Token(STRING, line, f"{{\0{name[1]}}}")
        elif is_string:
            yield Token(STRING, line, text.strip("\"'"))
        elif not is_token_subtype(kind, Comment) or kind in (Comment.Preproc, Comment.PreprocFile):
            yield from (Token(piece, line) for piece in re.findall(r"\w+|[=!<>]=|\S", text))
        if "\n" in text and not is_string:
            yield Token("\n", line)
        line += text.count("\n")


@lru_cache(maxsize=64)
def _lexer(language: str) -> "Lexer | None":
    if _PYTHON_NAMES.fullmatch(language):
        return None
    from pygments.lexers import get_all_lexers, get_lexer_by_name

    known = any(language in names for _, names, _, _ in get_all_lexers(plugins=False))
    return get_lexer_by_name(language, stripnl=False) if known else None
