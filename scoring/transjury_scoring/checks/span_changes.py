"""Whether a change to inline markup is harmless, may be deliberate, or is a fault."""

import re
from collections import Counter
from collections.abc import Iterator

from transjury_scoring.checks.examples import (
    differs_in_stand_ins,
    is_phrase,
    is_sample_address,
    names_the_language,
)
from transjury_scoring.checks.links import is_localised
from transjury_scoring.checks.quotations import QUOTATION
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import HOLE, STRING, Block, Match, Span, math_key, prose_of

_NUMBER = re.compile(r"[\d.,]+")
# The spaces that a deleted formula leaves behind.
_LEFTOVER_SPACE = re.compile(r"\S  +\S| [,.，。、）)]|[(（] ")
_LIST_OR_EQUATION = re.compile(" [,=] ")
# Tags that explain or style a word. Another language may not need them.
_GLOSS_TAGS = re.compile(r"</?(?:abbr|dfn|acronym|ruby|r[tpb]|su[pb]|small|u|bd[io]|nobr|wbr)")
# Tags that only lay text out or stress it, as `**` does in Markdown.
_STYLING_TAG = re.compile(r"<(?:b|i|em|strong|q|p)>")
_HTML_ELEMENTS = (
    "a p div span li ul ol hr table tr td th code pre kbd sub sup details summary button center"
)
_TWO_WORDS = re.compile(r"[A-Za-z]{3}\W? \W{0,2}[A-Za-z]{3}")
# A quoted argument of a template tag that has no name and is no path. It may be a title.
_POSSIBLE_TITLE = re.compile(r"""(?:name=|(?<![=\w]))"[^"/.#=]*"(?=["%>*]|\w+=)""")
_CODE = re.compile(r"`++[^`]++`++")
# A space between arguments, or the brackets that only show that a name is a function's.
_STYLE_OF_A_CALL = re.compile(r"(?<=,) (?=\w[^()]{0,200}\))|(?<=\w)\(\)$")
_NAME = re.compile(r"[^\W\d]\w*")
_EXAMPLE_NAMES = frozenset({"foo", "bar", "baz", "qux", "spam", "eggs"})


def spans_of(blocks: tuple[Block, ...]) -> Iterator[Span]:
    for block in blocks:
        yield from block.spans


def is_implied(lost: Span, match: Match) -> bool:
    """Say whether lost math is still there in another form.

    A number may be written without dollar signs, and a symbol may be named once instead of twice.
    """
    if lost.kind != "math":
        return False
    tex = _without_marks(lost)
    became_plain = _count_in_prose(tex, match.target) > _count_in_prose(tex, match.source)
    if _NUMBER.fullmatch(tex):
        return became_plain
    if became_plain or any(_LEFTOVER_SPACE.search(block.text) for block in match.target):
        return False
    # `$x$` is still named in `$x = 1$` and in `$x, y$`.
    return any(lost.key in _LIST_OR_EQUATION.split(kept.key) for kept in spans_of(match.target))


def is_split(lost: Span, match: Match) -> bool:
    """Say whether each side of an equation, or each item of a list, stands by itself now."""
    parts = _LIST_OR_EQUATION.split(lost.key)
    if lost.kind != "math" or len(parts) == 1:
        return False
    kept = {span.key for span in spans_of(match.target) if span.kind == "math"}
    numbers = {math_key(number) for number in _NUMBER.findall(prose_of(match.target))}
    return not kept.isdisjoint(parts) and set(parts) <= kept | numbers


def stands_in_source(added: Span, match: Match) -> bool:
    """Say whether an added span only repeats a symbol, or marks up one that was left plain."""
    if added.kind not in ("math", "code", "role"):
        return False
    source = "".join(block.text for block in match.source)
    return _without_marks(added) in "".join(source.split())


def is_gloss(tag: Span) -> bool:
    return bool(_GLOSS_TAGS.fullmatch(tag.key))


def may_be_left_out(lost: Span, match: Match, rules: Rules) -> bool:
    """Say whether a span is a gloss, is named once and not twice, or is there in plain words."""
    if lost.kind == "tag":
        if _STYLING_TAG.fullmatch(lost.text):
            text = match.target[0].text
            return text.count(lost.text) == text.count("</" + lost.text[1:])
        return (is_gloss(lost) and _is_balanced(lost, match)) or _is_stand_in(lost, match.source)
    if lost.kind == "math":
        return not is_formula(lost)
    if lost.kind not in ("code", "role"):
        return False
    is_named_again = any(kept.key == lost.key for kept in spans_of(match.target))
    if lost.kind == "role":
        # A role that lost a colon or a brace is still there, as code.
        text = " ".join(block.text for block in match.target)
        name = lost.key.partition("}")[2]
        is_gone = text.count("`") <= match.source[0].text.count("`") - 2
        if is_gone and _stands_in_prose(name, match.target):
            return True
        return is_named_again and text.count(lost.text[1:]) == text.count(lost.text)
    code = [kept.key for kept in spans_of(match.target) if kept.kind == "code"]
    if is_named_again or lost.key in _NAME.findall(" ".join(code)):
        return True
    is_a_sign = not any(map(str.isalnum, lost.key))  # `*` may become "the star"
    if is_a_sign or _is_for_readers(lost, rules):
        return True
    # In quotation marks, code such as `<url/>` may be read as other markup.
    text = _CODE.sub(" ", " ".join(block.text for block in match.target))
    quoted = [quotation[1:-1].strip() for quotation in QUOTATION.findall(text)]
    plain = lost.key.strip("\"'")
    return plain in quoted or _stands_in_prose(plain.rstrip("/"), match.target)


def _stands_in_prose(code: str, blocks: tuple[Block, ...]) -> bool:
    """Say whether code stands whole among the words, with no stray backtick beside it."""
    pattern = rf"(?<![\w`]){re.escape(code)}(?![\w`])"
    return bool(re.search(pattern, prose_of(blocks), re.ASCII))


def _is_for_readers(code: Span, rules: Rules) -> bool:
    """Say whether backticks hold a phrase. In a message, they also serve to quote any word."""
    is_quoted_word = code.text[1:-1].replace(" ", "").isalpha() and rules.format is STRING
    return is_quoted_word or is_phrase(code.key, rules.source)


def is_formula(span: Span) -> bool:
    """Say whether a span is math, and not only the words between two prices or variables."""
    return span.kind == "math" and ("\\" in span.text or not _TWO_WORDS.search(span.text))


def _is_stand_in(tag: Span, blocks: tuple[Block, ...]) -> bool:
    """Say whether a tag is only a word in angle brackets, as in "cp <file>"."""
    name = tag.text[1:-1]
    is_closed = any(span.key.lower() == f"</{name.lower()}" for span in spans_of(blocks))
    is_html = is_gloss(tag) or name.lower() in _HTML_ELEMENTS.split()
    return name.isalpha() and not is_html and not is_closed


def _is_reworded(old: Span, new: Span, match: Match, rules: Rules) -> bool:
    """Say whether code was words for the reader, or the sentence now marks another of its words."""
    if _is_for_readers(old, rules) or differs_in_stand_ins(old.key, new.key):
        return True
    if names_the_language(old.key, new.key, rules):
        return True
    if not any(map(str.isalnum, old.key)):  # a sign that other code of the passage still shows
        return any(old.key in span.key for span in spans_of(match.target) if span is not new)
    is_other_word = not old.key.startswith(new.key) and not new.key.startswith(old.key)
    return is_other_word and _stands_in_prose(new.key, match.source)


def _is_renamed_example(old: Span, new: Span, match: Match) -> bool:
    """Say whether code differs only in names that the translation gives to an example.

    Such a name stands for anything, as `foo` does. Or the passage shows that its examples are
    translated, by replacing a name in several pieces of code.
    """
    if _NAME.sub("", old.key) != _NAME.sub("", new.key):
        return False
    source_code = {span.key for span in spans_of(match.source) if span.kind == "code"}
    target_code = {span.key for span in spans_of(match.target) if span.kind == "code"}
    names = zip(_NAME.findall(old.key), _NAME.findall(new.key), strict=False)
    renamed = [old_name for old_name, new_name in names if old_name != new_name]
    if set(renamed) <= _EXAMPLE_NAMES:
        return True
    gone = _names_only_in(source_code, target_code)
    come = _names_only_in(target_code, source_code)
    is_on_purpose = max(gone.values(), default=0) > 1 and max(come.values(), default=0) > 1
    return is_on_purpose and all(name in gone for name in renamed)


def _names_only_in(pieces: set[str], others: set[str]) -> Counter[str]:
    """Count in how many pieces of code each name stands that the other pieces lack."""
    kept = set(_NAME.findall(" ".join(others)))
    counts: Counter[str] = Counter()
    for piece in pieces:
        counts.update(set(_NAME.findall(piece)) - kept)
    return counts


def may_be_added(added: Span, match: Match) -> bool:
    """Say whether a span could be a translator's gloss, link or note."""
    if added.kind == "tag":
        return _is_balanced(added, match) or _is_stand_in(added, match.target)
    return added.kind not in ("substitution", "template")


def may_be_changed(old: Span, new: Span, match: Match, rules: Rules) -> bool:
    """Say whether a link or an example was localised, or only a title or a term differs."""
    if old.kind != new.kind:
        return False
    if old.kind == "code":
        if _STYLE_OF_A_CALL.sub("", old.key) == _STYLE_OF_A_CALL.sub("", new.key):
            return True
        return _is_reworded(old, new, match, rules) or _is_renamed_example(old, new, match)
    if old.kind == "math":
        return not is_formula(old)
    if old.kind == "tag":
        return _is_stand_in(old, match.source)
    if old.kind == "role":  # a translated glossary has translated terms
        return old.key.startswith("{term}") and new.key.startswith("{term}")
    if old.kind == "template":
        return _POSSIBLE_TITLE.sub('""', old.key) == _POSSIBLE_TITLE.sub('""', new.key)
    if old.kind == "link" and is_sample_address(old.text, match.source[0].text):
        return True
    return old.kind in ("link", "image") and is_localised(old.key, new.key, rules)


def _is_balanced(tag: Span, match: Match) -> bool:
    """Say whether the translation closes this kind of tag as often as it opens it."""
    name = tag.key.lstrip("</").partition(" ")[0]
    opened = 0
    for span in spans_of(match.target):
        if span.kind == "tag" and not span.text.endswith("/>"):
            opened += span.key.partition(" ")[0] == f"<{name}"
            opened -= span.key == f"</{name}"
    return opened == 0 or name in ("img", "wbr", "hr")


def _count_in_prose(tex: str, blocks: tuple[Block, ...]) -> int:
    """Count how often some TeX stands by itself in the prose, with or without spaces inside."""
    spaced = " ?".join(re.escape(character) for character in tex[:100])
    pattern = rf"(?<![A-Za-z\d]){spaced}(?![A-Za-z\d])"
    return len(re.findall(pattern, prose_of(blocks, HOLE)))


def _without_marks(span: Span) -> str:
    """Return a span's text without its dollar signs, backticks and spaces."""
    return "".join(span.text.strip("$`").split())
