"""The hidden first line by which the bot knows its own posts."""

import re
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from transjury.records.issues import Comment, Issue

AnyPost = TypeVar("AnyPost", Issue, Comment)
_MARKER = re.compile(r"<!-- transjury (?P<kind>\w+) (?P<key>[\w.-]+)(?: (?P<state>[\w.-]+))? -->")


class Marker(NamedTuple):
    """`kind` and `key` name a post. `state` says what the post last answered."""

    kind: str
    key: str = "-"
    state: str = ""

    @property
    def line(self) -> str:
        """The marker as an HTML comment, which GitHub does not show."""
        words = f"{self.kind} {self.key} {self.state}".strip()
        return f"<!-- transjury {words} -->"

    def on(self, body: str) -> str:
        """Return the body with this marker as its first line."""
        return f"{self.line}\n{body}"

    def find(self, posts: Iterable[AnyPost]) -> AnyPost | None:
        """Return the first post that has this kind and key, whatever its state."""
        for post in posts:
            marker = marker_of(post)
            if marker and marker.kind == self.kind and marker.key == self.key:
                return post
        return None


def marker_of(post: Issue | Comment) -> Marker | None:
    """Return the marker that starts a post. Anyone can type one, so only the bot's posts count."""
    if not post.ours:
        return None
    match = _MARKER.match(post.body)
    if match is None:
        return None
    return Marker(match["kind"], match["key"], match["state"] or "")


def keys_of(kind: str, posts: Iterable[Issue | Comment]) -> set[str]:
    """Return the keys of the posts that have a marker of this kind."""
    keys = set()
    for post in posts:
        marker = marker_of(post)
        if marker and marker.kind == kind:
            keys.add(marker.key)
    return keys
