"""Words in code that are meant for the reader, so that a translator may translate them."""

import re
from collections import Counter

from transjury_scoring.checks.rules import Rules
from transjury_scoring.languages import Language

EXAMPLE_NAMES = frozenset({"foo", "bar", "baz", "qux", "spam", "eggs"})
# What the reader is to fill in: `<name>`, `your-api-key` or `path/to/file`.
_STAND_IN = re.compile(
    r"(?<![\w<])<[^\W\d][\w -]*>(?!.*</)|(?<=[ /])\[[^\W\d][\w -]+(?:\.\.\.)?\]"
    r"|\b(?:your|my)[-_ ][\w-]+|/?path/to/[\w/-]+|(?<= /)path\b",
    re.IGNORECASE,
)
# The example follows at once, or within the clause that "e.g." opens.
_FOR_EXAMPLE = re.compile(
    r"(?:example|such as|like)[,:]? ['\"‘“+]?$|(?:\be\.?g\b\.?|example:)[^.;)]*$", re.IGNORECASE
)
_OWN_HOST = re.compile(r"\w+://(?:[\w-]+\.)*(?:domain\.|(?:my|your)-?(?:site|domain|app|server))")
_EXAMPLE_HOST = re.compile(r"\w+://(?:[\w-]+\.)*example\.(?:com|org|net)\b")
_WORDS_ONLY = re.compile(r"[^\W\d_]+(?:,? [^\W\d_]+)+[.!?:]?")
_TITLE = re.compile(r"\W?[A-Z][a-z]+:? [A-Za-z]{2,}\b(?![(.=])")
# Each is several words, of which the first has a capital.
_VALUE_IN_YAML = r"(?<=: )[^\w\x00-\x7f]* ?[A-Z][a-z-]+ \w[\w .,'-]*$"  # an emoji may come first
_PRINTED_LABEL = r"(?<![\w.-])[A-Z][a-z]+(?: [A-Za-z]+){0,20} [a-z]+(?=$|[:.!])"
_LABEL = re.compile(f"{_VALUE_IN_YAML}|{_PRINTED_LABEL}")
_OPTIONAL_PARAMETER = re.compile(r"\w ?\[, ?\w")
# A comment of any language, or an arrow that points at something.
_REMARK = re.compile(r"(?:^|\s)(?:#|//|--|<-+|-+>|[←→])\s.*")
# The words between two tags, or a final semicolon.
_INCIDENTAL = re.compile(r"(?<=>)[^<>{}]+(?=</)|;\s*$")
_SIGN_OF_CODE = re.compile(
    r"\w[(\[]|\w ?=|[{};]\s*$| --?[a-z]"
    r"|^\s*(?:import|from|return|sudo|pip|npm|npx|yarn|git|cd|cp|docker|python3?|\$|>>>) "
)
_SENTENCE = re.compile(r"\W*(?:\d+\. )?[A-Z][a-z]+:?(?: [a-z]+\b,?){2}|[^<>]*(?: [a-z]+,?){6}")
_STRING_OR_COMMENT = re.compile(r"""'[^'\n]*'|"[^"\n]*"|`[^`\n]*`|(?:#|//) .*""")
_PART = re.compile(r"[^\W_]+")
# Two letters that are no word of a sentence, as "is" is in `x is None`.
_LANGUAGE_CODE = re.compile(r"(?<![a-z])(?<!\w )[a-z]{2}(?![a-z])")
_LONGEST_SUBTAG = 4
_REACH_OF_AN_EXAMPLE = 30  # characters
_SEVERAL_WORDS = re.compile(r"[A-Za-z]{2} [a-z]+ [A-Za-z]{2}")
_FOREIGN_LETTER = re.compile(r"[^\W\x00-\x7f]")
_PLAIN_WORD = re.compile(r"[^\W\d_]+")


def differs_in_stand_ins(old: str, new: str) -> bool:
    """Say whether two pieces of code are the same but for what the reader is to fill in."""
    first, *others = _STAND_IN.split(old.strip())
    new = new.strip()
    if not others or not new.startswith(first) or not new.endswith(others[-1]):
        return False
    return all(piece in new for piece in others)


def names_the_language(old: str, new: str, rules: Rules) -> bool:
    """Say whether an example names the translation's language where it named another."""
    old_parts = Counter(_PART.findall(old.lower()))
    new_parts = Counter(_PART.findall(new.lower()))
    lost = set(old_parts - new_parts)
    gained = set(new_parts - old_parts)
    if not lost or gained.isdisjoint(rules.target.tags):
        return False
    other_codes = _LANGUAGE_CODE.findall(old.lower())
    if lost.isdisjoint(rules.source.tags) and lost.isdisjoint(other_codes):
        return False
    # Any other change must be a language's code, a region or a script, such as "BR" or "Hans".
    others = (lost - rules.source.tags) | (gained - rules.target.tags)
    return all(len(part) <= _LONGEST_SUBTAG for part in others)


def is_example(piece: str, text: str) -> bool:
    """Say whether a text brings something in with words such as "for example"."""
    before, _, _ = text.partition(piece)
    return bool(_FOR_EXAMPLE.search(before[-_REACH_OF_AN_EXAMPLE:]))


def is_sample_address(address: str, text: str) -> bool:
    """Say whether a text gives an address only to show what one looks like."""
    if _EXAMPLE_HOST.match(address) and address in text.split():
        return True
    return is_example(address, text) or bool(_OWN_HOST.match(address))


def is_phrase(code: str, language: Language) -> bool:
    """Say whether code is words for the reader: a message, a button's label or a signature."""
    if _OPTIONAL_PARAMETER.search(code) or _TITLE.match(code):
        return True
    if not _WORDS_ONLY.fullmatch(code):
        return False
    words = code.split()
    return len(words) > 2 and not language.common_words.isdisjoint(words)


def may_be_translated(old: str, new: str, *, has_language: bool) -> bool:
    """Say whether a line of an example may have changed only in its words for the reader.

    A fence that names no language also holds diagrams, messages and prose.
    """
    if old == new or differs_in_stand_ins(old, new):
        return True
    if old.strip() and _INCIDENTAL.sub("", old) == _INCIDENTAL.sub("", new):
        return True
    if "".join(old.split()) + ";" == "".join(new.split()):
        return True
    code = _REMARK.sub("", old)
    if code != old and code.split() == _REMARK.sub("", new).split():
        return True
    if _SENTENCE.match(old) and not old.rstrip().endswith((";", "{")):
        return True
    if _differs_in_a_label(old, new):
        return True
    if has_language:
        return False
    if _SEVERAL_WORDS.search(old) and _FOREIGN_LETTER.search(new):
        return True
    return not looks_like_code(old) and bool(_PLAIN_WORD.search(old))


def _differs_in_a_label(old: str, new: str) -> bool:
    """Say whether words such as "Build the site" changed, and the rest of the line did not."""
    label = _LABEL.search(old)
    if label is None or not new:
        return False
    if new.count(": ") > old.count(": ") > 0:
        return False  # YAML reads a second colon as another key
    return new.startswith(old[: label.start()]) and new.endswith(old[label.end() :])


def looks_like_code(text: str) -> bool:
    return any(_SIGN_OF_CODE.search(line) for line in text.split("\n"))


def without_text(code: str) -> str:
    """Return code without its strings and comments."""
    return _STRING_OR_COMMENT.sub("", code)
