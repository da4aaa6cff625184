"""How figures are written, in Markdown, in a terminal and on the dashboard."""

NOT_APPLICABLE = "n/a"


def dollars(cost: float | None) -> str:
    """Write a price. One below ten cents gets four decimals."""
    if cost is None:
        return "unknown"
    if cost == 0 or cost >= 0.1:
        return f"${cost:,.2f}"
    return f"${cost:.4f}"


def percent(share: float | None, decimals: int = 0) -> str:
    return NOT_APPLICABLE if share is None else f"{share:.{decimals}%}"


def number(value: float | None, decimals: int = 0) -> str:
    return NOT_APPLICABLE if value is None else f"{value:,.{decimals}f}"


def judge_score(score: float | None) -> str:
    """Write a judge's score. Scales differ, so a small score gets more decimals."""
    if score is None:
        return NOT_APPLICABLE
    return number(score + 0.0, 1 if abs(score) >= 10 else 2)  # adding 0.0 turns -0.0 into 0.0


def seconds(milliseconds: float | None) -> str:
    return NOT_APPLICABLE if milliseconds is None else f"{milliseconds / 1000:,.1f} s"


def plural(count: int, one: str, many: str | None = None) -> str:
    """Write a count with its noun. Give `many` if the plural is not made with an "s"."""
    if count == 1:
        return f"1 {one}"
    return f"{count:,} {many or one + 's'}"
