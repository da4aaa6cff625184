"""Checks of a benchmark's set-up: `files` needs no network, `repository` asks GitHub."""

from typing import Literal, NamedTuple

Outcome = tuple[object, str, str]  # passed; what to say if so; what to change if not


class Finding(NamedTuple):
    """Plain text. A failure says what to change; a skipped check says what it would take."""

    result: Literal["ok", "FAIL", "skip"]
    subject: str
    text: str


def verdict(subject: str, passed: object, good: str, bad: str) -> Finding:
    return Finding("ok", subject, good) if passed else Finding("FAIL", subject, bad)
