"""Making a pair from two texts, and deciding when its votes are counted."""

import random
from collections.abc import Sequence
from datetime import datetime, timedelta

from transjury.records.base import digest
from transjury.records.config import Voting
from transjury.records.entries import Entry
from transjury.records.judgments import Pair


def make_pair(
    entry: Entry,
    a: str,
    b: str,
    created: datetime,
    *,
    votes_wanted: int = 1,
    asked_by: int | None = None,
) -> Pair:
    """Return a pair of two translations of an entry.

    Its id comes from the entry, the texts and the time. It is the same if the texts change sides.
    """
    first, second = sorted((a, b))
    return Pair(
        id=digest(entry.id, entry.source, first, second, created.isoformat()),
        entry=entry.id,
        source=entry.source,
        a=a,
        b=b,
        votes_wanted=votes_wanted,
        created=created,
        asked_by=asked_by,
    )


def draw_votes_wanted(voting: Voting, rng: random.Random) -> int:
    """Return how many votes a new pair waits for. Some wait for a second, to measure agreement."""
    if rng.random() < voting.second_voter_share:
        return max(voting.votes_per_pair, 2)
    return voting.votes_per_pair


def count_is_due(pair: Pair, vote_times: Sequence[datetime], voting: Voting, now: datetime) -> bool:
    """Return whether to count a pair's votes now. `vote_times` runs from oldest to newest.

    A pair with all its votes waits a little, so that a voter can correct a wrong click. A pair
    that lacks only its second voter waits longer, and is then counted without one.
    """
    if len(vote_times) >= pair.votes_wanted:
        complete_since = vote_times[pair.votes_wanted - 1]
        return now >= complete_since + timedelta(minutes=voting.grace_minutes)
    if len(vote_times) >= voting.votes_per_pair:
        enough_since = vote_times[voting.votes_per_pair - 1]
        return now >= enough_since + timedelta(hours=voting.second_voter_hours)
    return False
