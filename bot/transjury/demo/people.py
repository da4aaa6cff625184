"""The demo's scripted people, and what they do."""

import random
from datetime import UTC, datetime

from transjury.records.entries import Entry
from transjury.records.entry_types import FORMS
from transjury.records.issues import Account, Emoji
from transjury.records.judgments import Pair
from transjury_scoring.metrics.overlap import similarity

_JOINED = datetime(2020, 1, 1, tzinfo=UTC)
# No real account has a negative id.
MAINTAINER = Account(id=-1, login="scripted-maintainer", created=_JOINED)
CONTRIBUTOR = Account(id=-2, login="scripted-contributor", created=_JOINED)
VOTERS = (
    Account(id=-3, login="scripted-voter-1", created=_JOINED),
    Account(id=-4, login="scripted-voter-2", created=_JOINED),
)
_VOTER_NOISE = 0.12
_TIE_MARGIN = 0.03


def filled_form(term: Entry) -> str:
    """Return the issue body that GitHub would make if somebody typed this term into the form."""
    values = term.model_dump(include={"source", "reference", "domain", "difficulty"})
    values["alternatives"] = "\n".join(term.alternatives)
    values["context"] = term.contexts[0].text if term.contexts else ""
    sections = []
    for field in FORMS["term"]:
        value = values.get(field.id) or "_No response_"
        sections.append(f"### {field.label}\n\n{value}")
    return "\n\n".join(sections)


def scripted_vote(pair: Pair, entry: Entry, rng: random.Random) -> Emoji:
    """Return a voter's reaction. Most of the time it is for the text nearer to the reference."""
    lead_of_a = _closeness(pair.a, entry) - _closeness(pair.b, entry) + rng.gauss(0, _VOTER_NOISE)
    if abs(lead_of_a) < _TIE_MARGIN:
        return "eyes"
    return "rocket" if lead_of_a > 0 else "hooray"


def _closeness(text: str, entry: Entry) -> float:
    accepted = (entry.reference, *entry.alternatives)
    return max(similarity(text, translation) for translation in accepted)
