"""Reading and writing one file, with errors that name the file and line."""

import json
import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from transjury.records.errors import DamagedFileError, group_problems
from transjury.store.yaml_limits import check_limits

M = TypeVar("M", bound=BaseModel)
Location = Sequence[int | str]
# Web pages and input methods produce these in place of a space, a colon or a comma.
_LOOKALIKE = re.compile("[\u00a0\u2000-\u200b\u202f\u3000：，]")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise DamagedFileError(f"{path}:{line}: not UTF-8; save the file as UTF-8") from None
    except OSError as error:
        raise DamagedFileError(f"{path}: {error.strerror}") from None


def write_text(path: Path, text: str) -> None:
    """All or nothing, so a killed process leaves no half-written file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_text(text, encoding="utf-8", newline="\n")
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None
    partial.replace(path)


def read_json(path: Path, model: type[M]) -> M:
    text = read_text(path)
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        if error.errors()[0]["type"] != "json_invalid":
            raise _located(path, text, error, model) from None
        reason = error.errors()[0]["msg"]
        line = re.search(r"at line (\d+)", reason)
        raise DamagedFileError(f"{path}:{line[1] if line else 1}: {reason}") from None


def write_json(path: Path, record: BaseModel) -> None:
    fields = {"format": 1} | record.model_dump(mode="json", exclude_defaults=True)
    write_text(path, json.dumps(fields, ensure_ascii=False, indent=2) + "\n")


def read_yaml(path: Path, model: type[M]) -> M:
    text = read_text(path)
    try:
        check_limits(text)
        return model.model_validate(yaml.load(text, _Loader) or {})
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problems = [f"{path}:{line}: {error.problem}"]
    except ValidationError as error:
        problems = list(_located(path, text, error, model).problems)
    except (yaml.YAMLError, ValueError) as error:
        problems = [f"{path}: {error}"]
    raise DamagedFileError(*_lookalikes(path, text), *problems)


def _lookalikes(path: Path, text: str) -> list[str]:
    """Name the characters that look like YAML's own but are not. They often cause an error."""
    found = []
    for number, line in enumerate(text.split("\n"), 1):
        lookalike = _LOOKALIKE.search(line.partition("#")[0])
        if lookalike:
            name = unicodedata.name(lookalike[0]).lower()
            found.append((f"{path}:{number}", f"holds a {name}; type the plain character instead"))
    return group_problems(found)


def describe(error: ValidationError) -> str:
    return "; ".join(_describe(detail) for detail in error.errors())


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, and leaves dates, yes and no to the model: `no` is Norwegian too."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    None, None, f"'{key.value}' is set twice", key.start_mark
                )
            seen.add(str(key.value))
        # A key with nothing under it takes its default.
        return {k: v for k, v in super().construct_mapping(node, deep).items() if v is not None}

    def construct_switch(self, node: yaml.ScalarNode) -> bool | str:
        return {"true": True, "false": False}.get(node.value.lower(), str(node.value))


_Loader.add_constructor("tag:yaml.org,2002:bool", _Loader.construct_switch)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)


def _describe(detail: Any) -> str:
    where = ".".join(map(str, detail["loc"]))
    if detail["loc"][-1:] == ("format",):
        return f"format {detail['input']} is not one this release reads; upgrade transjury"
    reason = "unknown key" if detail["type"] == "extra_forbidden" else detail["msg"]
    return f"{where}: {reason}" if where else reason


def _located(
    path: Path, text: str, error: ValidationError, model: type[BaseModel]
) -> DamagedFileError:
    try:
        tree = yaml.compose(text, yaml.SafeLoader)  # YAML's parser reads JSON, and keeps lines
    except yaml.YAMLError:
        tree = None
    problems = []
    for detail in error.errors():
        if detail["type"] == "too_short" and detail["input"]:
            continue  # an echo of the items' own errors
        problem = _describe(detail)
        if detail["type"] == "extra_forbidden":
            near = get_close_matches(str(detail["loc"][-1]).lower(), _keys(model), n=1)
            problem += "".join(f"; did you mean '{key}'?" for key in near)
        problems.append((f"{path}:{_line(tree, detail['loc'])}", problem))
    return DamagedFileError(*group_problems(problems))


def _keys(model: type[BaseModel]) -> set[str]:
    schema = model.model_json_schema()
    parts = [schema, *schema.get("$defs", {}).values()]
    return {key for part in parts for key in part.get("properties", ())}


def _line(node: yaml.Node | None, location: Location) -> int:
    line = 0
    for step in location:
        if isinstance(node, yaml.MappingNode):
            found = [(key, value) for key, value in node.value if key.value == step]
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
            found = [(item, item) for item in node.value[step : step + 1]]
        else:
            break
        if not found:
            break
        line, node = found[0][0].start_mark.line, found[0][1]
    return line + 1
