"""A markdown-it rule for backtick, tilde, colon, slash and `$$` fences.

The stock rules let a fence that lost its closing line swallow the blocks after it, and they do not
say how a block ended. This one stops at the next opening, so that one fault spoils one block.
"""

import re
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock

_OPENING = re.compile(r"`{3,}+(?=[^`]*$)|~{3,}|:{3,}|/{3,}(?= *[\w-]* *(?:\||$))|\$\$")
_FIRST_MARKS = tuple("`~:/$")
_MATH_END = re.compile(r"\$\$\s*+(?:\((?P<label>[^()$]+)\))?$")
_BARE_FENCE = re.compile(r"`{3,}|~{3,}|:{3,}")
_MAX_MATH_LINES = 200


class _End(NamedTuple):
    line: int  # where the body stops
    closing: str  # the fence on that line, or nothing if the block is left open


def fence_rule(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
    """Read a fenced block that opens on line `start`, and say whether there is one.

    With `silent`, markdown-it only asks whether the line interrupts a paragraph.
    """
    if not state.src.startswith(_FIRST_MARKS, state.bMarks[start] + state.tShift[start]):
        return False
    first_line = line_text(state, start)
    opening = _OPENING.match(first_line)
    if not opening or state.is_code_block(start):
        return False
    fence = opening[0]
    info = first_line[opening.end() :].strip()
    if fence == "$$" and "$$" in info and not _MATH_END.search(info):
        return False  # inline math that happens to start a line
    if silent:
        return fence != "$$" or not _closes_inline_math(state, start)
    token = state.push("fence", "", 0)
    if fence == "$$":
        stop = _End(start, "$$") if "$$" in info else _end_of_math(state, start, end)
        token.content, token.info = _formula_and_label(state, start, info, stop)
    else:
        stop = _end_of_fence(state, start, end, fence, info)
        token.content = state.getLines(start + 1, stop.line, state.sCount[start], True)
        token.info = info
    state.line = stop.line + 1 if stop.closing else stop.line
    token.markup = fence
    token.meta = {"closing": stop.closing, "opening": first_line}
    token.map = [start, state.line]
    return True


def line_text(state: "StateBlock", number: int) -> str:
    """Return a line without its indent."""
    start = state.bMarks[number] + state.tShift[number]
    return state.src[start : state.eMarks[number]].rstrip()


def _closes_inline_math(state: "StateBlock", number: int) -> bool:
    """Say whether an earlier line of the paragraph opened `$$` and left it open."""
    first_line = max(state.line, number - _MAX_MATH_LINES)
    return state.src.count("$$", state.bMarks[first_line], state.bMarks[number]) % 2 == 1


def _formula_and_label(state: "StateBlock", start: int, info: str, stop: _End) -> tuple[str, str]:
    # The line of a closing `$$` may hold the end of the formula, and its label.
    end = stop.line + 1 if stop.closing == "$$" else stop.line
    lines = [line_text(state, number) for number in range(start + 1, end)]
    formula = "\n".join([info, *lines])
    ending = _MATH_END.search(formula)
    if ending and stop.closing == "$$":
        return formula[: ending.start()], ending["label"] or ""
    return formula, ""


def _end_of_fence(state: "StateBlock", start: int, end: int, fence: str, info: str) -> _End:
    """Find the closing fence. Without one, the block ends with its list or at the next opening."""
    dollars_line = 0  # where a `{math}` block may have been closed with `$$` by mistake
    for number in range(start + 1, end):
        line = line_text(state, number)
        if line and state.sCount[number] < state.blkIndent:
            end = number
            break
        if line == "$$" and info.startswith("{math}") and not dollars_line:
            dollars_line = number
        if line.startswith(fence) and not state.is_code_block(number):
            if not line.strip(fence[0]):
                return _End(number, line)
            if _OPENING.match(line):
                end = number
                break
    if dollars_line:
        return _End(dollars_line, "$$")
    return _End(end, "")


def _end_of_math(state: "StateBlock", start: int, end: int) -> _End:
    """Find the closing `$$`. Without one, the formula ends at its first blank line."""
    first_blank = 0
    end = min(end, start + _MAX_MATH_LINES)
    for number in range(start + 1, end):
        line = line_text(state, number)
        if not line and not first_blank and number > start + 1:
            first_blank = number
        if _MATH_END.search(line) and not (first_blank and _opens_formula(state, number)):
            return _End(number, "$$")
        if _BARE_FENCE.fullmatch(line) and not first_blank:
            return _End(number, line)
        if _OPENING.match(line):
            return _End(first_blank or number, "")
    return _End(first_blank or end, "")


def _opens_formula(state: "StateBlock", number: int) -> bool:
    """Say whether a line is `$$` with a blank line above it and text below it."""
    if line_text(state, number) != "$$" or line_text(state, number - 1):
        return False
    return bool(line_text(state, number + 1))
