"""Lines of an example that hold words for the reader. An example is only shown, and not run."""

import re

from transjury_scoring.checks.code.statements import is_plain_text
from transjury_scoring.checks.examples import looks_like_code, may_be_translated, names_the_language
from transjury_scoring.checks.renaming import Renamings
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import Block
from transjury_scoring.documents.myst.directives import code_language
from transjury_scoring.finding import Finding

_MARKDOWN = ("markdown", "md")
# What the text of an element must keep: a field in braces, or a tag with no attributes.
_FIELD_OR_TAG = re.compile(r"\{[^{}]*\}|</?\w+>")
_MARK_OF_CODE = re.compile(r"[<>{}()=;]")


def may_be_for_the_reader(finding: Finding, source: Block, target: Block, rules: Rules) -> bool:
    """Say whether only words for the reader may have changed in a line."""
    # An example in Markdown is mostly prose, like one that names no language.
    has_language = bool(source.argument) and code_language(source.argument) not in _MARKDOWN
    if not has_language and not looks_like_code(source.text):
        return True
    old = _line(source, finding.source_line) if finding.expected else ""
    new = _line(target, finding.line) if finding.found else ""
    if not old or not new:
        # Lines of text are wrapped differently, so they come and go.
        is_text = is_plain_text(code_language(source.argument)) or not new.isascii()
        if is_text and not looks_like_code(old or new):
            return True
    elif _is_between_tags(source, finding.source_line) and _is_between_tags(target, finding.line):
        return _fields(old) == _fields(new)
    if may_be_translated(old or new, new if old else "", has_language=has_language):
        return True
    return names_the_language(old, new, rules)


def is_renamed(finding: Finding, source: Block, target: Block, renamings: Renamings) -> bool:
    """Say whether a finding is only about a name that the page gave, and that was translated."""
    if not finding.expected or not finding.found:
        return False
    return renamings.explain(_line(source, finding.source_line), _line(target, finding.line))


def _is_between_tags(block: Block, number: int) -> bool:
    """Say whether a line is the text of an element, which the lexers of JSX take for code."""
    before = _line(block, number - 1).rstrip()
    follows_a_tag = before.endswith(">") and not before.endswith(("=>", "->", ": >"))
    is_before_a_tag = _line(block, number + 1).lstrip().startswith("</")
    is_text = not _MARK_OF_CODE.search(_FIELD_OR_TAG.sub("", _line(block, number)))
    return is_text and (follows_a_tag or is_before_a_tag)


def _fields(text: str) -> list[str]:
    return sorted(_FIELD_OR_TAG.findall(text))


def _line(block: Block, number: int) -> str:
    index = number - block.text_line
    return block.lines[index] if 0 <= index < len(block.lines) else ""
