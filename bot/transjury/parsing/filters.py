"""Reading the words `type=`, `domain=` and `difficulty=` of a command."""

from collections.abc import Callable, Collection, Mapping

from transjury.parsing.words import as_list, choose, choose_type
from transjury.records.entries import DIFFICULTIES
from transjury.records.entry_filter import EntryFilter
from transjury.records.errors import UserError


def parse_entry_filter(words: Mapping[str, str], domains: Collection[str]) -> EntryFilter:
    """Return the filter that a command's words ask for, or raise an error with every mistake.

    Each word takes one value, a list of values, or `all`.
    """
    problems: list[str] = []

    def read(key: str, choose_value: Callable[[str], str]) -> tuple[str, ...]:
        typed = words.get(key, "all")
        if typed.casefold() == "all":
            return ()
        try:
            # A value of commas alone is refused, since an empty list would allow everything.
            return tuple(choose_value(value) for value in as_list(typed) or [typed])
        except UserError as error:
            problems.extend(error.problems)
            return ()

    entry_filter = EntryFilter(
        types=read("type", choose_type),
        domains=read("domain", lambda typed: choose(typed, domains, "domain")),
        difficulties=read("difficulty", lambda typed: choose(typed, DIFFICULTIES, "difficulty")),
    )
    if problems:
        raise UserError(*problems)
    return entry_filter
