"""Which pairs of texts can still be asked about, and drawing one of them."""

import numpy as np

from transjury_scoring.ratings.arrays import Floats, Mask
from transjury_scoring.ratings.pool import Pool, Votes

# An item is this many times less likely to be drawn for each vote that the two texts have.
CROWDING = 3.0


class FreePairs:
    """The pairs of different texts among those that `usable[item, system]` allows."""

    def __init__(self, pool: Pool, usable: Mask, asked: Votes) -> None:
        texts = np.maximum(pool.texts, 0).T
        usable = (usable & (pool.texts >= 0) & (pool.stands_for > 0)[:, None]).T

        on_texts = asked.where(pool.texts[asked.item, asked.a] >= 0)
        a, b = texts[on_texts.a, on_texts.item], texts[on_texts.b, on_texts.item]
        by_text = np.zeros((pool.systems, *texts.shape), np.int16)
        np.add.at(by_text, (a, b, on_texts.item), 1)
        np.add.at(by_text, (b, a, on_texts.item), 1)

        # All three are [system, system, item].
        self.times_asked = by_text[texts[:, None], texts, np.arange(len(pool.texts))]
        self.possible: Mask = usable[:, None] & usable & (texts[:, None] != texts)
        self.fresh: Mask = self.possible & (self.times_asked == 0)


class ItemDraw:
    """Draws items for pairs of systems by chance, without drawing two texts twice."""

    def __init__(
        self, pool: Pool, free: FreePairs, allowed: Mask, odds: Floats, rng: np.random.Generator
    ) -> None:
        self._pool = pool
        self._allowed = allowed.copy()
        self._odds = odds
        self._rng = rng
        self._votes_on_text = free.times_asked.sum(1)
        # [system, system]: how many items are left for the two.
        self.left = allowed.sum(2)

    def draw(self, a: int, b: int) -> int:
        """Return an item on which the two systems' texts may be asked about."""
        items = np.flatnonzero(self._allowed[a, b])
        votes = self._votes_on_text[a, items] + self._votes_on_text[b, items]
        odds = self._odds[items] / (1 + CROWDING * votes)
        return int(items[(odds / self._rng.exponential(size=len(items))).argmax()])

    def remove_item(self, item: int) -> None:
        """Allow no further pair on this item."""
        self.left -= self._allowed[:, :, item]
        self._allowed[:, :, item] = False

    def remove_texts(self, item: int, a: int, b: int) -> None:
        """Allow no further pair of these two texts, whichever systems wrote them."""
        texts = self._pool.texts[item]
        wrote_a = np.flatnonzero(texts == texts[a])
        wrote_b = np.flatnonzero(texts == texts[b])
        for rows, columns in ((wrote_a[:, None], wrote_b), (wrote_b[:, None], wrote_a)):
            self.left[rows, columns] -= self._allowed[rows, columns, item]
            self._allowed[rows, columns, item] = False
        self._votes_on_text[wrote_a, item] += 1
        self._votes_on_text[wrote_b, item] += 1
