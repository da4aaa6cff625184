"""Reading `key=value` words, as typed in a comment or on the command line."""

import re
import shlex
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from transjury.records.entries import ENTRY_TYPES, EntryType
from transjury.records.errors import UserError

MAX_WORDS_LENGTH = 2_000
_MOST_NAMES_LISTED = 30
_MOST_CHARACTERS_QUOTED = 80
_TYPOGRAPHY = str.maketrans({"、": ",", "“": '"', "”": '"', "`": None})
_TRUE = ("true", "yes", "on", "1")
_FALSE = ("false", "no", "off", "0")


def plain(text: str) -> str:
    """Return the text with ASCII for full-width and typographic signs, and without backticks."""
    return unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)


def choose(typed: str, valid: Iterable[str], what: str) -> str:
    """Return the valid name that was typed, in any case. Otherwise raise, naming the nearest."""
    by_spelling = {_spelling(name): name for name in valid}
    spelling = _spelling(typed)
    if spelling in by_spelling:
        return by_spelling[spelling]
    problem = f"Unknown {what} '{typed[:_MOST_CHARACTERS_QUOTED]}'."
    if not by_spelling:
        raise UserError(f"{problem} There are none.")
    nearest = get_close_matches(spelling[:_MOST_CHARACTERS_QUOTED], by_spelling, n=1, cutoff=0.5)
    if nearest:
        problem += f" Did you mean '{by_spelling[nearest[0]]}'?"
    names = sorted(by_spelling.values())
    if len(names) > _MOST_NAMES_LISTED:
        names = [*names[:_MOST_NAMES_LISTED], "…"]
    raise UserError(f"{problem} Choose from: {', '.join(names)}.")


def choose_type(typed: str) -> EntryType:
    """Return the entry type that was typed, in the singular or the plural."""
    singular = typed.casefold().removesuffix("s")
    return choose(singular, ENTRY_TYPES, "type")


def parse_words(text: str, keys: Iterable[str]) -> dict[str, str]:
    """Return the value of each key that was given. An error lists every mistake."""
    return _parse_all(_split(text), tuple(keys))


def parse_names_and_words(text: str, keys: Iterable[str]) -> tuple[list[str], dict[str, str]]:
    """Return the words that have no `=`, and the value of each key. Commas separate names too."""
    names = []
    words = []
    for word in _split(text):
        if "=" in word or word.startswith("--"):
            words.append(word)
        else:
            names += as_list(word)
    return names, _parse_all(words, tuple(keys))


def _parse_all(words: Iterable[str], keys: tuple[str, ...]) -> dict[str, str]:
    values: dict[str, str] = {}
    problems: list[str] = []
    for word in words:
        try:
            key, value = _parse_word(word, keys)
        except UserError as error:
            problems += error.problems
            continue
        if key not in values:
            values[key] = value
        elif values[key] != value:
            problems.append(f"'{key}' is given twice, as '{values[key]}' and '{value}'.")
    if problems:
        raise UserError(*problems)
    return values


def as_list(value: str) -> list[str]:
    """Return the items of a list with commas, without blanks and repeats."""
    items = []
    for piece in value.split(","):
        item = piece.strip()
        if item and item not in items:
            items.append(item)
    return items


def as_switch(key: str, value: str) -> bool:
    """Return the value as true or false. `key` is for the error."""
    if value.casefold() in _TRUE:
        return True
    if value.casefold() in _FALSE:
        return False
    raise UserError(f"'{key}' must be true or false, not '{value}'.")


def as_count(key: str, value: str, most: int) -> int:
    """Return the value as a number from 1 to `most`. `key` is for the error."""
    if value.isdecimal() and 1 <= int(value) <= most:
        return int(value)
    raise UserError(f"'{key}' must be a whole number from 1 to {most:,}, not '{value}'.")


def _parse_word(word: str, keys: tuple[str, ...]) -> tuple[str, str]:
    if word.isdecimal() and "n" in keys:  # as in /pairs 3
        return "n", word
    typed_key, _, value = word.partition("=")
    key = choose(typed_key.lstrip("-"), keys, "option")
    if not value:
        raise UserError(f"'{key}' needs a value, as in {key}=VALUE.")
    return key, value


def _split(text: str) -> list[str]:
    """Split the text into `key=value` words. Quotation marks keep a value with spaces whole."""
    if len(text) > MAX_WORDS_LENGTH:
        raise UserError(f"A command can be at most {MAX_WORDS_LENGTH:,} characters long.")
    text = " ".join(plain(text).split())
    # A comma before a key separates two words, as in "a=1, b=2".
    text = re.sub(r" ?[,;] ?(?=[\w-]+ ?=)", " ", text)
    # Any other space around "=" or "," is inside a word, as in "a = 1, 2".
    text = re.sub(r" ?([=,]) ?(?![\w-]+ ?=)", r"\1", text)
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    lexer.escape = ""
    try:
        return [word.rstrip(",;。") for word in lexer]
    except ValueError:
        raise UserError("A quotation mark is opened and never closed.") from None


def _spelling(name: str) -> str:
    """Return a name without its differences of case, width and word separator."""
    return re.sub(r"[\s_]+", "-", plain(name).strip().casefold())
