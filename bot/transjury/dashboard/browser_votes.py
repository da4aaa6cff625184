"""What the entry browser is told about a vote. `assets/notes.js` draws it."""

from collections import defaultdict
from collections.abc import Callable
from typing import TypedDict

from transjury.analysis.items import texts_by_item
from transjury.dashboard.facts import Facts
from transjury.dashboard.profiles import Profile
from transjury.records.entries import Entry
from transjury.records.judgments import Judgment, Side
from transjury_scoring.text import composed


class DescribedVote(TypedDict):
    day: str
    voter: str
    sides: list[tuple[str, float | None, float | None]]  # label, accuracy and fluency
    outcome: str
    note: str
    issue: int | None
    systems: dict[str, list[int]]


class VoteDescriber:
    """Describes votes, with the systems that each one is about."""

    def __init__(self, facts: Facts, systems: list[Profile]) -> None:
        self._facts = facts
        self._places = {system.id: system.place for system in systems}
        self._counted = {id(vote) for vote in facts.evidence.counted}

    def systems_by_tag(self, vote: Judgment) -> dict[str, list[int]]:
        """Return the places of the systems whose lists show this vote, for each filter by votes.

        "voted" has all who wrote either text. "votes" has those whose rating counts the vote.
        """
        of_a = self._authors(vote, vote.a)
        of_b = self._authors(vote, vote.b)
        rated = of_a ^ of_b if id(vote) in self._counted else set()
        return {"votes": sorted(rated), "voted": sorted(of_a | of_b)}

    def describe(self, vote: Judgment, label: Callable[[Side], str]) -> DescribedVote:
        """Return a vote's fields. `label` names a side as the page does, such as "Output 2"."""
        return {
            "day": vote.at.date().isoformat(),
            "voter": vote.voter.login,
            "sides": [(label(side), side.accuracy, side.fluency) for side in (vote.a, vote.b)],
            "outcome": "consensus" if vote.via == "consensus" else vote.winner,
            "note": vote.note,
            "issue": vote.issue,
            "systems": self.systems_by_tag(vote),
        }

    def _authors(self, vote: Judgment, side: Side) -> set[int]:
        # A system that is known only from imported votes has no place.
        authors = self._facts.authors(vote, side)
        return {self._places[system] for system in authors if system in self._places}


class SideLabels:
    """Names the sides of the votes on an entry that is shown whole, such as "Output 2"."""

    def __init__(self, facts: Facts, entry: Entry) -> None:
        self.earlier_texts: list[str] = []
        self._system_names = facts.evidence.names
        # The votes on an update are on its changes, which several outputs may share.
        outputs_by_text = defaultdict(list)
        for number, output in enumerate(facts.texts[entry.id], 1):
            for _, text in texts_by_item(facts.corpus, entry, output.outputs[0].text):
                outputs_by_text[composed(text)].append(f"Output {number}")
        prefix = "a change in " if entry.is_update else ""
        self._by_text = {}
        for text, outputs in outputs_by_text.items():
            self._by_text[text] = prefix + " and ".join(outputs)

    def of(self, side: Side) -> str:
        """Return a side's name. A text that is no output now is added to `earlier_texts`."""
        if side.is_reference:
            return "the reference"
        if side.text is None:
            return self._system_names.get(side.system or "", "an unknown text")
        text = composed(side.text)
        if text not in self._by_text:
            self.earlier_texts.append(text)
            self._by_text[text] = f"Earlier text {len(self.earlier_texts)}"
        return self._by_text[text]
