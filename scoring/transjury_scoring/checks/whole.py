"""Answers that are not a translation at all. Each gets one finding."""

import re
from collections import Counter
from dataclasses import replace

from transjury_scoring.checks.blocks import opening
from transjury_scoring.checks.rules import differs
from transjury_scoring.checks.wording import Wording
from transjury_scoring.documents import HOLE, Block, Span, math_key, prose_of
from transjury_scoring.finding import Finding
from transjury_scoring.text import excerpt

_WRAPPER = re.compile(r"(`{3,}+|~{3,}+)\s*+([\w-]*+|\{(?:markdown|md|myst)\})\s*+")
_RUN_ON_ITEM = re.compile(r"\s(?:[-*+]|\d{1,2}[.)])\s")
_RUN_ON_ROW = re.compile(r"\|\s\|")
_TERM = re.compile(r"(?=.{1,60}\Z)(?:[\w'’–-]++ ?){1,4}")
_SECOND_PART = re.compile(r"\n|(?:[。！？：→]|: |->)\s*+\S")
_TEXT_FORMATS = ("", "markdown", "md", "myst", "text", "txt", "plaintext")


def unwrap(source: list[Block], text: str) -> tuple[str, Finding | None]:
    """The text without a fence around all of it, and the finding if there was one."""
    if not text.lstrip().startswith(("```", "~~~")):
        return text, None
    lines = text.rstrip().split("\n")
    first = next(number for number, line in enumerate(lines) if line.strip())
    opens = _WRAPPER.fullmatch(lines[first].strip())
    if not opens or len(lines) < first + 2 or lines[-1].strip().strip(opens[1][0]):
        return text, None
    if source and source[0].fence[:1] == opens[1][0]:
        twice = lines[first + 1].startswith(source[0].fence) and source[0].text.strip()
        retyped = source[0].name and opens[2].strip("{}") in _TEXT_FORMATS
        if not (twice or retyped) or source[0].text.startswith(lines[first + 1]):
            return text, None
    problem = "The translation is wrapped in a code fence"
    finding = Finding("wrapped", first + 1, 1, problem, found=excerpt(lines[first]))
    return "\n".join(lines[first + 1 : -1]), finding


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
        if _TERM.fullmatch(ours.text) and (len(target) > 1 or _SECOND_PART.search(theirs.text)):
            problem = "A term came back with more than its translation"
            return differs("commentary", ours, theirs, problem, ours.text, text)
    if len(target) > 1 and wording.is_untranslated(said, text, theirs):
        return differs("untranslated", ours, theirs, "Nothing was translated", found=text)
    return None


def flatten(source: list[Block], target: list[Block]) -> list[Block]:
    """A source pasted onto one line may come back with its list, table or formulas laid out."""
    if len(source) != 1 or len(target) < 2 or source[0].line != source[0].last_line:
        return target
    ours = source[0]
    formulas = sum(span.text.startswith("$$") for span in ours.spans)
    room = {
        "item": len(_RUN_ON_ITEM.findall(ours.text)),
        "row": len(_RUN_ON_ROW.findall(ours.text)),
        "math": formulas,
        "paragraph": formulas,
    }
    later = Counter(block.kind for block in target[1:])
    if not ours.prose or any(count > room.get(kind, 0) for kind, count in later.items()):
        return target
    spans = [span for block in target for span in block.spans]
    spans += [Span("math", math_key(b.text), b.text) for b in target if b.kind == "math"]
    text, prose = "\n".join(block.text for block in target), prose_of(target, HOLE)
    first, last = target[0].line, target[-1].last_line
    return [replace(ours, line=first, last_line=last, text=text, prose=prose, spans=tuple(spans))]
