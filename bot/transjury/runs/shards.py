"""One job's part of a large request, written as a value for an Actions matrix."""

import math
import re
from dataclasses import dataclass

from transjury.llm.budget import Share
from transjury.records.errors import UserError

MAX_SHARDS = 16  # GitHub's free plan runs 20 jobs at once, and sync needs one
_VALUE = re.compile(r"([\w.-]+)/([1-9]\d?)of([2-9]|1\d)/(\d+\.\d+)")


@dataclass(frozen=True)
class Shard:
    request: str
    index: int
    count: int
    share: Share


def split(request: str, jobs: int, dollars: float) -> list[str]:
    """Jobs cannot see each other's spending, so each gets an equal part of what is left."""
    count = min(jobs, MAX_SHARDS)
    each = math.floor(dollars / count * 1e6) / 1e6
    return [f"{request}/{number}of{count}/{each:.6f}" for number in range(1, count + 1)]


def parse_shard(value: str) -> Shard:
    parts = _VALUE.fullmatch(value)
    if not parts or int(parts[2]) > int(parts[3]):
        raise UserError(f"'{value[:80]}' is not one of the shards that 'work --matrix' lists.")
    return Shard(parts[1], int(parts[2]) - 1, int(parts[3]), Share(value, float(parts[4])))
