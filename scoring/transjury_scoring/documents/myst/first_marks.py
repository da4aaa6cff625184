"""Making markdown-it try only the rules that can start at the next character.

By itself it tries every rule at every line and at every mark, which is slow.
"""

from collections.abc import Callable
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.ruler import Ruler
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

Rule = Callable[..., bool]
RulesByMark = dict[str, list[Rule]]
_ANY_OTHER = "any other character"

# The characters that each rule can start at. A rule that is not listed is tried everywhere.
_BLOCK_MARKS = {
    "fence": "`~:/$",
    "dialects": "!?={-<[*ie",
    "amsmath": "\\",
    "myst_line_comment": "%",
    "blockquote": ">",
    "myst_block_break": "+",
    "hr": "*-_",
    "list": "*-+0123456789",
    "footnote_def": "[",
    "reference": "[",
    "html_block": "<",
    "heading": "#",
}
_INLINE_MARKS = {
    "newline": "\n",
    "money": "$",
    "math_inline": "$",
    "escape": "\\",
    "myst_role": "{",
    "marks": "{[:`",
    "backticks": "`",
    "emphasis": "*_",
    "brackets": "![",
    "link": "[",
    "image": "!",
    "footnote_ref": "[",
    "autolink": "<",
    "html_inline": "<",
    "entity": "&",
}


def choose_rules_by_first_mark(parser: MarkdownIt) -> None:
    """Speed a parser up. No rule can be added to it afterwards."""
    parser.block.ruler = _QuickRuler(parser.block.ruler, _BLOCK_MARKS, _as_one_block_rule)
    parser.inline.ruler = _QuickRuler(parser.inline.ruler, _INLINE_MARKS, _as_one_inline_rule)


class _QuickRuler(Ruler[Any]):
    """Gives the parser one rule in place of each list of rules, which markdown-it calls a chain."""

    def __init__(
        self, ruler: Ruler[Any], marks: dict[str, str], as_one_rule: Callable[[RulesByMark], Rule]
    ) -> None:
        super().__init__()
        self._ruler = ruler
        self._names = ruler.get_active_rules()
        self._marks: dict[Rule, str] = {}
        for name, rule in zip(self._names, ruler.getRules(), strict=True):
            if name in marks:
                self._marks[rule] = marks[name]
        self._as_one_rule = as_one_rule
        self._chains: dict[str, list[Rule]] = {}

    def get_active_rules(self) -> list[str]:
        return self._names

    def getRules(self, chainName: str = "") -> list[Rule]:
        if chainName not in self._chains:
            by_mark = self._by_mark(self._ruler.getRules(chainName))
            self._chains[chainName] = [self._as_one_rule(by_mark)]
        return self._chains[chainName]

    def _by_mark(self, rules: list[Rule]) -> RulesByMark:
        """Return the rules to try at each character, in their order."""
        by_mark = {_ANY_OTHER: [rule for rule in rules if rule not in self._marks]}
        for mark in "".join(self._marks.values()):
            by_mark[mark] = [rule for rule in rules if mark in self._marks.get(rule, mark)]
        return by_mark


def _as_one_block_rule(by_mark: RulesByMark) -> Rule:
    others = by_mark[_ANY_OTHER]

    def try_rules(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        position = state.bMarks[start] + state.tShift[start]
        for rule in by_mark.get(state.src[position : position + 1], others):
            if rule(state, start, end, silent):
                return True
        return False

    return try_rules


def _as_one_inline_rule(by_mark: RulesByMark) -> Rule:
    others = by_mark[_ANY_OTHER]

    def try_rules(state: StateInline, silent: bool) -> bool:
        for rule in by_mark.get(state.src[state.pos], others):  # noqa: SIM110
            if rule(state, silent):
                return True
        return False

    return try_rules
