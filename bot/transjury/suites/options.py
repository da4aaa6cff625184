"""Which cases to run, and under which instructions."""

from dataclasses import dataclass
from typing import NamedTuple

from transjury.parsing.words import as_list, choose, parse_words
from transjury.records.errors import UserError
from transjury.store import Store
from transjury.suites.cases import PROVIDERS, Case
from transjury.suites.folder import Suite
from transjury.suites.instructions import OWN, Instruction

MAX_COMPARED = 6  # columns that still fit a comment


@dataclass(frozen=True)
class Filters:
    """A case must match one name of each list that is not empty."""

    cases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    providers: tuple[str, ...] = ()


class EvalOptions(NamedTuple):
    suite: Suite
    cases: list[Case]
    instructions: list[Instruction]


def parse_eval(words: str, store: Store) -> EvalOptions:
    """The words after `/eval`, checked against the benchmark's suite."""
    given = parse_words(words, ("case", "tag", "provider", "instruction"))
    names = {key: tuple(as_list(value)) for key, value in given.items()}
    if empty := [key for key in names if not names[key]]:
        raise UserError(*(f"'{key}' needs a value, as in {key}=VALUE." for key in empty))
    suite = Suite(store.suite_folder)
    filters = Filters(names.get("case", ()), names.get("tag", ()), names.get("provider", ()))
    instructions = [suite.instruction(name) for name in names.get("instruction", ())]
    return EvalOptions(suite, select(suite, filters), compared(instructions))


def select(suite: Suite, filters: Filters) -> list[Case]:
    """The valid cases that match. Matching none is a mistake, so it cannot pass for success."""
    try:
        return _matching(suite.cases, filters)
    except UserError as error:
        raise UserError(*error.problems, *suite.problems) from None


def compared(instructions: list[Instruction]) -> list[Instruction]:
    distinct = list(dict.fromkeys(instructions))
    if len({instruction.name.casefold() for instruction in distinct}) < len(distinct):
        raise UserError("Two of the instructions have the same name; rename one file.")
    if len(distinct) > MAX_COMPARED:
        raise UserError(f"At most {MAX_COMPARED} instructions can be compared at once.")
    return distinct or [OWN]


def _matching(cases: list[Case], filters: Filters) -> list[Case]:
    if not cases:
        raise UserError("The suite has no valid case.")
    ids = _chosen(filters.cases, {case.id for case in cases}, "case")
    tags = _chosen(filters.tags, {tag for case in cases for tag in case.tags}, "tag")
    providers = _chosen(filters.providers, set(PROVIDERS), "provider")
    matching = [
        case
        for case in cases
        if (not ids or case.id in ids)
        and (not tags or not tags.isdisjoint(case.tags))
        and (not providers or case.provider in providers)
    ]
    if not matching:
        raise UserError("No case matches all of the filters.")
    return matching


def _chosen(typed: tuple[str, ...], valid: set[str], what: str) -> set[str]:
    return {name if name in valid else choose(name, valid, what) for name in typed}
