"""How summaries are made, scored and tested, and the settings of the published evaluations."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from tidings.errors import UsageError
from tidings.evaluation.arguments import checked, chosen
from tidings.metrics.functions import spelled_name
from tidings.metrics.rouge.words import Tokens
from tidings.metrics.scorer import ScoringPlan
from tidings.metrics.table import MetricSpec, by_name, resolve

KEY_FACTS, VITAL_FACTS = FACT_METRICS = ("key-facts", "vital-facts")
_DEFAULT_METRICS = ("rouge-1", "rouge-2", "rouge-su4")
_BUDGETS = ("collection", "reference", "paper")
_MOST_RESAMPLES = 10_000_000

PROTOCOLS: dict[str, dict[str, Any]] = {
    "score": {"metrics": ("rouge-1", "rouge-2", "rouge-l"), "strip": "none"},
    "tac": {
        "metrics": ("rouge-2", "rouge-su4"),
        "measure": "recall",
        "stem": True,
        "tokens": "ascii",
        "sentences": "lines",
        "strip": "none",
        "jackknife": True,
        "truncate": True,
        "fill": True,
    },
    "multiling": {"measure": "recall", "strip": "none", "fill": True},
    "posts": {"words": "reference", "stem": True, "strip": "mentions", "fill": True},
    "tweet-paper": {
        "metrics": ("rouge-2", "rouge-1", "rouge-su"),
        "words": "paper",
        "fill": True,
        "test": "t",
        "correction": "none",
    },
}


@dataclass(frozen=True)
class Protocol:
    """The settings of a comparison. docs/compare.md describes each."""

    metrics: Mapping[str, MetricSpec]  # by the name that the table shows
    measure: Literal["f", "recall", "precision"] = "f"
    words: int | str = "collection"
    truncate: bool = False
    truncate_references: bool = False
    fill: bool = False
    topics: Literal["focused", "all", "none"] = "focused"
    draws: int = 50
    strip: Literal["links", "mentions", "none"] = "links"
    stem: bool | str = False
    stopwords: bool = False
    tokens: Tokens = "unicode"
    sentences: Literal["auto", "lines"] = "auto"
    combine: Literal["pooled", "best", "best-f", "mean"] = "pooled"
    jackknife: bool = False
    test: Literal["permutation", "t"] = "permutation"
    correction: Literal["holm", "bonferroni", "fdr", "none"] = "holm"
    level: float = 0.05
    resamples: int = 10_000
    seed: int = 0

    @classmethod
    def of(cls, name: str | None, changes: Mapping[str, Any]) -> "Protocol":
        """A named protocol, or the default, with some settings changed. None leaves a setting as it is."""
        preset = PROTOCOLS[chosen("protocol", name, list(PROTOCOLS))[0]] if name else {}
        given = preset | {key: value for key, value in changes.items() if value is not None}
        given["metrics"] = by_name(given.get("metrics", _DEFAULT_METRICS))
        given |= {key: value.lower() for key, value in given.items() if isinstance(value, str)}
        if str(words := given.get("words", "collection")).isdecimal() and int(words):
            given["words"] = int(words)
        elif words not in _BUDGETS:
            raise UsageError(f"words must be a number from 1, or {', '.join(_BUDGETS)}; not {words!r}.")
        self = cls(**checked(cls.__annotations__, given))
        if not (self.draws and 0 < self.resamples <= _MOST_RESAMPLES):
            raise UsageError(f"draws must be at least 1, and resamples from 1 to {_MOST_RESAMPLES:,}.")
        if self.jackknife and self.combine not in ("pooled", "best"):
            raise UsageError("Jackknifing needs the references combined as pooled or best.")
        if self.specs or not self.metrics:  # `score` checks its own settings, here before any work is done
            ScoringPlan(self.specs.items(), self.stem, self.stopwords, self.tokens)
        return self

    @property
    def specs(self) -> dict[str, MetricSpec]:
        """The metrics that `score` computes, which are all but the shares of key facts."""
        return {name: spec for name, spec in self.metrics.items() if name not in FACT_METRICS}

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"metrics": list(self.metrics), "tokens": spelled_name(self.tokens)}

    def spelled(self) -> dict[str, Any]:
        """Every setting, as a signature gives it."""
        names = (resolve(self.specs[name]).spelled if name in self.specs else name for name in self.metrics)
        return self.to_dict() | {"metrics": "+".join(names)}
