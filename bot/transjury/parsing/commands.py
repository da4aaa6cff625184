"""Finding the slash commands in a comment."""

import re
from difflib import get_close_matches
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from transjury.parsing.quoted_lines import quoted_lines
from transjury.parsing.typed_text import half_width, without_mail_tail

NAMES = (
    "vote",
    "suggest",
    "pairs",
    "tally",
    "translate",
    "why",
    "compare",
    "benchmark",
    "eval",
    "cancel",
    "stats",
    "help",
)

_COMMAND = re.compile(
    r"""
    [ ]{0,3} / (?P<name>[A-Za-z]{1,20})
    (?: [:,.!?]? (?:\s+|$)   # the name ends at a space or the end of the line,
      | :                    # at a colon,
      | (?=[^\x00-\x7f])     # or where a script without spaces begins
    )
    """,
    re.VERBOSE,
)


class Command(NamedTuple):
    name: str
    words: str  # the rest of the command's line
    text: str  # everything up to the next command


def find_commands(body: str) -> list[Command]:
    """Return the commands that start a line outside quotes, code and HTML.

    A misspelt command is returned too, so that its author can be told.
    """
    lines = without_mail_tail(body).split("\n")
    matches = _command_lines(lines)
    commands = []
    for start, end in pairwise([*matches, len(lines)]):
        match = matches[start]
        words = lines[start][match.end() :]
        text = "\n".join([words, *lines[start + 1 : end]])
        commands.append(Command(match["name"].lower(), words.strip(), text.strip()))
    return commands


def without_commands(body: str) -> str:
    """Return a comment without its command lines and its mail tail."""
    lines = without_mail_tail(body).split("\n")
    matches = _command_lines(lines)
    return "\n".join(line for index, line in enumerate(lines) if index not in matches)


def _command_lines(lines: list[str]) -> dict[int, re.Match[str]]:
    """Return the match on each line that holds a command, by the line's index."""
    matches = {}
    for index, line in enumerate(lines):
        match = _match_command(line)
        if match and _is_meant_for_us(match["name"].lower()):
            matches[index] = match
    if matches:
        for index in quoted_lines(lines):
            matches.pop(index, None)
    return matches


def _match_command(line: str) -> re.Match[str] | None:
    if line.startswith("、"):  # what the slash key types while Chinese input is on
        line = "/" + line[1:]
    return _COMMAND.match(half_width(line))


@lru_cache
def _is_meant_for_us(name: str) -> bool:
    """Return whether a name is one of our commands, or a misspelling of one."""
    if name in NAMES:
        return True
    if name.startswith(NAMES):
        return False  # a longer word, such as /benchmarks, belongs to another bot
    return bool(get_close_matches(name, NAMES, cutoff=0.75))
