"""Putting pydantic's errors into plain lines that name the field, the file and the line."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from transjury.records.errors import group_problems
from transjury.store.yaml_edit import child


def describe(error: ValidationError) -> str:
    """Return one line that names each bad field and says what is wrong with it."""
    return "; ".join(_describe_field(detail) for detail in error.errors())


def locate_errors(
    path: Path, text: str, error: ValidationError, schema: type[BaseModel]
) -> list[str]:
    """Return a problem for each bad field of a JSON or YAML text, with the field's line."""
    try:
        # YAML's parser also reads JSON, and it keeps line numbers.
        tree = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError:
        tree = None
    problems = []
    for detail in error.errors():
        if detail["type"] == "too_short" and detail["input"]:
            continue  # The list is short only because its items have errors of their own.
        problem = _describe_field(detail)
        if detail["type"] == "extra_forbidden":
            problem += _suggest_key(str(detail["loc"][-1]), schema)
        line = _find_line(tree, detail["loc"])
        problems.append((f"{path}:{line}", problem))
    return group_problems(problems)


def _describe_field(detail: Any) -> str:
    if detail["loc"][-1:] == ("format",) and isinstance(detail["input"], int):
        return f"format {detail['input']} is not one this release reads; upgrade transjury"
    field = ".".join(str(step) for step in detail["loc"])
    reason = "unknown key" if detail["type"] == "extra_forbidden" else detail["msg"]
    return f"{field}: {reason}" if field else reason


def _suggest_key(typed: str, schema: type[BaseModel]) -> str:
    """Return a phrase that names the known key nearest to the typed one, or nothing."""
    json_schema = schema.model_json_schema()
    keys = set(json_schema.get("properties", ()))
    for section in json_schema.get("$defs", {}).values():
        keys.update(section.get("properties", ()))
    nearest = get_close_matches(typed.lower(), keys, n=1)
    return f"; did you mean '{nearest[0]}'?" if nearest else ""


def _find_line(node: yaml.Node | None, location: Sequence[int | str]) -> int:
    """Follow keys and list positions from the top, and return the last line that they reach."""
    line = 1
    for step in location:
        if isinstance(step, str):
            item = child(node, step)
            if item is None:
                break
            start, node = item
        elif isinstance(node, yaml.SequenceNode) and step < len(node.value):
            start = node = node.value[step]
        else:
            break
        line = start.start_mark.line + 1
    return line
