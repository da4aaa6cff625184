"""Code as statements, without what has no effect: comments, docstrings, spacing and wrapping."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from keyword import iskeyword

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
_OPENING = ("(", "[", "{")
_CLOSING = (")", "]", "}")
_OPENS_A_BLOCK = frozenset(
    {"def", "async", "class", "if", "elif", "else", "for", "while", "with", "try", "except"}
)
_SHELLS = ("", "bash", "sh", "shell", "zsh")
# In these, a line that starts with a dot goes on with the statement before it.
_CHAINING = (
    "js",
    "javascript",
    "jsx",
    "ts",
    "typescript",
    "tsx",
    "java",
    "kotlin",
    "rust",
    "csharp",
)
_PROMPT = re.compile(r"^\$ ", re.MULTILINE)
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
    if language in _SHELLS:
        code = _PROMPT.sub("", code)
    if not language:  # it may be in any language, so the comments of C are comments too
        code = _SLASH_COMMENT.sub("", code)
    lexer = pygments_lexer(language) if len(code) <= _MOST_FOR_PYGMENTS else None
    if lexer is None:
        return _python_statements(code)
    logical_lines = _logical_lines(pygments_tokens(code, lexer))
    if language == "yaml":
        return _yaml_statements(logical_lines, code.split("\n"))
    found: list[Statement] = []
    for tokens in logical_lines:
        if found and tokens[0].symbol == "." and language in _CHAINING:
            found[-1].tokens += tokens
        else:
            found.append(Statement(0, tokens))
    return found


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
    for tokens, width in _with_widths(_logical_lines(python_tokens(code)), lines):
        if len(tokens) == 1 and tokens[0].symbol == STRING:
            # A docstring has no effect, unless it lacks its indent and so breaks the code.
            follows_colon = bool(found) and found[-1].tokens[-1].symbol == ":"
            if not follows_colon or width > widths[-1]:
                continue
        widths = _nested(widths, width)
        found.append(Statement(len(widths), tokens))
    return found


def _yaml_statements(logical_lines: Iterator[list[Token]], lines: list[str]) -> list[Statement]:
    found = []
    widths: list[int] = []
    for tokens in logical_lines:
        line = lines[tokens[0].line]
        # A list need not be indented under its key, so its dashes count as spaces.
        widths = _nested(widths, len(line) - len(line.lstrip(" -")))
        found.append(Statement(len(widths), tokens))
    return found


def _nested(widths: list[int], width: int) -> list[int]:
    """Return the indents of the statements around the next one, and then its own."""
    return [*widths[: bisect_left(widths, width)], width]


def _with_widths(
    logical_lines: Iterator[list[Token]], lines: list[str]
) -> Iterator[tuple[list[Token], int]]:
    """Yield each statement with its indent. `def f(): return 1` is two statements."""
    for tokens in logical_lines:
        line = lines[tokens[0].line]
        width = len(line) - len(line.lstrip())
        body = _start_of_body(tokens) if tokens[0].symbol in _OPENS_A_BLOCK else len(tokens)
        yield tokens[:body], width
        if body < len(tokens):
            yield tokens[body:], width + 1


def _start_of_body(tokens: list[Token]) -> int:
    """Return the position after the first colon that is in no brackets."""
    depth = 0
    for position, token in enumerate(tokens, 1):
        depth += (token.symbol in _OPENING) - (token.symbol in _CLOSING)
        if token.symbol == ":" and depth == 0:
            return position
    return len(tokens)


def _is_tuple_of_one(line: list[Token]) -> bool:
    """Say whether a line ends like `x = (1,`, where the comma matters."""
    depth = 0
    for position in range(len(line) - 2, -1, -1):
        symbol = line[position].symbol
        if symbol == "," and depth == 0:
            return False
        depth += (symbol in _CLOSING) - (symbol in _OPENING)
        if depth < 0:
            before = line[position - 1].symbol if position else ""
            is_called = before in _CLOSING or (before.isidentifier() and not iskeyword(before))
            return not is_called and before != "import"
    return False


def _logical_lines(tokens: Iterator[Token]) -> Iterator[list[Token]]:
    """Yield the tokens of each statement. It goes on over several lines inside brackets."""
    line: list[Token] = []
    depth = 0
    for token in tokens:
        symbol = token.symbol
        previous = line[-1].symbol if line else ""
        if symbol in _OPENING:
            depth += 1
        elif symbol in _CLOSING and depth > 0:
            depth -= 1
        if symbol == LINE_END:
            if line and depth == 0:
                yield line
                line = []
        elif symbol == STRING and previous == STRING:  # two strings in a row are one
            line[-1] = line[-1]._replace(value=line[-1].value + token.value)
        elif (
            previous == ","
            and symbol in _CLOSING
            and not (symbol == ")" and _is_tuple_of_one(line))
        ):
            line[-1] = token  # a trailing comma has no effect
        else:
            line.append(token)
    if line:
        yield line
