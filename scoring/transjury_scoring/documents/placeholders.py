"""The placeholders that a program fills in: printf, `{name}` and ICU messages."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from transjury_scoring.documents.blocks import Span
from transjury_scoring.text import HOLE

_PLACEHOLDER = re.compile(
    r"""(?P<literal>%%|\\[a-z]{2,20}(?:\{[^{}]{0,200}\})+)  # a percent sign, or a TeX command
    |(?:(?<!\d)|(?=%\(\w+\)|%s\b))%(?:(?P<position>\d{1,2})\$|\((?P<key>\w{1,60})\))?
        [-+\#0]{0,3}(?:['I](?=[.\d]*l*[duf]))?(?:\d{1,3}|\*)?(?:\.(?:\d{1,3}|\*))?(?:hh?|ll?|[zjL])?
        (?P<type>[sd@]|[iuoxXeEfFgGcr](?![A-Za-z])|(?<=[\dlz$)])[iuxf])
    |(?<!\d)%(?P<numbered>L?[1-9]|n)(?![\dA-Za-z]|[.,]\d)  # as Qt writes them
    |(?P<choice>\{\s*(?P<counted>\w{1,60})\s*,\s*(?P<by>plural|selectordinal|select)\s*,)
    |(?P<double>\{\{[^{}]{1,200}\}\})
    |(?P<braces>[%$]?\{\ ?(?:\$?\w[\w.\[\]-]{0,60})?(?:![rsa])?
        (?::[^{}\s]{1,20}|\s*,\s*(?:number|date|time)\b[^{}]{0,60})?\ ?\})
    """,
    re.VERBOSE,
)
CHOICE = re.compile(r"\{\s*\w+\s*,\s*\w+\s*,")
_BRANCH = re.compile(r"\s*(?:offset:\s*\d+\s*)?(?P<selector>=\d+|[\w-]+)\s*\{")
_END_OF_CHOICE = re.compile(r"\s*\}")
_BRACE = re.compile(r"[{}]")
_PLURAL_SELECTOR = re.compile(r"zero|one|two|few|many|other|=\d+")
_SAME_TYPE = {"i": "d", "r": "s"}  # each pair of printf types takes the same values
_LONGEST_BRANCH = 5_000
_DEEPEST = 5  # choices inside choices


class _Choice(NamedTuple):
    """An ICU choice, such as `{n, plural, one {a file} other {# files}}`."""

    branches: dict[str, str]  # the text for each selector
    end: int


def read_placeholders(text: str, depth: int = 0) -> tuple[str, list[Span]]:
    """Return the text with a hole for each placeholder, and the placeholders.

    Of an ICU choice, only the words of its `other` branch stay in the text.
    """
    if "%" not in text and "{" not in text:
        return text, []
    words = []
    spans: list[Span] = []
    positions = count(1)
    start = 0
    found = _PLACEHOLDER.search(text)
    while found:
        words.append(text[start : found.start()])
        start = found.end()
        choice = _parse_choice(found) if found["choice"] and depth < _DEEPEST else None
        if choice:
            choice_words, choice_spans = _read_choice(found, choice, depth)
            words.append(choice_words)
            spans += choice_spans
            start = choice.end
        elif found["literal"] or found["choice"]:
            words.append(found[0])
        else:
            words.append(HOLE)
            spans.append(Span("placeholder", _key(found, positions), found[0]))
        found = _PLACEHOLDER.search(text, start)
    return "".join(words) + text[start:], spans


def _key(found: re.Match[str], positions: Iterator[int]) -> str:
    """Return what must be kept. A placeholder with no name or number is known by its position."""
    if found["type"]:
        argument = found["key"] or found["position"] or next(positions)
        kind = found["type"].lower()
        return f"%({argument}){_SAME_TYPE.get(kind, kind)}"
    key = "".join(found[0].split())
    if key.startswith(("{}", "{:", "{!")):
        return "{" + str(next(positions) - 1) + key[1:]
    return key


def _parse_choice(head: re.Match[str]) -> _Choice | None:
    """Return the branches that follow the head of a choice, or None if ICU would refuse them."""
    text = head.string
    branches = {}
    position = head.end()
    branch = _BRANCH.match(text, position)
    while branch:
        closing = _closing_brace(text, branch.end())
        if closing is None:
            return None
        branches[branch["selector"]] = text[branch.end() : closing]
        position = closing + 1
        branch = _BRANCH.match(text, position)
    end = _END_OF_CHOICE.match(text, position)
    if not end or "other" not in branches:
        return None
    if head["by"] != "select" and not all(map(_PLURAL_SELECTOR.fullmatch, branches)):
        return None
    return _Choice(branches, end.end())


def _closing_brace(text: str, start: int) -> int | None:
    depth = 1
    for brace in _BRACE.finditer(text, start, start + _LONGEST_BRANCH):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.start()
    return None


def _read_choice(head: re.Match[str], choice: _Choice, depth: int) -> tuple[str, list[Span]]:
    """Return the words of the `other` branch, and what a translation of the choice must keep."""
    number = "{" + head["counted"] + "}"
    key = f"{head['counted']},{head['by']}"
    if head["by"] == "select":
        # Each language has its own plural forms, but the program chooses the other selectors.
        key += "," + ",".join(sorted(choice.branches))
    spans = [Span("placeholder", key, head.string[head.start() : choice.end])]
    words = ""
    keys_by_branch = []
    for selector, text in choice.branches.items():
        with_number = text if head["by"] == "select" else text.replace("#", number)
        branch_words, branch_spans = read_placeholders(with_number, depth + 1)
        if selector == "other":
            words = branch_words
        else:  # "one file" needs no number
            branch_spans = [span for span in branch_spans if span.key != number]
        spans += branch_spans
        keys_by_branch.append({span.key for span in branch_spans})
    for shared in sorted(set.intersection(*keys_by_branch) - {number}):
        spans.append(Span("placeholder", f"{key} {shared}", f"{shared} in every branch"))
    return words, spans
