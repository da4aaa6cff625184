"""Making text short enough for an issue or a comment."""

from collections.abc import Callable

MAX_POST_LENGTH = 65_000  # GitHub takes 65,536 characters; the rest is for the marker
MAX_REPORT_LENGTH = 58_000  # a report is posted inside a reply, with a status line around it
_CUT_NOTE = "\n\n*The rest is too long to show.*\n"


def fit(render: Callable[[int], str], most: int) -> str:
    """Return the fullest report that fits a comment.

    `render(count)` writes the report with at most `count` items in each of its lists. The count
    starts at `most` and is halved until the report fits. If none fits, the text is cut.
    """
    text = render(most)
    while len(text) > MAX_REPORT_LENGTH and most > 0:
        most //= 2
        text = render(most)
    return cut_to_fit(text, MAX_REPORT_LENGTH)


def cut_to_fit(text: str, limit: int = MAX_POST_LENGTH) -> str:
    """Cut a text that is too long, and say so. The cut falls between lines, not inside markup."""
    if len(text) <= limit:
        return text
    whole_lines, _, _ = text[: limit - len(_CUT_NOTE)].rpartition("\n")
    return whole_lines + _CUT_NOTE
