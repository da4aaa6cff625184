"""Names that a page gives to its own variables and files, and that a translator has translated."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from transjury_scoring.checks.examples import without_text
from transjury_scoring.checks.inline_code import NAME, is_near_miss
from transjury_scoring.documents import Block, Match

_AFTER_A_KEYWORD = r"\b(?:const|let|var|def|function|func|fn|class)\b *(\w*) ?(\([^()]{0,200}\))?"
_ASSIGNED = r"^ *(\w+) = "
_IN_A_LOOP = r"\bfor (\w+) in "
_BEFORE_AN_ARROW = r"(\([\w, ]{0,200}\)|\b\w+) ?=>"
_DECLARATION = re.compile(
    f"{_AFTER_A_KEYWORD}|{_ASSIGNED}|{_IN_A_LOOP}|{_BEFORE_AN_ARROW}", re.MULTILINE
)
# The name of a file, without its folder and its suffix.
_FILE = r"(?<![\w.-])\w[\w-]{0,60}(?=\.(?:[jt]s|py|rb|go|sh|c|cpp|java|html|css|md|txt)\b(?![.(]))"
_FILE_NAME = re.compile(_FILE)
_FILE_OR_OTHER_NAME = re.compile(f"{_FILE}|{NAME.pattern}")


class Renamings:
    """The names of a page's own making that its translation no longer has anywhere."""

    def __init__(self, matches: list[Match]) -> None:
        self._source = [block for match in matches for block in match.source]
        self._target = [block for match in matches for block in match.target]

    def explain(self, old_code: str, new_code: str) -> bool:
        """Say whether two pieces of code differ only in such names."""
        old = without_text(old_code)
        new = without_text(new_code)
        if _FILE_OR_OTHER_NAME.sub("x", old).split() != _FILE_OR_OTHER_NAME.sub("x", new).split():
            return False
        old_names = _FILE_OR_OTHER_NAME.findall(old)
        pairs = zip(old_names, _FILE_OR_OTHER_NAME.findall(new), strict=True)
        changed = [(name, new_name) for name, new_name in pairs if name != new_name]
        return bool(changed) and all(self._is_renamed(*pair) for pair in changed)

    def _is_renamed(self, name: str, new_name: str) -> bool:
        if name in self._lost_files and new_name in self._new_files:
            return True
        if name not in self._lost_variables or name.startswith("__"):
            return False
        has_one_new_name = self._new_names[new_name] >= self._old_names[name]
        return has_one_new_name and not is_near_miss(name, new_name)

    @cached_property
    def _old_code(self) -> str:
        return without_text(_code_blocks(self._source))

    @cached_property
    def _old_names(self) -> Counter[str]:
        return Counter(NAME.findall(self._old_code))

    @cached_property
    def _new_names(self) -> Counter[str]:
        return Counter(NAME.findall(without_text(_code_blocks(self._target))))

    @cached_property
    def _lost_variables(self) -> set[str]:
        declared: set[str] = set()
        for parts in _DECLARATION.findall(self._old_code):
            declared.update(NAME.findall(" ".join(parts)))
        return declared - self._new_names.keys()

    @cached_property
    def _lost_files(self) -> set[str]:
        return _own_files(self._source) - _all_files(self._target)

    @cached_property
    def _new_files(self) -> set[str]:
        return _own_files(self._target) - _all_files(self._source)


def _own_files(blocks: list[Block]) -> set[str]:
    """Return the files that both the prose and an example name. No slip changes both alike."""
    in_prose = _all_files(block for block in blocks if block.kind != "code")
    return in_prose & set(_FILE_NAME.findall(_code_blocks(blocks)))


def _all_files(blocks: Iterable[Block]) -> set[str]:
    return set(_FILE_NAME.findall("\n".join(block.text for block in blocks)))


def _code_blocks(blocks: list[Block]) -> str:
    return "\n".join(block.text for block in blocks if block.kind == "code")
