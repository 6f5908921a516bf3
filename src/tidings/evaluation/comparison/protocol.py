"""How summaries are made, scored and tested, and the settings of the published evaluations."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, Literal, get_args, get_origin

from tidings.errors import UsageError, unknown
from tidings.metrics.functions import spelled_name
from tidings.metrics.rouge.words import Tokens
from tidings.metrics.scorer import planned
from tidings.metrics.table import MetricSpec, by_name, resolve

KEY_FACTS, VITAL_FACTS = FACT_METRICS = ("key-facts", "vital-facts")
_DEFAULT_METRICS = ("rouge-1", "rouge-2", "rouge-su4")
_BUDGETS = ("collection", "reference", "paper")
_LEAST = {"draws": 1, "resamples": 1, "seed": 0}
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
        if name and name.lower() not in PROTOCOLS:
            raise unknown("protocol", name, PROTOCOLS)
        settings = dict(PROTOCOLS[name.lower()] if name else {})
        for key, value in changes.items():
            if key not in (valid := [field.name for field in fields(cls)]):
                raise unknown("setting of compare", key, valid)
            if value is not None:
                settings[key] = value.lower() if isinstance(value, str) and key != "metrics" else value
        settings["metrics"] = by_name(settings.get("metrics", _DEFAULT_METRICS))
        if str(settings.get("words")).isdecimal():
            settings["words"] = int(settings["words"])
        return cls(**settings)._checked()

    def _checked(self) -> "Protocol":
        for field in fields(self):
            name, value, least = field.name, getattr(self, field.name), _LEAST.get(field.name)
            if get_origin(field.type) is Literal and value not in get_args(field.type):
                raise unknown(f"value of {name}", str(value), get_args(field.type))
            if field.type is bool and value not in (True, False):
                raise UsageError(f"{name} must be True or False, not {value!r}.")
            if least is not None and not (isinstance(value, Integral) and int(value) >= least):
                raise UsageError(f"{name} must be a whole number from {least}, not {value!r}.")
        if self.resamples > _MOST_RESAMPLES:
            raise UsageError(f"resamples must be at most {_MOST_RESAMPLES:,}.")
        if self.words not in _BUDGETS and not (isinstance(self.words, int) and self.words > 0):
            raise UsageError(f"words must be a number from 1, or {', '.join(_BUDGETS)}; not {self.words!r}.")
        if not (isinstance(self.level, Real) and 0 < self.level < 1):
            raise UsageError(f"level must be between 0 and 1, such as 0.05, not {self.level!r}.")
        if self.jackknife and self.combine not in ("pooled", "best"):
            raise UsageError("Jackknifing needs the references combined as pooled or best.")
        if self.specs or not self.metrics:  # `score` checks its own settings, here before any work is done
            planned(self.specs.items(), self.stem, self.stopwords, self.tokens)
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
