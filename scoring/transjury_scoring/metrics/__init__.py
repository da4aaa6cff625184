"""The automatic scores of a translation. `table.py` lists them, and each has its own file."""

from transjury_scoring.metrics.metric import Metric, Sample
from transjury_scoring.metrics.table import METRICS

__all__ = ["METRICS", "Metric", "Sample"]
