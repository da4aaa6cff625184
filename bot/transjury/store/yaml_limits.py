"""Limits that a YAML text must meet before it is loaded.

PyYAML loads by recursion, and a few aliases can stand for billions of values.
"""

from dataclasses import dataclass

import yaml

MAX_CHARACTERS = 1_000_000
MAX_DEPTH = 50
MAX_VALUES = 100_000


@dataclass
class _Extent:
    """The size of one YAML value, once its aliases are written out."""

    anchor: str | None
    values: int = 1
    depth: int = 1


def check_limits(text: str) -> None:
    """Raise a YAML error if the text is too long, too deep, or too large with its aliases."""
    if len(text) > MAX_CHARACTERS:
        raise yaml.YAMLError(f"longer than {MAX_CHARACTERS:,} characters")
    anchored: dict[str, _Extent] = {}
    open_values = [_Extent(None)]
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_values.append(_Extent(event.anchor))
            _check_depth(len(open_values), event)
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            finished = open_values.pop()
        elif isinstance(event, yaml.ScalarEvent):
            finished = _Extent(event.anchor)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchored:
                raise _error(f"the alias *{event.anchor} names no earlier value", event)
            finished = anchored[event.anchor]
        else:
            continue
        if finished.anchor:
            anchored[finished.anchor] = finished
        parent = open_values[-1]
        parent.values += finished.values
        parent.depth = max(parent.depth, finished.depth + 1)
        _check_depth(parent.depth, event)
        if parent.values > MAX_VALUES:
            raise _error(f"more than {MAX_VALUES:,} values, counting what aliases repeat", event)


def _check_depth(depth: int, event: yaml.Event) -> None:
    if depth > MAX_DEPTH:
        raise _error(f"nested more than {MAX_DEPTH} levels deep", event)


def _error(problem: str, event: yaml.Event) -> yaml.MarkedYAMLError:
    error = yaml.MarkedYAMLError(problem=problem)
    error.problem_mark = event.start_mark  # type: ignore[assignment]
    return error
