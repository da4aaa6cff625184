"""Whether a change to inline markup is harmless, may be deliberate, or is a fault."""

import re

from transjury_scoring.checks import inline_code
from transjury_scoring.checks.editions import is_badges
from transjury_scoring.checks.examples import is_sample_address
from transjury_scoring.checks.links import is_localised
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import HOLE, Block, Match, Span, math_key, prose_of, spans_of

_NUMBER = re.compile(r"[\d.,]+")
_LIST_OR_EQUATION = re.compile(" [,=] ")
# Tags that explain or style a word. Another language may not need them.
_GLOSS_TAGS = re.compile(r"</?(?:abbr|dfn|acronym|ruby|r[tpb]|su[pb]|small|u|bd[io]|nobr|wbr)")
# Tags that only lay text out or stress it, as `**` does in Markdown.
_STYLING_TAG = re.compile(r"<(?:b|i|em|strong|q|p|code|kbd|tt)>")
_HTML_ELEMENTS = (
    "a p div span li ul ol hr table tr td th code pre kbd sub sup details summary button center"
)
_TWO_WORDS = re.compile(r"[A-Za-z]{3}\W? \W{0,2}[A-Za-z]{3}")
# A quoted argument of a template tag that has no name and is no path. It may be a title.
_POSSIBLE_TITLE = re.compile(r"""(?:name=|(?<![=\w]))"[^"/.#=]*"(?=["%>*]|\w+=)""")
# An address that only names a site or a mailbox.
_SITE_OR_MAILBOX = re.compile(r"https?://(?:www\.)?(?P<site>[\w-]+)[\w.-]*|mailto:(?P<mailbox>.+)")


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
    has_a_gap = any(inline_code.LEFTOVER_SPACE.search(block.text) for block in match.target)
    if became_plain or has_a_gap:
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
        return _may_lack_tag(lost, match)
    if lost.kind == "math":
        return not is_formula(lost)
    if lost.kind == "code":
        return inline_code.may_be_left_out(lost, match, rules)
    if lost.kind in ("link", "image") and is_badges(match.source[0]):
        return is_badges(match.target[0])
    if lost.kind == "link":
        return _is_named_in_words(lost, match) or _is_shown_as_code(lost, match)
    return lost.kind == "role" and _may_lack_role(lost, match)


def _may_lack_tag(lost: Span, match: Match) -> bool:
    text = match.target[0].text
    if _STYLING_TAG.fullmatch(lost.text):
        return text.count(lost.text) == text.count("</" + lost.text[1:])
    if lost.text.endswith("/>") and lost.text in text:  # it is named once, and not twice
        return True
    return (is_gloss(lost) and _is_balanced(lost, match)) or _is_stand_in(lost, match.source)


def _may_lack_role(lost: Span, match: Match) -> bool:
    # A role that lost a colon or a brace is still there, as code.
    text = " ".join(block.text for block in match.target)
    name = lost.key.partition("}")[2]
    is_gone = text.count("`") <= match.source[0].text.count("`") - 2
    if is_gone and inline_code.stands_in_prose(name, match.target):
        return True
    is_named_again = any(kept.key == lost.key for kept in spans_of(match.target))
    return is_named_again and text.count(lost.text[1:]) == text.count(lost.text)


def _is_named_in_words(link: Span, match: Match) -> bool:
    """Say whether the source spells out a site or a mailbox, and the translation still names it."""
    address = _SITE_OR_MAILBOX.fullmatch(link.key)
    if address is None:
        return False
    translation = prose_of(match.target).lower()
    if address["mailbox"]:
        return address["mailbox"].lower() in translation and "mailto:" not in translation
    is_spelled_out = any(word.startswith(link.key) for word in match.source[0].text.split())
    return is_spelled_out and address["site"].lower() in translation


def _is_shown_as_code(link: Span, match: Match) -> bool:
    """Say whether an address that the source spells out now stands in backticks."""
    is_spelled_out = f"]({link.text}" not in match.source[0].text
    code = [piece.rstrip("/") for piece in inline_code.code_of(match.target)]
    return is_spelled_out and link.key in code


def is_formula(span: Span) -> bool:
    """Say whether a span is math, and not only the words between two prices or variables."""
    return span.kind == "math" and ("\\" in span.text or not _TWO_WORDS.search(span.text))


def _is_stand_in(tag: Span, blocks: tuple[Block, ...]) -> bool:
    """Say whether a tag is only a word in angle brackets, as in "cp <file>"."""
    name = tag.text[1:-1]
    is_closed = any(span.key.lower() == f"</{name.lower()}" for span in spans_of(blocks))
    is_html = is_gloss(tag) or name.lower() in _HTML_ELEMENTS.split()
    return name.isalpha() and not is_html and not is_closed


def may_be_added(added: Span, match: Match) -> bool:
    """Say whether a span could be a translator's gloss, link or note."""
    if added.kind == "tag":
        return _is_balanced(added, match) or _is_stand_in(added, match.target)
    if added.kind == "code":
        return not inline_code.is_mistyped(added, match)
    return added.kind not in ("substitution", "template")


def may_be_changed(old: Span, new: Span, match: Match, rules: Rules) -> bool:
    """Say whether a link or an example was localised, or only a title or a term differs."""
    if old.kind != new.kind:
        return False
    if old.kind == "math":
        return not is_formula(old)
    if old.kind == "tag":
        return _is_stand_in(old, match.source) or _is_other_styling(old, new, match)
    if old.kind == "role":  # a translated glossary has translated terms
        return old.key.startswith("{term}") and new.key.startswith("{term}")
    if old.kind == "template":
        return _POSSIBLE_TITLE.sub('""', old.key) == _POSSIBLE_TITLE.sub('""', new.key)
    if old.kind == "link" and is_sample_address(old.text, match.source[0].text):
        return True
    return old.kind in ("link", "image") and is_localised(old.key, new.key, rules)


def _is_other_styling(old: Span, new: Span, match: Match) -> bool:
    """Say whether words are stressed with another tag, such as `<strong>` for `<b>`."""
    are_styling = _STYLING_TAG.fullmatch(old.text) and _STYLING_TAG.fullmatch(new.text)
    return bool(are_styling) and _is_balanced(old, match) and _is_balanced(new, match)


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
