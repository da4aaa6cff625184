"""Answers that are not a translation at all. Each gets one finding."""

import re

from transjury_scoring.fidelity.blocks import opening
from transjury_scoring.fidelity.rules import differs
from transjury_scoring.fidelity.wording import Wording
from transjury_scoring.finding import Finding
from transjury_scoring.myst import HOLE, Block, excerpt, prose_of

_WRAPPER = re.compile(r"(`{3,}+|~{3,}+)\s*+([\w-]*+|\{(?:markdown|md|myst)\})\s*+")
_TEXT_FORMATS = ("", "markdown", "md", "myst", "text", "txt", "plaintext")


def unwrap(source: list[Block], text: str) -> tuple[str, list[Finding]]:
    """The text with a fence around all of it blanked out, so that its lines keep their numbers."""
    if not text.lstrip().startswith(("```", "~~~")):
        return text, []
    lines = text.rstrip().split("\n")
    first = next(number for number, line in enumerate(lines) if line.strip())
    opens = _WRAPPER.fullmatch(lines[first].strip())
    if not opens or len(lines) < first + 2 or lines[-1].strip().strip(opens[1][0]):
        return text, []
    if source and source[0].fence[:1] == opens[1][0]:
        twice = lines[first + 1].startswith(source[0].fence) and source[0].text.strip()
        retyped = source[0].name and opens[2].strip("{}") in _TEXT_FORMATS
        if not (twice or retyped) or source[0].text.startswith(lines[first + 1]):
            return text, []
    problem = "The translation is wrapped in a code fence"
    finding = Finding("wrapped", first + 1, 1, problem, found=excerpt(lines[first]))
    return "\n" * (first + 1) + "\n".join(lines[first + 1 : -1]), [finding]


def non_translation(source: list[Block], target: list[Block], wording: Wording) -> Finding | None:
    if not (source and target):
        return Finding("empty", 1, 1, "The translation is empty") if source else None
    ours, theirs = source[0], target[0]
    said, text = prose_of(source, HOLE), prose_of(target, HOLE)
    if text != said and wording.is_refusal(said, text[:400]):
        return differs("refusal", ours, theirs, "This is a reply, not a translation", found=text)
    if len(source) == 1 and ours.kind == "paragraph":
        if heading := next((block for block in target if block.kind == "heading"), None):
            problem = "Plain text came back as a page or a heading"
            return differs("page", ours, heading, problem, ours.text, opening(heading))
        if len(target) > 1 and is_term(ours):
            problem = "A term came back with more after it"
            return differs("commentary", ours, target[1], problem, found=opening(target[1]))
    if len(target) > 1 and wording.is_untranslated(said, text, theirs):
        return differs("untranslated", ours, theirs, "Nothing was translated", found=text)
    return None


def is_term(block: Block) -> bool:
    return len(block.text) < 60 and block.text[-1:].isalnum() and "\n" not in block.text
