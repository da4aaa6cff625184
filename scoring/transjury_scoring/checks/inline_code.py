"""Whether inline code that was lost or changed may be a translator's choice.

Backticks also hold ordinary words, and a translator may describe a name instead of giving it.
So a difference alone is often no fault. It needs a second sign.
"""

import keyword
import re
import unicodedata
from collections import Counter
from functools import cached_property

from rapidfuzz.distance import Levenshtein

from transjury_scoring.checks.examples import (
    EXAMPLE_NAMES,
    differs_in_stand_ins,
    is_phrase,
    names_the_language,
)
from transjury_scoring.checks.length import Leeway, Lengths
from transjury_scoring.checks.quotations import QUOTATION
from transjury_scoring.checks.rules import Rules
from transjury_scoring.documents import HOLE, STRING, Block, Match, Span, prose_of, spans_of

NAME = re.compile(r"[^\W\d]\w*")
# The spaces that a deleted span leaves behind.
LEFTOVER_SPACE = re.compile(r"\S  +\S| [,.，。、）)]|[(（] ")
_CODE = re.compile(r"`+[^`]+`+")
# Words with no capital inside them, and perhaps with emphasis or a final mark.
_ORDINARY_WORDS = re.compile(r"\**[^\W\d_][^\W\dA-Z_]*(?:,? [^\W\d_][^\W\dA-Z_]*)*[*.:!?…= ]*")
# Spaces beside a mark, an ellipsis, or the brackets that only show that a name is a function's.
_STYLE = re.compile(r"(?<=[,|=(\[]) | (?=[,|=()\[\]])|…|\.\.\.|(?<=\w)\(\)$")
# A text that is passed to a function or is written for people, or a host for examples.
_SAMPLE = re.compile(
    r"""(?<=\()(?:"[^"]*"|'[^']*')|"[^" ]* [^"]*"|'[^' ]* [^']*'"""
    r"""|["'](?:[A-Z][a-z]+[.!?]*|[A-Z]+[!?]+)["']"""
    r"|^.*\bexample\.(?:com|org|net)\b.*"
)
# Words that stand for the values of a call, as in `swap(left, right)`.
_PLAIN_ARGUMENTS = re.compile(r"\([^\W\dA-Z_]+(?:(?: ?, ?| )[^\W\dA-Z_]+)*\)")
_LIST_OF_TEXTS = re.compile(r"""\[(?:(?:"[^"]*"|'[^']*'),? ?)+\]""")
# Keyboards have other names for their keys in some languages.
_SHORTCUT = re.compile(r"(?:(?:Ctrl|Shift|Alt|Cmd) ?\+ ?)+\w+")
# These look like ordinary words, but a program accepts no translation of them.
_KEYWORDS = frozenset({*keyword.kwlist, "self", "true", "false", "null", "nil", "undefined"})
_LETTERS_OF_A_LONG_NAME = 6
_LEEWAY_OF_A_PARAPHRASE = Leeway(1.45, slack=10, spells_out_acronyms=False)


class PageWords:
    """The words of a translated page, gathered when they are first needed."""

    def __init__(self, matches: list[Match]) -> None:
        self._blocks = [block for match in matches for block in match.target]

    @cached_property
    def in_code(self) -> set[str]:
        code = [block.text for block in self._blocks if block.kind == "code"]
        return set(NAME.findall(" ".join(code)))

    @cached_property
    def in_prose(self) -> set[str]:
        return set(NAME.findall(prose_of(self._blocks)))


def may_be_left_out(lost: Span, match: Match, rules: Rules) -> bool:
    """Say whether a translation may say in another way what lost code says."""
    if is_still_named(lost, match):
        return True
    if _is_quoted_word(lost, rules) or is_phrase(lost.key, rules.source):
        return True
    if _ORDINARY_WORDS.fullmatch(lost.key):
        translation = prose_of(match.target)
        return f"`{lost.key}" not in translation and f"{lost.key}`" not in translation
    if _leaves_a_trace(match):
        return False
    # A description in place of the name makes a passage little shorter.
    source = prose_of(match.source, HOLE)
    translation = prose_of(match.target, HOLE)
    lengths = Lengths(source, translation, rules.source, rules.target)
    return not lengths.is_too_short(_LEEWAY_OF_A_PARAPHRASE)


def is_still_named(lost: Span, match: Match) -> bool:
    """Say whether lost code stands in other code of the translation, or among its words."""
    code = code_of(match.target)
    if _STYLE.sub("", lost.key) in [_STYLE.sub("", kept) for kept in code]:
        return True
    if lost.key in NAME.findall(" ".join(code)):
        return True
    if _is_a_sign(lost):  # `*` may become "the star"
        return True
    # In quotation marks, code such as `<url/>` may be read as other markup.
    text = _CODE.sub(" ", " ".join(block.text for block in match.target))
    quoted = [quotation[1:-1].strip() for quotation in QUOTATION.findall(text)]
    plain = lost.key.strip("\"'")
    return plain in quoted or stands_in_prose(plain.rstrip("/"), match.target)


def may_be_changed(old: Span, new: Span, match: Match, words: PageWords, rules: Rules) -> bool:
    """Say whether a translator may have written the new code for the old on purpose."""
    if _is_other_spelling(old.key, new.key) or _is_reworded(old, new, match, rules):
        return True
    if _is_quoted_word(old, rules) or _is_renamed_example(old, new, match):
        return True
    if _took_in_its_ending(old, new, match):
        return True
    is_ordinary = _is_ordinary(old, match, words, rules)
    # In another script than the translation's, the new word is another name and no translation.
    is_translated = is_ordinary and rules.target.may_have_written(new.key)
    is_one_name = " " not in old.key or not _ORDINARY_WORDS.fullmatch(old.key)
    if is_one_name and is_near_miss(old.key, new.key):
        # `list` may become `lista`, but a typing mistake is no word of the prose.
        return is_translated and new.key in words.in_prose
    if is_translated or is_phrase(old.key, rules.source):
        return True
    return _differs_in_samples(old.key, new.key)


def _is_ordinary(code: Span, match: Match, words: PageWords, rules: Rules) -> bool:
    """Say whether code is ordinary words, and nothing shows that they are a name."""
    if not _ORDINARY_WORDS.fullmatch(code.key) or code.key in _KEYWORDS:
        return False
    return code.key not in words.in_code and not _is_called_a_name(code, match, rules)


def _took_in_its_ending(old: Span, new: Span, match: Match) -> bool:
    """Say whether an ending that followed the backticks, as in `Point`s, now stands inside them."""
    ending = new.key.removeprefix(old.key)
    return ending != new.key and any(old.text + ending in block.text for block in match.source)


def _is_called_a_name(code: Span, match: Match, rules: Rules) -> bool:
    """Say whether the source has a word such as "function" right before or after some code."""
    if code.key[:1].isupper():
        return False  # it may be a label on the screen, as in "the `Name` field"
    for block in match.source:
        before, found, after = block.text.partition(code.text)
        neighbours = before.split()[-1:] + after.split()[:1] if found else []
        if any(word.rstrip(".,:;)").lower() in rules.source.kinds_of_name for word in neighbours):
            return True
    return False


def is_mistyped(added: Span, match: Match) -> bool:
    """Say whether added code nearly repeats a name that the source marks as code."""
    if not NAME.fullmatch(added.key) or len(added.key) < _LETTERS_OF_A_LONG_NAME:
        return False
    for block in match.source:
        marked = [span.key for span in block.spans if span.kind in ("code", "role")]
        for name in NAME.findall(" ".join(marked)):
            if name.lower() != added.key.lower() and is_near_miss(name, added.key):
                return True
    return False


def is_near_miss(old: str, new: str) -> bool:
    """Say whether a name was mistyped or inflected. A translated one differs in more letters."""
    most_edits = 2 if len(old) >= _LETTERS_OF_A_LONG_NAME else 1
    return Levenshtein.distance(old, new, score_cutoff=most_edits) <= most_edits


def stands_in_prose(code: str, blocks: tuple[Block, ...]) -> bool:
    """Say whether code stands whole among the words, with no stray backtick beside it."""
    pattern = rf"(?<![\w`]){re.escape(code)}(?![\w`])"
    return bool(re.search(pattern, prose_of(blocks), re.ASCII))


def code_of(blocks: tuple[Block, ...]) -> list[str]:
    """Return each piece of inline code in these blocks, without its backticks."""
    return [span.key for span in spans_of(blocks) if span.kind == "code"]


def _is_a_sign(code: Span) -> bool:
    return not any(map(str.isalnum, code.key))


def _leaves_a_trace(match: Match) -> bool:
    """Say whether only the translation has a stray backtick, or a gap where code stood."""
    if prose_of(match.target).count("`") > prose_of(match.source).count("`"):
        return True
    has_a_gap = any(LEFTOVER_SPACE.search(block.text) for block in match.target)
    return has_a_gap and not any(LEFTOVER_SPACE.search(block.text) for block in match.source)


def _is_quoted_word(code: Span, rules: Rules) -> bool:
    """Say whether single backticks only quote a word, as they often do in a catalogue."""
    return rules.format is STRING and code.text[1:-1].replace(" ", "").isalpha()


def _is_other_spelling(old: str, new: str) -> bool:
    """Say whether new code still says all that the old did, or gives its name without the path."""
    old = _STYLE.sub("", unicodedata.normalize("NFKC", old))
    new = _STYLE.sub("", new)
    if old.isalnum() and old.lower() == new.lower():
        return True
    if old.replace("'", '"') == new.replace("'", '"'):
        return True
    if old in (f"'{new}'", f'"{new}"'):
        return "/" in new or " " in new  # any other text now reads as code
    last_part = new.lstrip("./")
    if old.endswith((f".{last_part}", f"/{last_part}")):
        return True
    return old in new and bool(re.search(rf"(?<![\w-]){re.escape(old)}(?![\w-])", new))


def _differs_in_samples(old: str, new: str) -> bool:
    if _PLAIN_ARGUMENTS.sub("()", old) == _PLAIN_ARGUMENTS.sub("()", new):
        return True
    rest = _SAMPLE.sub("", old)
    if not rest or rest == _SAMPLE.sub("", new):
        return True
    return rest != old and bool(_LIST_OF_TEXTS.fullmatch(old) and _LIST_OF_TEXTS.fullmatch(new))


def _is_reworded(old: Span, new: Span, match: Match, rules: Rules) -> bool:
    """Say whether an example was localised, or the sentence now marks another of its words."""
    if differs_in_stand_ins(old.key, new.key) or names_the_language(old.key, new.key, rules):
        return True
    if _SHORTCUT.fullmatch(old.key) and old.key.count("+") == new.key.count("+"):
        return True
    if _is_a_sign(old):  # other code of the passage may still show it
        others = code_of(match.target)
        return sum(old.key in code for code in others) > (old.key in new.key)
    is_other_word = not old.key.startswith(new.key) and not new.key.startswith(old.key)
    return is_other_word and stands_in_prose(new.key, match.source)


def _is_renamed_example(old: Span, new: Span, match: Match) -> bool:
    """Say whether code differs only in names that the translation gives to an example.

    Such a name stands for anything, as `foo` does. Or the passage shows that its examples are
    translated, by replacing a name in several pieces of code.
    """
    if NAME.sub("", old.key) != NAME.sub("", new.key):
        return False
    source_code = set(code_of(match.source))
    target_code = set(code_of(match.target))
    names = zip(NAME.findall(old.key), NAME.findall(new.key), strict=False)
    renamed = [old_name for old_name, new_name in names if old_name != new_name]
    if set(renamed) <= EXAMPLE_NAMES:
        return True
    gone = _names_only_in(source_code, target_code)
    come = _names_only_in(target_code, source_code)
    is_on_purpose = max(gone.values(), default=0) > 1 and max(come.values(), default=0) > 1
    return is_on_purpose and all(name in gone for name in renamed)


def _names_only_in(pieces: set[str], others: set[str]) -> Counter[str]:
    """Count in how many pieces of code each name stands that the other pieces lack."""
    kept = set(NAME.findall(" ".join(others)))
    counts: Counter[str] = Counter()
    for piece in pieces:
        counts.update(set(NAME.findall(piece)) - kept)
    return counts
