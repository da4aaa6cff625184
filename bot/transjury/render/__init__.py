"""Everything the bot says is a template in `templates/messages`."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from transjury.bundled import bundled
from transjury.render.escape import block, inline, prose

MAX_POST_LENGTH = 65_000  # GitHub takes 65,536 characters; the rest is for the marker


def message(template: str, /, **values: object) -> str:
    """Render `NAME.md`. Templates pass people's and models' text through `inline` or `block`."""
    return _templates().get_template(f"{template}.md").render(values).strip() + "\n"


def dollars(cost: float | None) -> str:
    if cost is None:
        return "unknown"
    return f"${cost:,.2f}" if cost == 0 or cost >= 0.1 else f"${cost:.4f}"


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.0%}"


def plural(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(bundled("templates") / "messages"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {f.__name__: f for f in (inline, block, prose, percent, plural)}
    # Two bare dollar signs on a line would be read as math.
    templates.filters["dollars"] = lambda cost: inline(dollars(cost))
    return templates
