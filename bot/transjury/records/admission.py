"""Which people the `voting` section of the config lets vote."""

from collections.abc import Iterable

from transjury.records.base import Person
from transjury.records.config import Voting


def is_admitted(person: Person, account_days: int, voting: Voting) -> bool:
    """Say whether the config lets this person vote, without asking who is a collaborator."""
    if is_listed(person, voting.admitted):
        return True
    if isinstance(voting.voters, tuple):
        return is_listed(person, voting.voters)
    return voting.voters == "anyone" and account_days >= voting.min_account_days


def is_listed(person: Person, people: Iterable[int | str]) -> bool:
    """Say whether a list from the config names this person, by login or by account id."""
    names = (person.login.casefold(), str(person.id))
    return any(str(listed).lstrip("@").casefold() in names for listed in people)
