"""What to ship, how sure that is, and what would be cheaper.

The sentences are in `templates/messages/verdict.txt`.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from transjury.reports import phrase
from transjury_scoring.ratings.decision import Decision
from transjury_scoring.ratings.rating import Z95, Ratings

# A system must have been run on this share of the entries that the most complete one was.
FULL_ENOUGH = 0.8


class Candidate(NamedTuple):
    name: str
    is_floor: bool
    entries: int
    cost: float | None  # dollars to translate every entry in question once


@dataclass(frozen=True)
class Verdict:
    """`sentence` is plain text. `ship` is None until there is enough evidence."""

    sentence: str
    ship: str | None = None
    leader: str | None = None
    probability_best: float | None = None
    level_with: tuple[str, ...] = ()
    cheapest: str | None = None
    votes_needed: int | None = None


def verdict(ratings: Ratings, candidates: list[Candidate], cost_covers: str) -> Verdict:
    voted = ratings.likelihood.votes > 0
    entries = np.array([candidate.entries for candidate in candidates])
    rivals = ~np.array([candidate.is_floor for candidate in candidates]) & (voted | (entries > 0))
    if rivals.sum() < 2:
        return too_few_systems()
    full = rivals & (entries >= FULL_ENOUGH * entries[rivals].max())
    # One complete system does not win by default: it then has to beat the incomplete ones.
    contenders = full if full.sum() > 1 else rivals
    decision = Decision(ratings, contenders, rivals)
    leader = decision.leader
    if not voted[leader]:
        if entries[rivals].all() and not ratings.pool.sample.differing.any():
            return Verdict(phrase("verdict.nothing_differs"))
        sentence = phrase(
            "verdict.no_votes", others_have_votes=voted.any(), votes_needed=decision.votes_needed
        )
        return Verdict(sentence, votes_needed=decision.votes_needed)

    gap, variance = ratings.measured.gaps()
    ahead = ratings.together[leader] & (gap[:, leader] > Z95 * np.sqrt(variance[leader]))
    ahead[leader] = not full[leader]  # an incomplete leader stands in its own way
    ship = decision.ship and not ahead.any()
    level = [candidates[system] for system in decision.level if full[system]]
    priced = [c for c in (candidates[leader], *level) if c.cost is not None]
    cheapest = min(priced, key=lambda c: c.cost or 0) if ship and priced else None

    def chosen(mask: NDArray[np.bool_]) -> list[Candidate]:
        return [candidates[system] for system in np.flatnonzero(mask)]

    if ship:
        answer = phrase(
            "verdict.ship",
            leader=candidates[leader],
            chance=decision.chance_best,
            level=level,
            cheapest=cheapest,
            cost_covers=cost_covers,
        )
    else:
        answer = phrase(
            "verdict.leads",
            leader=candidates[leader],
            chance=decision.chance_best,
            needs_votes=not decision.ship,
            votes_needed=decision.votes_needed,
        )
    remarks = phrase(
        "verdict.remarks",
        unlinked=chosen(contenders & ~ratings.together[leader]),
        floors_ahead=chosen(ahead & ~rivals),
        incomplete_ahead=chosen(ahead & rivals & ~full),
        incomplete=chosen(~ahead & rivals & ~full & (entries > 0)),
    )
    name = candidates[leader].name
    return Verdict(
        f"{answer} {remarks}".strip(),
        ship=name if ship else None,
        leader=name,
        probability_best=decision.chance_best,
        level_with=tuple(candidate.name for candidate in level),
        cheapest=cheapest.name if cheapest else None,
        votes_needed=decision.votes_needed,
    )


def too_few_systems() -> Verdict:
    return Verdict(phrase("verdict.too_few_systems"))
