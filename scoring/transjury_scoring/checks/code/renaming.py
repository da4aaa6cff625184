"""Names that an example gives to its own variables, and that a translator has translated."""

import re
from functools import cached_property

from transjury_scoring.checks.inline_code import NAME, is_near_miss
from transjury_scoring.documents import Match

_DECLARATION = re.compile(
    r"\b(?:const|let|var|def|function|func|fn|class) +(\w+) ?(\([^()]{0,200}\))?|^ *(\w+) = ",
    re.MULTILINE,
)
_STRING_OR_COMMENT = re.compile(r"""'[^'\n]*'|"[^"\n]*"|(?:#|//) .*""")


class Renamings:
    """The names that a page's code declares, and that its translation no longer has anywhere."""

    def __init__(self, cells: list[Match]) -> None:
        self._cells = cells

    def explain(self, old_line: str, new_line: str) -> bool:
        """Say whether two lines of code differ only in such names."""
        old = _without_text(old_line)
        new = _without_text(new_line)
        if NAME.sub("x", old).split() != NAME.sub("x", new).split():
            return False
        pairs = zip(NAME.findall(old), NAME.findall(new), strict=True)
        changed = [(name, new_name) for name, new_name in pairs if name != new_name]
        for name, new_name in changed:
            if name not in self._renamed or is_near_miss(name, new_name):
                return False
        return bool(changed)

    @cached_property
    def _renamed(self) -> set[str]:
        source = _without_text("\n".join(cell.source[0].text for cell in self._cells))
        translation = _without_text("\n".join(cell.target[0].text for cell in self._cells))
        declared: set[str] = set()
        for parts in _DECLARATION.findall(source):
            declared.update(NAME.findall(" ".join(parts)))
        return declared - set(NAME.findall(translation))


def _without_text(code: str) -> str:
    return _STRING_OR_COMMENT.sub("", code)
