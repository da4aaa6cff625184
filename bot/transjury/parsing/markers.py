"""The hidden first line by which the bot knows its own posts."""

import re
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from transjury.records.issues import Comment, Issue

P = TypeVar("P", Issue, Comment)
_MARKER = re.compile(r"<!-- transjury (\w+) ([\w.-]+)(?: ([\w.-]+))? -->")


class Marker(NamedTuple):
    """`kind` and `key` name a post; `state` says what it last answered."""

    kind: str
    key: str = "-"
    state: str = ""

    @property
    def line(self) -> str:
        return f"<!-- transjury {' '.join(filter(None, self))} -->"

    def on(self, body: str) -> str:
        return f"{self.line}\n{body}"

    def find(self, posts: Iterable[P]) -> P | None:
        wanted = (self.kind, self.key)
        return next((post for post in posts if (marker_of(post) or ())[:2] == wanted), None)


def marker_of(post: Issue | Comment) -> Marker | None:
    """Anyone can type a marker, so only one that starts a post of ours counts."""
    match = _MARKER.match(post.body) if post.ours else None
    return Marker(match[1], match[2], match[3] or "") if match else None
