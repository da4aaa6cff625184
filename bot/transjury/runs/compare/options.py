"""The words of `/compare`, checked against the benchmark. Cheap, and imports no SDK."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from transjury.analysis.corpus import Corpus
from transjury.parsing.filters import parse_entry_filter
from transjury.parsing.words import as_count, as_switch, parse_names_and_words
from transjury.records.entries import Entry
from transjury.records.entry_filter import ALL_ENTRIES, EntryFilter
from transjury.records.errors import UserError, collecting
from transjury.runs.compare.names import (
    NamedSystem,
    Runnable,
    Stored,
    is_retired,
    join_names,
    read_system,
)
from transjury.runs.options import MAX_CALLS, MAX_SYSTEMS, Options, check_options
from transjury.runs.prompt_fit import fit_to_prompts
from transjury.runs.pull_request import read_changes
from transjury.runs.sampling import sample

_KEYS = ("type", "domain", "n", "judge", "dry-run")
_MOST_NAMED = 10


@dataclass(frozen=True)
class CompareOptions:
    """What a comparison is asked to do. `run` makes the outputs that are missing.

    `systems` starts with production, if there is one. `judge` is None if it was not given.
    """

    systems: tuple[NamedSystem, ...]
    entry_filter: EntryFilter
    n: int | None
    judge: bool | None
    run: Options


def parse_compare(words: str, corpus: Corpus) -> CompareOptions:
    """Read a command's words, or raise an error with every mistake in them."""
    config = corpus.config
    names, given = parse_names_and_words(words, _KEYS)
    domains = {*config.domains, *(entry.domain for entry in corpus.entries.values())}

    problems: list[str] = []
    entry_filter = ALL_ENTRIES
    count = None
    judge = None
    with collecting(problems):
        systems = _read_systems(corpus, join_names(corpus, names))
    with collecting(problems):
        entry_filter = parse_entry_filter(given, domains)
    with collecting(problems):
        if "n" in given:
            count = as_count("n", given["n"], MAX_CALLS)
    with collecting(problems):
        if "judge" in given:
            judge = as_switch("judge", given["judge"])
    with collecting(problems):
        dry_run = as_switch("dry-run", given.get("dry-run", "false"))
    if problems:
        raise UserError(*problems)

    prompts = [system.prompt for system in systems if isinstance(system, Runnable)]
    entry_filter = fit_to_prompts(entry_filter, prompts, corpus.entries.values())
    entries = _comparable_entries(corpus, systems, entry_filter)
    documents = [entry for entry in entries if entry.type == "document"]
    if documents and "type" not in given:
        # Whoever has added documents wants the answer and the price for them.
        entries = documents
        entry_filter = replace(entry_filter, types=("document",))
    run = Options(
        words=" ".join(words.split()),
        grid=tuple((one.model, one.prompt) for one in systems if isinstance(one, Runnable)),
        floors=(),
        entries=tuple(sample(entries, count or len(entries))),
        repeats=1,
        batch=False,
        judge=False,  # a comparison asks the judge itself, because it can do without
        dry_run=dry_run,
        changes=read_changes({}, config),
        baselines={},
    )
    check_options(run, corpus.store, config)
    return CompareOptions(tuple(systems), entry_filter, count, judge, run)


def _read_systems(corpus: Corpus, names: Sequence[str]) -> list[NamedSystem]:
    """Return production and the named systems, each once."""
    if len(names) > MAX_SYSTEMS:
        raise UserError(f"That is {len(names)} systems; one command can compare {MAX_SYSTEMS}.")
    production = corpus.config.production
    systems = []
    problems: list[str] = []
    if production:
        try:
            systems.append(read_system(corpus, production))
        except UserError as error:
            problems.append(f"production in config.yaml: {error}")
    for name in names:
        with collecting(problems):
            system = read_system(corpus, name)
            if system in systems:
                continue
            if is_retired(corpus, name, system):
                raise UserError(f"'{name}' is retired. Take it off 'retired' in config.yaml first.")
            systems.append(system)
    if problems:
        raise UserError(*problems)
    if len(systems) < 2:
        raise _too_few_systems(corpus)
    return systems


def _too_few_systems(corpus: Corpus) -> UserError:
    production = corpus.config.production
    if production:
        problem = f"Name a system to compare with {production}, which is in production."
    else:
        problem = "Name two different systems, or name one and set 'production' in config.yaml."
    problem += " A system is model:prompt, as in claude:default, or an imported name."
    stored = sorted(
        corpus.names[each.id] for each in corpus.systems.values() if each.kind != "floor"
    )
    if stored:
        problem += f" This benchmark has {', '.join(stored[:_MOST_NAMED])}"
        problem += " and more." if len(stored) > _MOST_NAMED else "."
    return UserError(problem)


def _comparable_entries(
    corpus: Corpus, systems: Sequence[NamedSystem], entry_filter: EntryFilter
) -> list[Entry]:
    """Return the entries on which the systems can meet.

    A stored system cannot be run on more entries, so nothing is paid for one that none of them has.
    """
    entries = entry_filter.select(one for one in corpus.entries.values() if not one.deleted)
    asked = entry_filter.describe()
    if not entries:
        raise UserError(f"No entry has {asked}." if asked else "The benchmark has no entries yet.")
    stored = [system.id for system in systems if isinstance(system, Stored)]
    if not stored:
        return entries

    # If no system can be run, an entry needs two stored outputs to make a pair.
    needed = 2 if len(stored) == len(systems) else 1
    comparable = []
    with_an_entry: set[str] = set()
    for entry in entries:
        present = {output.system for output in corpus.outputs.get(entry.id, ())}
        present.intersection_update(stored)
        if len(present) >= needed:
            comparable.append(entry)
            with_an_entry |= present
    left_out = [corpus.names[system] for system in stored if system not in with_an_entry]
    if left_out:
        place = f" with {asked}" if asked else ""
        raise UserError(
            f"No entry{place} has been translated by {left_out[0]} and can be by another of "
            "these systems. Import outputs for the same entries."
        )
    return comparable
