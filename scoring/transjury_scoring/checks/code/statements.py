"""Code as statements, without what has no effect: comments, docstrings, spacing and wrapping."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from transjury_scoring.checks.code.tokens import (
    LINE_END,
    STRING,
    Token,
    pygments_lexer,
    pygments_tokens,
    python_tokens,
)

_PLAIN_TEXT = ("none", "text", "txt", "plain", "plaintext", "md", "markdown", "mermaid", "output")
# Names that the highlighters of other sites know, and Pygments does not.
_OTHER_NAMES = {
    "vue-html": "vue",
    "svelte": "html",
    "astro": "html",
    "jsonc": "javascript",
    "mjs": "javascript",
    "cjs": "javascript",
    "yml": "yaml",
    "mdx": "text",
}
_SLASH_COMMENT = re.compile(r"(?:^ *|(?<=[;{,]) +)//.*", re.MULTILINE)
_DIGITS = re.compile(r"\d+")
_MOST_FOR_PYGMENTS = 20_000  # characters; some of its lexers take quadratic time


@dataclass
class Statement:
    indent: int  # how deep it is nested, whatever the number of spaces
    tokens: list[Token]

    @property
    def shape(self) -> str:
        """A text that is equal for two statements that differ only inside their strings."""
        return f"{self.indent} " + " ".join([token.symbol for token in self.tokens])

    @property
    def first_line(self) -> int:
        return self.tokens[0].line

    @property
    def last_line(self) -> int:
        return self.tokens[-1].line


def statements(code: str, language: str) -> list[Statement]:
    """Return the statements of some code. An unknown language is read as Python."""
    language = language.lower()
    language = _OTHER_NAMES.get(language, language)
    if language in _PLAIN_TEXT:
        return _numbers_by_line(code)
    if language == "instruction":
        return [Statement(0, [Token(word, 0) for word in code.split()])]
    if not language:  # it may be in any language, so the comments of C are comments too
        code = _SLASH_COMMENT.sub("", code)
    lexer = pygments_lexer(language) if len(code) <= _MOST_FOR_PYGMENTS else None
    if lexer is None:
        return _python_statements(code)
    return [Statement(0, tokens) for tokens in _logical_lines(pygments_tokens(code, lexer))]


def is_plain_text(language: str) -> bool:
    return language.lower() in _PLAIN_TEXT


def _numbers_by_line(text: str) -> list[Statement]:
    """Return only the numbers of plain text, since its words may be translated."""
    found = []
    for line_number, line in enumerate(text.split("\n")):
        tokens = [Token(number, line_number) for number in sorted(_DIGITS.findall(line))]
        if tokens:
            found.append(Statement(0, tokens))
    return found


def _python_statements(code: str) -> list[Statement]:
    lines = code.expandtabs().split("\n")
    found: list[Statement] = []
    widths: list[int] = []  # the indent of the last statement, and of those around it
    for tokens in _logical_lines(python_tokens(code)):
        line = lines[tokens[0].line]
        width = len(line) - len(line.lstrip())
        if len(tokens) == 1 and tokens[0].symbol == STRING:
            # A docstring has no effect, unless it lacks its indent and so breaks the code.
            follows_colon = bool(found) and found[-1].tokens[-1].symbol == ":"
            if not follows_colon or width > widths[-1]:
                continue
        while widths and widths[-1] >= width:
            widths.pop()
        widths.append(width)
        found.append(Statement(len(widths), tokens))
    return found


def _logical_lines(tokens: Iterator[Token]) -> Iterator[list[Token]]:
    """Yield the tokens of each statement. It goes on over several lines inside brackets."""
    line: list[Token] = []
    depth = 0
    for token in tokens:
        symbol = token.symbol
        previous = line[-1].symbol if line else ""
        if symbol in ("(", "[", "{"):
            depth += 1
        elif symbol in (")", "]", "}") and depth > 0:
            depth -= 1
        if symbol == LINE_END:
            if line and depth == 0:
                yield line
                line = []
        elif symbol == STRING and previous == STRING:  # two strings in a row are one
            line[-1] = line[-1]._replace(value=line[-1].value + token.value)
        elif previous == "," and symbol in ("]", "}"):  # a trailing comma has no effect
            line[-1] = token
        else:
            line.append(token)
    if line:
        yield line
