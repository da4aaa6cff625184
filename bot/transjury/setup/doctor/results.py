"""What a check finds."""

from typing import Literal, NamedTuple


class CheckResult(NamedTuple):
    """`text` is plain text. A failure says what to change, and a skip says how to run the check."""

    status: Literal["ok", "FAIL", "skip"]
    text: str


# One line of the report: what was checked, such as "Labels", and the result.
Line = tuple[str, CheckResult]


def ok(text: str) -> CheckResult:
    return CheckResult("ok", text)


def fail(text: str) -> CheckResult:
    return CheckResult("FAIL", text)


def skip(text: str) -> CheckResult:
    return CheckResult("skip", text)
