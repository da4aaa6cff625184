"""The demo's scripted people, and what they do."""

import random
from datetime import UTC, datetime

from transjury.analysis.corpus import Corpus
from transjury.analysis.decks import ShownDeck, ShownPair
from transjury.analysis.items import find_entry
from transjury.parsing.ballots import Answer, Ballot, write_ballot
from transjury.records.entries import Entry
from transjury.records.entry_types import FORMS
from transjury.records.issues import Account, Emoji
from transjury.records.judgments import Pair, Winner
from transjury_scoring.metrics.overlap import similarity

_JOINED = datetime(2020, 1, 1, tzinfo=UTC)
# No real account has a negative id.
MAINTAINER = Account(id=-1, login="scripted-maintainer", created=_JOINED)
CONTRIBUTOR = Account(id=-2, login="scripted-contributor", created=_JOINED)
VOTERS = (
    Account(id=-3, login="scripted-voter-1", created=_JOINED),
    Account(id=-4, login="scripted-voter-2", created=_JOINED),
    Account(id=-5, login="scripted-voter-3", created=_JOINED),
)
_VOTER_NOISE = 0.05
_TIE_MARGIN = 0.03
_ANSWERS_IN_A_BALLOT = 15
_SECONDS_FOR_AN_ANSWER = 20
_REACTIONS: dict[Winner, Emoji] = {"a": "rocket", "b": "hooray", "tie": "eyes"}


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


def scripted_reaction(corpus: Corpus, pair: Pair, rng: random.Random) -> Emoji:
    """Return what a voter clicks on a judging issue."""
    return _REACTIONS[_choose(corpus, pair, rng)]


def scripted_ballot(corpus: Corpus, deck: ShownDeck, rng: random.Random) -> str:
    """Return the line that the voting page would send after a few minutes of voting."""
    answers = []
    for pair in rng.sample(deck.pairs, min(len(deck.pairs), _ANSWERS_IN_A_BALLOT)):
        answers.append(Answer(pair.number, _choose(corpus, pair, rng), _SECONDS_FOR_AN_ANSWER))
    browser = f"{rng.getrandbits(32):08x}"
    return write_ballot(Ballot(deck.id, browser, tuple(answers)))


def _choose(corpus: Corpus, pair: Pair | ShownPair, rng: random.Random) -> Winner:
    """Choose a side. Most of the time it is the text nearer to the reference, if there is one."""
    entry = find_entry(corpus, pair.entry)
    references = entry.references if entry else ()
    lead_of_a = _closeness(pair.a, references) - _closeness(pair.b, references)
    lead_of_a += rng.gauss(0, _VOTER_NOISE)
    if abs(lead_of_a) < _TIE_MARGIN:
        return "tie"
    return "a" if lead_of_a > 0 else "b"


def _closeness(text: str, references: tuple[str, ...]) -> float:
    return max((similarity(text, reference) for reference in references), default=0)
