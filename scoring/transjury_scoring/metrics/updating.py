"""How well an update changed what it had to, and nothing else."""

from collections.abc import Sequence
from math import prod

from transjury_scoring.metrics.metric import Sample


def left_alone(sample: Sample) -> float | None:
    """Return the share of blocks with an unchanged source whose translation is as it was."""
    return _share(sample.update.unchanged) if sample.update else None


def changes_made(sample: Sample) -> float | None:
    """Return the share of the source's changes at which the translation changed too."""
    return _share(sample.update.changes) if sample.update else None


def own_lines_kept(sample: Sample) -> float | None:
    """Return the share of the lines that only the old translation has, which are still there."""
    return _share(sample.update.own_lines) if sample.update else None


def overall(sample: Sample) -> float | None:
    """Return the product of the three shares. Doing nothing gets full marks on two of them."""
    shares = [left_alone(sample), changes_made(sample), own_lines_kept(sample)]
    known = [share for share in shares if share is not None]
    return prod(known) if known else None


def _share(results: Sequence[bool | None]) -> float | None:
    known = [result for result in results if result is not None]
    return sum(known) / len(known) if known else None
