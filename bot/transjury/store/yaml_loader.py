"""Loading YAML that a person typed, so that each value means what they meant."""

import re
import unicodedata
from pathlib import Path
from typing import Any

import yaml

from transjury.records.errors import group_problems
from transjury.store.yaml_limits import check_limits

# Web pages and input methods produce these in place of a space, a colon or a comma.
_LOOKALIKE = re.compile("[\u00a0\u2000-\u200b\u202f\u3000：，]")


def load_yaml(text: str) -> Any:
    """Return the values in a YAML text, or raise one of PyYAML's errors."""
    check_limits(text)
    return yaml.load(text, _Loader)


def find_lookalikes(path: Path, text: str) -> list[str]:
    """Name the characters that look like YAML's own but are not. They often cause an error."""
    found = []
    for number, line in enumerate(text.split("\n"), 1):
        before_comment = line.partition("#")[0]
        lookalike = _LOOKALIKE.search(before_comment)
        if lookalike:
            name = unicodedata.name(lookalike[0]).lower()
            found.append((f"{path}:{number}", f"holds a {name}; type the plain character instead"))
    return group_problems(found)


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key. Dates, `yes` and `no` stay text, since `no` also means Norwegian."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key_node, _ in node.value:
            name = str(key_node.value)
            if name in seen:
                problem = f"'{name}' is set twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key_node.start_mark)
            seen.add(name)
        mapping = super().construct_mapping(node, deep)
        # A key with nothing under it is left out, so that it takes its default.
        return {key: value for key, value in mapping.items() if value is not None}

    def construct_as_text(self, node: yaml.ScalarNode) -> str:
        return str(node.value)

    def construct_true_or_false(self, node: yaml.ScalarNode) -> bool | str:
        typed = str(node.value)
        return {"true": True, "false": False}.get(typed.lower(), typed)


_Loader.add_constructor("tag:yaml.org,2002:bool", _Loader.construct_true_or_false)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", _Loader.construct_as_text)
