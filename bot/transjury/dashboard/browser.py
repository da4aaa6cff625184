"""The entry browser's data: an index, each system's filters, and the details in parts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from pydantic_core import to_json

from transjury.dashboard.facts import Facts, Text
from transjury.dashboard.profiles import Profile
from transjury.records.entries import DIFFICULTIES, ENTRY_TYPES, Entry
from transjury.records.judgments import Judgment, Side
from transjury.records.scores import Scores
from transjury_scoring.text import composed

PART_SIZE = 100
_COLUMNS = ("id", "type", "domain", "difficulty", "source")
_COLUMNS_UNLESS_HIDDEN = ("reference", "texts", "votes", "tags")

# What the reader can filter by, besides each kind of fault.
TAGS = {
    "fault": "A fidelity fault",
    "votes": "Votes",
    "judged": "A model-judged score",
    "people": "A translation by a person",
    "glossary": "A glossary term missed",
    "exact": "No exact match",
    "directive_balance": "Directives out of balance",
    "fence_consistency": "Inconsistent fences",
    "code_block_integrity": "A changed code block",
    "fullwidth_punctuation": "Punctuation off style",
    "directive_spacing": "Directive spacing off style",
}
_CHECKS = tuple(name for name in TAGS if name in Scores.__dataclass_fields__)

Row = tuple[object, ...]
Menu = tuple[str, str, str, list[tuple[str, str]]]  # name, label, "all" option, other options


class BrowserPage(NamedTuple):
    settings: dict[str, object]
    menus: list[Menu]


def write_browser_data(
    facts: Facts, systems: list[Profile], folder: Path, build: str, repository: str | None
) -> BrowserPage:
    def write(name: str, items: Iterable[object]) -> None:
        """A script that hands over a list, written item by item."""
        with (folder / f"{name}.js").open("wb") as script:
            script.write(b"receive(%b,%b,[" % (to_json(build), to_json(name)))
            script.writelines(to_json(item) + b",\n" for item in items)
            script.write(b"]);\n")

    def rows() -> Iterator[Row]:
        """The index's rows, writing their details along the way."""
        for part, start in enumerate(range(0, len(entries), PART_SIZE)):
            rows, details = zip(*map(index.add, entries[start : start + PART_SIZE]), strict=True)
            write(f"part-{part}", details)
            yield from rows

    folder.mkdir()
    # Paragraphs first: there are fewest of them, and most goes wrong there.
    entries = sorted(facts.corpus.entries.values(), key=lambda e: -ENTRY_TYPES.index(e.type))
    index = _Index(facts, systems)
    write("index", rows())
    for system in systems:
        write(f"system-{system.place}", index.by_system[system.id].items())
    settings: dict[str, object] = {
        "build": build,
        "repository": repository,
        "columns": (*_COLUMNS, *_COLUMNS_UNLESS_HIDDEN, "issue"),
        "part_size": PART_SIZE,
        "languages": facts.corpus.config.language_pair.model_dump(),
        "checks": {name: TAGS[name].lower() for name in _CHECKS},
        "systems": [
            {"id": s.id, "name": s.name, "page": s.page, "floor": s.is_floor} for s in systems
        ],
    }
    return BrowserPage(settings, _menus(entries, systems))


class _Index:
    """Notes, for each system and tag, the positions of the entries that it applies to."""

    def __init__(self, facts: Facts, systems: list[Profile]) -> None:
        self._facts = facts
        self._places = {system.id: system.place for system in systems}
        self._position = -1
        self.by_system: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))

    def add(self, entry: Entry) -> tuple[Row, dict[str, object] | None]:
        """Return the next entry's row and, unless it is hidden, its details."""
        self._position += 1
        facts, known = self._facts, attrgetter(*_COLUMNS)(entry)
        if entry.id in facts.hidden:
            return (*known, None, 0, 0, (), facts.hidden[entry.id]), None
        texts = facts.texts[entry.id]
        votes, people = facts.votes.get(entry.id, ()), facts.translations.get(entry.id, ())
        tags: set[str] = set()
        shown = [self._text(text, tags) for text in texts]
        if votes:
            voted_on = {s for v in votes for side in (v.a, v.b) for s in facts.authors(v, side)}
            self._tag(voted_on, ["votes"], tags)
        if people:
            self._tag(
                [output.system for text in texts for output in text.outputs], ["people"], tags
            )
        row = *known, entry.reference, len(texts), len(votes), sorted(tags)
        labels = {
            composed(text.outputs[0].text): f"Output {n}"
            for n, text in enumerate(texts, 1)
            if votes
        }
        earlier: list[str] = []
        return row, {
            "origin": entry.origin,
            "model_written": entry.model_written,
            "alternatives": entry.alternatives,
            "context": entry.contexts[0].text if entry.contexts else None,
            "texts": shown,
            "people": [(each.author, each.text, each.saw_others) for each in people],
            "votes": [self._vote(vote, labels, earlier) for vote in votes],
            "earlier": earlier,
        }

    def _text(self, text: Text, tags: set[str]) -> dict[str, object]:
        outputs, scores, judge = text
        missed = [n for n in _CHECKS if (value := getattr(scores, n)) is not None and value < 1]
        mine = [*missed, *["judged"] * (judge is not None)]
        if scores.faults:
            mine += ["fault", *(f"fault:{kind}" for kind in scores.faults)]
        self._tag([output.system for output in outputs], ["output", *mine], tags)
        places, cards = self._places, self._facts.cards
        return {
            "text": text.for_json(),
            "chrf": scores.chrf,
            "glossary": scores.glossary,
            "judge": judge,
            "missed": missed,
            "findings": [(each.kind, each.line, each.message) for each in scores.findings],
            "by": [
                (places[o.system], o.repeat, o.status, o.cost, o.latency_ms, cards.shown_answer(o))
                for o in outputs
            ],
        }

    def _tag(self, systems: Iterable[str], names: list[str], tags: set[str]) -> None:
        tags.update(names)
        for system in systems:
            for name in names:
                self.by_system[system][name].append(self._position)

    def _vote(self, vote: Judgment, labels: dict[str, str], earlier: list[str]) -> list[object]:
        def label(side: Side) -> str:
            if side.is_reference:
                return "the reference"
            if side.text is None:
                return self._facts.evidence.names.get(side.system or "", "an unknown text")
            text = composed(side.text)
            if text not in labels:
                earlier.append(text)
                labels[text] = f"Earlier text {len(earlier)}"
            return labels[text]

        a, b = ((label(side), side.accuracy, side.fluency) for side in (vote.a, vote.b))
        outcome = "consensus" if vote.via == "consensus" else vote.winner
        return [vote.at.date(), vote.voter.login, a, b, outcome, vote.note, vote.issue]


def _menus(entries: list[Entry], systems: list[Profile]) -> list[Menu]:
    def plain(values: Iterable[str]) -> list[tuple[str, str]]:
        return [(value, value) for value in values]

    kinds = sorted({kind for system in systems for kind in system.overall.scores.faults})
    faults = [(f"fault:{kind}", f"Fault: {kind.replace('_', ' ')}") for kind in kinds]
    named = [(system.id, system.name + " (floor)" * system.is_floor) for system in systems]
    return [
        ("type", "Type", "Any type", plain(ENTRY_TYPES)),
        ("domain", "Domain", "Any domain", plain(sorted({entry.domain for entry in entries}))),
        ("difficulty", "Difficulty", "Any difficulty", plain(DIFFICULTIES)),
        ("system", "System", "Any system", named),
        ("show", "With", "Anything", [*TAGS.items(), *faults]),
    ]
