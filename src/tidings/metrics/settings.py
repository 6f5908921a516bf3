"""The settings of `score` that apply to every metric."""

from dataclasses import dataclass
from numbers import Integral, Real

from tidings.errors import UsageError, unknown
from tidings.metrics.rouge.kernels.references import COMBINATIONS
from tidings.metrics.rouge.words import Tokens, check_tokens


@dataclass(frozen=True)
class ScoreSettings:
    """`score` describes each. They are checked when they are set."""

    stem: bool | str = False
    stopwords: bool = False
    tokens: Tokens = "unicode"
    words: int | None = None
    bytes: int | None = None
    sentences: str = "lines"
    combine: str = "pooled"
    alpha: float = 0.5
    seed: int = 0

    def __post_init__(self) -> None:
        for name, limit in (("words", self.words), ("bytes", self.bytes)):
            if limit is not None and not (isinstance(limit, Integral) and limit >= 1):
                raise UsageError(f"{name} must be a whole number from 1, not {limit!r}.")
        if self.words and self.bytes:
            raise UsageError("Give a limit in words or in bytes, not both.")
        if not (isinstance(self.seed, Integral) and self.seed >= 0):
            raise UsageError(f"seed must be a whole number from 0, not {self.seed!r}.")
        if self.stopwords not in (True, False):
            raise UsageError(f"stopwords must be True or False, not {self.stopwords!r}. The list is fixed.")
        if not (isinstance(self.alpha, Real) and 0 <= self.alpha <= 1):
            raise UsageError(f"alpha must be a number from 0 up to 1, not {self.alpha!r}.")
        if self.combine not in COMBINATIONS:
            raise unknown("way to combine references", str(self.combine), COMBINATIONS)
        if not (self.sentences and isinstance(self.sentences, str)):
            raise UsageError(f'sentences must be "lines", "auto" or a separator, not {self.sentences!r}.')
        check_tokens(self.tokens, self.stem, self.stopwords)
