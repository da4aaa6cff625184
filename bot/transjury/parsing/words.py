"""`key=value` words, as typed in a comment or on the command line."""

import re
import shlex
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from transjury.records.entries import ENTRY_TYPES, EntryType
from transjury.records.errors import UserError

MAX_WORDS_LENGTH = 2_000
_TYPOGRAPHY = str.maketrans({"、": ",", "“": '"', "”": '"', "`": None})
_SWITCH = {"true": True, "yes": True, "on": True, "1": True}
_SWITCH |= {"false": False, "no": False, "off": False, "0": False}


def plain(text: str) -> str:
    """Full-width letters and punctuation as their ASCII twins."""
    return unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)


def choose(typed: str, valid: Iterable[str], what: str) -> str:
    """The valid name that was typed, in any case, or an error with the nearest one."""
    by_spelling = {_spelling(name): name for name in valid}
    if (name := by_spelling.get(_spelling(typed))) is not None:
        return name
    message = f"Unknown {what} '{typed[:80]}'."
    for near in get_close_matches(_spelling(typed)[:80], by_spelling, n=1, cutoff=0.5):
        message += f" Did you mean '{by_spelling[near]}'?"
    names = sorted(by_spelling.values())
    listed = ", ".join(names[:30]) + (", …" if len(names) > 30 else "")
    raise UserError(f"{message} Choose from: {listed}." if names else f"{message} There are none.")


def choose_type(typed: str) -> EntryType:
    """An entry type, in the singular or the plural."""
    return choose(typed.casefold().removesuffix("s"), ENTRY_TYPES, "type")


def parse_words(text: str, keys: Iterable[str]) -> dict[str, str]:
    """The value of each key given. Every mistake is reported, not only the first."""
    if len(text) > MAX_WORDS_LENGTH:
        raise UserError(f"A command can be at most {MAX_WORDS_LENGTH:,} characters long.")
    keys = tuple(keys)
    values: dict[str, str] = {}
    problems: list[str] = []
    for word in _split(text):
        is_count = word.isdecimal() and "n" in keys  # as in /pairs 3
        typed_key, _, value = (f"n={word}" if is_count else word).partition("=")
        try:
            key = choose(typed_key.lstrip("-"), keys, "option")
        except UserError as error:
            problems += error.problems
            continue
        if not value:
            problems.append(f"'{key}' needs a value, as in {key}=VALUE.")
        elif values.setdefault(key, value) != value:
            problems.append(f"'{key}' is given twice, as '{values[key]}' and '{value}'.")
    if problems:
        raise UserError(*problems)
    return values


def as_list(value: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, value.split(",")))))


def as_switch(key: str, value: str) -> bool:
    if (switch := _SWITCH.get(value.casefold())) is None:
        raise UserError(f"'{key}' must be true or false, not '{value}'.")
    return switch


def as_count(key: str, value: str, most: int) -> int:
    if not (value.isdecimal() and 1 <= int(value) <= most):
        raise UserError(f"'{key}' must be a whole number from 1 to {most:,}, not '{value}'.")
    return int(value)


def _split(text: str) -> list[str]:
    spaced = " ".join(plain(text).split())
    # "a=1, b=2" separates two words; "a=1, 2" continues a list.
    spaced = re.sub(r" ?[,;] ?(?=[\w-]+ ?=)", " ", spaced)
    lexer = shlex.shlex(re.sub(r" ?([=,]) ?(?![\w-]+ ?=)", r"\1", spaced), posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    try:
        return [word.rstrip(",;。") for word in lexer]
    except ValueError:
        raise UserError("A quotation mark is opened and never closed.") from None


def _spelling(name: str) -> str:
    return re.sub(r"[\s_]+", "-", plain(name).strip().casefold())
