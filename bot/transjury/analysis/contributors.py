"""Who contributed what, and the XP it earned."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from transjury.analysis.corpus import Corpus
from transjury.records.base import Person
from transjury.records.entries import duplicate_key
from transjury_scoring.xp import xp

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Contributor:
    """`login` is the latest seen. `id` is None for someone known only from an import."""

    login: str
    id: int | None
    xp: int
    translations: int
    entries: int
    judgments: int


class _Contribution(NamedTuple):
    at: datetime
    person: Person
    kind: Literal["translations", "entries", "judgments"]
    subject: str  # the entry that was translated or added, or the pair that was judged


def leaderboard(corpus: Corpus) -> list[Contributor]:
    """Return everyone who contributed, most XP first. Each subject earns a person XP once."""
    contributions = sorted(_contributions(corpus), key=lambda contribution: contribution.at)
    people: dict[str, Person] = {}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    earned: set[tuple[str, str, str]] = set()

    # Imported work is all counted: qebench paid for a second attempt at an entry.
    accounts = _first_account_of_each_login(contributions)
    for _, person, kind, subject in contributions:
        if person.id is None:
            key = accounts.get(person.login.casefold(), person.key)
            people[key] = person
            counts[key][kind] += 1
            earned.add((key, kind, subject))

    for _, person, kind, subject in contributions:
        if person.id is not None:
            key = person.key
            people[key] = person
            if (key, kind, subject) not in earned:
                counts[key][kind] += 1
                earned.add((key, kind, subject))

    board = [_contributor(person, counts[key]) for key, person in people.items()]
    return sorted(board, key=lambda contributor: (-contributor.xp, contributor.login.casefold()))


def xp_of(board: list[Contributor], person: Person) -> int:
    """Return the XP that a leaderboard gives an account."""
    return sum(contributor.xp for contributor in board if contributor.id == person.id)


def _contributions(corpus: Corpus) -> Iterator[_Contribution]:
    for translation in corpus.store.translations:
        yield _Contribution(translation.at, translation.author, "translations", translation.entry)
    for entry in corpus.entries.values():
        if entry.author:
            subject = duplicate_key(entry.source)
            yield _Contribution(entry.added or _LONG_AGO, entry.author, "entries", subject)
    for vote in corpus.judgments:
        yield _Contribution(vote.at, vote.voter, "judgments", vote.pair)


def _first_account_of_each_login(contributions: list[_Contribution]) -> dict[str, str]:
    """Map each login to the first account seen with it, whoever takes the name later."""
    accounts: dict[str, str] = {}
    for contribution in contributions:
        person = contribution.person
        if person.id is not None:
            accounts.setdefault(person.login.casefold(), person.key)
    return accounts


def _contributor(person: Person, counts: Counter[str]) -> Contributor:
    work = {kind: counts[kind] for kind in ("translations", "entries", "judgments")}
    return Contributor(login=person.login, id=person.id, xp=xp(**work), **work)
