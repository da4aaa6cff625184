"""One job's part of a large request, written as a value for an Actions matrix."""

import math
import re
from dataclasses import dataclass

from transjury.llm.ledger import Share
from transjury.records.errors import UserError

MAX_SHARDS = 16  # GitHub's free plan runs 20 jobs at once, and sync needs one
# For example "1234/2of4/1.250000": the second of four jobs for request 1234, with $1.25.
_SHARD = re.compile(
    r"(?P<request>[\w.-]+)/(?P<number>[1-9]\d?)of(?P<count>[2-9]|1\d)/(?P<dollars>\d+\.\d+)"
)


@dataclass(frozen=True)
class Shard:
    """`index` counts from 0."""

    request: str
    index: int
    count: int
    share: Share


def split(request: str, jobs: int, dollars: float) -> list[str]:
    """Return a value for each job. Jobs cannot see each other's spending, so each gets a share."""
    count = min(jobs, MAX_SHARDS)
    share = math.floor(dollars / count * 1e6) / 1e6
    return [f"{request}/{number}of{count}/{share:.6f}" for number in range(1, count + 1)]


def parse_shard(value: str) -> Shard:
    """Read one of the values that `split` returned."""
    parts = _SHARD.fullmatch(value)
    if not parts or int(parts["number"]) > int(parts["count"]):
        raise UserError(f"'{value[:80]}' is not one of the shards that 'work --matrix' lists.")
    return Shard(
        request=parts["request"],
        index=int(parts["number"]) - 1,
        count=int(parts["count"]),
        share=Share(value, float(parts["dollars"])),
    )
