"""How summaries are made, scored and tested, and the settings of the published evaluations."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from numbers import Integral, Real
from typing import Any

from tidings.errors import UsageError, unknown
from tidings.metrics.settings import ScoreSettings, spell_tokens
from tidings.metrics.table import MetricSpec, by_name, needs, resolve
from tidings.metrics.values import Tokens
from tidings.stats.significance import CORRECTIONS

KEY_FACTS, VITAL_FACTS = "key-facts", "vital-facts"
_CHOICES = {
    "measure": ("f", "recall", "precision"),
    "sentences": ("auto", "lines"),
    "combine": ("pooled", "best", "best-f", "mean"),
    "strip": ("links", "mentions", "none"),
    "topics": ("focused", "all", "none"),
    "test": ("permutation", "t"),
    "correction": CORRECTIONS,
}
_LEAST = {"draws": 1, "seed": 0, "resamples": 1}
_MOST_RESAMPLES = 10_000_000
_BUDGETS = ("collection", "reference", "paper")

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
    """docs/compare.md describes each setting."""

    metrics: tuple[str, ...] = ("rouge-1", "rouge-2", "rouge-su4")
    specs: Mapping[str, MetricSpec] = field(default_factory=dict)  # by name, for those that `score` has
    measure: str = "f"
    words: int | str = "collection"
    truncate: bool = False
    truncate_references: bool = False
    fill: bool = False
    topics: str = "focused"
    draws: int = 50
    strip: str = "links"
    stem: bool | str = False
    stopwords: bool = False
    tokens: Tokens = "unicode"
    sentences: str = "auto"
    combine: str = "pooled"
    jackknife: bool = False
    test: str = "permutation"
    correction: str = "holm"
    level: float = 0.05
    resamples: int = 10_000
    seed: int = 0

    @classmethod
    def of(cls, name: str | None, given: Mapping[str, Any]) -> "Protocol":
        """A named protocol, or the default, with some settings changed. None leaves a setting as it is."""
        if name is not None and name.lower() not in PROTOCOLS:
            raise unknown("protocol", name, PROTOCOLS)
        settings = dict(PROTOCOLS[name.lower()] if name else {})
        for key, value in given.items():
            if key not in (names := [each.name for each in fields(cls) if each.name != "specs"]):
                raise unknown("setting of compare", key, names)
            if value is not None:
                settings[key] = value.lower() if isinstance(value, str) and key != "metrics" else value
        metrics = by_name(settings.get("metrics", cls.metrics))
        settings["metrics"] = tuple(metrics)
        settings["specs"] = {name: metrics[name] for name in metrics if name not in (KEY_FACTS, VITAL_FACTS)}
        if isinstance(words := settings.get("words"), str) and words.isdecimal():
            settings["words"] = int(words)
        return cls(**settings)

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise unknown(f"value of {name}", str(getattr(self, name)), choices)
        for name in ("truncate", "truncate_references", "fill", "stopwords", "jackknife"):
            if getattr(self, name) not in (True, False):
                raise UsageError(f"{name} must be True or False, not {getattr(self, name)!r}.")
        for name, least in _LEAST.items():
            if not isinstance(value := getattr(self, name), Integral) or int(value) < least:
                raise UsageError(f"{name} must be a whole number from {least}, not {value!r}.")
        if self.resamples > _MOST_RESAMPLES:
            raise UsageError(f"resamples must be at most {_MOST_RESAMPLES:,}.")
        if self.words not in _BUDGETS and not (isinstance(self.words, Integral) and int(self.words) > 0):
            raise UsageError(f"words must be a number from 1, or {', '.join(_BUDGETS)}; not {self.words!r}.")
        if not (isinstance(self.level, Real) and 0 < self.level < 1):
            raise UsageError(f"level must be between 0 and 1, such as 0.05, not {self.level!r}.")
        if self.jackknife and self.combine not in ("pooled", "best"):
            raise UsageError("Jackknifing needs the references combined as pooled or best.")
        if not self.metrics:
            raise UsageError("Name at least one metric, such as rouge-2.")
        if self.specs:
            ScoreSettings(
                tuple(self.specs.items()), self.stem, self.stopwords, self.tokens
            )  # which checks them

    @cached_property
    def reads(self) -> set[str]:
        """What the metrics need beside the summaries."""
        return needs(self.specs)

    def to_dict(self) -> dict[str, Any]:
        settings = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "specs"}
        return settings | {"tokens": spell_tokens(self.tokens)}

    def spelled(self) -> dict[str, Any]:
        """Every setting, as a signature gives it."""
        names = (resolve(self.specs[name]).spelled if name in self.specs else name for name in self.metrics)
        return self.to_dict() | {"metrics": "+".join(names)}
