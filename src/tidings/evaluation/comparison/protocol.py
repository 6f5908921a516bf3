"""How summaries are made, scored and tested, and the settings of the published evaluations."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from numbers import Integral, Real
from typing import Any

from tidings.errors import UsageError, unknown
from tidings.metrics.table import resolve
from tidings.stats.significance import CORRECTIONS

_CHOICES = {
    "measure": ("f", "recall", "precision"),
    "tokens": ("unicode", "ascii", "whitespace"),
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
    "tac": {
        "metrics": ("rouge-2", "rouge-su4"),
        "measure": "recall",
        "stem": True,
        "tokens": "ascii",
        "sentences": "lines",
        "strip": "none",
        "jackknife": True,
        "truncate": True,
    },
    "multiling": {"measure": "recall", "strip": "none"},
    "posts": {"words": "reference", "stem": True, "strip": "mentions"},
    "tweet-paper": {
        "metrics": ("rouge-2", "rouge-1", "rouge-su"),
        "words": "paper",
        "test": "t",
        "correction": "none",
    },
}


@dataclass(frozen=True)
class Protocol:
    """docs/compare.md describes each setting."""

    metrics: tuple[str, ...] = ("rouge-1", "rouge-2", "rouge-su4")
    measure: str = "f"
    words: int | str = "collection"
    truncate: bool = False
    topics: str = "focused"
    draws: int = 50
    strip: str = "links"
    stem: bool = False
    stopwords: bool = False
    tokens: str = "unicode"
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
            if key not in (names := [field.name for field in fields(cls)]):
                raise unknown("setting of compare", key, names)
            if value is not None:
                settings[key] = value.lower() if isinstance(value, str) and key != "metrics" else value
        if "metrics" in settings:
            metrics = settings["metrics"]
            settings["metrics"] = tuple(dict.fromkeys([metrics] if isinstance(metrics, str) else metrics))
        if isinstance(words := settings.get("words"), str) and words.isdecimal():
            settings["words"] = int(words)
        return cls(**settings)

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise unknown(f"value of {name}", str(getattr(self, name)), choices)
        for name in ("truncate", "stopwords", "jackknife"):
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
        for metric in self.metrics:
            resolve(metric)

    def spelled(self) -> dict[str, Any]:
        """Every setting, as a signature gives it."""
        return asdict(self) | {"metrics": "+".join(resolve(metric).spelled for metric in self.metrics)}
