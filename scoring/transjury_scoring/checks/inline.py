"""Inline markup, such as math, code, roles and links, must survive. Its order is free."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz.distance import Indel

from transjury_scoring.checks import inline_code, span_changes
from transjury_scoring.checks.describing import contrast
from transjury_scoring.checks.links import Anchors
from transjury_scoring.checks.renaming import Renamings
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import Block, Match, Span, spans_of
from transjury_scoring.documents.links import addresses
from transjury_scoring.finding import Finding, Kind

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
    "template": ("template", "A template tag"),
    "tag": ("html", "An HTML tag"),
}
# Word order can carry a span across a displayed formula, so it may move by two matches.
_FARTHEST_MOVE = 2
_FARTHEST_CODE = 0.5  # from its replacement, where 1 means that no character is shared
_MOST_COMPARED = 20  # spans of one paragraph; comparing them takes quadratic time


@dataclass(eq=False)
class _Unmatched:
    """A span that the other text lacks, and the block that holds it."""

    span: Span
    block: Block

    @property
    def line(self) -> int:
        return self.block.line_of(self.span.text)


class _Page(NamedTuple):
    """What the rest of a page tells about the spans of one passage."""

    anchors: Anchors | None
    words: inline_code.PageWords
    renamings: Renamings


def inline_findings(
    matches: list[Match], anchors: Anchors | None, rules: Rules
) -> Iterator[Finding]:
    """Yield a finding for each span that was lost, changed or added."""
    lost = [_only_in(match.source, match.target) for match in matches]
    added = [_only_in(match.target, match.source) for match in matches]
    for index in range(len(matches)):
        if lost[index]:
            for nearby in added[max(index - _FARTHEST_MOVE, 0) : index + _FARTHEST_MOVE + 1]:
                _remove_moved(lost[index], nearby)
    page = _Page(anchors, inline_code.PageWords(matches), Renamings(matches))
    for match, lost_here, added_here in zip(matches, lost, added, strict=True):
        if lost_here or added_here:
            yield from _match_findings(match, lost_here, added_here, page, rules)
        if anchors:
            yield from anchors.dead_links(match)


def _only_in(blocks: tuple[Block, ...], others: tuple[Block, ...]) -> list[_Unmatched]:
    """Return the spans of these blocks that the others lack, or have less often."""
    if not any(block.spans for block in blocks):
        return []
    available = Counter((span.kind, span.key) for span in spans_of(others))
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
    match: Match, lost: list[_Unmatched], added: list[_Unmatched], page: _Page, rules: Rules
) -> Iterator[Finding]:
    lost_math = [old for old in lost if span_changes.is_formula(old.span)]
    if lost_math and _has_unpaired_dollar(match.target) and not _has_unpaired_dollar(match.source):
        # Every formula after the unpaired sign is read inside out, so only the first is named.
        yield _missing(lost_math[0], match, "A $ is unpaired")
        return
    if page.anchors:
        _remove_followed_links(lost, added, page.anchors)
    lost = _without_closing_tags(lost)[:_MOST_COMPARED]
    replacements = _replacements(lost, _without_closing_tags(added), match, rules)
    lost_tags = [old for old in lost if old.span.kind == "tag" and old not in replacements]
    for old in lost:
        if span_changes.is_split(old.span, match):
            yield _missing(old, match, "A formula is split").as_warning()
            added = [new for new in added if new.span.key not in old.span.key]
            continue
        new = replacements.get(old)
        if new:
            added = [other for other in added if other is not new and not _closes(other, new)]
            if not _is_allowed(rules, old.span, new.span):
                may_differ = _may_differ(old.span, new.span, match, page, rules)
                yield _changed(old, new).as_warning(may_differ)
        elif "html" not in rules.ignore and _is_address_of(old, lost_tags):
            continue  # the lost tag has a finding
        elif not span_changes.is_implied(old.span, match) and not _is_allowed(rules, old.span):
            finding = _missing(old, match, f"{_names(old.span)[1]} is missing")
            yield finding.as_warning(span_changes.may_be_left_out(old.span, match, rules))
    for new in _without_closing_tags(added)[:_MOST_COMPARED]:
        if not span_changes.stands_in_source(new.span, match) and not _is_allowed(rules, new.span):
            kind, name = _names(new.span)
            excerpts = contrast("", new.span.text)
            finding = Finding(kind, new.line, match.source[0].line, f"{name} was added", *excerpts)
            yield finding.as_warning(span_changes.may_be_added(new.span, match))


def _may_differ(old: Span, new: Span, match: Match, page: _Page, rules: Rules) -> bool:
    if page.anchors and page.anchors.is_in_source(old):
        return False  # the new link is known to be dead
    if old.kind != "code":
        return span_changes.may_be_changed(old, new, match, rules)
    if page.renamings.explain(old.key, new.key):
        return True
    return inline_code.may_be_changed(old, new, match, page.words, rules)


def _remove_followed_links(
    lost: list[_Unmatched], added: list[_Unmatched], anchors: Anchors
) -> None:
    """Remove the links that were changed to follow their translated headings."""
    for old in lost[:_MOST_COMPARED]:
        for new in added:
            if anchors.leads_alike(old.span, new.span):
                lost.remove(old)
                added.remove(new)
                break


def _without_closing_tags(spans: list[_Unmatched]) -> list[_Unmatched]:
    """Leave out each closing tag whose opening is in the list, so that an element counts once."""
    openings = [one for one in spans[:_MOST_COMPARED] if one.span.kind == "tag"]
    kept = []
    for one in spans:
        if not any(_closes(one, opening) for opening in openings):
            kept.append(one)
    return kept


def _is_address_of(link: _Unmatched, tags: list[_Unmatched]) -> bool:
    return any(link.span in addresses(tag.span.text) for tag in tags)


def _closes(tag: _Unmatched, opening: _Unmatched) -> bool:
    return tag.span.key == "</" + opening.span.key[1:].partition(" ")[0]


def _missing(old: _Unmatched, match: Match, problem: str) -> Finding:
    """Return a finding on the line where the span should be, if the lines are wrapped alike."""
    target = match.target[0]
    line = target.line
    if len(target.lines) == len(old.block.lines):
        line = min(line + old.line - old.block.line, target.last_line)
    return Finding(_names(old.span)[0], line, old.line, problem, *contrast(old.span.text, ""))


def _replacements(
    lost: list[_Unmatched], added: list[_Unmatched], match: Match, rules: Rules
) -> dict[_Unmatched, _Unmatched]:
    """Return the added span that most likely took the place of each lost one, if any did."""
    pairs = []
    for old in lost:
        for new in added[:_MOST_COMPARED]:
            if _may_replace(old, new, match, rules):
                pairs.append((old, new))
    pairs.sort(key=_distance)
    # In a passage that was rewritten, code that looks nothing alike has no counterpart.
    is_rewritten = sum(old.span.kind == "code" for old, _ in pairs) > 1
    replacements: dict[_Unmatched, _Unmatched] = {}
    for old, new in pairs:
        if is_rewritten and old.span.kind == "code" and _distance((old, new)) > _FARTHEST_CODE:
            continue
        if old not in replacements and new not in replacements.values():
            replacements[old] = new
    return replacements


def _distance(pair: tuple[_Unmatched, _Unmatched]) -> float:
    old, new = pair
    return Indel.normalized_distance(old.span.key, new.span.key)


def _may_replace(old: _Unmatched, new: _Unmatched, match: Match, rules: Rules) -> bool:
    if _NAMES[old.span.kind][0] != _NAMES[new.span.kind][0]:
        return False
    if old.span.kind == "tag":  # a gloss that was added does not replace a tag that was lost
        return not span_changes.is_gloss(new.span)
    if old.span.kind == "code" and inline_code.is_still_named(old.span, match):
        # One name is given less often, and another more often.
        return not span_changes.stands_in_source(new.span, match)
    return True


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


def _is_allowed(rules: Rules, *spans: Span) -> bool:
    kind, _ = _names(spans[0])
    return kind in ("link", "role") and rules.allows_link(*(span.text for span in spans))


def _names(span: Span) -> tuple[Kind, str]:
    return _NAMES["citation" if span.key.startswith("{cite") else span.kind]
