"""The classes and exact values of Google's rouge-score, and the ROUGE call of Hugging Face's `evaluate`."""

from tidings.rouge_score import rouge_scorer, scoring, tokenizers
from tidings.rouge_score.rouge_scorer import compute

__all__ = ["compute", "rouge_scorer", "scoring", "tokenizers"]
