"""The table of metrics. Stored scores, their means and the downloads all follow it.

To add a metric, write a file with a `measure` function and add its row here.
"""

from transjury_scoring.metrics import (
    chrf,
    code_block_integrity,
    directive_balance,
    directive_spacing,
    exact,
    fence_consistency,
    fullwidth_punctuation,
    glossary,
    overlap,
)
from transjury_scoring.metrics.metric import Metric

_ROWS = (
    Metric(
        name="directive_balance",
        label="Directive balance",
        direction="higher",
        scope="markup",
        measure=directive_balance.measure,
        miss_label="Directives out of balance",
    ),
    Metric(
        name="fence_consistency",
        label="Fence consistency",
        direction="higher",
        scope="markup",
        measure=fence_consistency.measure,
        miss_label="Inconsistent fences",
    ),
    Metric(
        name="code_block_integrity",
        label="Code block integrity",
        direction="higher",
        scope="markup",
        measure=code_block_integrity.measure,
        miss_label="A changed code block",
    ),
    Metric(
        name="fullwidth_punctuation",
        label="Full-width punctuation",
        direction="higher",
        scope="style",
        measure=fullwidth_punctuation.measure,
        miss_label="Punctuation off style",
    ),
    Metric(
        name="directive_spacing",
        label="Directive spacing",
        direction="higher",
        scope="style",
        measure=directive_spacing.measure,
        miss_label="Directive spacing off style",
    ),
    Metric(
        name="glossary",
        label="Glossary compliance",
        short_label="Glossary",
        direction="higher",
        scope="glossary",
        measure=glossary.measure,
        miss_label="A glossary term missed",
    ),
    Metric(
        name="chrf",
        label="chrF, on prose",
        short_label="chrF",
        direction="higher",
        scope="reference",
        measure=chrf.measure,
        is_share=False,
        decimals=2,
    ),
    Metric(
        name="overlap",
        label="Character overlap",
        direction="higher",
        scope="reference",
        measure=overlap.measure,
    ),
    Metric(
        name="exact",
        label="Exact match",
        short_label="Exact terms",
        direction="higher",
        scope="reference",
        measure=exact.measure,
        miss_label="No exact match",
    ),
)
METRICS = {metric.name: metric for metric in _ROWS}
