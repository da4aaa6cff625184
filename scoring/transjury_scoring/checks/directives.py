"""Faults in directives, displayed formulas and front matter: their names, arguments and options."""

import re
from collections.abc import Iterator

from transjury_scoring.checks.describing import block_finding, opening
from transjury_scoring.checks.embedded import embedded_findings
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import Block, math_key
from transjury_scoring.finding import Finding, Kind

# The argument of these directives names something. For the others it is a title.
_ARGUMENT_IS_A_NAME = frozenset(
    {"solution", "solution-start", "figure", "image", "include", "literalinclude", "only", "raw"}
    | {"glue", "glue:figure", "glue:math", "youtube", "iframe", "embed", "bibliography", "grid"}
)
_PATH_OR_NUMBER = re.compile(r"[\w:/.-]*[_/][\w:/.-]*|[\d ]+", re.ASCII)
_INDEX_ENTRY_TYPE = re.compile(r"^(?:single|pair|triple|see|seealso):")
_TRANSLATABLE_OPTION = re.compile(
    r"(^|[._-])(caption|title|subtitle|alt|description|header|footer|summary|abstract|keywords"
    r"|prompt_show|prompt_hide|display_name|authors?|version|lang|locale)$"
)
_SPACES_AND_QUOTES = re.compile(r"[\s\"']")
_LONGEST_KEY_SHOWN = 60


def fenced_findings(source: Block, target: Block, rules: Rules) -> Iterator[Finding]:
    """Yield the differences between two fenced blocks of one kind, apart from their code."""
    renamed = _other_name(source, target)
    if renamed:
        yield renamed
        return
    if source.kind == "math":
        if math_key(source.text) != math_key(target.text):
            problem = "A formula differs"
            yield block_finding("math", source, target, problem, source.text, target.text)
    elif not _is_argument_kept(source, target, rules):
        fence_and_name = opening(source).partition(" ")[0]
        problem = f"The argument of {fence_and_name} differs"
        yield block_finding("directive", source, target, problem, source.argument, target.argument)
    else:
        yield from embedded_findings(source, target)
    if source.options != target.options:
        yield from _option_findings(source, target, rules)


def _other_name(source: Block, target: Block) -> Finding | None:
    """Return a finding if a directive was renamed, or a formula got another kind of fence."""
    if source.kind == "math":
        became_mixed = target.has_mixed_fences and not source.has_mixed_fences
        if source.name == target.name and not became_mixed:
            return None
        problem = "A formula is fenced differently"
        expected = opening(source)
        return block_finding("math_fence", source, target, problem, expected, opening(target))
    if source.name.lower() == target.name.lower():
        return None
    problem = "A directive's name differs"
    expected = f"{{{source.name}}}"
    return block_finding("directive", source, target, problem, expected, f"{{{target.name}}}")


def _is_argument_kept(source: Block, target: Block, rules: Rules) -> bool:
    """Say whether the argument is the same, or is a title that was translated."""
    expected = source.argument
    found = target.argument
    if expected.split() == found.split() or rules.allows_link(expected, found):
        return True
    if source.name == "index":
        return _INDEX_ENTRY_TYPE.findall(expected) == _INDEX_ENTRY_TYPE.findall(found)
    if source.kind == "code" or source.name in _ARGUMENT_IS_A_NAME:
        return False
    return bool(expected and found) and not _PATH_OR_NUMBER.fullmatch(expected)


def _option_findings(source: Block, target: Block, rules: Rules) -> Iterator[Finding]:
    lost = _options_only_in(source, target)
    added = _options_only_in(target, source)
    kind: Kind = "option"
    if source.kind == "front_matter":
        kind = "front_matter"
        added = ""  # translation tools add their own notes here
    if lost or added:
        problem = "An option is missing" if lost else "An option was added"
        yield block_finding(kind, source, target, problem, lost, added)
    for key, expected in source.options.items():
        found = target.options.get(key, expected)
        if not _is_option_kept(key, expected, found, rules):
            problem = f"The option '{key[:_LONGEST_KEY_SHOWN]}' differs"
            yield block_finding(kind, source, target, problem, expected, found)


def _options_only_in(block: Block, other: Block) -> str:
    """Return a list, for a message, of the options that one block has and the other lacks."""
    keys = [key for key in block.options if key not in other.options]
    return ", ".join(f"{key}: {block.options[key]}" for key in keys)


def _is_option_kept(key: str, expected: str, found: str, rules: Rules) -> bool:
    if _SPACES_AND_QUOTES.sub("", expected) == _SPACES_AND_QUOTES.sub("", found):
        return True
    if found and _TRANSLATABLE_OPTION.search(key):
        return True
    return rules.allows_link(expected, found)
