"""Changes to code that is only shown, and not run. Translators often adapt such an example.

A slip changes a symbol or loses a line. So an example that gains new code was adapted on purpose,
and only a symbol in another script is a fault in it.
"""

import re

from transjury_scoring.checks.code.statements import Statement, is_plain_text
from transjury_scoring.checks.code.tokens import Token
from transjury_scoring.checks.examples import looks_like_code, may_be_translated, names_the_language
from transjury_scoring.checks.renaming import Renamings
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import Block
from transjury_scoring.documents.differences import stretches
from transjury_scoring.documents.myst.directives import code_language
from transjury_scoring.finding import Finding

_MARKDOWN = ("markdown", "md")
_MOST_GAINED_BY_A_SLIP = 2  # symbols
# What the text of an element must keep: a field in braces, or a tag with no attributes.
_FIELD_OR_TAG = re.compile(r"\{[^{}]*\}|</?\w+>")
_SIGN_OF_CODE = re.compile(r"[<>{}()=;]")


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


def is_adapted(source_code: list[Statement], target_code: list[Statement]) -> bool:
    """Say whether an example gained more new code than a slip would bring."""
    old = [token.symbol for token in _tokens(source_code)]
    new = [token.symbol for token in _tokens(target_code)]
    gained = 0
    for stretch in stretches(old, new):
        symbols = new[stretch.right]
        if len(symbols) != len(old[stretch.left]):  # or else each only replaces another
            gained += sum(symbol.isascii() for symbol in symbols)
    return gained > _MOST_GAINED_BY_A_SLIP


def lines_in_another_script(target: Block, target_code: list[Statement]) -> set[int]:
    """Return the lines that have a translated name or a wide mark, outside strings and comments."""
    foreign = [token for token in _tokens(target_code) if not token.symbol.isascii()]
    return {target.text_line + token.line for token in foreign}


def _tokens(code: list[Statement]) -> list[Token]:
    return [token for statement in code for token in statement.tokens]


def _is_between_tags(block: Block, number: int) -> bool:
    """Say whether a line is the text of an element, which the lexers of JSX take for code."""
    before = _line(block, number - 1).rstrip()
    follows_a_tag = before.endswith(">") and not before.endswith("=>")
    is_before_a_tag = _line(block, number + 1).lstrip().startswith("</")
    is_text = not _SIGN_OF_CODE.search(_FIELD_OR_TAG.sub("", _line(block, number)))
    return is_text and (follows_a_tag or is_before_a_tag)


def _fields(text: str) -> list[str]:
    return sorted(_FIELD_OR_TAG.findall(text))


def _line(block: Block, number: int) -> str:
    index = number - block.text_line
    return block.lines[index] if 0 <= index < len(block.lines) else ""
