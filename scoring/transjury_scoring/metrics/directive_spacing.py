"""The share of roles after a letter of the target language that have a space before them."""

import re
from functools import cache

from transjury_scoring.metrics.metric import Sample


def measure(sample: Sample) -> float | None:
    language = sample.report.rules.target
    if not language.role_spacing:
        return None
    gaps: list[str] = []
    for block in sample.report.target:
        if block.spans:
            gaps += _gap_before_a_role(language.letters).findall(block.text)
    if not gaps:
        return None
    with_a_space = len(gaps) - gaps.count("")
    return with_a_space / len(gaps)


@cache
def _gap_before_a_role(letters: str) -> re.Pattern[str]:
    return re.compile(rf"[{letters}](\s*+)\{{[\w:+-]++\}}`")
