"""What a string in code is used for, going by where it stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from keyword import iskeyword
from typing import Literal

from transjury_scoring.checks.code.tokens import STRING, Token

Use = Literal[
    "shown",  # drawn or printed
    "name",  # given to a column or a key
    "lookup",  # finds a column or a key by its name
    "compared",  # tested for equality
    "setting",  # interpreted by a library, as a colour is
    "argument",  # passed to a method
    "assigned",  # the whole value of a variable
    "unknown",
]

# These patterns and sets hold the names of functions, keyword arguments and variables.
_SHOWN = re.compile(
    r"label|title|text|txt|caption|legend|annot|descr|message|msg|header|comment|note|help|tick"
    r"|print|warn|error|exception|^(display|markdown|latex|html|input|info|debug|cat|disp|echo)$"
    r"|^(main|[xyz]lab|labs|add_row)$",
    re.IGNORECASE,
)
_SETTING = re.compile(
    r"colou?r|font|loc$|size|style|align|coords|position|weight|family|format$|^label(top|left)$"
    r"|tick_params|file|path|url|mode$",
    re.IGNORECASE,
)
_NAMING = re.compile(r"(^|_)(names?|columns|cols|index|keys|categories)$|^rename", re.IGNORECASE)
# These look like naming, but they choose among names that exist.
_SELECTING = frozenset({"set_index", "sheet_name", "index_col", "usecols"})
_LOOKING_UP = frozenset(
    {"get", "pop", "getattr", "startswith", "endswith", "split", "groupby", "isin", "query", "xs"}
    | {"drop", "dropna", "sort_values", "merge", "melt", "pivot", "x", "y", "by", "on", "hue"}
)
# These only pass a string on, so the code around them decides its use.
_PASSING_ON = frozenset(
    {"format", "join", "append", "extend", "array", "list", "tuple", "zip", "str"}
)
_COMPARISONS = ("==", "!=")
_DEEPEST = 20  # brackets around a string that are looked at


@dataclass
class _Bracket:
    """An open bracket. The whole statement counts as the outermost one."""

    owner: str  # the symbol before it, such as the name of the function
    kind: Literal["call", "subscript", "dict", "other"] = "other"
    is_method: bool = False
    keyword: str = ""  # the name or key that the present value is given to


def uses(tokens: list[Token]) -> Iterator[Use]:
    """Yield the use of each string of a statement."""
    symbols = [token.symbol for token in tokens]
    brackets = [_Bracket("assert" if symbols[0] == "assert" else "")]
    for at, symbol in enumerate(symbols):
        is_nested = len(brackets) > 1
        if symbol in ("(", "[", "{"):
            brackets.append(_bracket_at(symbols, at))
        elif symbol in (")", "]", "}") and is_nested:
            brackets.pop()
        elif symbol == "=" or (symbol == ":" and brackets[-1].kind == "dict"):
            brackets[-1].keyword = _name_before(tokens, at)
        elif symbol == "," and is_nested:
            brackets[-1].keyword = ""
        elif symbol == STRING:
            yield _use_at(symbols, at, brackets)


@lru_cache(maxsize=4096)
def use_of_name(name: str) -> Use | None:
    """Return the use that a name such as `xlabel` or `color` suggests, if it suggests any."""
    if name in _SELECTING:
        return "lookup"
    if _SETTING.search(name):
        return "setting"
    if _SHOWN.search(name):
        return "shown"
    if _NAMING.search(name):
        return "name"
    return None


def _symbol(symbols: list[str], at: int) -> str:
    return symbols[at] if 0 <= at < len(symbols) else ""


def _bracket_at(symbols: list[str], at: int) -> _Bracket:
    owner = _symbol(symbols, at - 1)
    bracket = _Bracket(owner, is_method=_symbol(symbols, at - 2) == ".")
    follows_a_value = owner in (")", "]") or (owner.isidentifier() and not iskeyword(owner))
    if symbols[at] == "{":
        bracket.kind = "dict"
    elif follows_a_value:
        bracket.kind = "call" if symbols[at] == "(" else "subscript"
    return bracket


def _name_before(tokens: list[Token], at: int) -> str:
    """Return the name before an equals sign or a colon, or the key in `settings["key"] =`."""
    token = tokens[max(at - 1, 0)]
    if token.symbol == "]":
        token = tokens[max(at - 2, 0)]
    return token.value or token.symbol


def _use_at(symbols: list[str], at: int, brackets: list[_Bracket]) -> Use:
    """Return the use of one string, going first by the symbols next to it."""
    before = _symbol(symbols, at - 1)
    after = _symbol(symbols, at + 1)
    if before == "=" and len(symbols) == 3:
        return use_of_name(symbols[0]) or "assigned"
    if before in _COMPARISONS or after in _COMPARISONS or after == "in":
        return "compared"
    inner = brackets[-1]
    is_dict_key = inner.kind == "dict" and after == ":"
    is_assigned_key = inner.kind == "subscript" and symbols[at + 1 : at + 3] == ["]", "="]
    if is_dict_key or is_assigned_key:
        # The keys of `rcParams` and of `**{...}` belong to a library.
        return "setting" if inner.owner in ("rcParams", "*") else "name"
    for bracket in reversed(brackets[-_DEEPEST:]):
        use = _use_inside(bracket)
        if use:
            return use
    return "shown" if brackets[0].owner == "assert" else "unknown"


def _use_inside(bracket: _Bracket) -> Use | None:
    """Return the use of a string inside this bracket, or None if the next one out decides."""
    if bracket.kind == "subscript":
        return "lookup"
    if bracket.kind != "call":
        return use_of_name(bracket.keyword)
    use = use_of_name(bracket.keyword or bracket.owner)
    if use or bracket.owner in _PASSING_ON:
        return use
    if bracket.keyword in _LOOKING_UP or bracket.owner in _LOOKING_UP:
        return "lookup"
    if bracket.keyword:
        return "setting"
    return "argument" if bracket.is_method else "unknown"
