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
        "time": pl.Datetime("us", "UTC"),  # when the words were written, also on a repost
        "author": pl.String(),  # who wrote the words, also on a repost
        "url": pl.String(),
        "language": pl.String(),  # ISO 639-1
        "repost_of": pl.String(),
        "reposted_by": pl.String(),
        "reposted_at": pl.Datetime("us", "UTC"),
        "reply_to": pl.String(),
        "quote_of": pl.String(),
        "platform": pl.String(),  # an id is unique within its platform
        "title": pl.String(),
        "kind": pl.String(),  # never null; a "post" stays whole, an "article" is split into sentences
        "cut": pl.Boolean(),  # never null; the export lost the end of the text
    }
)
IS_REPOST = pl.col("repost_of").is_not_null() | pl.col("reposted_by").is_not_null()
POSTED_AT = pl.coalesce("reposted_at", "time").alias("time")  # when a document entered the stream
DELETED = pl.Schema({"platform": pl.String(), "id": pl.String()})
WORLDWIDE_ID = 15  # characters; an id this long is no row number, so it names one post in any input


@dataclass(frozen=True)
class Outage:
    """An address that could not be read, or not to its end."""

    address: str
    reason: str
    last_success: datetime | None = None
    retry_at: datetime | None = None  # when its server allows the next request

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"last_success": iso_time(self.last_success), "retry_at": iso_time(self.retry_at)}

    def __str__(self) -> str:
        last = f" It was last read at {self.last_success:%Y-%m-%d %H:%M} UTC." if self.last_success else ""
        retry = f" It can be tried again at {self.retry_at:%Y-%m-%d %H:%M} UTC." if self.retry_at else ""
        return f"{self.address} is down: {self.reason}.{last}{retry}"


@dataclass(frozen=True)
class Account:
    """What reading kept and what it left out."""

    read: int = 0
    reasons: Mapping[str, int] = field(default_factory=dict)  # records left out, by reason
    notes: tuple[str, ...] = ()  # sentences for standard error: formats, columns, the first bad lines
    down: tuple[Outage, ...] = ()  # each is also among the notes

    @property
    def skipped(self) -> int:
        return sum(self.reasons.values())

    def to_dict(self) -> dict[str, Any]:
        down = {"down": [outage.to_dict() for outage in self.down]} if self.down else {}
        return {"read": self.read, "skipped": self.skipped, "reasons": dict(self.reasons), **down}


@dataclass(frozen=True, eq=False)
class Documents:
    """Posts and articles, as a Polars table with the columns of `SCHEMA`, in input order.

    `deleted` names the posts that the input withdraws, whether or not it held them: see `is_deleted`.
    `visits` says, as JSON, how far each address has been read: give it to the next call of `read`.
    """

    table: pl.DataFrame
    account: Account
    deleted: pl.DataFrame = field(default_factory=DELETED.to_frame)
    visits: Mapping[str, Any] = field(default_factory=dict)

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
            yield row | {name: iso_time(row[name]) for name in ("time", "reposted_at")}

    def __repr__(self) -> str:
        return f"Documents(read={len(self)}, skipped={self.account.skipped})"


def is_deleted(deleted: pl.DataFrame) -> pl.Expr:
    """Which rows, with a `platform`, an `id` and a `repost_of`, are these posts or reposts of them."""

    def key(id: str) -> pl.Expr:
        return pl.concat_str("platform", id, separator=" ")

    keys = deleted.select(key("id")).to_series().implode()
    worldwide = deleted.filter(pl.col("id").str.len_bytes() >= WORLDWIDE_ID)["id"].implode()
    return pl.any_horizontal(
        pl.coalesce(key(id).is_in(keys), pl.col(id).is_in(worldwide), False) for id in ("id", "repost_of")
    )


def iso_time(time: datetime | None) -> str | None:
    """A UTC time as JSON gives it: `2025-03-14T06:05:00Z`."""
    return time.isoformat().replace("+00:00", "Z") if time else None
