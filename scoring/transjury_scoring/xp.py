"""Experience points. They are worked out from the logs each time, so a retry cannot double them."""

PER_TRANSLATION = 10
PER_ENTRY = 15
PER_JUDGMENT = 5


def xp(*, translations: int, entries: int, judgments: int) -> int:
    """Return the points that a person has earned with this many contributions."""
    return PER_TRANSLATION * translations + PER_ENTRY * entries + PER_JUDGMENT * judgments
