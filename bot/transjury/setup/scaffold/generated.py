"""Files that transjury writes and may write again, unless someone has edited them."""

import json
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from transjury.bundled import bundled
from transjury.records.base import digest
from transjury.store.files import read_text


def render(template: str, /, **values: object) -> str:
    return _templates().get_template(f"{template}.jinja").render(values)


def stamped(text: str) -> str:
    return f"# Written by transjury ({digest(text)}), which keeps your edits.\n{text}"


def is_edited(path: Path) -> bool:
    if not path.exists():
        return False
    text = read_text(path)
    return text != stamped(text.partition("\n")[2])


def holds(path: Path, text: str) -> bool:
    return path.exists() and read_text(path) == text


@cache
def _templates() -> Environment:
    # Workflows have their own use for double braces.
    templates = Environment(
        loader=FileSystemLoader(bundled("templates") / "scaffold"),
        undefined=StrictUndefined,
        variable_start_string="<<",
        variable_end_string=">>",
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["quoted"] = lambda text: json.dumps(text, ensure_ascii=False)
    return templates
