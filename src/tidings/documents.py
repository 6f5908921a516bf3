"""The document table: what every reader produces and every summarizer takes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import polars as pl

SCHEMA = pl.Schema(
    {
        "id": pl.String(),  # never null
        "text": pl.String(),  # never null; plain text with entities decoded and no repost prefix
        "time": pl.Datetime("us", "UTC"),
        "author": pl.String(),  # who wrote the words, also on a repost
        "url": pl.String(),
        "language": pl.String(),  # ISO 639-1
        "repost_of": pl.String(),
        "reposted_by": pl.String(),
        "reply_to": pl.String(),
        "quote_of": pl.String(),
        "platform": pl.String(),  # an id is unique within its platform
        "title": pl.String(),
        "kind": pl.String(),  # never null; a "post" stays whole, an "article" is split into sentences
        "cut": pl.Boolean(),  # never null; the export lost the end of the text
    }
)
IS_REPOST = pl.col("repost_of").is_not_null() | pl.col("reposted_by").is_not_null()


@dataclass(frozen=True)
class Account:
    """What reading kept and what it left out."""

    read: int = 0
    reasons: Mapping[str, int] = field(default_factory=dict)  # records left out, by reason
    notes: tuple[str, ...] = ()  # sentences for standard error: formats, columns, the first bad lines

    @property
    def skipped(self) -> int:
        return sum(self.reasons.values())

    def to_dict(self) -> dict[str, Any]:
        return {"read": self.read, "skipped": self.skipped, "reasons": dict(self.reasons)}


@dataclass(frozen=True, eq=False)
class Documents:
    """Posts and articles, as a Polars table with the columns of `SCHEMA`, in input order."""

    table: pl.DataFrame
    account: Account

    @classmethod
    def of(cls, table: pl.DataFrame) -> "Documents":
        """Wrap rows that are already clean, such as a slice of other documents. `text` must be there."""
        absent = {
            "id": pl.int_range(1, pl.len() + 1),
            "kind": pl.lit("post"),
            "cut": pl.lit(False),
        }
        columns = [
            (pl.col(name) if name in table.columns else absent.get(name, pl.lit(None))).cast(kind).alias(name)
            for name, kind in SCHEMA.items()
        ]
        return cls(table.select(columns), Account(read=table.height))

    def __len__(self) -> int:
        return self.table.height

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """Each document in its JSON form."""
        for row in self.table.iter_rows(named=True):
            yield row | {"time": iso_time(row["time"])}

    def __repr__(self) -> str:
        return f"Documents(read={len(self)}, skipped={self.account.skipped})"


def iso_time(time: datetime | None) -> str | None:
    """A UTC time as JSON gives it: `2025-03-14T06:05:00Z`."""
    return time.isoformat().replace("+00:00", "Z") if time else None
