"""Whether an example was adapted on purpose, as one is that gains the reader's own language.

A slip changes a symbol, or loses or repeats a line. It brings little new code.
"""

import re
from collections import Counter

from transjury_scoring.checks.code.statements import Statement
from transjury_scoring.checks.code.tokens import Token
from transjury_scoring.checks.examples import looks_like_code, without_text
from transjury_scoring.documents import Block
from transjury_scoring.documents.differences import stretches
from transjury_scoring.finding import Finding

_MOST_GAINED_BY_A_SLIP = 2  # symbols
_TWO_WORDS = re.compile(r"\w \w")
_APOSTROPHE_IN_A_STRING = re.compile(r"(?<!\w)'[^']*\w'\w")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|#\d+);")


def has_new_code(target: Block, source_code: list[Statement], target_code: list[Statement]) -> bool:
    """Say whether an example gained more code than a slip would bring."""
    old = [token.symbol for token in _tokens(source_code)]
    new = _tokens(target_code)
    gained: list[Token] = []
    for stretch in stretches(old, [token.symbol for token in new]):
        tokens = new[stretch.right]
        if len(tokens) != len(old[stretch.left]):  # or else each only replaces another
            gained += tokens
    prose = {number for number, line in enumerate(target.lines) if _is_prose(line)}
    return sum(token.line not in prose for token in gained) > _MOST_GAINED_BY_A_SLIP


def has_a_slip(faults: list[Finding], source: Block, target: Block) -> bool:
    """Say whether any fault is one that nobody makes on purpose."""
    if len(_ENTITY.findall(target.text)) > len(_ENTITY.findall(source.text)):
        return True
    repeated = _repeated_lines(target) - _repeated_lines(source)
    for fault in faults:
        if not fault.found:  # a line was lost
            return True
        line = target.lines[fault.line - target.text_line]
        if line in repeated or _is_broken(line):
            return True
    return False


def _is_prose(line: str) -> bool:
    """Say whether a line is only words, as a comment is that has lost its mark."""
    return bool(_TWO_WORDS.search(without_text(line))) and not looks_like_code(line)


def _is_broken(line: str) -> bool:
    """Say whether code has an open quotation mark, a translated name or a wide mark."""
    if _APOSTROPHE_IN_A_STRING.search(line):
        return True
    code = without_text(line)
    return "'" in code or '"' in code or not code.isascii()


def _repeated_lines(block: Block) -> Counter[str]:
    """Count the lines that stand twice in a row."""
    neighbours = zip(block.lines, block.lines[1:], strict=False)
    return Counter(line for line, following in neighbours if line == following)


def _tokens(code: list[Statement]) -> list[Token]:
    return [token for statement in code for token in statement.tokens]
