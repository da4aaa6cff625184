"""How a block differs from its counterpart, prose and code aside."""

import re
from collections.abc import Iterator

from transjury_scoring.checks.figures import same_cells
from transjury_scoring.checks.literal import literal_findings
from transjury_scoring.checks.rules import Rules, differs
from transjury_scoring.documents import Block, math_key
from transjury_scoring.finding import Finding, Kind

# Directives whose argument names something; for the rest it is a title.
_NAMING_ARGUMENT = frozenset(
    {"solution", "solution-start", "figure", "image", "include", "literalinclude", "only", "raw"}
    | {"glue", "glue:figure", "glue:math", "youtube", "iframe", "embed", "bibliography", "grid"}
)
_IDENTIFIER = re.compile(r"[\w:/.-]*[_/][\w:/.-]*|[\d ]+", re.ASCII)
_INDEX_TYPE = re.compile(r"^(?:single|pair|triple|see|seealso):")
_WORDY_OPTION = re.compile(
    r"(^|[._-])(caption|title|subtitle|alt|description|header|footer|summary|abstract|keywords"
    r"|prompt_show|prompt_hide|display_name|authors?|version|lang|locale)$"
)
_DEFINES = "\n: "


def block_findings(ours: Block, theirs: Block, rules: Rules) -> Iterator[Finding]:
    if ours.is_closed and not theirs.is_closed:
        yield _badly_closed(ours, theirs)
    elif ours.kind != theirs.kind or ours.level != theirs.level:
        yield _reshaped(ours, theirs)
    elif ours.fence or theirs.fence or ours.kind in ("front_matter", "math"):
        yield from _fenced(ours, theirs, rules)
    elif ours.kind == "target" and ours.name != theirs.name:
        yield differs("target", ours, theirs, "A target differs", opening(ours), opening(theirs))
    elif ours.kind == "definition" and (ours.name, ours.text) != (theirs.name, theirs.text):
        if not any(allowed in ours.text + theirs.text for allowed in rules.allow_links):
            kind: Kind = "footnote" if ours.name else "link"
            yield differs(
                kind, ours, theirs, "A definition differs", opening(ours), opening(theirs)
            )
    elif ours.kind in ("html", "rule"):
        yield from literal_findings(ours, theirs)
    elif not same_cells(_cells(ours), _cells(theirs)):
        yield differs("table", ours, theirs, "A figure in a table differs", ours.text, theirs.text)
    elif ours.text.count(_DEFINES) > theirs.text.count(_DEFINES):
        problem = "A definition needs a line that starts with a plain colon"
        yield differs("list", ours, theirs, problem, ours.text, theirs.text)
    elif ours.kind == "item" and _list_of(ours) != _list_of(theirs):
        yield differs(
            "list", ours, theirs, "Another kind of list", _list_of(ours), _list_of(theirs)
        )


def opening(block: Block) -> str:
    """Enough of a block for a reader to know it."""
    if block.kind == "target":
        return f"({block.name})="
    if block.kind == "heading":
        return f"{'#' * block.level} {block.text}"
    if block.fence:
        name = f"{{{block.name}}}" if block.name else ""
        return f"{block.fence}{name} {block.argument} {'' if block.prose else block.text}"
    return block.text or block.name


def noun(block: Block) -> str:
    nouns = {"item": "list item", "row": "table row", "code": "code block", "math": "formula"}
    return nouns.get(block.kind, block.kind.replace("_", " "))


def has_mixed_fences(block: Block) -> bool:
    return block.kind == "math" and (not block.is_closed or "$$" in block.text)


def never_opened(ours: Block, theirs: Block) -> Finding:
    problem = f"This fence closes a {noun(ours)} that was never opened"
    return differs("unclosed_fence", ours, theirs, problem, opening(ours))


def _cells(block: Block) -> list[str]:
    """Of a table's row, or the one cell that an item of a list table is."""
    if block.kind == "row":
        return block.text.split(" | ")
    return [block.text] if "{list-table}" in block.within else []


def _list_of(block: Block) -> str:
    return next(name for name in reversed(block.within) if name.endswith("list"))


def _badly_closed(ours: Block, theirs: Block) -> Finding:
    if theirs.closing:
        problem = "A formula opens with one kind of fence and closes with another"
        line, expected = theirs.last_line, theirs.fence
        return Finding("math_fence", line, ours.last_line, problem, expected, theirs.closing)
    problem = f"This {noun(ours)} is never closed"
    if (ours.name or ours.argument) and not (theirs.name or theirs.argument):
        return never_opened(ours, theirs)
    return differs("unclosed_fence", ours, theirs, problem, theirs.fence)


def _reshaped(ours: Block, theirs: Block) -> Finding:
    kinds: dict[str, Kind] = {"heading": "heading", "item": "list", "row": "table"}
    kind = kinds.get(ours.kind) or kinds.get(theirs.kind, "directive")
    if ours.kind == theirs.kind:
        measure = "number of cells" if ours.kind == "row" else "level"
        problem = f"The {noun(ours)}'s {measure} is {theirs.level}, not {ours.level}"
    elif ours.kind == "heading" and theirs.text.startswith(("#", "＃")):
        problem = "A heading needs plain # marks and a space after them"
    else:
        problem = f"The {noun(ours)} became a {noun(theirs)}"
    return differs(kind, ours, theirs, problem, opening(ours), opening(theirs))


def _fenced(ours: Block, theirs: Block, rules: Rules) -> Iterator[Finding]:
    if ours.kind == "math":
        if ours.name != theirs.name or has_mixed_fences(theirs) > has_mixed_fences(ours):
            problem = "A formula is fenced differently"
            yield differs("math_fence", ours, theirs, problem, opening(ours), opening(theirs))
            return
        if math_key(ours.text) != math_key(theirs.text):
            yield differs("math", ours, theirs, "A formula differs", ours.text, theirs.text)
    elif ours.name.lower() != theirs.name.lower():
        names = (f"{{{block.name}}}" for block in (ours, theirs))
        yield differs("directive", ours, theirs, "A directive's name differs", *names)
        return
    elif not _same_argument(ours, theirs, rules):
        problem = f"The argument of {opening(ours).partition(' ')[0]} differs"
        yield differs("directive", ours, theirs, problem, ours.argument, theirs.argument)
    else:
        yield from literal_findings(ours, theirs)
    yield from _options(ours, theirs, rules)


def _same_argument(ours: Block, theirs: Block, rules: Rules) -> bool:
    old, new = ours.argument, theirs.argument
    if old.split() == new.split() or any(allowed in old + new for allowed in rules.allow_links):
        return True
    if ours.name == "index":
        return _INDEX_TYPE.findall(old) == _INDEX_TYPE.findall(new)
    names = ours.kind == "code" or ours.name in _NAMING_ARGUMENT or _IDENTIFIER.fullmatch(old)
    return bool(old and new) and not names


def _options(ours: Block, theirs: Block, rules: Rules) -> Iterator[Finding]:
    is_front = ours.kind == "front_matter"  # which translation tools add their own notes to
    kind: Kind = "front_matter" if is_front else "option"
    lost = [key for key in ours.options if key not in theirs.options]
    added = [key for key in theirs.options if key not in ours.options and not is_front]
    if lost or added:
        problem = "An option is missing" if lost else "An option was added"
        sides = (_listed(block, keys) for block, keys in ((ours, lost), (theirs, added)))
        yield differs(kind, ours, theirs, problem, *sides)
    for key, old in ours.options.items():
        new = theirs.options.get(key, old)
        if _value(old) == _value(new) or (new and _WORDY_OPTION.search(key)):
            continue
        if not any(allowed in old + new for allowed in rules.allow_links):
            yield differs(kind, ours, theirs, f"The option '{key[:60]}' differs", old, new)


def _listed(block: Block, keys: list[str]) -> str:
    return ", ".join(f"{key}: {block.options[key]}" for key in keys)


def _value(text: str) -> str:
    return re.sub(r"[\s\"']", "", text)
