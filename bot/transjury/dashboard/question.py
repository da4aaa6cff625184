"""What the top of the first page says: the question, its prices, and any two systems compared."""

from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np

from transjury.analysis.contest import Contest
from transjury.analysis.question import current_comparison, question_sentence
from transjury.analysis.standings import Standings, tallies
from transjury.dashboard.profiles import Profile
from transjury.records.entries import EntryType
from transjury_scoring.ratings.arrays import Floats, gap_variances


@dataclass
class ShownQuestion:
    """The question that the verdict answers. Systems are given by name."""

    sentence: str = ""  # It is empty if nobody has asked with /compare.
    entry_type: EntryType | None = None  # Set if the question is about one type only.
    prices: dict[str, float | None] = field(default_factory=dict)  # Of every system.
    price_covers: str = ""
    # The question's systems that have outputs: production, its strongest rival, and the rest.
    systems: list[str] = field(default_factory=list)
    # What `assets/two-systems.js` says about the votes on any two systems.
    votes: dict[str, object] = field(default_factory=dict)


def shown_question(standings: Standings, profiles: list[Profile]) -> ShownQuestion:
    """Return what the first page shows of the current question."""
    if not profiles:
        return ShownQuestion()
    evidence = standings.evidence
    contest = standings.contest
    comparison = current_comparison(evidence.corpus)
    types = {stratum.entry_type for stratum in evidence.strata if stratum.in_question}
    return ShownQuestion(
        sentence=question_sentence(evidence.corpus, comparison) if comparison else "",
        entry_type=types.pop() if len(types) == 1 else None,
        prices={candidate.name: candidate.cost for candidate in contest.candidates},
        price_covers=contest.cost_covers,
        systems=_systems_in_order(standings, profiles),
        votes=_votes_between(standings, profiles),
    )


def _systems_in_order(standings: Standings, profiles: list[Profile]) -> list[str]:
    verdict = standings.verdict
    best_first = [profile.name for profile in profiles if profile.name in verdict.systems]
    ordered = []
    production = standings.verdict_now.production
    for name in (production, verdict.ship, verdict.rival, verdict.leader, *best_first):
        if name and name in best_first and name not in ordered:
            ordered.append(name)
    # With no system in production, the paired differences start from the first that was named.
    for differences in standings.differences:
        if [differences.rival, differences.baseline] == ordered[:2]:
            ordered[:2] = differences.baseline, differences.rival
    return ordered


def _votes_between(standings: Standings, profiles: list[Profile]) -> dict[str, object]:
    """Return the results of the systems that met, and the chances of those that votes link.

    Both are lists in the order of `profiles`, and hold what is known by the other's place.
    """
    results: list[dict[int, tuple[int, ...]]] = [{} for _ in profiles]
    chances: list[dict[int, float]] = [{} for _ in profiles]
    if not standings.votes:
        return {"results": results, "chances": chances}

    contest = standings.contest
    places = {profile.name: profile.place for profile in profiles}
    for (name, other), tally in tallies(contest.ratings, contest.candidates).items():
        if name in places and other in places:
            results[places[name]][places[other]] = tuple(tally)

    columns = [standings.evidence.column[profile.id] for profile in profiles]
    among = np.ix_(columns, columns)
    better = _chances_better(contest)[among]
    for place, other_place in np.argwhere(np.triu(contest.ratings.linked[among], 1)).tolist():
        chances[place][other_place] = round(float(better[place, other_place]), 5)
    return {"results": results, "chances": chances}


def _chances_better(contest: Contest) -> Floats:
    """[system, other]: the chance that the system is the better one."""
    mean, covariance = contest.ratings.posterior
    gaps = (mean[:, None] - mean) / np.sqrt(gap_variances(covariance) + 1e-6)
    chances: Floats = np.vectorize(NormalDist().cdf)(gaps)

    # The verdict finds its chances by sampling. Where it states the same one, show its figure.
    decision = contest.decision
    if decision is None:
        return chances
    if decision.contenders.sum() == 2:
        chance = float(decision.chance_best[decision.choice])
    elif decision.ending == "better" and decision.production is not None:
        chance = decision.chance
    else:
        return chances
    chances[decision.choice, decision.rival] = chance
    chances[decision.rival, decision.choice] = 1 - chance
    return chances
