"""Whether a statement is the same as an earlier one, replaces it, or is new."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from tidings.facts.pairs import REPLACES, SAME
from tidings.facts.reader import shipped
from tidings.facts.relations import Judge
from tidings.facts.situation import SURE, Situation
from tidings.text.cleaning import tidy
from tidings.text.units import Quote, Units


@dataclass(frozen=True)
class Standing:
    """How a unit stands among the other statements."""

    known: bool = False  # the reader has read all that it says
    replaced: bool = False  # a later or better-supported statement makes it out of date
    replaced_by: int | None = None  # the current unit that says so, if one of the new units does
    replaces: tuple[Quote, ...] = ()  # what it makes out of date, most recent first


def relate(earlier: str, later: str) -> str:
    """How a later statement relates to an earlier one, from their words alone: same, replaces or new."""
    texts = pl.select(tidy(pl.lit(pl.Series([earlier, later])))).to_series().to_list()
    if texts[0] == texts[1]:
        return "same"
    statements = (reader := shipped()).read(texts)
    judge = Judge(statements, reader.weights, np.zeros_like(statements.terms.is_name))
    (chances,) = judge.relate(np.array([0]), np.array([1]))
    return "replaces" if chances[REPLACES] >= SURE else "same" if chances[SAME] >= SURE else "new"


class Changes:
    """The standing of units among themselves and `earlier`, which the reader has read."""

    def __init__(self, units: Units, earlier: Units | None = None) -> None:
        self._units, self._earlier = units, earlier

    @cached_property
    def _situation(self) -> Situation:
        return Situation.of(self._units, self._earlier, everything=True)

    @cached_property
    def _rows(self) -> list[int]:
        """Each unit's latest statement."""
        stream = self._situation.stream
        latest = dict(zip(stream.unit.tolist(), range(len(stream)), strict=True))
        return [latest[unit] for unit in stream.units.numbers_of(self._units).tolist()]

    def standing(self, unit: int) -> Standing:
        """Whether a unit is known, whether it is out of date, and what it makes out of date."""
        situation, row = self._situation, self._rows[unit]
        known = bool(situation.known[row] or not situation.open[row])
        if situation.replaced[row] < SURE:
            return Standing(known, replaces=situation.replaces(row))
        successor = situation.successor(row)
        is_new = successor in self._rows and situation.open[successor]
        return Standing(
            known, True, self._rows.index(successor) if successor is not None and is_new else None
        )
