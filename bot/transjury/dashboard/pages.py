"""Rendering the templates in `templates/dashboard` to files. Every value is escaped."""

from functools import cache
from pathlib import Path
from unicodedata import east_asian_width
from urllib.parse import urlencode

from jinja2 import Environment

from transjury.analysis.scored_outputs import is_flattered
from transjury.reports import dollars, number, percent, plural, seconds
from transjury.reports.figures import judge_score
from transjury.reports.templates import load_templates
from transjury_scoring import xp
from transjury_scoring.metrics import METRICS


class Pages:
    """Writes pages into a folder. Every template is given the `shared` values."""

    def __init__(self, folder: Path, **shared: object) -> None:
        self._folder = folder
        self._shared = shared

    def write(self, page: str, template: str | None = None, **values: object) -> None:
        """Write one page, from the template of the same name unless another is given."""
        layout = _templates().get_template(template or page)
        text = layout.render(self._shared | values, page=page)
        (self._folder / page).write_text(text, encoding="utf-8", newline="\n")


def entries_link(**filters: str | None) -> str:
    """Return the address of the entry browser with these filters. Empty ones are left out."""
    chosen = {name: value for name, value in filters.items() if value}
    return "entries.html#" + urlencode(chosen)


def share(value: float | None) -> str:
    """Write a percentage, without letting rounding hide a rare fault behind 100% or 0%."""
    if value is not None and 0.995 <= value < 1:
        return ">99%"
    if value is not None and 0 < value <= 0.005:
        return "<1%"
    return percent(value)


def text_width(text: str) -> int:
    """Return how many Latin letters would take as much room as the text."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


@cache
def _templates() -> Environment:
    templates = load_templates("dashboard", is_html=True)
    templates.globals.update(
        entries_link=entries_link, is_flattered=is_flattered, METRICS=list(METRICS.values()), xp=xp
    )
    templates.filters.update(
        dollars=dollars,
        judge_score=judge_score,
        percent=share,
        plural=plural,
        number=number,
        seconds=seconds,
        text_width=text_width,
        words=lambda name: name.replace("_", " "),
    )
    return templates
