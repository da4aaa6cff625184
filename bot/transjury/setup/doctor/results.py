"""What a check finds."""

from typing import Literal, NamedTuple


class Diagnosis(NamedTuple):
    """`text` is plain text. A failure says what to change, and a skip says how to run the check."""

    status: Literal["ok", "FAIL", "skip"]
    text: str


# One line of the report: what was checked, such as "Labels", and the result.
Line = tuple[str, Diagnosis]


def ok(text: str) -> Diagnosis:
    return Diagnosis("ok", text)


def fail(text: str) -> Diagnosis:
    return Diagnosis("FAIL", text)


def skip(text: str) -> Diagnosis:
    return Diagnosis("skip", text)
