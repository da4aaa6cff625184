"""Inline markup, such as math, code, roles and links, must survive. Its order is free."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from transjury_scoring.checks.describing import contrast
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import HOLE, Block, Match, Span, prose_of
from transjury_scoring.finding import Finding, Kind
from transjury_scoring.text import excerpt

# For each kind of span: the kind of its findings, and what a message calls it.
_NAMES: dict[str, tuple[Kind, str]] = {
    "math": ("inline_math", "Inline math"),
    "code": ("inline_code", "Inline code"),
    "role": ("role", "A role"),
    "citation": ("citation", "A citation"),
    "link": ("link", "A link"),
    "image": ("link", "An image"),
    "footnote": ("footnote", "A footnote mark"),
    "substitution": ("substitution", "A substitution"),
    "tag": ("html", "An HTML tag"),
}
# Word order can carry a span across a displayed formula, so it may move by two matches.
_FARTHEST_MOVE = 2
_MOST_COMPARED = 20  # spans of one paragraph; comparing them takes quadratic time
_NUMBER = re.compile(r"[\d.,]+")
# The spaces that a deleted formula leaves behind.
_LEFTOVER_SPACE = re.compile(r"\S  +\S| [,.，。、）)]|[(（] ")
_LIST_OR_EQUATION = re.compile(" [,=] ")


@dataclass(eq=False)
class _Unmatched:
    """A span that the other text lacks, and the block that holds it."""

    span: Span
    block: Block

    @property
    def line(self) -> int:
        return self.block.line_of(self.span.text)


def inline_findings(matches: list[Match], rules: Rules) -> Iterator[Finding]:
    """Yield a finding for each span that was lost, changed or added."""
    lost = [_only_in(match.source, match.target) for match in matches]
    added = [_only_in(match.target, match.source) for match in matches]
    for index in range(len(matches)):
        if lost[index]:
            for nearby in added[max(index - _FARTHEST_MOVE, 0) : index + _FARTHEST_MOVE + 1]:
                _remove_moved(lost[index], nearby)
    for match, lost_here, added_here in zip(matches, lost, added, strict=True):
        if lost_here or added_here:
            yield from _match_findings(match, lost_here, added_here, rules)


def _only_in(blocks: tuple[Block, ...], others: tuple[Block, ...]) -> list[_Unmatched]:
    """Return the spans of these blocks that the others lack, or have less often."""
    if not any(block.spans for block in blocks):
        return []
    available = Counter((span.kind, span.key) for span in _spans(others))
    unmatched = []
    for block in blocks:
        for span in block.spans:
            if span.kind == "placeholder":
                continue  # they have their own check
            if available[span.kind, span.key] > 0:
                available[span.kind, span.key] -= 1
            else:
                unmatched.append(_Unmatched(span, block))
    return unmatched


def _remove_moved(lost: list[_Unmatched], added: list[_Unmatched]) -> None:
    """Remove the spans that are in both lists. An image is not the same as a link to it."""
    for old in lost[:_MOST_COMPARED]:
        for new in added:
            is_same_medium = (old.span.kind == "image") == (new.span.kind == "image")
            if old.span.key == new.span.key and is_same_medium:
                lost.remove(old)
                added.remove(new)
                break


def _match_findings(
    match: Match, lost: list[_Unmatched], added: list[_Unmatched], rules: Rules
) -> Iterator[Finding]:
    source_line = match.source[0].line
    line = match.target[0].line
    if lost and _has_unpaired_dollar(match.target) and not _has_unpaired_dollar(match.source):
        # Every formula after the unpaired sign is read inside out, so only the first is named.
        expected = excerpt(lost[0].span.text)
        yield Finding("inline_math", line, source_line, "A $ is unpaired", expected)
        return
    for old in lost[:_MOST_COMPARED]:
        new = _most_similar(old.span, added)
        if new:
            added.remove(new)
            if not _is_allowed(rules, old.span, new.span):
                yield _changed(old, new)
        elif not _is_implied(old.span, match) and not _is_allowed(rules, old.span):
            kind, name = _names(old.span)
            yield Finding(kind, line, old.line, f"{name} is missing", *contrast(old.span.text, ""))
    for new in added[:_MOST_COMPARED]:
        if not _stands_in_source(new.span, match) and not _is_allowed(rules, new.span):
            kind, name = _names(new.span)
            excerpts = contrast("", new.span.text)
            yield Finding(kind, new.line, source_line, f"{name} was added", *excerpts)


def _most_similar(span: Span, added: list[_Unmatched]) -> _Unmatched | None:
    """Return the added span that most likely took the place of a lost one."""
    kind = _NAMES[span.kind][0]
    candidates = [new for new in added[:_MOST_COMPARED] if _NAMES[new.span.kind][0] == kind]
    return min(candidates, key=lambda new: Indel.distance(new.span.key, span.key), default=None)


def _changed(old: _Unmatched, new: _Unmatched) -> Finding:
    kind, name = _names(old.span)
    problem = f"{name} differs"
    if new.span.kind != old.span.kind:
        _, new_name = _names(new.span)
        problem = f"{name} became {new_name.lower()}"
    return Finding(kind, new.line, old.line, problem, *contrast(old.span.text, new.span.text))


def _has_unpaired_dollar(blocks: tuple[Block, ...]) -> bool:
    signs = sum(block.text.count("$") - block.text.count("\\$") for block in blocks)
    return signs % 2 == 1


def _is_implied(span: Span, match: Match) -> bool:
    """Say whether lost math is still there in another form.

    A number may be written without dollar signs, and a symbol may be named once instead of twice.
    """
    if span.kind != "math":
        return False
    tex = _without_marks(span)
    became_plain = _count_in_prose(tex, match.target) > _count_in_prose(tex, match.source)
    if _NUMBER.fullmatch(tex):
        return became_plain
    if became_plain or any(_LEFTOVER_SPACE.search(block.text) for block in match.target):
        return False
    # `$x$` is still named in `$x = 1$` and in `$x, y$`.
    return any(span.key in _LIST_OR_EQUATION.split(kept.key) for kept in _spans(match.target))


def _count_in_prose(tex: str, blocks: tuple[Block, ...]) -> int:
    """Count how often some TeX stands by itself in the prose, with or without spaces inside."""
    spaced = " ?".join(re.escape(character) for character in tex[:100])
    pattern = rf"(?<![A-Za-z\d]){spaced}(?![A-Za-z\d])"
    return len(re.findall(pattern, prose_of(blocks, HOLE)))


def _stands_in_source(span: Span, match: Match) -> bool:
    """Say whether an added span only repeats a symbol, or marks up one that was left plain."""
    if span.kind not in ("math", "code", "role"):
        return False
    source = "".join(block.text for block in match.source)
    return _without_marks(span) in "".join(source.split())


def _is_allowed(rules: Rules, *spans: Span) -> bool:
    kind, _ = _names(spans[0])
    return kind in ("link", "role") and rules.allows_link(*(span.text for span in spans))


def _spans(blocks: tuple[Block, ...]) -> Iterator[Span]:
    for block in blocks:
        yield from block.spans


def _without_marks(span: Span) -> str:
    """Return a span's text without its dollar signs, backticks and spaces."""
    return "".join(span.text.strip("$`").split())


def _names(span: Span) -> tuple[Kind, str]:
    return _NAMES["citation" if span.key.startswith("{cite") else span.kind]
