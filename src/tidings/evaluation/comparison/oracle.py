"""The extractive oracle: the best extract that a search finds when it may look at the references."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tidings.evaluation.comparison.outcomes import Item, Outcome, lengths, measured, score_rows
from tidings.evaluation.comparison.protocol import FACT_METRICS, Protocol
from tidings.metrics.table import resolve

_SHORTLIST = 150


def _greedy(item: Item, units: Sequence[str], protocol: Protocol) -> Iterator[str]:
    """Add the unit that gains most on the protocol's one metric: by plain gain, then by gain per word."""

    def values(texts: Sequence[str]) -> list[float]:
        scores = score_rows([(item, text) for text in texts], protocol)
        return [value for columns in scores.values() for value in measured(columns, protocol.measure)]

    if not (units and (alone := values(units))):  # the item lacks what the metric needs
        return
    costs, budget = np.maximum(lengths(units), 1), item.budget or np.inf
    for weights in (np.ones(len(units)), 1 / costs):
        shortlist = np.argsort(-weights * alone * (costs <= budget), kind="stable")[:_SHORTLIST].tolist()
        chosen: list[int] = []
        text, reached = "", 0.0
        while left := [at for at in shortlist if at not in chosen and costs[[*chosen, at]].sum() <= budget]:
            texts = ["\n".join(units[unit] for unit in sorted([*chosen, at])) for at in left]
            tried = np.array(values(texts))
            best = int(((tried - reached) * weights[left]).argmax())
            if tried[best] <= reached:
                break
            chosen.append(left[best])
            text, reached = texts[best], tried[best]
        yield text


def oracle(item: Item, units: Sequence[str], extracts: Sequence[str], protocol: Protocol) -> Outcome:
    """The extracts to choose from: those found for each quick metric, and the methods' own `extracts`."""
    metrics = protocol.metrics.items()
    quick = {name: spec for name, spec in metrics if name in FACT_METRICS or resolve(spec).variant}
    texts: list[str] = []
    for name, spec in (quick or {"rouge-2": "rouge-2"}).items():
        texts += _greedy(item, units, replace(protocol, metrics={name: spec}, sentences="lines"))
    texts = list(filter(None, dict.fromkeys([*texts, *extracts])))
    return Outcome(texts) if texts else Outcome(failure="empty")
