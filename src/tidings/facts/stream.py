"""A stream: the statements of some units in time order, each with who made it and when."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from tidings.documents import IS_REPOST
from tidings.facts.heads import STATES
from tidings.facts.reader import shipped
from tidings.facts.statements import Statements
from tidings.text.cleaning import word_cost
from tidings.text.index import Floats, Integers, Mask
from tidings.text.units import Quote, Units

_MOST_REISSUES = 20


@dataclass(frozen=True, eq=False)
class Stream:
    """A row for each statement. A unit gives one, and another each time that its author issues it again."""

    units: Units
    statements: Statements
    unit: Integers
    document: Integers  # the one that is quoted
    days: Floats  # since 1970; an undated statement has the time of the last dated one
    moments: Integers  # rising with time, and equal where nothing says which came first
    authors: Integers  # a number for each; one with no name has a number to itself
    is_repost: Mask  # the input lacks the original
    is_reissue: Mask
    copies: Integers
    trust: Floats  # 1, unless the analyst has said otherwise

    @classmethod
    def of(cls, units: Units, shortlist: Integers) -> "Stream":
        """Read some of the units. The order of the input's rows matters only where their times are equal."""
        documents = units.documents.table.select(
            "author", time=pl.coalesce("time", "reposted_at"), is_repost=IS_REPOST
        )
        firsts = units.table[shortlist].select("text", "document", "position", "copies", unit=shortlist)
        firsts = firsts.sort("text").with_row_index("statement")
        read = shipped().read(firsts["text"].to_list())
        table = pl.concat(
            [firsts, _reissues(firsts.filter(read.kinds[:, STATES].sum(axis=1) > 0.5), units, documents)]
        )
        table = table.hstack(documents[table["document"]])
        time = documents["time"].drop_nulls()
        newest_first = (time.diff().dt.total_microseconds().sign().sum() or 0) < -len(time) / 20
        place = pl.col("document").cast(pl.Int64) * (-1 if newest_first else 1)
        table = table.sort("time", place, "position", nulls_last=True).select(
            "statement",
            "unit",
            "document",
            days=(pl.col("time").dt.epoch("s") / 86400).forward_fill().fill_null(0),
            moments=pl.col("time").rle_id().cast(pl.Int64),
            authors=pl.col("author")
            .rank("dense")
            .cast(pl.Int64)
            .fill_null(-1 - pl.col("document").cast(pl.Int64)),
            is_repost="is_repost",
            is_reissue=pl.col("unit").cum_count().over("unit") > 1,
            copies="copies",
        )
        order, *columns = (column.to_numpy() for column in table)
        return cls(units, read.take(order), *columns, np.ones(len(order)))  # type: ignore[call-arg]

    def __len__(self) -> int:
        return len(self.unit)

    def take(self, rows: Integers) -> "Stream":
        arrays: dict[str, Any] = {
            name: value[rows] for name, value in vars(self).items() if isinstance(value, np.ndarray)
        }
        return replace(self, statements=self.statements.take(rows), **arrays)

    def first_seen_in(self, documents: Mask) -> Mask:
        """The statements that only these documents make. A copy of an old one is none, and a reissue is."""
        return np.where(
            self.is_reissue, documents[self.document], self.units.holders(~documents)[self.unit] == 0
        )

    def quote(self, row: int, through: int = 0) -> Quote:
        """A statement's trimmed words; all of them if the character `through` would be lost."""
        text, start, end = (self.statements.table[name][int(row)] for name in ("text", "start", "end"))
        return self.units.quote_of(int(self.document[row]), text if through > end else text[start:end])

    def ids(self, rows: Integers) -> list[str]:
        return self.units.documents.table["id"].gather(self.document[rows]).to_list()

    def independent(self, rows: Integers) -> Integers:
        """The first of these statements from each author."""
        return rows[np.sort(np.unique(self.authors[rows], return_index=True)[1])]

    @cached_property
    def is_article(self) -> Mask:
        return (self.units.table["kind"].gather(self.unit) == "article").to_numpy()

    @cached_property
    def words(self) -> Integers:
        """What each quote takes from a budget."""
        quoted = pl.col("text").str.slice("start", pl.col("end") - pl.col("start"))
        return self.statements.table.select(word_cost(quoted)).to_series().to_numpy()


def _reissues(firsts: pl.DataFrame, units: Units, documents: pl.DataFrame) -> pl.DataFrame:
    """An author's own later posts of the same words: a bridge can close twice."""
    firsts = firsts.filter(pl.col("copies") > 1)
    copies = firsts.with_columns(first="document").drop("document", "position")
    copies = copies.join(
        units.occurrences.cast({"unit": firsts.schema["unit"]}), on="unit", maintain_order="left_right"
    )
    first, again = documents[copies["first"]], documents[copies["document"]]
    is_reissue = (
        first["author"].eq_missing(again["author"]) & ~again["is_repost"] & (again["time"] > first["time"])
    )
    copies = copies.with_columns(time=again["time"]).filter(is_reissue).sort("time", maintain_order=True)
    return copies.filter(pl.int_range(pl.len()).over("unit") < _MOST_REISSUES).select(firsts.columns)
