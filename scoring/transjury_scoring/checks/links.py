"""Links that a translator changes on purpose: to another edition, or to a translated heading."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import Block, Match, Span, spans_of
from transjury_scoring.finding import Finding
from transjury_scoring.text import excerpt

_PART = re.compile(r"[^\W_]+")
_HOST = re.compile(r"(?:\w+:)?//([^/?#]*)")
# An image that shows the words in its address.
_BADGE = re.compile(r"https://(?:img\.shields\.io|badgen\.net)/badge/")
_SCHEME = re.compile(r"^(?:https?:)?//(?:www\.)?")
_HTML_ID = re.compile(r"""<[^<>]*\b(?:id|name)=["']([^"']+)""")
_ADDRESS_OF_A_LINK = re.compile(r"\]\([^()]*\)|<[^<>]*>")


def is_localised(expected: str, found: str, rules: Rules) -> bool:
    """Say whether an address looks like another language's edition of what the source links to."""
    page, _, fragment = expected.partition("#")
    found_page, _, found_fragment = found.partition("#")
    if page == found_page:  # the headings of that page may be translated
        return bool(found_fragment)
    if _is_same_file(page, found_page) or _is_mirror(page, found_page):
        return True
    if _BADGE.match(expected) and _BADGE.match(found):
        return True
    if fragment and found_fragment and is_localised(page, found_page, rules):
        return True
    expected_parts = Counter(_PART.findall(expected.lower()))
    found_parts = Counter(_PART.findall(found.lower()))
    gained = set(found_parts - expected_parts)
    lost = set(expected_parts - found_parts)
    if gained & rules.target.tags:
        return True
    if lost and lost <= rules.source.tags and not gained:
        return True
    # Words in the path of the same site were translated by mistake. Another site was chosen.
    return _HOST.findall(expected) != _HOST.findall(found) and not found.isascii()


def _is_same_file(expected: str, found: str) -> bool:
    """Say whether two addresses may reach one file, since a translation is in another folder."""
    if _HOST.match(expected) and _HOST.match(found):
        return _SCHEME.sub("", expected) == _SCHEME.sub("", found)
    shorter, longer = sorted([_steps(expected), _steps(found)], key=len)
    return bool(shorter) and longer[-len(shorter) :] == shorter


def _is_mirror(expected: str, found: str) -> bool:
    """Say whether two addresses name one page on two sites, as a translated manual does."""
    if not _HOST.match(expected) or not _HOST.match(found):
        return False
    path = _HOST.sub("", expected, count=1).strip("/")
    if path != _HOST.sub("", found, count=1).strip("/"):
        return False
    # A site keeps its name on another host, and upper and lower case mean the same there.
    names = [_PART.findall(_SCHEME.sub("", address).lower())[:1] for address in (expected, found)]
    return names[0] == names[1]


def _steps(address: str) -> list[str]:
    """Return the folders and the file in an address, without those that only go up."""
    return [step for step in address.removesuffix(".md").split("/") if step.strip(".")]


class Anchors:
    """The places in a source and its translation that a link such as `#saving-data` can reach."""

    def __init__(self, matches: list[Match]) -> None:
        self._in_source = _places(match.source for match in matches)
        self._in_target = _places(match.target for match in matches)
        self._matches = matches

    def leads_alike(self, expected: Span, found: Span) -> bool:
        """Say whether two links lead to a heading and to its translation."""
        place = _place_of(expected, self._in_source)
        return place is not None and place == _place_of(found, self._in_target)

    def is_in_source(self, link: Span) -> bool:
        return _place_of(link, self._in_source) is not None

    def dead_links(self, match: Match) -> Iterator[Finding]:
        """Yield a finding for each link that was kept although its heading was translated."""
        kept = {span.key for span in spans_of(match.source)}
        for block in match.target:
            for link in block.spans:
                place = _place_of(link, self._in_source)
                if place is None or link.key not in kept:
                    continue
                heading = self._matches[place]
                # A lost heading or a changed id is a fault of its own.
                if not heading.target or heading.source[0].name:
                    continue
                if _place_of(link, self._in_target) is None:
                    yield _dead_link(link, block, match.source[0], heading.target[0])


def has_in_page_link(matches: list[Match]) -> bool:
    for match in matches:
        for block in match.source:
            if any(span.kind == "link" and span.key.startswith("#") for span in block.spans):
                return True
    return False


def _dead_link(link: Span, block: Block, source: Block, heading: Block) -> Finding:
    problem = f"A link no longer reaches the heading on line {heading.line}"
    lines = (block.line_of(link.text), source.line_of(link.text))
    return Finding("anchor", *lines, problem, found=excerpt(link.text))


def _place_of(link: Span, places: dict[str, int]) -> int | None:
    if link.kind != "link" or not link.key.startswith("#"):
        return None
    return places.get(_letters(link.key))


def _places(sides: Iterable[tuple[Block, ...]]) -> dict[str, int]:
    """Return the number of the match that each anchor stands in."""
    places: dict[str, int] = {}
    seen: Counter[str] = Counter()
    for number, blocks in enumerate(sides):
        for block in blocks:
            for anchor in _anchors(block):
                # Sites number the second heading of the same name 1, and the third 2.
                places.setdefault(f"{anchor}{seen[anchor] or ''}", number)
                seen[anchor] += 1
    places.pop("", None)
    return places


def _anchors(block: Block) -> set[str]:
    """Return the anchors of a block. Sites spell them differently, so only letters are kept."""
    names = _HTML_ID.findall(block.text)
    if block.kind in ("target", "heading") and block.name:
        names.append(block.name)
    elif block.kind == "heading":
        title = _ADDRESS_OF_A_LINK.sub("", block.text)
        # MkDocs keeps only ASCII.
        names += [title, unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()]
    return {_letters(name) for name in names}


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).lower()))
