"""The parts of a directive: its name, its argument, its options and its body."""

import re

CODE = frozenset({"code-cell", "code-block", "code", "sourcecode", "ipython3", "testcode"})
# Their bodies are not MyST.
OPAQUE = frozenset(
    {"raw", "eval-rst", "toctree", "tableofcontents", "bibliography", "index", "mermaid", "tikz"}
    | {"graphviz", "csv-table", "literalinclude", "include", "raw-cell", "glue", "autosummary"}
)
_TITLED = re.compile(
    r"prf:.*|exercise(-start)?|admonition|note|tip|hint|important|warning|caution|attention|danger"
    r"|error|seealso|dropdown|card|topic|sidebar|margin|rubric|(list-|csv-)?table"
)
_NAME = re.compile(r"\{([^{}]*)\}(.*)", re.DOTALL)
_COLON_OPTION = re.compile(r"\s*:([^\s:`][^:`]{0,60}):(.*)")
_YAML_KEY = re.compile(r"( *)([^\s:#\"'-][^:]{0,200}):(?:\s+|$)(.*)")
_YAML_FENCE = re.compile(r"\s*-{3,}\s*")


def split_info(info: str) -> tuple[str, str]:
    """The name, empty for a plain code fence, and the argument."""
    named = _NAME.match(info)
    return (named[1].strip(), named[2].strip()) if named else ("", info)


def title(name: str, argument: str) -> str:
    """The argument, if it is words for the reader."""
    return argument if _TITLED.fullmatch(name) else ""


def split_options(lines: list[str]) -> tuple[dict[str, str], int]:
    """The options that open a body, in either syntax, and how many lines they take."""
    if lines and _YAML_FENCE.fullmatch(lines[0]):
        for end in range(1, len(lines)):
            if _YAML_FENCE.fullmatch(lines[end]):
                return _flatten(lines[1:end]), end + 1
    options: dict[str, str] = {}
    taken = 0
    for number, line in enumerate(lines):
        if option := _COLON_OPTION.fullmatch(line):
            options[option[1]], taken = option[2].strip(), number + 1
        elif options or line.strip():
            break
    return options, taken


def _flatten(lines: list[str]) -> dict[str, str]:
    """YAML as dotted keys and raw values. A YAML library would give up on damaged text."""
    values: dict[str, list[str]] = {}
    path: list[tuple[int, str]] = []
    current: list[str] = []
    for line in lines:
        key = _YAML_KEY.fullmatch(line)
        if not key or (any(current) and path and len(key[1]) > path[-1][0]):
            current.append(line.strip())
            continue
        path = [*(step for step in path[:20] if step[0] < len(key[1])), (len(key[1]), key[2])]
        current = values[".".join(name for _, name in path)] = [key[3].strip()]
    return {key: value for key, parts in values.items() if (value := " ".join(parts).strip())}
