"""Changing one value in a YAML file that a person keeps, and leaving the rest as typed."""

import yaml


def child(node: yaml.Node | None, key: str) -> tuple[yaml.Node, yaml.Node] | None:
    """The key and value nodes of a mapping's item."""
    items = node.value if isinstance(node, yaml.MappingNode) else ()
    return next((item for item in items if item[0].value == key), None)


def set_key(text: str, key: str, value: object, mapping: yaml.Node | None = None) -> str:
    """`mapping` is a node composed from `text`; by default, the top level."""
    mapping = mapping or yaml.compose(text, yaml.SafeLoader)
    item = child(mapping, key)
    if isinstance(mapping, yaml.MappingNode) and mapping.flow_style:
        new = _dump({key: value}, flow=True)[1:-1]
        if item is None:
            inside = text.index("{", mapping.start_mark.index) + 1
            return f"{text[:inside]}{new}, {text[inside:]}"
    elif item is None:
        return f"{text.rstrip()}\n\n{_dump({key: value}, flow=False)}\n".lstrip()
    elif more := _appended(item[1], value):
        # Only add lines, as the items already there may have comments.
        end = (text + "\n").index("\n", _end(item[1]))
        lines = "\n" + _dump(more, flow=False)
        return text[:end] + _indented(lines, item[1]) + text[end:]
    else:
        new = _indented(_dump({key: value}, flow=False), item[0])
    return text[: item[0].start_mark.index] + new + text[_end(item[1]) :]


def _appended(node: yaml.Node, value: object) -> list[object]:
    """What `value` has after the items of a block list that it starts with."""
    if not isinstance(node, yaml.SequenceNode) or node.flow_style or not isinstance(value, list):
        return []
    old = [item.value for item in node.value]
    return value[len(old) :] if value[: len(old)] == old else []


def _indented(lines: str, like: yaml.Node) -> str:
    return lines.replace("\n", "\n" + " " * int(like.start_mark.column))


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


def _dump(value: object, *, flow: bool) -> str:
    return yaml.dump(
        value, None, _Dumper, default_flow_style=flow, allow_unicode=True, sort_keys=False
    ).rstrip()


def _end(node: yaml.Node) -> int:
    """A block's own end mark lies past the comments that follow it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        node = last[1] if isinstance(node, yaml.MappingNode) else last
    return int(node.end_mark.index)
