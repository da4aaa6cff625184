"""A judge's list of the errors in a translation, and the score that follows from it.

Marks out of ten put all good translations near ten. A list of errors still tells them apart.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from transjury_scoring.judge_replies import UnusableReplyError, parse_json, strict_object

Severity = Literal["minor", "major", "critical"]
POINTS: dict[Severity, int] = {"minor": 1, "major": 5, "critical": 25}
MOST_POINTS = 25
_LONGEST_TEXT = 300  # characters that are kept of a span or a reason


@dataclass(frozen=True)
class ListedError:
    """`span` quotes the translation, or the source where the error is an omission."""

    span: str
    reason: str
    severity: Severity


def error_score(errors: Iterable[ListedError]) -> int:
    """Return the errors' points as a negative number, so that higher is better."""
    points = sum(POINTS[error.severity] for error in errors)
    return -min(points, MOST_POINTS)


def errors_schema() -> dict[str, Any]:
    """Return the JSON schema of the judge's reply."""
    error = {
        "span": {"type": "string"},
        "reason": {"type": "string"},
        "severity": {"type": "string", "enum": list(POINTS)},
    }
    return strict_object({"errors": {"type": "array", "items": strict_object(error)}})


def read_errors(reply: str) -> tuple[ListedError, ...]:
    """Return the errors that a reply lists, the worst first. A repeated one counts once."""
    value = parse_json(reply)
    listed = value.get("errors") if isinstance(value, dict) else None
    if not isinstance(listed, list):
        raise UnusableReplyError("it has no list of errors")
    errors = list(dict.fromkeys(_read_error(error) for error in listed))
    errors.sort(key=lambda error: -POINTS[error.severity])
    # Each error is worth a point or more, so later ones cannot change the score.
    return tuple(errors[:MOST_POINTS])


def _read_error(error: object) -> ListedError:
    if not isinstance(error, dict) or not isinstance(error.get("span"), str):
        raise UnusableReplyError("an error has no span")
    given = str(error.get("severity")).strip().casefold()
    for severity in POINTS:
        if severity == given:
            return ListedError(_tidy(error["span"]), _tidy(error.get("reason") or ""), severity)
    raise UnusableReplyError("an error's severity is not minor, major or critical")


def _tidy(text: object) -> str:
    """Return a short text that can be stored. A JSON string may hold half of a surrogate pair."""
    return str(text).strip()[:_LONGEST_TEXT].encode(errors="replace").decode()
