"""Whether a string in code is there for a reader, going by where it stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from keyword import iskeyword
from typing import Literal

from transjury_scoring.checks.lexing import STRING, Token

# shown: drawn or printed. name: given to a column or key. lookup: finds one by that name.
# compared: tested for equality. setting: something a library interprets. argument: passed to a
# method. assigned: a variable's whole value. loose: none of these.
Use = Literal["shown", "name", "lookup", "compared", "setting", "argument", "assigned", "loose"]

_SHOWN = re.compile(
    r"label|title|text|txt|caption|legend|annot|descr|message|msg|header|comment|note|help|tick"
    r"|print|warn|error|exception|^(display|markdown|latex|html|input|info|debug|cat|disp|echo)$"
    r"|^(main|[xyz]lab|labs|add_row)$",
    re.IGNORECASE,
)
_STYLE = re.compile(
    r"colou?r|font|loc$|size|style|align|coords|position|weight|family|format$|^label(top|left)$"
    r"|tick_params|file|path|url|mode$",
    re.IGNORECASE,
)
_NAMING = re.compile(r"(^|_)(names?|columns|cols|index|keys|categories)$|^rename", re.IGNORECASE)
_PASSING = frozenset({"format", "join", "append", "extend", "array", "list", "tuple", "zip", "str"})
_LITERAL_ARGUMENT = re.compile(r'(?:, |(?<=\( ))(\w+) = (?:""|\[ ""(?: , "")* \])(?= [,)])')
_LOOKING_UP = frozenset(
    {"get", "pop", "getattr", "startswith", "endswith", "split", "groupby", "isin", "query", "xs"}
    | {"drop", "dropna", "sort_values", "merge", "melt", "pivot", "x", "y", "by", "on", "hue"}
)
_COMPARING = frozenset({"==", "!="})


@dataclass
class _Bracket:
    owner: str
    is_subscript: bool = False
    is_call: bool = False
    is_dict: bool = False
    is_method: bool = False
    keyword: str = ""


def uses(tokens: list[Token]) -> Iterator[Use]:
    """One for each string of a statement."""
    symbols = ["", *(token.symbol for token in tokens), "", ""]
    stack = [_Bracket("assert" if symbols[1] == "assert" else "")]
    for at in range(1, len(tokens) + 1):
        before, symbol = symbols[at - 1 : at + 1]
        if symbol in ("(", "[", "{"):
            follows = before in (")", "]") or (before.isidentifier() and not iskeyword(before))
            subscript, call = follows and symbol == "[", follows and symbol == "("
            stack.append(_Bracket(before, subscript, call, symbol == "{", symbols[at - 2] == "."))
        elif symbol in (")", "]", "}") and len(stack) > 1:
            stack.pop()
        elif symbol == "=" or (symbol == ":" and stack[-1].is_dict):
            stack[-1].keyword = _assigned(tokens, at - 2)
        elif symbol == "," and len(stack) > 1:
            stack[-1].keyword = ""
        elif symbol == STRING and before == "=" and len(tokens) == 3:
            yield _by_name(symbols[1]) or "assigned"
        elif symbol == STRING:
            yield _use(stack[:-21:-1], before, symbols[at + 1], symbols[at + 2])


def without_labels(tokens: list[Token]) -> Iterator[list[Token]]:
    """Without each, then all, of the arguments such as `xlabel="Year"` that replace a default."""
    symbols = " ".join(token.symbol for token in tokens)
    labels: list[set[int]] = []
    for argument in _LITERAL_ARGUMENT.finditer(symbols) if len(tokens) < 200 else ():
        if _by_name(argument[1]) == "shown":
            first = symbols.count(" ", 0, argument.start())
            labels.append(set(range(first, first + argument[0].count(" ") + 1)))
    for dropped in [*labels, set().union(*labels)] if labels else ():
        kept = [token for index, token in enumerate(tokens) if index not in dropped]
        yield [b for a, b in zip([kept[0], *kept], kept, strict=False) if a[0] + b[0] != "(,"]


def _assigned(tokens: list[Token], at: int) -> str:
    """The name before an equals sign, or the key in `settings["key"] =`."""
    token = tokens[max(at - (tokens[at].symbol == "]"), 0)]
    return token.value or token.symbol


def _use(brackets: list[_Bracket], before: str, after: str, then: str) -> Use:
    inner = brackets[0]
    if before in _COMPARING or after in _COMPARING or after == "in":
        return "compared"
    if (inner.is_dict and after == ":") or (inner.is_subscript and (after, then) == ("]", "=")):
        return "setting" if inner.owner in ("rcParams", "*") else "name"
    for bracket in brackets:
        if bracket.is_subscript:
            return "lookup"
        if use := _by_name(bracket.keyword or (bracket.owner if bracket.is_call else "")):
            return use
        if bracket.is_call and bracket.owner not in _PASSING:
            if bracket.keyword in _LOOKING_UP or bracket.owner in _LOOKING_UP:
                return "lookup"
            return "setting" if bracket.keyword else "argument" if bracket.is_method else "loose"
    return "shown" if brackets[-1].owner == "assert" else "loose"


def _by_name(name: str) -> Use | None:
    if name in ("set_index", "sheet_name", "index_col", "usecols"):
        return "lookup"
    if _STYLE.search(name):
        return "setting"
    if _SHOWN.search(name):
        return "shown"
    return "name" if _NAMING.search(name) else None
