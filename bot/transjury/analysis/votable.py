"""Which texts may be put before voters, in a judging issue or on the voting page."""

import numpy as np

from transjury.analysis.blindness import Giveaways
from transjury.analysis.evidence import Evidence
from transjury_scoring.ratings.arrays import Mask

MAX_SHOWN = 12_000  # characters; an issue must hold two translations and their source


def votable_texts(evidence: Evidence) -> Mask:
    """Return, for each item and system of the pool, whether its text may be in a new pair.

    A text may not if it is too long, if its document was deleted, or if its author was revealed.
    """
    giveaways = Giveaways(evidence.corpus)
    votable = np.asarray(evidence.pool.texts >= 0)
    for row, table_row in enumerate(evidence.rows.tolist()):
        item = evidence.table.items[table_row]
        entry = item.entry
        if entry.deleted or item.length + len(entry.old_source) > MAX_SHOWN:
            votable[row] = False
            continue
        has_reveal = giveaways.has_reveal(entry)
        for system, text in item.texts.items():
            if len(text) > MAX_SHOWN or (has_reveal and giveaways.was_named(entry, text)):
                votable[row, evidence.column[system]] = False
    return votable
