"""Whether displayed math is still there, and does not mix `$$` with a `{math}` fence."""

from transjury_scoring.metrics.metric import Sample


def measure(sample: Sample) -> bool | None:
    expected = [block for block in sample.report.source if block.kind == "math"]
    if not expected:
        return None
    found = [block for block in sample.report.target if block.kind == "math"]
    if not found:
        return False
    mixed_in_source = sum(block.has_mixed_fences for block in expected)
    mixed_in_target = sum(block.has_mixed_fences for block in found)
    return mixed_in_target <= mixed_in_source
