"""Where the passages of a document stand in one text. It is stored only to save time."""

from transjury.records.base import Record


class Alignment(Record):
    """The first and last line of each passage, in a document's source or in one translation.

    `[0, 0]` is a passage that the translation lost, and null is one that it joined to another.
    Only the source has `headings`: the heading above each passage.
    """

    lines: tuple[tuple[int, int] | None, ...]
    headings: tuple[str, ...] = ()
