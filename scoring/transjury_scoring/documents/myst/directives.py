"""The parts of a directive: its name, its argument, its options and its body."""

import re

from transjury_scoring.documents.myst.templates import UNSEEN

# Directives whose body is code.
CODE = frozenset({"code-cell", "code-block", "code", "sourcecode", "ipython3", "testcode"})
# Directives whose body is neither code nor MyST.
NOT_MYST = frozenset(
    {"raw", "eval-rst", "toctree", "tableofcontents", "bibliography", "index", "mermaid", "tikz"}
    | {"graphviz", "csv-table", "literalinclude", "include", "raw-cell", "glue", "autosummary"}
)
_WITH_TITLE = re.compile(
    r"prf:.*|exercise(-start)?|admonition|note|tip|hint|important|warning|caution|attention|danger"
    r"|error|seealso|dropdown|card|topic|sidebar|margin|rubric|(list-|csv-)?table"
)
_OPENING = re.compile(r"\{(?P<name>[^{}]*)\}(?P<argument>.*)", re.DOTALL)
# `warning Title`, `tip[Title]`, `note | Title` or `note "Title"`, as other dialects write it.
_KEYWORD_AND_TITLE = re.compile(r"(?P<name>[^\s\[{|\"]*)[\s|]*(?P<title>.*)")
# Pandoc and MkDocs write `{.python}`. Quarto and R Markdown write `{r setup}`.
_CODE_IN_BRACES = re.compile(r"\{\s*(?:[.=#]|(?:r|python|julia|bash|sh|sql|ojs)[\s,}])")
_LANGUAGE = re.compile(r"[{\s.]*([\w+#-]*)")
_TOML_KEY = re.compile(r"\s*(?P<key>[\w.-]+)\s*=\s*(?P<value>.*)")
_COLON_OPTION = re.compile(r"\s*:(?P<key>[^\s:`][^:`]{0,60}):(?P<value>.*)")
_YAML_KEY = re.compile(r"(?P<indent> *)(?P<key>[^\s:#\"'-][^:]{0,200}):(?:\s+|$)(?P<value>.*)")
_YAML_FENCE = re.compile(r"\s*-{3,}\s*")
_MOST_YAML_DEPTH = 20


def split_info(info: str) -> tuple[str, str]:
    """Split what follows an opening fence into a name and an argument. Plain code has no name."""
    opening = _OPENING.match(info)
    if not opening or _CODE_IN_BRACES.match(info):
        return "", info
    return opening["name"].strip(), opening["argument"].strip()


def split_keyword(info: str) -> tuple[str, str]:
    """Split the opening of another dialect's admonition into its keyword and its title."""
    if info.startswith("{"):  # Pandoc's `{.callout-note title="Title"}`
        return code_language(info), ""
    opening = _KEYWORD_AND_TITLE.match(info)
    assert opening  # every part of the pattern is optional
    return opening["name"], UNSEEN.sub("", opening["title"]).strip('[]" ')


def code_language(info: str) -> str:
    """Return the language in an opening such as `js{2}`, `py title="a.py"` or `{ .bash }`."""
    language = _LANGUAGE.match(info)
    assert language  # every part of the pattern is optional
    return language[1].lower()


def split_front_matter(lines: list[str]) -> tuple[dict[str, str], int]:
    """Return the keys of front matter in YAML or TOML, and how many lines they take."""
    if lines[0] != "+++":
        return ({}, 0) if _starts_with_a_rule(lines) else split_options(lines)
    if "+++" not in lines[1:] or not _TOML_KEY.fullmatch(lines[1]):
        return {}, 0
    end = lines.index("+++", 1)
    entries = [_TOML_KEY.fullmatch(line) for line in lines[1:end]]
    return {entry["key"]: entry["value"] for entry in entries if entry}, end + 1


def _starts_with_a_rule(lines: list[str]) -> bool:
    """Say whether a page's opening dashes are followed by a blank line, and then by no key."""
    if len(lines) < 2 or lines[1].strip():
        return False
    first_text = next((line for line in lines[2:] if line.strip()), "")
    return not _YAML_KEY.fullmatch(first_text)


def has_title(name: str) -> bool:
    """Say whether a directive's argument is a title for the reader."""
    return bool(_WITH_TITLE.fullmatch(name.lower()))


def split_options(lines: list[str]) -> tuple[dict[str, str], int]:
    """Return the options that open a body, and how many lines they take.

    Options are either YAML between two lines of dashes, or lines such as `:label: growth`.
    """
    if lines and _YAML_FENCE.fullmatch(lines[0]):
        for end in range(1, len(lines)):
            if _YAML_FENCE.fullmatch(lines[end]):
                return _yaml_options(lines[1:end]), end + 1
    options: dict[str, str] = {}
    line_count = 0
    for number, line in enumerate(lines, 1):
        option = _COLON_OPTION.fullmatch(line)
        if option:
            options[option["key"]] = option["value"].strip()
            line_count = number
        elif options or line.strip():
            break
    return options, line_count


def _yaml_options(lines: list[str]) -> dict[str, str]:
    """Return YAML as dotted keys, such as `figure.caption`, and their values as written.

    A YAML library would give up on a translation that damaged the text.
    """
    values: dict[str, list[str]] = {}
    path: list[tuple[int, str]] = []  # the indent and name of each key around the present line
    value_lines: list[str] = []
    for line in lines:
        entry = _YAML_KEY.fullmatch(line)
        indent = len(entry["indent"]) if entry else 0
        continues_value = bool(path) and indent > path[-1][0] and any(value_lines)
        if not entry or continues_value:
            value_lines.append(line.strip())
            continue
        path = [outer for outer in path[:_MOST_YAML_DEPTH] if outer[0] < indent]
        path.append((indent, entry["key"]))
        value_lines = [entry["value"].strip()]
        values[".".join(name for _, name in path)] = value_lines
    options = {}
    for key, parts in values.items():
        if any(parts):
            options[key] = " ".join(parts).strip()
    return options
