"""markdown-it rules for the blocks of other sites: MkDocs, Docusaurus, VitePress and Hugo.

No dialect gives these marks another meaning, so one parser reads them all.
"""

import re
from typing import TYPE_CHECKING

from transjury_scoring.documents.myst.fences import line_text

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock

# `!!! note "Title"`, `??? tip` or `=== "Tab"`. The body is indented below it.
_INDENTED_OPENING = re.compile(r'(?P<marks>!!!|\?\?\?\+?|===[!+]*(?= +")) *(?P<info>["\w].*)')
_BODY_INDENT = 4
# A line for the site's builder: an included file, a table of contents, or an import of MDX.
_INSTRUCTION = re.compile(
    r"""-+8<-+ .+|<<< \S.*|\[\[?(?:toc|TOC|_TOC_)\]\]?"""
    r"""|import (?:.+ from )?["'][^"']+["'];?|import \{$|export (?:const|default|function) .+"""
)
_CODE_SHORTCODE = re.compile(r"\{(?:\{<|%) *(?P<name>highlight|mermaid)\b *(?P<language>\w*).*\}")
_MOST_SHORTCODE_LINES = 500
_ABBREVIATION = re.compile(r"\*\[[^\[\]]{1,100}\]:.*")
_STARTS_WITH_PLACEHOLDER = re.compile(
    r"%(?:\d{1,2}\$|\(\w+\)|\{\w+\}|[\d.]{0,4}l{0,2}[sdiuf@](?![A-Za-z]))"
)


def dialect_rule(state: "StateBlock", start: int, end: int, _silent: bool) -> bool:
    """Read a block of another dialect that opens on line `start`, and say whether there is one."""
    mark = state.src[state.bMarks[start] + state.tShift[start]]
    if mark in "!?=":
        return _read_indented_block(state, start, end)
    if mark == "{":
        return _read_code_shortcode(state, start, end)
    return mark in "-<[*ie" and _read_instruction(state, start)


def _read_indented_block(state: "StateBlock", start: int, end: int) -> bool:
    """Read an admonition or a tab of MkDocs, as if it had fences."""
    opening = _INDENTED_OPENING.fullmatch(line_text(state, start))
    if not opening or state.is_code_block(start):
        return False
    indent = state.sCount[start] + _BODY_INDENT
    stop = start + 1
    for number in range(start + 1, end):
        if state.isEmpty(number):
            continue
        if state.sCount[number] < indent:
            break
        stop = number + 1
    body = state.getLines(start + 1, stop, indent, True)
    _push_fence(state, start, stop, opening["marks"], opening["info"], body)
    return True


def _read_code_shortcode(state: "StateBlock", start: int, end: int) -> bool:
    """Read the code between `{{< highlight go >}}` and its closing tag."""
    opening = _CODE_SHORTCODE.fullmatch(line_text(state, start))
    if not opening:
        return False
    name = opening["name"]
    for number in range(start + 1, min(end, start + _MOST_SHORTCODE_LINES)):
        line = line_text(state, number)
        if line.startswith("{") and (f"/{name}" in line or f"end{name}" in line):
            body = state.getLines(start + 1, number, state.sCount[start], True)
            _push_fence(state, start, number + 1, "{{<", opening["language"] or name, body)
            return True
    return False


def _read_instruction(state: "StateBlock", start: int) -> bool:
    """Read a line that is meant for the site's builder, and skip a hint for an abbreviation."""
    line = line_text(state, start)
    if _ABBREVIATION.fullmatch(line):
        state.line = start + 1
        return True
    if not _INSTRUCTION.fullmatch(line):
        return False
    stop = start + 1
    if line.startswith(("import", "export")):  # JavaScript goes on to the next blank line
        while stop < state.lineMax and not state.isEmpty(stop):
            stop += 1
    token = state.push("code_block", "", 0)
    token.content = state.getLines(start, stop, state.sCount[start], True)
    token.info = "jsx" if line.startswith(("import", "export")) else "instruction"
    token.map = [start, stop]
    state.line = stop
    return True


def comment_rule(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
    """Read a comment of MyST, unless its percent sign opens a placeholder such as `%s`."""
    if not state.src.startswith("%", state.bMarks[start] + state.tShift[start]):
        return False
    if _STARTS_WITH_PLACEHOLDER.match(line_text(state, start)):
        return False
    from mdit_py_plugins.myst_blocks.index import line_comment

    return line_comment(state, start, end, silent)


def _push_fence(
    state: "StateBlock", start: int, stop: int, marks: str, info: str, body: str
) -> None:
    token = state.push("fence", "", 0)
    token.markup = marks
    token.info = info
    token.content = body
    token.meta = {"closing": marks, "opening": line_text(state, start)}
    token.map = [start, stop]
    state.line = stop
