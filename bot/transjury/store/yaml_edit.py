"""Changing one value in a YAML file that a person keeps, and leaving the rest as typed."""

import yaml


def child(node: yaml.Node | None, key: str) -> tuple[yaml.Node, yaml.Node] | None:
    """Return the key node and the value node of one item in a mapping, if it has that item."""
    if isinstance(node, yaml.MappingNode):
        for key_node, value_node in node.value:
            if key_node.value == key:
                return key_node, value_node
    return None


def set_key(text: str, key: str, value: object, mapping: yaml.Node | None = None) -> str:
    """Return the text with one key of a mapping set to a value.

    `mapping` is a node that was composed from `text`. By default it is the top level.
    """
    mapping = mapping or yaml.compose(text, yaml.SafeLoader)
    item = child(mapping, key)
    if isinstance(mapping, yaml.MappingNode) and mapping.flow_style:
        new_item = _dump({key: value}, flow=True).removeprefix("{").removesuffix("}")
        if item is None:
            inside = text.index("{", mapping.start_mark.index) + 1
            return f"{text[:inside]}{new_item}, {text[inside:]}"
        return _replace_item(text, item, new_item)

    new_item = _dump({key: value}, flow=False)
    if item is None:
        return f"{text.rstrip()}\n\n{new_item}\n".lstrip()
    key_node, value_node = item
    added = _added_to_list(value_node, value)
    if added:
        # Only add lines, because the items that are already there may have comments.
        return _extend_list(text, value_node, added)
    return _replace_item(text, item, _indent(new_item, like=key_node))


def _replace_item(text: str, item: tuple[yaml.Node, yaml.Node], new_item: str) -> str:
    key_node, value_node = item
    return text[: key_node.start_mark.index] + new_item + text[_end_of(value_node) :]


def _extend_list(text: str, list_node: yaml.Node, added: list[object]) -> str:
    end_of_line = (text + "\n").index("\n", _end_of(list_node))
    new_lines = _indent("\n" + _dump(added, flow=False), like=list_node)
    return text[:end_of_line] + new_lines + text[end_of_line:]


def _added_to_list(node: yaml.Node, value: object) -> list[object]:
    """Return the new items, if `value` is the node's list with more items at its end."""
    if not isinstance(node, yaml.SequenceNode) or node.flow_style or not isinstance(value, list):
        return []
    old = [item.value for item in node.value]
    if value[: len(old)] != old:
        return []
    return value[len(old) :]


def _indent(lines: str, like: yaml.Node) -> str:
    """Indent every line but the first to the column where a node starts."""
    return lines.replace("\n", "\n" + " " * int(like.start_mark.column))


def _end_of(node: yaml.Node) -> int:
    """Return the index where a node's last value ends.

    A block's own end mark is no use, because it lies past the comments that follow the block.
    """
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        node = last[1] if isinstance(node, yaml.MappingNode) else last
    return int(node.end_mark.index)


class _Dumper(yaml.SafeDumper):
    """Indents a list under its key, as people do."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


def _dump(value: object, *, flow: bool) -> str:
    text = yaml.dump(
        value, Dumper=_Dumper, default_flow_style=flow, allow_unicode=True, sort_keys=False
    )
    return text.rstrip()
