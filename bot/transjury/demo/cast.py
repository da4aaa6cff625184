"""The demo's scripted people and its stand-in for a model."""

import random
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from transjury.records.entries import Entry
from transjury.records.entry_types import FORMS
from transjury.records.issues import Account, Emoji
from transjury.records.judgments import Pair
from transjury_providers import Call, Model, Reply
from transjury_scoring.metrics.overlap import similarity

# Negative ids belong to no real account.
MAINTAINER, CONTRIBUTOR, *VOLUNTEERS = (
    Account(id=-number, login=f"scripted-{role}", created=datetime(2020, 1, 1, tzinfo=UTC))
    for number, role in enumerate(("maintainer", "contributor", "voter-1", "voter-2"), 1)
)
_VOTER_NOISE = 0.12
_TOO_CLOSE = 0.03


@dataclass(frozen=True)
class Script:
    """`samples` holds each stand-in model's translation of each source."""

    new_term: Entry
    command: str
    samples: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class StandIn:
    """A provider that answers from the samples."""

    script: Script
    model: Model

    def check(self, today: date) -> None:
        pass  # there is no key, and a sample never retires

    def send(self, call: Call) -> Reply:
        samples, asked = self.script.samples[self.model.id], call.turns[-1].text.rstrip()
        source = max((source for source in samples if asked.endswith(source)), key=len)
        assert self.model.price is not None
        characters = len(call.system or "") + len(asked) + len(samples[source])
        return Reply(samples[source], cost=characters * self.model.price.input / 1e6)


def filled_form(term: Entry) -> str:
    """The body that GitHub would make of the term form."""
    values = term.model_dump(include={"source", "reference", "domain", "difficulty"})
    values["alternatives"] = "\n".join(term.alternatives)
    values["context"] = term.contexts[0].text if term.contexts else ""
    fields = ((field.label, values.get(field.id) or "_No response_") for field in FORMS["term"])
    return "\n\n".join(f"### {label}\n\n{value}" for label, value in fields)


def scripted_vote(pair: Pair, entry: Entry, rng: random.Random) -> Emoji:
    """Prefers the text nearer to the reference, most of the time."""
    accepted = (entry.reference, *entry.alternatives)
    a, b = (max(similarity(text, good) for good in accepted) for text in (pair.a, pair.b))
    lead = a - b + rng.gauss(0, _VOTER_NOISE)
    return "eyes" if abs(lead) < _TOO_CLOSE else "rocket" if lead > 0 else "hooray"
