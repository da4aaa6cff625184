"""Who contributed what, and the XP it earned."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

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


class _Deed(NamedTuple):
    at: datetime
    person: Person
    kind: str
    subject: str


def leaderboard(corpus: Corpus) -> list[Contributor]:
    """Most XP first. A person earns once for each entry translated, added, and pair judged."""
    deeds = sorted(_deeds(corpus), key=lambda deed: deed.at)
    # An imported login belongs to the first account seen with it, whoever takes the name later.
    accounts = {d.person.login.casefold(): d.person.key for d in reversed(deeds) if d.person.id}
    people: dict[str, Person] = {}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    earned: set[tuple[str, str, str]] = set()
    for _, person, kind, subject in sorted(deeds, key=lambda deed: deed.person.id is not None):
        imported = person.id is None
        key = accounts.get(person.login.casefold(), person.key) if imported else person.key
        people[key] = person
        # qebench paid for a second attempt at an entry, and its contributors keep what they had.
        counts[key][kind] += imported or (key, kind, subject) not in earned
        earned.add((key, kind, subject))
    board = (_contributor(person, counts[key]) for key, person in people.items())
    return sorted(board, key=lambda each: (-each.xp, each.login.casefold()))


def _deeds(corpus: Corpus) -> Iterable[_Deed]:
    for translation in corpus.store.translations:
        yield _Deed(translation.at, translation.author, "translations", translation.entry)
    for entry in corpus.entries.values():
        if entry.author:
            subject = duplicate_key(entry.source)
            yield _Deed(entry.added or _LONG_AGO, entry.author, "entries", subject)
    for vote in corpus.judgments:
        yield _Deed(vote.at, vote.voter, "judgments", vote.pair)


def _contributor(person: Person, counts: Counter[str]) -> Contributor:
    work = {kind: counts[kind] for kind in ("translations", "entries", "judgments")}
    return Contributor(login=person.login, id=person.id, xp=xp(**work), **work)
