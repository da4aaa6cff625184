"""Turning a person's choice between two texts into a judgment, and storing it once.

Every way of voting ends here. A pair needs no issue, and does not have to be stored itself.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from transjury.parsing.votes import Choice
from transjury.records.base import Person, digest
from transjury.records.entries import Entry
from transjury.records.judgments import Judgment, Pair, Side
from transjury.store import Store
from transjury_scoring.text import composed


def make_judgment(
    pair: Pair,
    entry: Entry | None,
    choice: Choice,
    *,
    voter: Person,
    at: datetime,
    via: Literal["reaction", "comment", "import"],
    issue: int | None = None,
) -> Judgment:
    """Return the record of one choice. `entry` is None if the pair's entry was removed."""
    accuracy_a, accuracy_b = choice.accuracy
    fluency_a, fluency_b = choice.fluency
    return Judgment(
        pair=pair.id,
        entry=pair.entry,
        source_digest=digest(pair.source),
        a=make_side(entry, pair.a, accuracy_a, fluency_a),
        b=make_side(entry, pair.b, accuracy_b, fluency_b),
        winner=choice.winner,
        voter=voter,
        at=at,
        via=via,
        note=choice.note,
        issue=issue,
    )


def make_side(
    entry: Entry | None, text: str, accuracy: float | None = None, fluency: float | None = None
) -> Side:
    is_reference = entry is not None and composed(text) == composed(entry.reference)
    return Side(text=text, is_reference=is_reference, accuracy=accuracy, fluency=fluency)


def store_once(store: Store, judgments: Iterable[Judgment]) -> list[Judgment]:
    """Store the judgments that are new, and return those.

    One person has one vote on a pair, and the first that is stored stays. So it is safe to call
    this again with the same votes. It reads only the files of these pairs.
    """
    by_pair = defaultdict(list)
    for judgment in judgments:
        by_pair[judgment.pair].append(judgment)
    stored = []
    for pair_id, offered in by_pair.items():
        new = _from_new_voters(offered, _stored_on(store, pair_id))
        if new:
            store.judgments.add(_file_name(store, pair_id, new), new)
            stored += new
    return stored


def _stored_on(store: Store, pair_id: str) -> list[Judgment]:
    return [*store.judgments.get(pair_id), *store.judgments.under(pair_id)]


def _from_new_voters(offered: list[Judgment], earlier: list[Judgment]) -> list[Judgment]:
    voters = {judgment.voter.key for judgment in earlier}
    new = []
    for judgment in offered:
        if judgment.voter.key not in voters:
            voters.add(judgment.voter.key)
            new.append(judgment)
    return new


def _file_name(store: Store, pair_id: str, judgments: list[Judgment]) -> str:
    """Name a pair's first file after the pair, and each later one after its voters too."""
    if pair_id not in store.judgments:
        return pair_id
    voters = [judgment.voter.key for judgment in judgments]
    return f"{pair_id}/{digest(*voters)}"
