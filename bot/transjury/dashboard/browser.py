"""The entry browser's data files: an index, and what is loaded only when it is needed."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic_core import to_json

from transjury.dashboard.browser_documents import describe_passages
from transjury.dashboard.browser_entries import (
    COLUMNS,
    SHOWN_METRICS,
    EntryDescriber,
    Row,
    words_to_search,
)
from transjury.dashboard.browser_votes import VoteDescriber
from transjury.dashboard.facts import MISSABLE_METRICS, Facts
from transjury.dashboard.profiles import Profile
from transjury.dashboard.rendering import direction
from transjury.records.entries import DIFFICULTIES, ENTRY_TYPES, Entry
from transjury_scoring.documents.differences import ADDRESS

PART_SIZE = 100  # entries in each file of details

# What the reader can filter by, besides each missed metric and each kind of fault.
_TAGS = [
    ("fault", "A fault"),
    ("warning", "A warning"),
    ("votes", "Votes"),
    ("voted", "Votes, also those outside the ratings"),
    ("judged", "A model-judged score"),
    ("people", "A translation by a person"),
    ("stale", "Only stale outputs"),
]


class Menu(NamedTuple):
    """One filter on the page. `everything` is the text of the option that filters nothing."""

    name: str
    label: str
    everything: str
    options: list[tuple[str, str]]  # each option's value and text


class BrowserPage(NamedTuple):
    """What `entries.html` needs: the settings for its scripts, and its filters."""

    settings: dict[str, object]
    menus: list[Menu]


def write_browser_data(
    facts: Facts, systems: list[Profile], folder: Path, build: str, repository: str | None
) -> BrowserPage:
    """Write the data files into a new folder, and return what the page itself needs."""
    folder.mkdir()
    # The longest types come first: there are fewest of them, and most goes wrong there.
    entries = sorted(facts.corpus.entries.values(), key=lambda each: -ENTRY_TYPES.index(each.type))
    votes = VoteDescriber(facts, systems)
    describer = EntryDescriber(facts, systems, votes)
    _write_script(folder, build, "index", _rows_and_parts(describer, entries, folder, build))
    _write_script(folder, build, "words", (words_to_search(facts, entry) for entry in entries))
    for position, entry in enumerate(entries):
        if entry.has_passages:
            # A document is large, so its passages have a file of their own.
            passages = describe_passages(facts, entry, votes)
            _write_script(folder, build, f"document-{position}", passages)
    for system in systems:
        positions = describer.positions_by_tag(system)
        _write_script(folder, build, f"system-{system.place}", positions.items())

    languages = facts.corpus.config.language_pair.model_dump()
    settings: dict[str, object] = {
        "build": build,
        "repository": repository,
        "columns": COLUMNS,
        "address_pattern": ADDRESS.pattern,
        "part_size": PART_SIZE,
        "languages": languages,
        "directions": {side: direction(code) for side, code in languages.items()},
        "checks": {metric.name: metric.miss_label.lower() for metric in MISSABLE_METRICS},
        "metrics": [(each.name, each.short_label, each.is_share) for each in SHOWN_METRICS],
        "systems": [_system_settings(system) for system in systems],
    }
    return BrowserPage(settings, _menus(entries, systems))


def _rows_and_parts(
    describer: EntryDescriber, entries: list[Entry], folder: Path, build: str
) -> Iterator[Row]:
    """Yield the rows of the index, and write their details on the way, so that few are held."""
    for start in range(0, len(entries), PART_SIZE):
        part = []
        for position, entry in enumerate(entries[start : start + PART_SIZE], start):
            row, details = describer.describe(entry, position)
            part.append(details)
            yield row
        _write_script(folder, build, f"part-{start // PART_SIZE}", part)


def _write_script(folder: Path, build: str, name: str, items: Iterable[object]) -> None:
    """Write a script that hands a list to the page. A page opened from disk cannot fetch JSON."""
    with (folder / f"{name}.js").open("wb") as script:
        script.write(b"receive(%b,%b,[" % (to_json(build), to_json(name)))
        for item in items:
            script.write(to_json(item) + b",\n")
        script.write(b"]);\n")


def _system_settings(system: Profile) -> dict[str, object]:
    return {"id": system.id, "name": system.name, "page": system.page, "floor": system.is_floor}


def _menus(entries: list[Entry], systems: list[Profile]) -> list[Menu]:
    system_options = []
    fault_kinds: set[str] = set()
    for system in systems:
        text = f"{system.name} (floor)" if system.is_floor else system.name
        system_options.append((system.id, text))
        fault_kinds.update(system.overall.scores.faults)

    tag_options = list(_TAGS)
    for metric in MISSABLE_METRICS:
        tag_options.append((metric.name, metric.miss_label))
    for kind in sorted(fault_kinds):
        tag_options.append((f"fault:{kind}", f"Fault: {kind.replace('_', ' ')}"))

    domains = sorted({entry.domain for entry in entries})
    return [
        Menu("type", "Type", "Any type", _plain_options(ENTRY_TYPES)),
        Menu("domain", "Domain", "Any domain", _plain_options(domains)),
        Menu("difficulty", "Difficulty", "Any difficulty", _plain_options(DIFFICULTIES)),
        Menu("system", "System", "Any system", system_options),
        Menu("show", "With", "Anything", tag_options),
    ]


def _plain_options(values: Iterable[str]) -> list[tuple[str, str]]:
    return [(value, value) for value in values]
