"""`tidings.compare`: methods and other systems' summaries, judged on a collection."""

from tidings.evaluation.comparison.result import Comparison
from tidings.evaluation.comparison.running import compare

__all__ = ["Comparison", "compare"]
