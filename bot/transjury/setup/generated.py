"""Files that transjury writes, and writes again unless somebody has edited them.

The first line of such a file is a stamp that holds a digest of the other lines.
"""

import json
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from transjury.bundled import bundled
from transjury.records.base import digest
from transjury.store.files import read_text


def render(template: str, /, **values: object) -> str:
    """Fill in a template from `templates/scaffold`."""
    return _templates().get_template(f"{template}.jinja").render(values)


def stamped(text: str) -> str:
    """Return the text with a stamp as its first line."""
    return f"# Written by transjury ({digest(text)}), which keeps your edits.\n{text}"


def without_stamp(text: str) -> str:
    return text.partition("\n")[2]


def is_edited(path: Path) -> bool:
    """Say whether the file exists and does not match its stamp."""
    if not path.exists():
        return False
    text = read_text(path)
    return text != stamped(without_stamp(text))


def has_text(path: Path, text: str) -> bool:
    """Say whether the file exists with exactly this text."""
    return path.exists() and read_text(path) == text


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(bundled("templates") / "scaffold"),
        undefined=StrictUndefined,
        # Workflows use double braces themselves.
        variable_start_string="<<",
        variable_end_string=">>",
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["quoted"] = lambda text: json.dumps(text, ensure_ascii=False)
    return templates
