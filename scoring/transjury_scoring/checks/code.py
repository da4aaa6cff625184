"""Code must do what it did. Only what it shows to a reader may be translated."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from rapidfuzz.distance import Indel

from transjury_scoring.checks.lexing import STRING, Statement, Token, statements
from transjury_scoring.checks.rules import Rules, contrast
from transjury_scoring.checks.strings import Use, uses, without_labels
from transjury_scoring.documents import Block, math_key
from transjury_scoring.finding import Finding

# The mark that translation tools put on a line added for one language.
_LOCALISED = "# i18n"
_FIELD = re.compile(r"\{\0[^{}]*\}|\{\w*(?::[^{}]*)?\}|%[-+0#]?\d*\.?\d*[sdfeg](?![a-z])")
_FORMULA = re.compile(r"\$([^$]+)\$")
_FOR_PEOPLE = re.compile(r"[^\W\d_] +\S|^[A-Z][a-z]+\W*$|[^\x00-\x7f]")
_STYLE_WORD = re.compile(
    r"^.$|(red|green|blue|black|white|gr[ae]y|orange|yellow|purple|pink|brown|cyan|magenta)$"
    r"|^(solid|dashed|dotted|dashdot|left|right|top|bottom|center|none|auto)$"
)
_WORD_IN_MATH = re.compile(r"(?<![\\A-Za-z\a\b\f\r\t\v\n])[A-Za-z]{3}|\\$")
_NESTED_STRING = re.compile(r"""'[^']*'|"[^"]*\"|\s""")
_WIDTH = re.compile(r"(?<=[:<>^])\d+")
_FINDING = ("lookup", "compared")
_LOOSE = ("loose", "assigned")
_ADDRESS = re.compile(r"://|\.[a-z]{2,7}$")


@dataclass(frozen=True)
class _Change:
    ours: Block
    theirs: Block
    old: Token
    new: Token
    use: Use


def code_findings(pairs: list[tuple[Block, Block]], rules: Rules) -> list[Finding]:
    """All of a document's code at once, as a name given in one cell is used in another."""
    findings: list[Finding] = []
    changes: list[_Change] = []
    if all(ours.text == theirs.text for ours, theirs in pairs):
        return findings
    for ours, theirs in pairs:
        left = _statements(ours, ours, rules)
        right = left if ours.text == theirs.text else _statements(theirs, ours, rules)
        _drop_added_labels(left, right)
        steps = Indel.opcodes([s.shape for s in left], [s.shape for s in right])
        for equal, group in groupby(steps, lambda step: step.tag == "equal"):
            run = list(group)
            old = left[run[0].src_start : run[-1].src_end]
            new = right[run[0].dest_start : run[-1].dest_end]
            if equal:
                changes += _strings(ours, theirs, old, new)
            elif old or any(_LOCALISED not in _written(theirs, [one]) for one in new):
                findings.append(_changed(ours, theirs, old, new, right[: run[0].dest_start][-1:]))
    return findings + list(_string_findings(changes, rules))


def _statements(block: Block, source: Block, rules: Rules) -> list[Statement]:
    found = statements(block.text, source.argument.partition(" ")[0])
    if not rules.allow_code:
        return found
    lines = block.text.split("\n")
    allowed = {n for n, line in enumerate(lines) if any(ok in line for ok in rules.allow_code)}
    return [one for one in found if one.tokens[0].line not in allowed]


def _drop_added_labels(left: list[Statement], right: list[Statement]) -> None:
    ours, theirs = ({statement.shape for statement in side} for side in (left, right))
    for new in (statement for statement in right if statement.shape not in ours):
        for tokens in without_labels(new.tokens):
            if (shape := Statement(new.indent, tokens).shape) in ours and shape not in theirs:
                new.tokens = tokens
                break


def _written(block: Block, run: list[Statement]) -> str:
    return (
        "\n".join(block.lines[run[0].tokens[0].line : run[-1].tokens[-1].line + 1]) if run else ""
    )


def _changed(
    ours: Block, theirs: Block, old: list[Statement], new: list[Statement], before: list[Statement]
) -> Finding:
    problem = "Code differs" if old and new else "Code is missing" if old else "Code was added"
    lines = [run[0].tokens[0].line if run else 0 for run in (old, new or before)]
    texts = _written(ours, old), _written(theirs, new)
    if old and new:
        if old[0].indent != new[0].indent:
            problem = "Code is indented differently"
        # Start from the line of the first differing symbol, not from a translated label above.
        for a, b in zip(old[0].tokens, new[0].tokens, strict=False):
            if a.symbol != b.symbol:
                lines, texts = [a.line, b.line], (ours.lines[a.line], theirs.lines[b.line])
                break
    source_line, line = ours.text_line + lines[0], theirs.text_line + lines[1]
    return Finding("code", line, source_line, problem, *contrast(*texts))


def _strings(
    ours: Block, theirs: Block, old: list[Statement], new: list[Statement]
) -> Iterator[_Change]:
    for a, b in zip(old, new, strict=True):
        strings = [
            pair for pair in zip(a.tokens, b.tokens, strict=True) if pair[0].symbol == STRING
        ]
        if strings:
            for pair, use in zip(strings, uses(a.tokens), strict=True):
                yield _Change(ours, theirs, *pair, use)


def _string_findings(changes: list[_Change], rules: Rules) -> Iterator[Finding]:
    by_value: dict[str, list[_Change]] = defaultdict(list)
    for change in changes:
        by_value[change.old.value].append(change)
    for value, places in by_value.items():
        if all(change.new.value == value for change in places):
            continue
        working = [change for change in places if change.use != "shown"]
        consistent = len({change.new.value for change in working}) == 1
        lookups = {change.new.value for change in working if change.use in _FINDING}
        compared = any(change.use == "compared" for change in working)
        named = any(change.use in ("name", "argument", *_LOOSE) for change in working)
        for change in places:
            if change.new.value == value:
                continue
            # A loose string may be a label that only happens to equal a column's name.
            may_be_label = change.use == "loose" or (change.use == "assigned" and not compared)
            matters = lookups - {value} if may_be_label else lookups
            renamed = consistent and named if matters else None
            if problem := _string_problem(change, renamed, rules):
                old, new = (token.value.replace("\0", "") for token in (change.old, change.new))
                line = change.theirs.text_line + change.new.line
                source_line = change.ours.text_line + change.old.line
                yield Finding("code_string", line, source_line, problem, *contrast(old, new))


def _string_problem(change: _Change, renamed: bool | None, rules: Rules) -> str:
    """`renamed` says whether a name that is looked up changed alike wherever it stands."""
    old, new = change.old.value, change.new.value
    if _fields(old) != _fields(new):
        return "The fields that a string fills in differ"
    if not _formulas(old) <= {math_key(formula) for formula in _FORMULA.findall(new)}:
        return "A formula in a string differs"
    if change.use == "shown":
        return ""
    translated = not rules.target.stands_out_from(rules.source) or rules.target.script.search(new)
    if change.use == "setting" or not translated or _ADDRESS.search(old) or renamed is False:
        return "A string that the code depends on differs"
    if renamed or change.use == "name" or _FOR_PEOPLE.search(old):
        return ""
    if change.use in _LOOSE and old.isalpha() and old.islower() and not _STYLE_WORD.search(old):
        return ""
    return "A string that the code may depend on was translated"


def _fields(text: str) -> tuple[set[str], int]:
    """The fields, and how many of them are filled by position."""
    filled = [field for field in _FIELD.findall(text) if "\0" in field]
    plain = [field for field in _FIELD.findall(_FORMULA.sub("", text)) if "\0" not in field]
    # A field's width may change with the text around it.
    fields = {_WIDTH.sub("", _NESTED_STRING.sub("", field)) for field in filled + plain}
    return fields, sum(field.startswith(("%", "{}", "{:")) for field in plain)


def _formulas(text: str) -> set[str]:
    """Those with no words in them: plot labels use math for italics."""
    found = _FORMULA.findall(text)
    return {math_key(formula) for formula in found if not _WORD_IN_MATH.search(formula)}
