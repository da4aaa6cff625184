"""Templates to files. Every value is escaped unless a template says otherwise, and none does."""

from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from transjury.bundled import bundled
from transjury.reports import dollars, percent, plural


class Pages:
    def __init__(self, folder: Path, **shared: object) -> None:
        self._folder = folder
        self._shared = shared

    def write(self, page: str, template: str | None = None, **values: object) -> None:
        layout = _templates().get_template(template or page)
        text = layout.render(self._shared | values, page=page)
        (self._folder / page).write_text(text, encoding="utf-8", newline="\n")


def entries_link(**filters: str | None) -> str:
    return "entries.html#" + urlencode({name: value for name, value in filters.items() if value})


def share(value: float | None) -> str:
    """Rounding must not hide a rare fault behind 100% or 0%."""
    if value is not None and 0.995 <= value < 1:
        return ">99%"
    return "<1%" if value is not None and 0 < value <= 0.005 else percent(value)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(bundled("templates") / "dashboard"),
        undefined=StrictUndefined,
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # folding constants takes longer than it saves
    )
    templates.globals["entries_link"] = entries_link
    templates.filters |= {
        "dollars": dollars,
        "percent": share,
        "plural": plural,
        "number": lambda value, places=0: "n/a" if value is None else f"{value:,.{places}f}",
        "seconds": lambda ms: "n/a" if ms is None else f"{ms / 1000:,.1f} s",
        "words": lambda name: name.replace("_", " "),
    }
    return templates
