"""What the reader has read and what is new, as one sequence in time."""

from functools import cached_property

import numpy as np
import polars as pl

from tidings.documents import IS_REPOST
from tidings.facts.statement import Statement, statement_of
from tidings.text.index import Integers
from tidings.text.units import Quote, Units


class Stream:
    """Entry i is unit i of `units`; the units of `earlier` follow them.

    Entries are ordered by time. One that has none takes the time of the document before it, and what the
    reader has read comes before what is new.
    """

    def __init__(self, units: Units, earlier: Units | None) -> None:
        self.units = units
        self.earlier = earlier if earlier is not None and len(earlier) else None
        self.fresh = len(units)
        parts = [
            _entries(part, part is units and at == 0)
            for at, part in enumerate([units, self.earlier])
            if part is not None
        ]
        table = pl.concat(parts).with_row_index("entry")
        as_given = table.sort("fresh", "document", "position")
        clock = pl.col("time").forward_fill().backward_fill()
        self.order: Integers = as_given.sort(clock, maintain_order=True)["entry"].to_numpy()
        self.rank: Integers = np.empty(table.height, dtype=np.int64)
        self.rank[self.order] = np.arange(table.height)
        self.table = table

    @cached_property
    def texts(self) -> pl.Series:
        return self.table["text"]

    def statement(self, entry: int) -> Statement:
        return statement_of(self.texts[entry])

    def quote(self, entry: int) -> Quote:
        if entry < self.fresh or self.earlier is None:
            return self.units.quote(entry)
        return self.earlier.quote(entry - self.fresh)

    def dated(self, first: int, second: int) -> bool:
        """Whether more than the order of the input says which of two entries came first."""
        times = self.table["time"][first], self.table["time"][second]
        return (first < self.fresh) != (second < self.fresh) or (None not in times and times[0] != times[1])

    def read_copies(self, entry: int) -> list[int]:
        """The entries with the very same text that the reader has read."""
        if self.earlier is None:
            return []
        return [self.fresh + at for at in (self.earlier.table["text"] == self.texts[entry]).arg_true()]

    def said_again(self, entry: int, other: int) -> bool:
        """Whether the author of `other` went on to write `entry` once more: closed, open, closed."""
        author, time = self.table["author"][other], self.table["time"][other]
        if entry >= self.fresh or self.table["copies"][entry] == 1 or author is None or time is None:
            return False
        own = ~IS_REPOST & (pl.col("author") == author)
        return not self.units.sources(entry).filter(own, pl.col("time") > time).is_empty()


def _entries(units: Units, fresh: bool) -> pl.DataFrame:
    documents = units.documents.table[units.table["document"]]
    own = units.table.select("text", "time", "document", "position", "copies", "kind", fresh=pl.lit(fresh))
    return own.hstack(documents.select("id", "author", repost=IS_REPOST))
