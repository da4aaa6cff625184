"""A markdown-it rule for backtick, tilde, colon and `$$` fences.

The stock rules let a fence that lost its closing line swallow the blocks after it, and do not say
how a block ended. This one stops at the next opening, so that one fault spoils one block.
"""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock

_OPENING = re.compile(r"`{3,}+(?=[^`]*$)|~{3,}|:{3,}|\$\$")
_MATH_END = re.compile(r"\$\$\s*+(?:\(([^()$]+)\))?$")
_BARE_FENCE = re.compile(r"`{3,}|~{3,}|:{3,}")
_MAX_MATH_LINES = 200


def fence_rule(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
    first = _line(state, start)
    if state.is_code_block(start) or not (opening := _OPENING.match(first)):
        return False
    marker, info = opening[0], first[opening.end() :].strip()
    if marker == "$$" and "$$" in info and not _MATH_END.search(info):
        return False  # inline math that happens to start a line
    if silent:
        # Inside a paragraph, `$$` may be closing math that opened in mid-line.
        return marker != "$$" or not _continues_math(state, start)
    if marker == "$$":
        stop, closing = (start, "$$") if "$$" in info else _math_end(state, start, end)
    else:
        stop, closing = _fence_end(state, start, end, marker, info)
    token = state.push("fence", "", 0)
    token.markup, token.meta = marker, {"closing": closing}
    if marker == "$$":
        lines = [info, *(_line(state, n) for n in range(start + 1, stop + (closing == "$$")))]
        token.content = "\n".join(lines)
        if closing == "$$" and (ending := _MATH_END.search(token.content)):
            token.content, token.info = token.content[: ending.start()], ending[1] or ""
    else:
        token.content, token.info = state.getLines(start + 1, stop, state.sCount[start], True), info
    state.line = stop + bool(closing)
    token.map = [start, state.line]
    return True


def _line(state: "StateBlock", number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def _continues_math(state: "StateBlock", number: int) -> bool:
    start = state.bMarks[max(state.line, number - _MAX_MATH_LINES)]
    return state.src.count("$$", start, state.bMarks[number]) % 2 == 1


def _fence_end(
    state: "StateBlock", start: int, end: int, marker: str, info: str
) -> tuple[int, str]:
    """The line where the body stops, and the marker on it if that closes the block."""
    dollars = 0
    for number in range(start + 1, end):
        line = _line(state, number)
        if line and state.sCount[number] < state.blkIndent:
            end = number
            break
        if line == "$$" and info.startswith("{math}"):
            dollars = dollars or number
        if line.startswith(marker) and not state.is_code_block(number):
            if not line.strip(marker[0]):
                return number, line
            if _OPENING.match(line):
                end = number
                break
    return (dollars, "$$") if dollars else (end, "")


def _math_end(state: "StateBlock", start: int, end: int) -> tuple[int, str]:
    blank = 0
    end = min(end, start + _MAX_MATH_LINES)
    for number in range(start + 1, end):
        line = _line(state, number)
        if not line and not blank and number > start + 1:
            blank = number
        opens = blank and not _line(state, number - 1) and _line(state, number + 1)
        if _MATH_END.search(line) and not (opens and line == "$$"):
            return number, "$$"
        if _BARE_FENCE.fullmatch(line) and not blank:
            return number, line
        if _OPENING.match(line):
            return blank or number, ""
    return blank or end, ""
