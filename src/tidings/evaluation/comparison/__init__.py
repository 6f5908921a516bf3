"""`tidings.compare`: methods and other systems' summaries, judged on a collection."""

from tidings.evaluation.comparison.command import compare
from tidings.evaluation.comparison.result import Comparison

__all__ = ["Comparison", "compare"]
