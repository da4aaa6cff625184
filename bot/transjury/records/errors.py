"""Mistakes that the person who made them can put right."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_MOST_REPEATS = 3
_MOST_LINES = 30


class UserError(Exception):
    """A list of problems that is shown to the user, with no traceback.

    The problems are plain text, so escape them before posting them.
    """

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


class DamagedFileError(UserError):
    """A stored file that does not match its model. Each problem names the file and line."""


@contextmanager
def collecting(problems: list[str]) -> Iterator[None]:
    """Add the problems that the block raises to a list, and go on after the block."""
    try:
        yield
    except UserError as error:
        problems.extend(error.problems)


def group_problems(found: Iterable[tuple[str, str]]) -> list[str]:
    """Return a short list of lines for (place, message) pairs.

    A message that occurs in many places is listed once, with its first place and a count.
    """
    places_by_message: dict[str, list[str]] = {}
    for place, message in found:
        places_by_message.setdefault(message, []).append(place)
    lines = []
    for message, places in places_by_message.items():
        if len(places) <= _MOST_REPEATS:
            lines += [f"{place}: {message}" for place in places]
        else:
            lines.append(f"{places[0]}: {message} (The same in {len(places) - 1:,} more places.)")
    if len(lines) > _MOST_LINES:
        return [*lines[:_MOST_LINES], f"There are {len(lines) - _MOST_LINES:,} more problems."]
    return lines
