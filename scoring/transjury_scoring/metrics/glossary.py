"""The share of the source's glossary terms that are translated as agreed."""

from transjury_scoring.finding import NON_TRANSLATIONS
from transjury_scoring.metrics.metric import Sample


def measure(sample: Sample) -> float | None:
    if sample.terms and sample.is_term and sample.report.has_fault(*NON_TRANSLATIONS):
        return 0.0  # a whole page about a term is bound to mention it
    return sample.glossary.compliance(sample.terms, sample.prose)
