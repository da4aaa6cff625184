"""A weighted rubric, and the reading of a judge's reply against it."""

import json
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple


class Dimension(NamedTuple):
    weight: float
    description: str


Rubric = Mapping[str, Dimension]

DEFAULT_THRESHOLD = 0.7
DEFAULT_RUBRIC: Rubric = {
    "accuracy": Dimension(0.4, "It means what the source means; it translates and does not reply."),
    "naturalness": Dimension(0.3, "A native writer of the target language would put it this way."),
    "formality": Dimension(0.2, "Its register and tone are those of the source."),
    "completeness": Dimension(0.1, "Nothing is left out or added, markup and notation included."),
}

_FENCED = re.compile(r"```\w*(.*)```", re.DOTALL)


class UnusableReplyError(ValueError):
    """The judge's reply is neither a pass nor a fail."""


class Marks(NamedTuple):
    """Exact fractions, because in floats three scores of 0.8 can average to less than 0.8."""

    scores: dict[str, Fraction]
    overall: Fraction
    explanation: str
    regression: bool | None

    def reach(self, threshold: float) -> bool:
        return self.overall >= _exact(threshold)


def reply_schema(rubric: Rubric) -> dict[str, Any]:
    """No `minimum` or `maximum`: not every vendor takes them, so `read_marks` checks the range."""
    scores = {name: {"type": "number", "description": "From 0 to 1"} for name in rubric}
    return _closed({"explanation": {"type": "string"}, "scores": _closed(scores)})


def read_marks(reply: str, rubric: Rubric) -> Marks:
    """Read one object with `scores`, or an `evaluations` list of them, which is averaged.

    The whole reply must be JSON: an object found inside prose could be a quotation of the
    text being judged. The judge's own overall score is ignored.
    """
    parts = _parts(reply.strip())
    scores = {
        name: sum((_score(part["scores"], name) for part in parts), Fraction()) / len(parts)
        for name in rubric
    }
    weights = {name: _exact(dimension.weight) for name, dimension in rubric.items()}
    weighted = sum((weights[name] * scores[name] for name in rubric), Fraction())
    flags = [part["isRegression"] for part in parts if isinstance(part.get("isRegression"), bool)]
    return Marks(
        scores,
        weighted / sum(weights.values()),
        " ".join(str(part.get("explanation") or "") for part in parts).strip(),
        any(flags) if flags else None,
    )


def _parts(reply: str) -> list[dict[str, Any]]:
    fenced = _FENCED.fullmatch(reply)
    try:
        found = json.loads(fenced[1] if fenced else reply, object_pairs_hook=_once_each)
    except UnusableReplyError:
        raise
    except (ValueError, RecursionError):
        raise UnusableReplyError("it is not JSON") from None
    listed = isinstance(found, dict) and "scores" not in found
    parts = found.get("evaluations") if listed else [found]
    if not (isinstance(parts, list) and parts and all(map(_has_scores, parts))):
        raise UnusableReplyError("it has no scores")
    return parts


def _has_scores(part: object) -> bool:
    return isinstance(part, dict) and isinstance(part.get("scores"), dict)


def _score(scores: dict[str, Any], name: str) -> Fraction:
    if name not in scores:
        raise UnusableReplyError(f"it has no score for {name}")
    score = scores[name]
    if type(score) not in (int, float) or not 0 <= score <= 1:
        raise UnusableReplyError(f"its score for {name} is not a number from 0 to 1")
    return _exact(score)


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise UnusableReplyError("it gives a key twice")
    return fields


def _exact(number: float) -> Fraction:
    return Fraction(str(number))


def _closed(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
