"""One spelling for texts that look the same."""

import unicodedata


def composed(text: str) -> str:
    """Return the text in Unicode's composed form (NFC).

    Unicode can write "é" as one character, or as "e" and an accent. No reader sees a difference,
    so texts are composed before they are compared. They are stored as they were written.
    """
    return unicodedata.normalize("NFC", text)
