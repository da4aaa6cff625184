"""Fences that were added around a translation, lost, or closed wrongly.

One such fault turns prose into code and code into prose. So the text is repaired before the other
checks run, and the fault is reported once.
"""

import re
from typing import NamedTuple

from transjury_scoring.checks.describing import block_finding, noun, opening
from transjury_scoring.documents import Block, Format, Match, parse
from transjury_scoring.finding import Finding
from transjury_scoring.text import excerpt, with_plain_line_ends

_WRAPPER = re.compile(
    r"(?P<fence>`{3,}+|~{3,}+)\s*+(?P<language>[\w-]*+|\{(?:markdown|md|myst)\})\s*+"
)
_TEXT_LANGUAGES = ("", "markdown", "md", "myst", "text", "txt", "plaintext")


class ReadTranslation(NamedTuple):
    text: str
    as_written: list[Block]  # without a fence around the whole text
    repaired: list[Block]  # the same, with a lost opening fence put back
    findings: list[Finding]  # one for each repair


def read_and_repair(source: list[Block], translation: str, text_format: Format) -> ReadTranslation:
    """Parse a translation, and undo the faults in its fences that would spoil all the rest."""
    if not text_format.has_fences:
        blocks = parse(translation, text_format)
        return ReadTranslation(translation, blocks, blocks, [])
    text, wrapped = _unwrap(source, translation.lstrip("\ufeff"))
    findings = [wrapped] if wrapped else []
    lines_before = wrapped.line if wrapped else 0
    as_written = parse(text, text_format, lines_before=lines_before)
    unopened = _first_unopened(source, as_written)
    if unopened:
        original, closing = unopened
        restored = _restore_opening(text, original, closing.line - 1 - lines_before)
        repaired = parse(restored, text_format, lines_before=lines_before)
        if any(block.fence and block.last_line == closing.line for block in repaired):
            findings.append(_never_opened(original, closing))
            return ReadTranslation(translation, as_written, repaired, findings)
    return ReadTranslation(translation, as_written, as_written, findings)


def closing_fault(source: Block, target: Block) -> Finding | None:
    """Return a finding if the source's block is closed properly and the translation's is not."""
    if not source.is_closed or target.is_closed:
        return None
    if target.closing:
        problem = "A formula opens with one kind of fence and closes with another"
        return Finding(
            "math_fence", target.last_line, source.last_line, problem, target.fence, target.closing
        )
    if source.has_named_fence and not target.has_named_fence:
        return _never_opened(source, target)
    problem = f"This {noun(source)} is never closed"
    return block_finding("unclosed_fence", source, target, problem, target.fence)


def is_left_open(match: Match) -> bool:
    """Say whether the translated block has no closing line, and so swallows the text after it."""
    target = match.target[0]
    return bool(target.fence) and not target.closing and match.source[0].is_closed


def lacks_opening(match: Match) -> bool:
    """Say whether the translated block is only a closing line, with its content before it."""
    return is_left_open(match) and not match.target[0].has_named_fence


def _never_opened(source: Block, target: Block) -> Finding:
    problem = f"This fence closes a {noun(source)} that was never opened"
    return block_finding("unclosed_fence", source, target, problem, opening(source))


def _unwrap(source: list[Block], text: str) -> tuple[str, Finding | None]:
    """Return the text without a fence around all of it, and a finding if there was one."""
    if not text.lstrip().startswith(("```", "~~~")):
        return text, None
    lines = text.rstrip().split("\n")
    first = next(number for number, line in enumerate(lines) if line.strip())
    wrapper = _WRAPPER.fullmatch(lines[first].strip())
    if not wrapper or first == len(lines) - 1:
        return text, None
    ends_with_fence = not lines[-1].strip().strip(wrapper["fence"][0])
    if not ends_with_fence or (source and _is_own_fence(source[0], wrapper, lines[first + 1])):
        return text, None
    problem = "The translation is wrapped in a code fence"
    finding = Finding("wrapped", first + 1, 1, problem, found=excerpt(lines[first]))
    return "\n".join(lines[first + 1 : -1]), finding


def _is_own_fence(first_block: Block, wrapper: re.Match[str], next_line: str) -> bool:
    """Say whether the fence that opens a translation is the one that opens its source."""
    if first_block.fence[:1] != wrapper["fence"][0]:
        return False
    if first_block.text.startswith(next_line):
        return True
    opens_twice = next_line.startswith(first_block.fence) and first_block.text.strip()
    became_text = first_block.name and wrapper["language"].strip("{}") in _TEXT_LANGUAGES
    return not (opens_twice or became_text)


def _first_unopened(source: list[Block], target: list[Block]) -> tuple[Block, Block] | None:
    """Return the first source block whose counterpart is a bare fence, and that fence."""
    source_fenced = [block for block in source if block.has_code_fence]
    target_fenced = [block for block in target if block.has_code_fence]
    for original, translated in zip(source_fenced, target_fenced, strict=False):
        is_bare = not translated.has_named_fence and not translated.closing
        if original.has_named_fence and is_bare:
            return (original, translated) if original.is_closed else None
    return None


def _restore_opening(text: str, original: Block, closing_index: int) -> str:
    """Return the text with the original's opening line put back, or nothing if it has no place.

    The opening replaces a blank line, so that every line keeps its number.
    """
    lines = with_plain_line_ends(text).split("\n")
    blanks = [index for index in range(closing_index) if not lines[index].strip()]
    if not blanks:
        return ""
    likely = closing_index - (original.last_line - original.line)
    place = min(blanks, key=lambda index: abs(index - likely))
    name = f"{{{original.name}}} " if original.name else ""
    lines[place] = lines[closing_index].rstrip() + name + original.argument
    return "\n".join(lines)
