"""Faults in directives, displayed formulas and front matter: their names, arguments and options."""

import re
from collections.abc import Iterator

from transjury_scoring.checks.describing import block_finding, body_finding, contrast, opening
from transjury_scoring.checks.embedded import embedded_findings
from transjury_scoring.checks.links import is_localised
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import Block, math_key
from transjury_scoring.documents.myst.templates import without_shown_attributes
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
    r"|prompt_show|prompt_hide|display_name|authors?|version|lang|locale"
    r"|[a-z]+(?:Title|Label)|sidebar_label|tagline)$"
)
_SPACES_AND_QUOTES = re.compile(r"[\s\"']")
_LONGEST_KEY_SHOWN = 60
_LAYOUT_OF_A_LINE = re.compile(r"\\left|[\s{}.,;]")
_LANGUAGE = re.compile(r"[a-z]*")
_LABEL_OF_A_TAB = re.compile(r" \[[^\[\]]*\]")
_RANGE_OF_LINES = re.compile(r"\b(\d{1,3})-(\d{1,3})\b")
# Front matter that each edition of a page may set for itself.
_KEY_OF_AN_EDITION = re.compile(
    r"(^|[._-])(tags|categories|slug|url|permalink|aliases|link|date|lastmod|updated|reviewers)$"
)
_DATE = re.compile(r"\W?\d{4}-\d\d-\d\d")
_NEEDED_KEY = re.compile(r"title|id|layout|(kernelspec|jupytext)\..*")
# Several words, or one word with a capital.
_FOR_PEOPLE = re.compile(r"[^\W\d_] +[^\W\d_]|^\W*[A-Z][a-z]+\W*$")


def fenced_findings(source: Block, target: Block, rules: Rules) -> Iterator[Finding]:
    """Yield the differences between two fenced blocks of one kind, apart from their code."""
    renamed = _other_name(source, target)
    if renamed:
        yield renamed
        return
    if source.kind == "math":
        if math_key(source.text) != math_key(target.text):
            yield body_finding("math", source, target, "A formula differs", _symbols)
    elif not _is_argument_kept(source, target, rules):
        fence_and_name = opening(source).partition(" ")[0]
        problem = f"The argument of {fence_and_name} differs"
        arguments = (source.argument, target.argument)
        finding = block_finding("directive", source, target, problem, *arguments)
        yield finding.as_warning(_may_be_deliberate(source, target, rules))
    else:
        yield from embedded_findings(source, target, rules)
    if source.options != target.options:
        yield from _option_findings(source, target, rules)


def _symbols(line: str) -> str:
    """Return the symbols of one line of a formula, without what depends on the lines around it."""
    return _LAYOUT_OF_A_LINE.sub("", math_key(line))


def _may_be_deliberate(source: Block, target: Block, rules: Rules) -> bool:
    """Say whether an argument names a localised file, or only another way to colour code."""
    if source.kind == "code" and not source.name:
        is_other_language = source.argument.isalnum() and bool(_LANGUAGE.fullmatch(target.argument))
        return not source.argument or is_other_language
    return is_localised(source.argument, target.argument, rules)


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
    if source.has_keyword:
        return block_finding("directive", source, target, problem, source.name, target.name)
    expected = f"{{{source.name}}}"
    return block_finding("directive", source, target, problem, expected, f"{{{target.name}}}")


def _is_argument_kept(source: Block, target: Block, rules: Rules) -> bool:
    """Say whether the argument is the same, or is a title that was translated."""
    expected = source.argument
    found = target.argument
    if expected.split() == found.split() or rules.allows_link(expected, found):
        return True
    if source.has_keyword:  # a title may also be added, since the default one is in English
        return True
    if source.kind == "code" and not source.name:
        return _code_settings(expected) == _code_settings(found)
    if source.name == "index":
        return _INDEX_ENTRY_TYPE.findall(expected) == _INDEX_ENTRY_TYPE.findall(found)
    if source.kind == "code" or source.name in _ARGUMENT_IS_A_NAME:
        return False
    return bool(expected and found) and not _PATH_OR_NUMBER.fullmatch(expected)


def _code_settings(info: str) -> list[str]:
    """Return what follows the fence of a code block, without its title."""
    settings = _LABEL_OF_A_TAB.sub("", without_shown_attributes(info))
    return _RANGE_OF_LINES.sub(_each_line, settings).lower().replace(",", " ").split()


def _each_line(lines: re.Match[str]) -> str:
    """Return a range of highlighted lines, such as `6-8`, in its other spelling: `6 7 8`."""
    first, last = map(int, lines.groups())
    return " ".join(map(str, range(first, last + 1))) or lines[0]


def _option_findings(source: Block, target: Block, rules: Rules) -> Iterator[Finding]:
    kind: Kind = "front_matter" if source.kind == "front_matter" else "option"
    yield from _key_findings(kind, source, target)
    for key, expected in source.options.items():
        found = target.options.get(key, expected)
        lines = (target.line_of_option(key), source.line_of_option(key))
        if kind == "front_matter" and _needs_quotes(found) and not _needs_quotes(expected):
            problem = "In YAML, a value with a colon needs quotation marks"
            yield Finding(kind, *lines, problem, *contrast(expected, found))
            continue
        if _is_option_kept(key, expected, found, rules):
            continue
        may_be_deliberate = is_localised(expected, found, rules)
        if kind == "front_matter":
            if found and _FOR_PEOPLE.search(expected):
                continue  # each site has its own keys for text
            is_its_own = _KEY_OF_AN_EDITION.search(key) or _DATE.match(expected)
            may_be_deliberate = may_be_deliberate or bool(is_its_own)
        problem = f"The option '{key[:_LONGEST_KEY_SHOWN]}' differs"
        yield Finding(kind, *lines, problem, *contrast(expected, found), may_be_deliberate)


def _needs_quotes(value: str) -> bool:
    """Say whether YAML would take a part of a plain value for another key."""
    return value[:1].isalnum() and ": " in value


def _key_findings(kind: Kind, source: Block, target: Block) -> Iterator[Finding]:
    """Yield a finding if an option was lost or added. Translation tools add front matter."""
    lost = [key for key in source.options if key not in target.options]
    added = [key for key in target.options if key not in source.options]
    if not lost and (not added or kind == "front_matter"):
        return
    problem = "An option is missing" if lost else "An option was added"
    line = target.line_of_option(added[0]) if added else target.line
    if source.fence == "$$":  # its label follows the closing fence
        line = target.last_line
    source_line = source.line_of_option(lost[0]) if lost else source.line
    excerpts = contrast(_listed(source, lost), _listed(target, added))
    # An edition may drop a key that only the original needs, such as its reviewers.
    is_optional = kind == "front_matter" and not added and not any(map(_NEEDED_KEY.fullmatch, lost))
    yield Finding(kind, line, source_line, problem, *excerpts, is_optional)


def _listed(block: Block, keys: list[str]) -> str:
    return ", ".join(f"{key}: {block.options[key]}" for key in keys)


def _is_option_kept(key: str, expected: str, found: str, rules: Rules) -> bool:
    if _SPACES_AND_QUOTES.sub("", expected) == _SPACES_AND_QUOTES.sub("", found):
        return True
    if found and _TRANSLATABLE_OPTION.search(key):
        return True
    return rules.allows_link(expected, found)
