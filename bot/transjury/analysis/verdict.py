"""What to ship, how sure that is and what it costs; or else how far the question has come.

The sentences are in `templates/messages/verdict.txt`.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from transjury.analysis.contest import Candidate, Contest
from transjury.analysis.votable import MAX_SHOWN, votable_texts
from transjury.reports import phrase
from transjury_scoring.ratings import forecast
from transjury_scoring.ratings.arrays import Mask
from transjury_scoring.ratings.decision import Decision, Ending
from transjury_scoring.ratings.table import rating_table

# A vote takes this long, plus a second for so many characters of its source.
SECONDS_A_VOTE = 6
CHARACTERS_A_SECOND = 30


@dataclass(frozen=True)
class Verdict:
    """The answer to a question. Systems are given by name, and the sentences are plain text."""

    sentence: str = ""
    headline: str = ""  # The first sentence.
    ship: str | None = None  # None until the question is settled.
    ending: Ending | None = None
    chance: float | None = None  # That what the ending claims is true.
    production: str | None = None
    systems: tuple[str, ...] = ()  # Those that the question is between.
    leader: str | None = None  # None while no system stands out.
    probability_best: float | None = None  # The leader's.
    level_with: tuple[str, ...] = ()  # Contenders not clearly behind the leader, nor ranked lower.
    cheapest: str | None = None  # Of `ship` and `level_with`.
    cost: float | None = None  # The dollars for `ship` to translate the entries in question.
    rival: str | None = None  # What `ship` is measured against: production, or the next best.
    rival_cost: float | None = None
    votes: int = 0
    voters: int = 0
    careless_votes: int = 0  # Further votes, which count for little.
    votes_needed: int | None = None
    minutes_needed: int | None = None  # Of voting, by all the voters together.
    progress: float = 0.0  # From 0 to 1.
    needs_entries: bool = False  # The pairs are probably too few, at least for one voter.


def verdict(contest: Contest) -> Verdict:
    """Return the answer to a contest's question, as it stands."""
    production = contest.production
    found = Verdict(
        production=None if production is None else contest.candidates[production].name,
        systems=_names(contest, contest.rivals),
    )
    decision = contest.decision
    if decision is None:
        found = _without_contest(contest, found)
    else:
        voters = contest.ratings.model.votes.voter[decision.has_careful_vote]
        careless = int(decision.has_vote.sum()) - len(voters)
        people = len(set(voters.tolist()))
        found = replace(found, votes=len(voters), voters=people, careless_votes=careless)
        if contest.is_settled:
            found = _settled(contest, decision, found)
        else:
            found = _open(contest, decision, found)
    parts = [found.headline, found.sentence, scope_sentence(contest), _remarks(contest, found)]
    return replace(found, sentence=" ".join(part for part in parts if part))


def scope_sentence(contest: Contest) -> str:
    """Say which entries the question is about. It is empty if the question leaves none out."""
    if contest.entry_type:
        return ""  # The verdict on one type is shown under that type's name.
    return phrase("verdict.scope", entries=contest.evidence.question.entry_filter)


def too_few_systems() -> Verdict:
    """Return the verdict of a benchmark that has no system."""
    sentence = phrase("verdict.too_few_systems")
    return Verdict(sentence, sentence)


def _without_contest(contest: Contest, found: Verdict) -> Verdict:
    """Answer a question with fewer than two contenders. One may be left because the rest failed."""
    if not contest.has_entries:
        return replace(found, headline=phrase("verdict.no_entries"), needs_entries=True)
    if not contest.failed.any() or not contest.contenders.any():
        return replace(found, headline=phrase("verdict.too_few_systems"))

    winner = contest.candidates[int(contest.contenders.argmax())]
    is_production = winner.name == found.production
    if contest.evidence.corpus.config.production and not is_production:
        # Production is never replaced by a system that nobody has read.
        return replace(found, headline=phrase("verdict.only_challenger_works", winner=winner))
    return replace(
        found,
        headline=phrase("verdict.only_one_works", winner=winner, is_production=is_production),
        sentence=phrase("verdict.price", choice=winner, rival=None, covers=contest.cost_covers),
        ship=winner.name,
        ending="keep" if is_production else "better",
        chance=1.0,
        leader=winner.name,
        probability_best=1.0,
        cost=winner.cost,
        progress=1.0,
    )


def _settled(contest: Contest, decision: Decision, found: Verdict) -> Verdict:
    choice = contest.candidates[decision.choice]
    rival = contest.candidates[decision.rival]
    level = _candidates(contest, _level_with(contest, decision, decision.choice))
    priced = [candidate for candidate in (choice, *level) if candidate.cost is not None]
    cheapest = min(priced, key=lambda candidate: candidate.cost or 0, default=None)

    # "Better" is about production, if there is one. Any other claim is about all the contenders.
    is_about_production = decision.ending == "better" and decision.production is not None
    is_about_rival = is_about_production or decision.contenders.sum() == 2
    headline = phrase(
        "verdict.settled",
        ending=decision.ending,
        choice=choice,
        than=rival if is_about_rival else None,
        has_production=found.production is not None,
        chance=decision.chance,
    )
    details = [
        phrase("verdict.price", choice=choice, rival=rival, covers=contest.cost_covers),
        phrase("verdict.rests_on", votes=found.votes, voters=found.voters),
    ]
    if cheapest and cheapest not in (choice, rival):
        details.insert(1, phrase("verdict.cheapest", cheapest=cheapest))
    return replace(
        found,
        headline=headline,
        sentence=" ".join(details),
        ship=choice.name,
        ending=decision.ending,
        chance=decision.chance,
        leader=choice.name,
        probability_best=float(decision.chance_best[decision.choice]),
        level_with=tuple(candidate.name for candidate in level),
        cheapest=cheapest.name if cheapest else None,
        cost=choice.cost,
        rival=rival.name,
        rival_cost=rival.cost,
        progress=1.0,
    )


def _open(contest: Contest, decision: Decision, found: Verdict) -> Verdict:
    if not decision.ratings.differing[:, decision.contenders][:, :, decision.contenders].any():
        return replace(found, headline=phrase("verdict.nothing_differs"), needs_entries=True)

    if decision.leader is not None:
        level = _level_with(contest, decision, decision.leader)
        found = replace(
            found,
            leader=contest.candidates[decision.leader].name,
            probability_best=float(decision.chance_best[decision.leader]),
            level_with=_names(contest, level),
        )
    headline = phrase(
        "verdict.open",
        votes=found.votes,
        leader=found.leader,
        chance=found.probability_best,
        careless_votes=found.careless_votes,
    )
    found = replace(found, headline=headline)
    if decision.ending is not None:
        return found  # The votes are enough. The remarks say what else is in the way.

    needed, needed_with_luck = forecast.votes_needed(decision)
    votable = votable_texts(contest.evidence)
    shortage = forecast.shortage(decision, needed_with_luck, votable)
    found = replace(
        found,
        votes_needed=needed,
        minutes_needed=math.ceil(needed * _seconds_a_vote(contest, votable) / 60),
        progress=found.votes / (found.votes + needed),
        needs_entries=shortage is not None,
    )
    too_long = _share_too_long(contest) if found.needs_entries else 0
    outlook = phrase("verdict.outlook", verdict=found, shortage=shortage, too_long=too_long)
    return replace(found, sentence=outlook)


def _level_with(contest: Contest, decision: Decision, system: int) -> Mask:
    """Return the contenders that are not clearly behind this one, and not ranked lower."""
    ratings = contest.ratings
    rank = rating_table(ratings.posterior, ratings.linked, ratings.votes_by_system).rank
    return np.asarray(decision.level_with(system) & ~contest.incomplete & (rank <= rank[system]))


def _remarks(contest: Contest, found: Verdict) -> str:
    """Say what the answer leaves out, and what keeps it from being given."""
    blocking = contest.in_the_way & (found.votes > 0)
    unlinked = mostly_failed = np.zeros(len(blocking), bool)
    if contest.decision and found.votes:
        unlinked = contest.decision.unlinked
        # These have no link either. Left unnamed, they would seem to be among the linked ones.
        mostly_failed = contest.decision.mostly_failed & (contest.ratings.votes_by_system == 0)
    has_texts = (contest.ratings.pool.texts >= 0).any(0)
    corpus = contest.evidence.corpus
    return phrase(
        "verdict.remarks",
        production_not_run=corpus.config.production if contest.lacks_production else None,
        careless_votes=found.careless_votes,
        failed=_candidates(contest, contest.failed),
        unlinked=_candidates(contest, unlinked),
        mostly_failed=_candidates(contest, mostly_failed),
        floors_ahead=_candidates(contest, blocking & ~contest.incomplete),
        incomplete_ahead=_candidates(contest, blocking & contest.incomplete),
        incomplete=_candidates(contest, contest.incomplete & has_texts & ~blocking),
    )


def _share_too_long(contest: Contest) -> float:
    """Return the share of the text that is in items too long to put before voters."""
    pool = contest.ratings.pool
    weight = pool.weight * contest.ratings.has_item
    return float(weight[pool.length > MAX_SHOWN].sum() / max(weight.sum(), 1e-9))


def _seconds_a_vote(contest: Contest, votable: Mask) -> float:
    pool = contest.ratings.pool
    can_be_shown = votable[:, contest.contenders].sum(1) > 1
    weight = pool.weight * contest.ratings.has_item * can_be_shown
    length = float(np.nansum(weight * pool.length) / max(weight.sum(), 1e-9))
    return SECONDS_A_VOTE + length / CHARACTERS_A_SECOND


def _candidates(contest: Contest, chosen: Mask) -> list[Candidate]:
    return [contest.candidates[column] for column in np.flatnonzero(chosen)]


def _names(contest: Contest, chosen: Mask) -> tuple[str, ...]:
    return tuple(candidate.name for candidate in _candidates(contest, chosen))
