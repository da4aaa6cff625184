"""TeX as MathML, which browsers draw with no script and no font from another host."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from transjury.dashboard.rendering.layout import Fragment
from transjury_scoring.documents import math_key

if TYPE_CHECKING:
    from math_core import LatexToMathML

# Commands of plain TeX that MathJax knows and the library does not.
_MACROS = {"cr": r"\\", "mbox": r"\text{#1}", "hbox": r"\text{#1}"}
# The library goes one call deeper for each command or brace, and the process dies if the stack
# overflows. A formula that defines its own commands could multiply them.
_MOST_COMMANDS_AND_BRACES = 400
_DEFINITION = re.compile(r"\\(?:[gex]?def|let|futurelet|\w*command|\w*environment|Declare\w*)\b")
# An equation's number depends on the rest of its document.
_NUMBERING = re.compile(r"\\label\{[^{}]*\}|\\nonumber\b|\\notag\b")
_NUMBERED_ENVIRONMENT = re.compile(r"(\\(?:begin|end)\{(?:align|equation|gather|multline))\}")


# A source and its translations hold the same formulas.
@lru_cache(maxsize=4096)
def formula(tex: str, *, is_block: bool = False) -> Fragment:
    """Return a formula's fragment. One that cannot be converted is shown as it was written."""
    mathml = _mathml(tex, is_block)
    if mathml is None:
        return Fragment(tex.strip(), ("code",))
    return Fragment(math_key(tex), mathml=mathml)


def _mathml(tex: str, is_block: bool) -> str | None:
    from math_core import LatexError

    if tex.count("\\") + tex.count("{") > _MOST_COMMANDS_AND_BRACES or _DEFINITION.search(tex):
        return None
    tex = _NUMBERING.sub("", tex)
    tex = _NUMBERED_ENVIRONMENT.sub(r"\1*}", tex)
    if is_block and "\\begin" not in tex and ("&" in tex or "\\\\" in tex):
        tex = rf"\begin{{aligned}}{tex}\end{{aligned}}"  # as Sphinx does for several lines
    try:
        return _converter().convert_with_local_state(tex, displaystyle=is_block)
    except LatexError:
        return None


@cache
def _converter() -> "LatexToMathML":
    from math_core import LatexToMathML

    return LatexToMathML(macros=_MACROS, fancy_error=False, allow_unreliable_rendering=True)
