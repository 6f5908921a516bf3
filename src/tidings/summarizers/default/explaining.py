"""Why a line was chosen, in words."""

import numpy as np
import polars as pl

from tidings.summarizers.default.cover import Choice
from tidings.text.index import tokens
from tidings.text.units import Units

_PHRASES = 3


def explain(units: Units, choice: Choice) -> str:
    strand = choice.strand
    if choice.unit != strand.rows[choice.place]:
        return "Brings up to date a statement that would have been chosen."
    reason = strand.reason
    if strand.urgency is not None:
        reason += f": it looks more urgent than {min(strand.urgency[choice.place], 0.99):.0%} of the posts"
    phrases = ", ".join(f"“{phrase}”" for phrase in _phrases(units, choice))
    return f"{reason}. Adds {phrases}." if phrases else f"{reason}."


def _phrases(units: Units, choice: Choice) -> list[str]:
    """The most valuable pairs of content words that the line was the first to say, as it spells them."""
    strand, index = choice.strand, units.index.take(np.array([choice.unit]))
    words = units.table[choice.unit].select(tokens(pl.col("text"))).item().to_list()
    # A row's bigram columns are in the order of their two stems, as its own distinct pairs are.
    pairs = list(zip(index.terms[:-1].tolist(), index.terms[1:].tolist(), strict=True))
    column = dict(
        zip(sorted(set(pairs)), sorted(strand.bigrams[[choice.place]].indices.tolist()), strict=False)
    )
    added = set(choice.added)
    starts = [
        at for at, pair in enumerate(pairs) if column[pair] in added and not index.is_stop[list(pair)].any()
    ]
    phrases: dict[int, str] = {}
    for at in sorted(starts, key=lambda at: -strand.worth[column[pairs[at]]]):
        if len(phrases) < _PHRASES and not {at - 1, at + 1} & phrases.keys():
            phrases[at] = " ".join(words[at : at + 2])
    return list(dict.fromkeys(phrases.values()))
