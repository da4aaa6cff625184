"""Small functions on plain text."""

import re
import unicodedata
from collections.abc import Sequence

# Stands in prose where math, code or a role was, so that the words on either side stay apart.
HOLE = "\ufffc"
EXCERPT_LENGTH = 80
_ACCENTS = re.compile(r"[\u0300-\u036f\u064b-\u065f]")
# A curly apostrophe, and the Arabic letters that are often typed for Persian ones.
_LOOKALIKES = (("’", "'"), ("ي", "ی"), ("ك", "ک"))
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def composed(text: str) -> str:
    """Return the text in Unicode's composed form (NFC).

    Unicode can write "é" as one character, or as "e" and an accent. No reader sees a difference,
    so texts are composed before they are compared. They are stored as they were written.
    """
    return unicodedata.normalize("NFC", text)


def unaccented(text: str) -> str:
    """Return the text without accents, and with one spelling for letters that look the same."""
    if text.isascii():
        return text
    plain = composed(_ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    for typed, usual in _LOOKALIKES:
        plain = plain.replace(typed, usual)
    return plain


def with_plain_line_ends(text: str) -> str:
    """Return the text with each Windows or old Mac line ending replaced by a line feed."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def folded(text: str) -> str:
    """Return the text without its differences of case, width, apostrophe and spacing."""
    # These two steps give the form NFKC, and are several times as quick as asking for it.
    plain = composed(unicodedata.normalize("NFKD", text))
    plain = plain.casefold().replace("’", "'")
    return "".join(plain.split())


def excerpt(text: str, most: int = EXCERPT_LENGTH) -> str:
    """Return the start of a text, on one line, with control characters spelled out."""
    start = text[: 20 * most].replace(HOLE, "…")
    line = " ".join(start.split())
    line = _CONTROL.sub(_spelled_out, line)
    if len(line) <= most:
        return line
    return line[: most - 1] + "…"


def name_some(names: Sequence[str], most: int = 5) -> str:
    """Return the first few names, and how many more there are."""
    named = ", ".join(names[:most])
    if len(names) > most:
        return f"{named} and {len(names) - most:,} more"
    return named


def _spelled_out(control: re.Match[str]) -> str:
    return ascii(control[0]).strip("'")
