"""The parts of a text in which a translator may keep, or add, words of another language."""

import re

_QUOTED = (
    r"""["„“][^"„“”]{0,600}["“”]|«[^«»]{0,600}»|»[^«»]{0,600}«|(?<!\w)['‘][^'‘’]{1,600}['’](?!\w)"""
    r"|《[^《》]{0,600}》|「[^「」]{0,600}」|『[^『』]{0,600}』"
)
QUOTATION = re.compile(_QUOTED)
BRACKETS = re.compile(r"[(（][^()（）]{0,600}[)）]")
# A quotation, a gloss in brackets, emphasis, or the text of a link.
SET_APART = re.compile(
    rf"{_QUOTED}|{BRACKETS.pattern}|\[[^\[\]]{{0,400}}\]|\*[^*]{{1,600}}\*"
    r"|(?<![A-Za-z\d])_[^_]{1,600}_|<(a|i|em|q|cite|abbr|dfn)\b.{1,600}?</\1>",
    re.DOTALL,
)
