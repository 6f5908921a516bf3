"""The rows of a state: one for each copy of a post or sentence. They are made from units, and give units."""

from collections.abc import Iterable
from hashlib import blake2b

import polars as pl

from tidings.documents import POSTED_AT, SCHEMA, Documents
from tidings.facts.calls import MAP
from tidings.text.cleaning import LINK
from tidings.text.copies import copy_groups, wording
from tidings.text.units import Units

_REPOST = ("repost_of", "reposted_by", "reposted_at")
_CREDITS = ("id", "time", "author", "url", "platform", "title", "language", *_REPOST)
# Tidying takes links out, and this one may be all that says where a call for help is.
_LINKS = pl.when(pl.col("text").str.contains(MAP), kind="post").then("text").str.extract_all(LINK)
_MAP_LINK = _LINKS.list.eval(pl.element().filter(pl.element().str.contains(MAP))).list.first()
_PLACE = ("position", "start", "end")
COLUMNS = pl.Schema(
    dict.fromkeys(("number", "first", "wording", "shown", "waiting", *_PLACE), pl.Int64())
    | dict.fromkeys(("measure", "text", "map"), pl.String())
    | {name: SCHEMA[name] for name in _CREDITS}
)


def _digests(texts: Iterable[str]) -> pl.Series:
    """64-bit hashes that, unlike Polars' own, are the same in every release."""
    hashed = (blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return pl.Series([int.from_bytes(digest, signed=True) for digest in hashed], dtype=pl.Int64)


def document_keys(documents: pl.DataFrame) -> pl.DataFrame:
    """Two keys for each document. It has been read if either has been seen.

    Both hold its text: ids that were made up for records with none recur with other texts, and change when
    rows move, while another export of the same post may lack its author or round its time.
    """

    def key(*parts: pl.Expr) -> pl.Series:
        spelled = [part.cast(pl.String).fill_null("") for part in (*parts, pl.col("text"))]
        return _digests(documents.select(pl.concat_str(spelled, separator="\x1f")).to_series())

    time = POSTED_AT.dt.epoch("us")
    by_id = key(pl.col("id"), time // 86_400_000_000)
    return pl.DataFrame({"by_id": by_id, "by_credit": key(pl.col("author"), pl.col("reposted_by"), time)})


def wordings(units: Units) -> pl.Series:
    """For each unit, a digest that all its copies share."""
    return _digests(units.table.select(wording(pl.col("text"))).to_series())


def _first_copies(units: Units, stored: pl.DataFrame) -> pl.Series:
    """For each unit, the number of the stored statement that it is a copy of, or null."""
    texts = pl.concat([units.table.select("text"), stored.select("text")]).with_columns(cut=False)
    groups = copy_groups(texts) if stored.height else pl.int_range(len(units), eager=True)
    known = stored.with_columns(group=groups[len(units) :]).group_by("group").agg(pl.col("first").min())
    new = pl.DataFrame({"group": groups[: len(units)]})
    return new.join(known, on="group", how="left", maintain_order="left")["first"]


def rows_of(units: Units, wording: pl.Series, stored: pl.DataFrame, start: int) -> pl.DataFrame:
    """Rows numbered from `start`, the quoted copies first. `stored` has the old rows with these wordings."""
    first = _first_copies(units, stored)
    quoted = units.table.select("text", "document", *_PLACE)
    quoted = quoted.with_row_index("unit").with_columns(
        first=first.fill_null(pl.int_range(start, start + len(units), eager=True)),
        wording=pl.when(first.is_null()).then(wording),
    )
    others = units.occurrences.unique(["unit", "document"], keep="first", maintain_order=True).join(
        quoted.select("unit", "text", "first", quoted="document"), on="unit", maintain_order="left"
    )
    # A copy is kept in the quoted one's words, which a text that was cut short may not have.
    whole = ~units.documents.table["cut"].gather(others["document"])
    others = others.filter(whole, pl.col("document") != pl.col("quoted"))
    rows = pl.concat([quoted, others], how="diagonal_relaxed").with_row_index("number", start)
    rows = rows.hstack(units.documents.table.select(*_CREDITS, map=_MAP_LINK)[rows["document"]])
    return rows.with_columns(shown=None, waiting=None, measure=None).select(COLUMNS.names()).cast(COLUMNS)


def units_of(rows: pl.DataFrame, new: Documents) -> Units:
    """The units of stored rows, then of new documents. A stored sentence keeps its place in its article."""
    rows = rows.with_columns(pl.concat_str("text", "map", separator=" ", ignore_nulls=True))
    # Picking a few rows is many times quicker from a table that is in one chunk.
    units = Units.of(Documents(pl.concat([Documents.of(rows).table, new.table]).rechunk(), new.account))
    stored = rows.select(_PLACE).with_row_index("document")
    places = units.table.select("document").join(stored, on="document", how="left", maintain_order="left")
    table = units.table.with_columns(
        places[name].cast(units.table[name].dtype).fill_null(units.table[name]) for name in _PLACE
    )
    return Units(units.documents, table, units.occurrences)
