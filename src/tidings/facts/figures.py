"""The latest figures of an event."""

import re

import polars as pl

from tidings.facts.figure import Claim, Figure
from tidings.text.units import Units

_TOLL = r"(\d+) (?:people )?(?:have |are )?(?:dead|died|killed)"


def may_hold_figure(text: pl.Expr) -> pl.Expr:
    """The name of a measure that a tidied text may give, "change" for a change of state, or null."""
    return pl.when(text.str.contains(_TOLL)).then(pl.lit("dead"))


def latest_figures(units: Units, earlier: Units | None = None) -> tuple[Figure, ...]:
    """The best-supported current value of each measure."""
    rows = units.table.with_row_index().filter(pl.col("text").str.contains(_TOLL)).sort("time").tail(3)
    claims = [
        Claim(float(re.findall(_TOLL, text)[0]), units.quote(unit), (units.quote(unit).id,))
        for unit, text in rows.select("index", "text").iter_rows()
    ]
    return (Figure("dead", claims[-1], earlier=tuple(claims[:-1])),) if claims else ()
