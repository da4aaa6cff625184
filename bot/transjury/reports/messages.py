"""Rendering the templates in `templates/messages`, which hold everything that the bot says."""

from functools import cache
from typing import TYPE_CHECKING

from transjury.reports.escape import block, inline, prose
from transjury.reports.figures import dollars, percent, plural

if TYPE_CHECKING:
    from jinja2 import Environment


def message(template: str, /, **values: object) -> str:
    """Render `NAME.md`. Templates pass people's and models' text through `inline` or `block`."""
    text = _markdown_templates().get_template(f"{template}.md").render(values)
    return text.strip() + "\n"


def phrase(name: str, /, **values: object) -> str:
    """Render one line of plain text, for a terminal, a page or a Markdown template to show.

    The name "run.forecast" means the macro `forecast` in `run.txt`. Its lines are joined with
    spaces. Nothing is escaped, so a Markdown template must pass the result through `prose`.
    """
    file, _, macro = name.partition(".")
    macros = _plain_templates().get_template(f"{file}.txt").module
    text = getattr(macros, macro)(**values)
    lines = [line.strip() for line in text.split("\n")]
    return " ".join(line for line in lines if line)


@cache
def _plain_templates() -> "Environment":
    templates = _new_environment(trims=False)
    templates.filters["dollars"] = dollars
    return templates


@cache
def _markdown_templates() -> "Environment":
    templates = _new_environment(trims=True)
    templates.filters.update(inline=inline, block=block, prose=prose)
    # Two bare dollar signs on a line would be read as math.
    templates.filters["dollars"] = lambda cost: inline(dollars(cost))
    return templates


def _new_environment(*, trims: bool) -> "Environment":
    from transjury.reports.templates import load_templates

    templates = load_templates("messages", trims=trims)
    templates.filters.update(percent=percent, plural=plural)
    return templates
