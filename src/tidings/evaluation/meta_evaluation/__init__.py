"""`tidings.meta`: which metric agrees with people."""

from tidings.evaluation.meta_evaluation.command import meta
from tidings.evaluation.meta_evaluation.results import MetaEvaluation

__all__ = ["MetaEvaluation", "meta"]
