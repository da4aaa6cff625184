"""Strings in code that were translated although the code depends on them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from transjury_scoring.checks.code.string_uses import Use
from transjury_scoring.checks.code.tokens import FILLED
from transjury_scoring.checks.describing import contrast
from transjury_scoring.checks.examples import (
    EXAMPLE_NAMES,
    differs_in_stand_ins,
    names_the_language,
)
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import math_key
from transjury_scoring.finding import Finding

# A field of an f-string, of `str.format`, or of printf.
_FIELD = re.compile(
    r"\{" + FILLED + r"[^{}]*\}|\{\w*(?::[^{}]*)?\}|%[-+0#]?\d*\.?\d*[sdfeg](?![a-z])"
)
_NESTED_STRING_OR_SPACE = re.compile(r"""'[^']*'|"[^"]*\"|\s""")
_FIELD_WIDTH = re.compile(r"(?<=[:<>^])\d+")
_FORMULA = re.compile(r"\$([^$]+)\$")
_WORD_IN_MATH = re.compile(r"(?<![\\A-Za-z\a\b\f\r\t\v\n])[A-Za-z]{3}|\\$")
# Several words, one word with a capital, or any letter outside ASCII.
_FOR_PEOPLE = re.compile(r"[^\W\d_] +\S|^[A-Z][a-z]+\W*$|[^\x00-\x7f]")
_STYLE_WORD = re.compile(
    r"^.$|(red|green|blue|black|white|gr[ae]y|orange|yellow|purple|pink|brown|cyan|magenta)$"
    r"|^(solid|dashed|dotted|dashdot|left|right|top|bottom|center|none|auto)$"
)
_URL_OR_FILE = re.compile(r"://|\.[a-z]{2,7}$")
_SEVERAL_WORDS = re.compile(r"\b[A-Z][a-z]+ [A-Za-z]|(?:\b[a-z]+ ){2}[a-z]")
_CAPITALISED_WORD = re.compile(r"[A-Z][a-z]+[.!?]*")
_FIELDS_DIFFER = "The fields that a string fills in differ"
_MAY_BE_NEEDED = "A string that the code may depend on was translated"

_USES_THAT_FIND = ("lookup", "compared")
_USES_THAT_MAY_NAME = ("name", "argument", "assigned", "unknown")
# What became of a string that code looks up, such as a column's name.
Renaming = Literal["not looked up", "everywhere", "in part"]


class StringPair(NamedTuple):
    """A string of the source's code, and the string at the same place in the translation."""

    old: str
    new: str
    use: Use
    source_line: int
    line: int
    is_run: bool  # whether it stands in a cell, and not in an example that is only shown


def string_findings(strings: list[StringPair], rules: Rules) -> Iterator[Finding]:
    """Yield a finding for each string whose translation may change what the code does."""
    by_value: dict[str, list[StringPair]] = defaultdict(list)
    for string in strings:
        by_value[string.old].append(string)
    for places in by_value.values():
        changed = [string for string in places if string.new != string.old]
        if not changed:
            continue
        uses = {string.use for string in changed}
        renamings = {use: _renaming(use, places) for use in uses}
        for string in changed:
            problem = _problem(string, renamings[string.use], rules)
            if problem:
                excerpts = contrast(string.old.replace(FILLED, ""), string.new.replace(FILLED, ""))
                lines = (string.line, string.source_line)
                is_warning = not string.is_run and _may_be_an_example(string, problem, rules)
                if string.old.split() == string.new.split():  # the excerpts do not show that
                    problem = "The spaces in a string differ"
                yield Finding("code_string", *lines, problem, *excerpts, is_warning)


def _may_be_an_example(string: StringPair, problem: str, rules: Rules) -> bool:
    """Say whether a string of code that is only shown may be a sample text, or a stand-in."""
    if problem == _FIELDS_DIFFER:
        return False
    if string.old in EXAMPLE_NAMES or differs_in_stand_ins(string.old, string.new):
        return True
    if names_the_language(string.old, string.new, rules):
        return True
    if string.old.split() == string.new.split():
        return "\n" in string.old  # its lines are indented differently
    is_passed_on = string.use == "setting" and bool(_CAPITALISED_WORD.fullmatch(string.old))
    if is_passed_on and _is_in_target_language(string.new, rules):
        return True  # most settings are in lower case, so this may be a text to show
    return problem == _MAY_BE_NEEDED or bool(_SEVERAL_WORDS.search(string.old))


def _renaming(use: Use, places: list[StringPair]) -> Renaming:
    """Say whether a string with this use was renamed alike wherever the code relies on it."""
    working = [place for place in places if place.use != "shown"]
    lookups = [place for place in working if place.use in _USES_THAT_FIND]
    is_compared = any(place.use == "compared" for place in working)
    if use == "unknown" or (use == "assigned" and not is_compared):
        # It may be a label that only happens to equal the name of a column.
        lookups = [place for place in lookups if place.new != place.old]
    if not lookups:
        return "not looked up"
    new_values = {place.new for place in working}
    is_named_here = any(place.use in _USES_THAT_MAY_NAME for place in working)
    return "everywhere" if len(new_values) == 1 and is_named_here else "in part"


def _problem(string: StringPair, renaming: Renaming, rules: Rules) -> str | None:
    """Return what is wrong with a changed string, or None if the change is harmless."""
    if _fields(string.old) != _fields(string.new):
        return _FIELDS_DIFFER
    if not _keeps_formulas(string.old, string.new):
        return "A formula in a string differs"
    if string.use == "shown":
        return None
    is_needed = string.use == "setting" or renaming == "in part" or _URL_OR_FILE.search(string.old)
    if is_needed or not _is_in_target_language(string.new, rules):
        return "A string that the code depends on differs"
    if renaming == "everywhere" or string.use == "name" or _looks_like_a_label(string):
        return None
    return _MAY_BE_NEEDED


def _is_in_target_language(text: str, rules: Rules) -> bool:
    """Say whether a text could be a translation. Only a script of its own can rule that out."""
    if not rules.target.stands_out_from(rules.source):
        return True
    return bool(rules.target.script.search(text))


def _looks_like_a_label(string: StringPair) -> bool:
    if _FOR_PEOPLE.search(string.old):
        return True
    is_plain_word = string.old.isalpha() and string.old.islower()
    is_unclear = string.use in ("assigned", "unknown")
    return is_plain_word and is_unclear and not _STYLE_WORD.search(string.old)


def _fields(text: str) -> tuple[set[str], int]:
    """Return a string's fields, and how many of them are filled by position."""
    of_f_string = [field for field in _FIELD.findall(text) if FILLED in field]
    # Braces inside a formula belong to TeX.
    others = [field for field in _FIELD.findall(_FORMULA.sub("", text)) if FILLED not in field]
    fields = set()
    for field in of_f_string + others:
        # A string inside a field may be translated, and the width may change with the text.
        without_strings = _NESTED_STRING_OR_SPACE.sub("", field)
        fields.add(_FIELD_WIDTH.sub("", without_strings))
    by_position = sum(field.startswith(("%", "{}", "{:")) for field in others)
    return fields, by_position


def _keeps_formulas(old: str, new: str) -> bool:
    """Say whether every formula is kept. One with a word in it is a label set in italics."""
    kept = {math_key(formula) for formula in _FORMULA.findall(new)}
    for formula in _FORMULA.findall(old):
        if math_key(formula) not in kept and not _WORD_IN_MATH.search(formula):
            return False
    return True
