"""`tidings.meta`: which metric agrees with people."""

from tidings.evaluation.meta_evaluation.results import MetaEvaluation
from tidings.evaluation.meta_evaluation.running import meta

__all__ = ["MetaEvaluation", "meta"]
