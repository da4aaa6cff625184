"""Which system to ship, and whether more votes are worth asking for."""

import math
from functools import cached_property
from typing import Literal

import numpy as np

from transjury_scoring.ratings.arrays import Floats, Mask, root_of
from transjury_scoring.ratings.model import Ratings
from transjury_scoring.ratings.posterior import Normal
from transjury_scoring.ratings.table import clearly_behind

# One more win in 100 games between close systems, in log-odds.
POINT = 0.04
# The question is settled when the choice is expected to fall short of the best by less than this.
TOLERATED_LOSS = 0.6 * POINT
# A smaller lead is not worth a change of system. A system this close to the best is "as good".
MARGIN = 3 * POINT
# What a system that costs nothing may give away. Half the price is worth half of this.
WORTH_OF_PRICE = 2 * POINT
LEAST_SAVING = 0.1  # A system that saves a smaller share costs "as much".
# The chance at which the votes show that one system is better.
SHOWN = 0.95
# The chance that production is better at which a saving is given up.
WORTH_ITS_PRICE = 0.9
LEAST_VOTES = 20
CAREFUL_TRUST = 0.5  # A voter who is trusted less does not help to reach `LEAST_VOTES`.
_DRAWS = 4_000

Ending = Literal["better", "cheaper", "as_good", "keep"]


class Decision:
    """The choice among two or more contenders.

    `costs` holds each system's price, or NaN. `production` must be a contender, if there is one.
    """

    def __init__(
        self, ratings: Ratings, contenders: Mask, costs: Floats, production: int | None = None
    ) -> None:
        self.ratings = ratings
        self.contenders = contenders
        self.production = production
        self._costs = costs
        strength = np.where(contenders, ratings.posterior.mean, -np.inf)
        # The strongest contender, whatever it costs.
        self.strongest = int(strength.argmax())
        # What each system is worth besides its strength.
        self.bonus = self._bonuses()
        # The contender to ship if the decision had to be made now.
        self.choice = int((strength + self.bonus).argmax())

        # The system that the choice is measured against: production, or else the next best.
        strength[self.choice] = -np.inf
        self.rival = int(strength.argmax())
        if production is not None and production != self.choice:
            self.rival = production

    @cached_property
    def ending(self) -> Ending | None:
        """The answer, or None while the question is open."""
        if self.votes_short or self.unlinked.any() or self.expected_loss >= TOLERATED_LOSS:
            return None
        if self._not_shown_behind.any():
            return None
        if self.choice == self.production:
            return "keep"
        if self._is_shown_better:
            return "better"
        if self._is_cheaper:
            return "cheaper"
        return "as_good" if self.production is None else None

    @cached_property
    def required(self) -> Floats:
        """[system, other]: the chance of being ahead of the other that shipping it takes."""
        required = np.zeros((len(self.contenders), len(self.contenders)))
        if self.production is not None:
            is_cheaper = self._savings(self.production) > 0
            required[~is_cheaper, self.production] = SHOWN
            required[self.production] = WORTH_ITS_PRICE * (is_cheaper & self.contenders)
        return required

    @cached_property
    def stakes(self) -> Floats:
        """[system, other]: how much the answer depends on the gap between the two."""
        in_the_way = self.unlinked | self._not_shown_behind
        if self.production not in (None, self.choice):
            # The votes alone may have yet to show what a judge has made likely.
            in_the_way[self.production] |= not self._is_cheaper and not self._is_shown_better
        if self.expected_loss < TOLERATED_LOSS and in_the_way.any():
            stakes = np.zeros((len(in_the_way), len(in_the_way)))
            stakes[self.choice] = stakes[:, self.choice] = in_the_way
            return stakes

        winners = (self._draws + self.bonus).argmax(1)
        # One extra win leaves no contender out altogether.
        wins = np.bincount(winners, minlength=len(self.contenders)) + self.contenders
        return np.outer(wins, wins) / _DRAWS**2

    @cached_property
    def chance(self) -> float:
        """The chance that the ending's claim is true: that the choice is better, or as good."""
        if self.ending == "better":
            return self._chance_ahead_of(self._to_beat, self._draws)
        shortfall = self._draws.max(1) - self._draws[:, self.choice]
        return float((shortfall <= MARGIN).mean())

    @cached_property
    def chance_best(self) -> Floats:
        """Each system's chance of being the strongest contender."""
        return np.bincount(self._draws.argmax(1), minlength=len(self.contenders)) / _DRAWS

    @cached_property
    def expected_loss(self) -> float:
        """How far the choice is expected to fall short of the best one, in log-odds."""
        worth = self._draws + self.bonus
        return float((worth.max(1) - worth[:, self.choice]).mean())

    @cached_property
    def leader(self) -> int | None:
        """The contender with votes that stands out: twice as likely as any other to be best."""
        second, first = np.argsort(self.chance_best)[-2:]
        stands_out = self.chance_best[first] >= max(2 * self.chance_best[second], 0.5)
        has_votes = self.has_vote.any() and self.ratings.votes_by_system[first] > 0
        return int(first) if stands_out and has_votes and first == self.strongest else None

    def level_with(self, system: int) -> Mask:
        """Return the other contenders that are not clearly behind this one."""
        level = self.contenders & ~clearly_behind(self.ratings.posterior)[:, system]
        level[system] = False
        return level

    @cached_property
    def has_vote(self) -> Mask:
        """Which of the model's votes are on this question.

        A contender's votes against outsiders compare it with no other contender, unless those
        have such votes too. So they are left out for the contender that has the most of them.
        """
        sides = self.ratings.model.sides[:, self.contenders] * self.ratings.has_vote[:, None]
        if self.production is None:
            return np.asarray(sides.any(1))
        is_between = np.asarray((sides > 0).any(1) & (sides < 0).any(1))
        against_outsider = (sides != 0) & ~is_between[:, None]
        is_left_out = against_outsider[:, against_outsider.sum(0).argmax()]
        return np.asarray(sides.any(1) & ~is_left_out)

    @cached_property
    def has_careful_vote(self) -> Mask:
        """Which of those were cast by people who seem to take care."""
        return self.has_vote & self._is_careful

    @cached_property
    def votes_short(self) -> int:
        """How many more votes by careful people it takes to reach `LEAST_VOTES`."""
        model, pool = self.ratings.model, self.ratings.pool
        voted_types = pool.type[model.votes.item[self.has_careful_vote]]
        cast = np.bincount(voted_types, minlength=pool.types)

        # A type supplies at most twice its share, so votes on terms cannot decide for paragraphs.
        at_stake = self.ratings.differing[:, self.contenders][:, :, self.contenders].sum((1, 2))
        most = np.ceil(2 * LEAST_VOTES * at_stake / max(at_stake.sum(), 1e-9))
        short = max(LEAST_VOTES - int(np.minimum(cast, most).sum()), 0)
        if self.production in (None, self.choice):
            return short

        # Votes on the others do not help a newcomer to replace production. It needs its share.
        due = math.ceil(2 * LEAST_VOTES / self.contenders.sum())
        on_choice = model.sides[self._is_careful & self.ratings.has_vote, self.choice]
        return max(short, due - np.count_nonzero(on_choice))

    @cached_property
    def unlinked(self) -> Mask:
        """The contenders that only automatic scores compare with the choice, and not votes."""
        ratings = self.ratings
        # No vote is needed on a system that writes the same texts, or that mostly fails.
        needs_votes = (ratings.differing.sum(0)[self.choice] > 0) & ~self.mostly_failed
        return np.asarray(self.contenders & needs_votes & ~ratings.linked[self.choice])

    @property
    def mostly_failed(self) -> Mask:
        """The contenders that gave no translation for half of the text, or more."""
        return np.asarray(self.contenders & (self.ratings.answered <= 0.5))

    @property
    def _is_careful(self) -> Mask:
        model = self.ratings.model
        return np.asarray(model.trust[model.votes.voter] >= CAREFUL_TRUST)

    def _bonuses(self) -> Floats:
        """Favour what is cheaper. A challenger that is not cheaper must lead by `MARGIN`."""
        if self.production is None:
            net_savings = self._savings(self.strongest) - self._extra_costs(self.strongest)
            return WORTH_OF_PRICE * net_savings
        savings = self._savings(self.production)
        bonus = np.where(savings > 0, WORTH_OF_PRICE * savings, -MARGIN)
        bonus[self.production] = 0

        # Among the challengers that earn their margin, the price counts too.
        strength = self.ratings.posterior.mean
        earns_margin = self.contenders & (strength > strength[self.production] + MARGIN)
        prices = np.where(earns_margin & (savings == 0), self._costs, np.nan)
        if not np.isnan(prices).all():
            extra_costs = self._extra_costs(int(np.nanargmin(prices)))
            extra_costs[self.production] = 0
            bonus -= WORTH_OF_PRICE * extra_costs
        return bonus

    def _savings(self, system: int) -> Floats:
        """Return the share of this system's price that each one saves. Unknown saves nothing."""
        price = self._costs[system]
        if np.isnan(price) or price == 0:
            return np.zeros(len(self._costs))
        savings = 1 - self._costs / price
        return np.where(savings >= LEAST_SAVING, savings, 0.0)

    def _extra_costs(self, system: int) -> Floats:
        """Return the share of each one's price that this system saves."""
        return np.array([self._savings(other)[system] for other in range(len(self._costs))])

    @property
    def _is_cheaper(self) -> bool:
        return bool(self._savings(self.rival)[self.choice] > 0)

    @cached_property
    def _not_shown_behind(self) -> Mask:
        """The systems that the choice is not yet ahead of by the `required` chance."""
        chances_ahead = (self._draws[:, [self.choice]] > self._draws).mean(0)
        return np.asarray(chances_ahead < self.required[self.choice])

    @cached_property
    def _to_beat(self) -> Mask:
        """The systems that "better" refers to: production, or else all the other contenders."""
        systems = np.arange(len(self.contenders))
        if self.production is None:
            return np.asarray(self.contenders & (systems != self.choice))
        return np.asarray(systems == self.production)

    @cached_property
    def _is_shown_better(self) -> bool:
        """Whether the choice is better, also for someone who trusts no automatic score."""
        if self._chance_ahead_of(self._to_beat, self._draws) < SHOWN:
            return False
        by_votes = self.ratings.strengths(self.ratings.model.parameters.without_opinions)
        return self._chance_ahead_of(self._to_beat, self._draw(by_votes)) >= SHOWN

    def _chance_ahead_of(self, others: Mask, draws: Floats) -> float:
        best_other = draws[:, others].max(1, initial=-np.inf)
        return float((draws[:, self.choice] > best_other).mean())

    @cached_property
    def _draws(self) -> Floats:
        return self._draw(self.ratings.posterior)

    def _draw(self, posterior: Normal) -> Floats:
        """Return plausible strengths, a row for each draw. Only contenders get a finite one."""
        among = np.flatnonzero(self.contenders)
        root = root_of(posterior.covariance[np.ix_(among, among)])
        # The seed is fixed, so that the same votes always give the same answer.
        noise = np.random.default_rng(0).standard_normal((_DRAWS // 2, len(among))) @ root.T
        draws = np.full((_DRAWS, len(self.contenders)), -np.inf)
        draws[:, among] = posterior.mean[among] + np.concatenate([noise, -noise])
        return draws
