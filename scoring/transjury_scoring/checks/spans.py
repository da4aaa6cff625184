"""Inline markup must survive, in any order."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from transjury_scoring.checks.rules import Rules, contrast
from transjury_scoring.documents import HOLE, Block, Match, Span, prose_of
from transjury_scoring.finding import Finding, Kind
from transjury_scoring.text import excerpt

_KINDS: dict[str, tuple[Kind, str]] = {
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
# Word order can carry a span across a displayed formula, into the next paragraph but one.
_REACH = 2
_NUMBER = re.compile(r"[\d.,]+")
_GAP = re.compile(r"\S  +\S| [,.，。、）)]|[(（] ")
_MOST_COMPARED = 20


@dataclass(eq=False)
class _Stray:
    span: Span
    block: Block


def span_findings(matches: list[Match], rules: Rules) -> Iterator[Finding]:
    lost = [_surplus(match.source, match.target) for match in matches]
    gained = [_surplus(match.target, match.source) for match in matches]
    for index, strays in enumerate(lost):
        for nearby in gained[max(index - _REACH, 0) : index + _REACH + 1] if strays else ():
            _cancel(strays, nearby)
    for match, ours, theirs in zip(matches, lost, gained, strict=True):
        if ours or theirs:
            yield from _findings(match, ours, theirs, rules)


def _surplus(blocks: tuple[Block, ...], others: tuple[Block, ...]) -> list[_Stray]:
    if not any(block.spans for block in blocks):
        return []
    spare = Counter((span.kind, span.key) for block in others for span in block.spans)
    strays = []
    for block in blocks:
        for span in block.spans:
            spare[span.kind, span.key] -= 1
            if spare[span.kind, span.key] < 0:
                strays.append(_Stray(span, block))
    return strays


def _cancel(lost: list[_Stray], gained: list[_Stray]) -> None:
    for stray in lost[:_MOST_COMPARED]:
        twin = next((one for one in gained if one.span.key == stray.span.key), None)
        if twin and (twin.span.kind == "image") == (stray.span.kind == "image"):
            lost.remove(stray)
            gained.remove(twin)


def _findings(
    match: Match, lost: list[_Stray], gained: list[_Stray], rules: Rules
) -> Iterator[Finding]:
    ours, theirs = match.source[0], match.target[0]
    if _is_regrouped(match, lost, gained):
        return
    if _dollars(match.target) % 2 > _dollars(match.source) % 2 and lost:
        # Every formula after the stray sign is read inside out.
        first = lost[0].span.text
        yield Finding("inline_math", theirs.line, ours.line, "A $ is unpaired", excerpt(first))
        return
    for stray in lost[:_MOST_COMPARED]:
        span = stray.span
        kind, noun = _named(span)
        rivals = [one for one in gained[:_MOST_COMPARED] if _family(one.span) == _family(span)]
        twin = min(rivals, key=lambda one: Indel.distance(one.span.key, span.key), default=None)
        line, found = theirs.line, ""
        if twin:
            gained.remove(twin)
            line, found = twin.block.line_of(twin.span.text), twin.span.text
        elif span.kind == "math" and _is_implied(span, match):
            continue
        if not _is_allowed(kind, span.text + found, rules):
            problem = f"{noun} differs" if twin else f"{noun} is missing"
            if twin and twin.span.kind != span.kind:
                problem = f"{noun} became {_named(twin.span)[1].lower()}"
            source_line = stray.block.line_of(span.text)
            yield Finding(kind, line, source_line, problem, *contrast(span.text, found))
    said = "".join("".join(block.text for block in match.source).split())
    for stray in gained[:_MOST_COMPARED]:
        span = stray.span
        kind, noun = _named(span)
        # Repeating a symbol, or marking up one that the source left plain, changes nothing.
        if span.kind in ("math", "code", "role") and _bare(span) in said:
            continue
        if not _is_allowed(kind, span.text, rules):
            line = stray.block.line_of(span.text)
            yield Finding(kind, line, ours.line, f"{noun} was added", *contrast("", span.text))


def _dollars(blocks: tuple[Block, ...]) -> int:
    return sum(block.text.count("$") - block.text.count("\\$") for block in blocks)


def _is_regrouped(match: Match, lost: list[_Stray], gained: list[_Stray]) -> bool:
    """`$x, y$` says the same as `$x$ and $y$`, and `$x = 1$` as `$x$ is $1$`."""
    ours, theirs = (_parts(stray.span for stray in side) for side in (lost, gained))
    known = _parts(span for block in match.source for span in block.spans)
    return bool(lost) and len(lost) != len(gained) and ours <= theirs and set(theirs) <= set(known)


def _is_implied(span: Span, match: Match) -> bool:
    """A number may be written plainly, and a symbol named once instead of twice.

    Not so if a gap is left where it stood, or its TeX stands there without the dollar signs.
    """
    ours, theirs = (prose_of(side, HOLE) for side in (match.source, match.target))
    bare = _bare(span)
    is_plain = _alone(bare, theirs) > _alone(bare, ours)
    if _NUMBER.fullmatch(bare):
        return is_plain
    kept = _parts(span for block in match.target for span in block.spans)
    has_gap = any(_GAP.search(block.text) for block in match.target)
    return span.key in kept and not (is_plain or has_gap)


def _alone(tex: str, prose: str) -> int:
    spaced = " ?".join(map(re.escape, tex[:100]))
    return len(re.findall(rf"(?<![A-Za-z\d]){spaced}(?![A-Za-z\d])", prose))


def _parts(spans: Iterable[Span]) -> Counter[str]:
    return Counter(part for span in spans for part in re.split(" [,=] ", span.key))


def _bare(span: Span) -> str:
    return "".join(span.text.strip("$`").split())


def _family(span: Span) -> Kind:
    return _KINDS[span.kind][0]


def _named(span: Span) -> tuple[Kind, str]:
    return _KINDS["citation" if span.key.startswith("{cite") else span.kind]


def _is_allowed(kind: Kind, text: str, rules: Rules) -> bool:
    return kind in ("link", "role") and any(allowed in text for allowed in rules.allow_links)
