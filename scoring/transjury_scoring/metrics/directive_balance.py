"""Whether a translation has as many fenced blocks as its source, and closes as many of them."""

from typing import TYPE_CHECKING

from transjury_scoring.metrics.metric import Sample

if TYPE_CHECKING:
    from transjury_scoring.documents import Block


def measure(sample: Sample) -> bool | None:
    report = sample.report
    expected = _closed_and_open(report.source)
    if not expected:
        return None
    return _closed_and_open(report.target) == expected and not report.has_fault("wrapped")


def _closed_and_open(blocks: "list[Block]") -> list[bool]:
    """Return False for each fenced block that is left open, then True for each closed one."""
    return sorted(block.is_closed for block in blocks if block.has_code_fence)
