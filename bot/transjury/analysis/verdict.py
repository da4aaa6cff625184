"""The answer in words: what to ship, how sure that is, and what would be cheaper."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from transjury.reports import dollars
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
        return TOO_FEW
    full = rivals & (entries >= FULL_ENOUGH * entries[rivals].max())
    # One complete system does not win by default: it then has to beat the incomplete ones.
    contenders = full if full.sum() > 1 else rivals
    decision = Decision(ratings, contenders, rivals)
    leader = decision.leader
    if not voted[leader]:
        if entries[rivals].all() and not ratings.pool.sample.differing.any():
            return Verdict("Not enough evidence: no entry has two different translations.")
        cause = "no votes yet" + (" on the systems that could ship" if voted.any() else "")
        sentence = f"Not enough evidence: {cause}. {_outlook(decision)}"
        return Verdict(sentence, votes_needed=decision.votes_needed)

    gap, variance = ratings.measured.gaps()
    ahead = ratings.together[leader] & (gap[:, leader] > Z95 * np.sqrt(variance[leader]))
    ahead[leader] = not full[leader]  # an incomplete leader stands in its own way
    ship = decision.ship and not ahead.any()
    level = [candidates[system] for system in decision.level if full[system]]
    priced = [c for c in (candidates[leader], *level) if c.cost is not None]
    cheapest = min(priced, key=lambda c: c.cost or 0) if ship and priced else None

    name, chance = candidates[leader].name, _chance(decision.chance_best)
    if ship:
        words = [f"Ship {name}: {chance} likely to be the best."]
        words += _alternatives(candidates[leader], level, cheapest, cost_covers)
    else:
        words = [f"Not enough evidence: {name} leads, {chance} likely to be the best."]
        if not decision.ship:
            words += [_WHY_WAIT] if decision.chance_best > 0.95 else []
            words.append(_outlook(decision))
    for remark, about in (
        ("No votes link it to {}.", contenders & ~ratings.together[leader]),
        ("It is behind the floor {}.", ahead & ~rivals),
        ("Ahead, but run on too few entries to ship: {}.", ahead & rivals & ~full),
        ("Run on too few entries to ship: {}.", ~ahead & rivals & ~full & (entries > 0)),
    ):
        if names := [candidates[system].name for system in np.flatnonzero(about)]:
            words.append(remark.format(_listed(names)))
    return Verdict(
        " ".join(words),
        ship=name if ship else None,
        leader=name,
        probability_best=decision.chance_best,
        level_with=tuple(candidate.name for candidate in level),
        cheapest=cheapest.name if cheapest else None,
        votes_needed=decision.votes_needed,
    )


_WHY_WAIT = "A lead that is looked at after every vote needs more than that to rule out luck."
TOO_FEW = Verdict("Not enough evidence: it takes two systems, other than floors, to compare.")


def _outlook(decision: Decision) -> str:
    if decision.votes_needed is None:
        return "The systems are so close that more votes are unlikely to separate them."
    return f"About {decision.votes_needed:,} more votes would settle it."


def _alternatives(
    leader: Candidate, level: list[Candidate], cheapest: Candidate | None, cost_covers: str
) -> list[str]:
    if not level:
        return []
    words = [f"It cannot be told from {_listed([candidate.name for candidate in level])}."]
    if cheapest:
        known = "" if all(c.cost is not None for c in (leader, *level)) else " with a known price"
        against = "" if cheapest is leader else f", against {dollars(leader.cost)}"
        words.append(
            f"The cheapest of these{known} is {cheapest.name}: "
            f"{dollars(cheapest.cost)} for {cost_covers}{against}."
        )
    return words


def _chance(chance: float) -> str:
    return "over 99%" if chance > 0.99 else f"{chance:.0%}"


def _listed(names: Sequence[str]) -> str:
    shown = list(names) if len(names) <= 4 else [*names[:3], f"{len(names) - 3} others"]
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"
