"""Whether every code block is still there, and does what it did."""

from transjury_scoring.metrics.metric import Sample


def measure(sample: Sample) -> bool | None:
    report = sample.report
    expected = [block for block in report.source if block.kind == "code"]
    if not expected:
        return None
    found = [block for block in report.target if block.kind == "code"]
    closed_in_source = sum(block.is_closed for block in expected)
    closed_in_target = sum(block.is_closed for block in found)
    return closed_in_target >= closed_in_source and not report.has_fault("code", "code_string")
