"""Which cases to run, and under which instructions."""

from dataclasses import dataclass
from typing import NamedTuple

from transjury.parsing.words import as_list, choose, parse_words
from transjury.records.errors import UserError
from transjury.store import Store
from transjury.suites.cases import PROVIDERS, Case
from transjury.suites.folder import Suite
from transjury.suites.instructions import OWN, Instruction

MAX_COMPARED = 6  # this many columns still fit a comment


@dataclass(frozen=True)
class CaseFilter:
    """The names that were typed. A case must match one name of each list that is not empty."""

    cases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    providers: tuple[str, ...] = ()


class EvalOptions(NamedTuple):
    """What one run of a suite does: each of the cases, under each of the instructions."""

    suite: Suite
    cases: list[Case]
    instructions: list[Instruction]


def parse_eval(words: str, store: Store) -> EvalOptions:
    """Read the words after `/eval`, and check them against the benchmark's suite."""
    given = parse_words(words, ("case", "tag", "provider", "instruction"))
    names = {key: tuple(as_list(value)) for key, value in given.items()}
    problems = [f"'{key}' needs a value, as in {key}=VALUE." for key in names if not names[key]]
    if problems:
        raise UserError(*problems)

    suite = Suite(store.suite_folder)
    instructions = [suite.instruction(name) for name in names.get("instruction", ())]
    wanted = CaseFilter(names.get("case", ()), names.get("tag", ()), names.get("provider", ()))
    return EvalOptions(suite, select_cases(suite, wanted), instructions_to_run(instructions))


def select_cases(suite: Suite, wanted: CaseFilter) -> list[Case]:
    """Return the valid cases that match. No match is an error, so it cannot look like a pass."""
    try:
        return _matching_cases(suite.cases, wanted)
    except UserError as error:
        # The case that was meant may be in one of the invalid files.
        raise UserError(*error.problems, *suite.problems) from None


def instructions_to_run(instructions: list[Instruction]) -> list[Instruction]:
    """Return each of the instructions once. With none given, each case runs under its own."""
    distinct = list(dict.fromkeys(instructions))
    names = {instruction.name.casefold() for instruction in distinct}
    if len(names) < len(distinct):
        raise UserError("Two of the instructions have the same name; rename one file.")
    if len(distinct) > MAX_COMPARED:
        raise UserError(f"At most {MAX_COMPARED} instructions can be compared at once.")
    return distinct or [OWN]


def _matching_cases(cases: list[Case], wanted: CaseFilter) -> list[Case]:
    if not cases:
        raise UserError("The suite has no valid case.")
    all_tags: set[str] = set()
    for case in cases:
        all_tags.update(case.tags)
    ids = _valid_names(wanted.cases, {case.id for case in cases}, "case")
    tags = _valid_names(wanted.tags, all_tags, "tag")
    providers = _valid_names(wanted.providers, set(PROVIDERS), "provider")

    if ids:
        cases = [case for case in cases if case.id in ids]
    if tags:
        cases = [case for case in cases if tags.intersection(case.tags)]
    if providers:
        cases = [case for case in cases if case.provider in providers]
    if not cases:
        raise UserError("No case matches all of the filters.")
    return cases


def _valid_names(typed: tuple[str, ...], valid: set[str], what: str) -> set[str]:
    """Return the valid name for each that was typed, or raise an error with the nearest one."""
    names = set()
    for name in typed:
        # Two tags may differ only in case, so an exact match comes first.
        names.add(name if name in valid else choose(name, valid, what))
    return names
