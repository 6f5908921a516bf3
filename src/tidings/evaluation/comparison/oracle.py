"""The extractive oracle: the best extract that a search finds when it may look at the references."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tidings.evaluation.comparison.comparison import measured
from tidings.evaluation.comparison.outcomes import Attempt, Item, lengths, scored
from tidings.evaluation.comparison.protocol import KEY_FACTS, VITAL_FACTS, Protocol
from tidings.metrics.table import resolve
from tidings.metrics.values import Floats

_SHORTLIST = 150


def _greedy(units: Sequence[str], budget: float, value: Callable[[list[str]], Floats]) -> Iterator[str]:
    """Add the unit that gains most, until none gains: once by plain gain, and once by gain for each word."""
    costs, alone = np.maximum(lengths(units), 1), value(list(units))
    for weights in (np.ones(len(units)), 1 / costs):
        shortlist = np.argsort(-alone * weights * (costs <= budget), kind="stable")[:_SHORTLIST].tolist()
        chosen: list[int] = []
        text, reached = "", 0.0
        while left := [at for at in shortlist if at not in chosen and costs[[*chosen, at]].sum() <= budget]:
            texts = ["\n".join(units[unit] for unit in sorted([*chosen, at])) for at in left]
            values = value(texts)
            best = int(((values - reached) * weights[left]).argmax())
            if values[best] <= reached:
                break
            chosen.append(left[best])
            text, reached = texts[best], values[best]
        yield text


def oracle(case: Item, units: Sequence[str], extracts: Sequence[str], protocol: Protocol) -> Attempt:
    """A search for each metric that is quick enough. With the methods' own `extracts`, it is below none."""
    quick = [
        name
        for name in protocol.metrics
        if name in (KEY_FACTS, VITAL_FACTS) or resolve(protocol.specs[name]).measure
    ]
    search = replace(protocol, sentences="lines", specs={"rouge-2": "rouge-2", **protocol.specs})
    texts: list[str] = []
    for metric in scored([(case, "")], search, quick or ["rouge-2"]) if units else ():

        def value(tried: list[str], metric: str = metric) -> Floats:
            return measured(
                scored([(case, text) for text in tried], search, [metric])[metric], protocol.measure
            )

        texts += _greedy(units, case.budget or np.inf, value)
    texts = list(filter(None, dict.fromkeys([*texts, *extracts])))
    return Attempt(texts) if texts else Attempt(failure="empty")
