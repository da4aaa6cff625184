"""What the bot and the commands say: Markdown from templates, figures, and tables."""

from transjury.reports.figures import dollars, number, percent, plural, seconds
from transjury.reports.fitting import MAX_POST_LENGTH, MAX_REPORT_LENGTH, cut_to_fit, fit
from transjury.reports.messages import message, phrase
from transjury.reports.tables import Table

__all__ = [
    "MAX_POST_LENGTH",
    "MAX_REPORT_LENGTH",
    "Table",
    "cut_to_fit",
    "dollars",
    "fit",
    "message",
    "number",
    "percent",
    "phrase",
    "plural",
    "seconds",
]
