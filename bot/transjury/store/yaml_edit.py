"""Changing one value in a YAML file that a person keeps, and leaving the rest as typed."""

import yaml


def child(node: yaml.Node | None, key: str) -> tuple[yaml.Node, yaml.Node] | None:
    """The key and value nodes of a mapping's item."""
    items = node.value if isinstance(node, yaml.MappingNode) else ()
    return next((item for item in items if item[0].value == key), None)


def set_key(text: str, key: str, value: object, mapping: yaml.Node | None = None) -> str:
    """`mapping` is a node composed from `text`; by default, the top level."""
    mapping = mapping or yaml.compose(text, yaml.SafeLoader)
    if (item := child(mapping, key)) is None:
        return f"{text.rstrip()}\n\n{_dump({key: value}, flow=False)}\n".lstrip()
    start = item[0].start_mark
    if isinstance(mapping, yaml.MappingNode) and mapping.flow_style:
        new = _dump({key: value}, flow=True)[1:-1]
    else:
        new = _dump({key: value}, flow=False).replace("\n", "\n" + " " * start.column)
    return text[: start.index] + new + text[_end(item[1]) :]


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
