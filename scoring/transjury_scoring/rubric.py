"""A weighted rubric, and the reading of a judge's reply against it."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from transjury_scoring.judge_replies import UnusableReplyError, parse_json, strict_object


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


class Marks(NamedTuple):
    """A judge's scores for one text.

    They are exact fractions, because in floats three scores of 0.8 can average to less than 0.8.
    """

    scores: dict[str, Fraction]
    overall: Fraction
    explanation: str
    regression: bool | None  # None if the judge did not say

    def reach(self, threshold: float) -> bool:
        """Say whether the overall score is at least the threshold."""
        return self.overall >= _exact(threshold)


def reply_schema(rubric: Rubric) -> dict[str, Any]:
    """Return the JSON schema of a judge's reply.

    Not every vendor takes `minimum` and `maximum`, so `read_marks` checks the range instead.
    """
    scores = {name: {"type": "number", "description": "From 0 to 1"} for name in rubric}
    return strict_object({"explanation": {"type": "string"}, "scores": strict_object(scores)})


def read_marks(reply: str, rubric: Rubric) -> Marks:
    """Read one object with `scores`, or an `evaluations` list of them, which is averaged.

    The judge's own overall score is ignored.
    """
    evaluations = _evaluations(parse_json(reply))
    scores = {}
    weighted_sum = Fraction()
    total_weight = Fraction()
    for name, dimension in rubric.items():
        given = [_score(evaluation["scores"], name) for evaluation in evaluations]
        scores[name] = sum(given, Fraction()) / len(given)
        weighted_sum += _exact(dimension.weight) * scores[name]
        total_weight += _exact(dimension.weight)
    explanations = [str(evaluation.get("explanation") or "") for evaluation in evaluations]
    explanation = " ".join(explanations).strip()
    return Marks(scores, weighted_sum / total_weight, explanation, _regression(evaluations))


def _evaluations(reply: Any) -> list[dict[str, Any]]:
    """Return the objects of a reply that hold scores. There is at least one."""
    evaluations: Any = [reply]
    if isinstance(reply, dict) and "scores" not in reply:
        evaluations = reply.get("evaluations")
    if isinstance(evaluations, list) and evaluations and all(map(_has_scores, evaluations)):
        return evaluations
    raise UnusableReplyError("it has no scores")


def _has_scores(evaluation: object) -> bool:
    return isinstance(evaluation, dict) and isinstance(evaluation.get("scores"), dict)


def _score(scores: dict[str, Any], name: str) -> Fraction:
    if name not in scores:
        raise UnusableReplyError(f"it has no score for {name}")
    score = scores[name]
    if type(score) not in (int, float) or not 0 <= score <= 1:
        raise UnusableReplyError(f"its score for {name} is not a number from 0 to 1")
    return _exact(score)


def _regression(evaluations: list[dict[str, Any]]) -> bool | None:
    """Say whether any evaluation reports a regression. Return None if none mentions it."""
    given = [evaluation.get("isRegression") for evaluation in evaluations]
    flags = [flag for flag in given if isinstance(flag, bool)]
    return any(flags) if flags else None


def _exact(number: float) -> Fraction:
    """Return a number as it is written, so that 0.1 is exactly one tenth."""
    return Fraction(str(number))
