"""A stream: the statements of some units in time order, each with who made it and when."""

from dataclasses import dataclass, fields, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tidings.documents import IS_REPOST
from tidings.facts.heads import STATES
from tidings.facts.reader import shipped
from tidings.facts.statements import Statements
from tidings.text.index import Floats, Integers, Mask
from tidings.text.units import Quote, Units

_MOST_REISSUES = 20


@dataclass(frozen=True, eq=False)
class Stream:
    """A row for each statement. A unit gives one, and another each time that its author issues it again."""

    units: Units
    statements: Statements
    quotes: NDArray[np.object_]  # each one's `Quote`, trimmed
    trust: Floats  # 1, unless the analyst has said otherwise
    unit: Integers
    document: Integers  # the one that is quoted
    days: Floats  # since 1970; an undated statement has the time of the last dated one
    moments: Integers  # rising with time, and equal where nothing says which came first
    authors: Integers  # a number for each; one with no name has a number to itself
    is_article: Mask
    is_repost: Mask  # the input lacks the original
    is_reissue: Mask
    copies: Integers

    @classmethod
    def of(cls, units: Units, shortlist: Integers) -> "Stream":
        """Read some of the units. The order of the input's rows matters only where their times are equal."""
        documents = units.documents.table.select(
            "author", "kind", time=pl.coalesce("time", "reposted_at"), is_repost=IS_REPOST
        )
        firsts = units.table[shortlist].select("text", "document", "position", "copies", unit=shortlist)
        firsts = firsts.sort("text").with_row_index("statement")
        read = shipped().read(firsts["text"].to_list())
        of_states = firsts.filter(read.kinds[:, STATES].sum(axis=1) > 0.5)
        table = pl.concat([firsts, _reissues(of_states, units, documents)])
        time = documents["time"].drop_nulls()
        newest_first = (time.diff().dt.total_microseconds().sign().sum() or 0) < -len(time) / 20
        document = pl.col("document").cast(pl.Int64)
        table = table.hstack(documents[table["document"]])
        table = table.sort("time", -document if newest_first else document, "position", nulls_last=True)
        columns = table.select(
            *("unit", "document", "is_repost", "copies"),
            days=(pl.col("time").dt.epoch("s") / 86400).forward_fill().fill_null(0),
            moments=pl.col("time").rle_id().cast(pl.Int64),
            authors=pl.col("author").rank("dense").cast(pl.Int64).fill_null(-1 - document),
            is_article=pl.col("kind") == "article",
            is_reissue=pl.col("unit").cum_count().over("unit") > 1,
        )
        said = read.take(table["statement"].to_numpy())
        spans = zip(table["text"], said["start"].astype(int), said["end"].astype(int), strict=True)
        quotes = np.array(units.quotes(table["document"], [text[start:end] for text, start, end in spans]))
        return cls(
            units, said, quotes, np.ones(len(said)), **{each.name: each.to_numpy() for each in columns}
        )

    def __len__(self) -> int:
        return len(self.unit)

    def take(self, rows: Integers) -> "Stream":
        arrays = {each.name: getattr(self, each.name)[rows] for each in fields(self)[2:]}
        return Stream(self.units, self.statements.take(rows), **arrays)

    def first_seen_in(self, documents: Mask) -> Mask:
        """The statements that only these documents make. A copy of an old one is none, and a reissue is."""
        is_only_there = self.units.holders(~documents)[self.unit] == 0
        return np.where(self.is_reissue, documents[self.document], is_only_there)

    def quote(self, row: int, through: int = 0) -> Quote:
        """A statement's trimmed words; all of them if the character `through` would be lost."""
        quote: Quote = self.quotes[row]
        is_lost = through > self.statements["end"][row]
        return replace(quote, text=self.statements.texts[int(row)]) if is_lost else quote

    def ids(self, rows: Integers) -> list[str]:
        return [quote.id for quote in self.quotes[rows]]

    def independent(self, rows: Integers) -> Integers:
        """The first of these statements from each author."""
        return rows[np.sort(np.unique(self.authors[rows], return_index=True)[1])]

    @property
    def words(self) -> Integers:
        """What each quote takes from a budget."""
        return self.statements["words"].astype(int)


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
