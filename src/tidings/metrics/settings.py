"""The settings of `score`, checked, with what follows from them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from numbers import Integral, Real
from typing import Any

from tidings.errors import UsageError, unknown
from tidings.metrics.functions import function_name
from tidings.metrics.rouge.counts import COMBINATIONS, Plan, Variant
from tidings.metrics.rouge.words import check_tokens
from tidings.metrics.table import MetricSpec, Resolved, resolve
from tidings.metrics.values import Tokens
from tidings.spec import signature


@dataclass(frozen=True, eq=False)
class ScoreSettings:
    specs: tuple[tuple[str, MetricSpec], ...]  # each under its name
    stem: bool | str
    stopwords: bool
    tokens: Tokens
    words: int | None = None
    bytes: int | None = None
    sentences: str = "lines"
    combine: str = "pooled"
    alpha: float = 0.5
    seed: int = 0

    def __post_init__(self) -> None:
        if not self.metrics:
            raise UsageError("Name at least one metric, such as rouge-2.")
        for name, number, least in (
            ("words", self.words, 1),
            ("bytes", self.bytes, 1),
            ("seed", self.seed, 0),
        ):
            if (number is not None or name == "seed") and not (
                isinstance(number, Integral) and number >= least
            ):
                raise UsageError(f"{name} must be a whole number from {least}, not {number!r}.")
        if self.stopwords not in (True, False):
            raise UsageError(
                f"stopwords must be True or False, not {self.stopwords!r}. The list is ROUGE-1.5.5's."
            )
        if self.words and self.bytes:
            raise UsageError("Give a limit in words or in bytes, not both.")
        if not (isinstance(self.alpha, Real) and 0 <= self.alpha <= 1):
            raise UsageError(f"alpha must be a number from 0 up to 1, not {self.alpha!r}.")
        if self.combine not in COMBINATIONS:
            raise unknown("way to combine references", str(self.combine), COMBINATIONS)
        if not (self.sentences and isinstance(self.sentences, str)):
            raise UsageError(
                f'sentences must be "lines", "auto" or a separator such as "<n>", not {self.sentences!r}.'
            )
        if "timelines" in self.reads and (len(self.reads) > 1 or self.words or self.bytes):
            raise UsageError("Timelines are scored whole, by timeline metrics alone. Leave out the rest.")
        check_tokens(self.tokens, self.stem, self.stopwords)

    @cached_property
    def metrics(self) -> dict[str, Resolved]:
        return {name: resolve(spec) for name, spec in self.specs}

    @cached_property
    def reads(self) -> set[str]:
        return {resolved.metric.reads for resolved in self.metrics.values()}

    @cached_property
    def measures(self) -> dict[str, Variant]:
        """Those of the metrics that the kernels count."""
        return {name: resolved.measure for name, resolved in self.metrics.items() if resolved.measure}

    @cached_property
    def by_lines(self) -> bool:
        return any(measure.by_lines for measure in self.measures.values())

    @cached_property
    def only_whole_l(self) -> bool:
        kinds = {measure.kind for measure in self.measures.values()}
        return "l" in kinds and "lsum" not in kinds

    @cached_property
    def is_plain(self) -> bool:
        """Whether the kernels take the texts just as they were given."""
        is_cut = self.words or self.bytes or self.sentences != "lines"
        return bool(self.measures) and not is_cut and not callable(self.tokens)

    @cached_property
    def plan(self) -> Plan:
        return Plan(list(self.measures.values()), self.tokens, self.stem, self.stopwords)

    def signature(self, references: str) -> str:
        return self._signature.replace("|references=|", f"|references={references}|")

    @cached_property
    def _signature(self) -> str:
        return signature(
            ",".join(resolved.spelled for resolved in self.metrics.values()),
            stem=self.stem if isinstance(self.stem, str) else bool(self.stem),
            stopwords=bool(self.stopwords),
            tokens=spell_tokens(self.tokens),
            words=self.words,
            bytes=self.bytes,
            sentences=self.sentences,
            references="",
            combine=self.combine,
            alpha=float(self.alpha),
            seed=self.seed,
        )


def spell_tokens(tokens: Tokens) -> str:
    return f"function:{function_name(tokens)}" if callable(tokens) else tokens


_remembered = lru_cache(maxsize=256)(ScoreSettings)


def checked(*given: Any) -> ScoreSettings:
    """The same settings are checked once, so that a loop of single pairs is quick."""
    try:
        return _remembered(*given)
    except TypeError:  # one of them cannot be a key
        return ScoreSettings(*given)
