"""Units: what a summary is made of. A unit is a whole post or one sentence of an article, with its copies."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from tidings.documents import IS_REPOST, POSTED_AT, Documents, iso_time
from tidings.progress import track
from tidings.text.cleaning import tidy, without_last_fragment, word_cost
from tidings.text.copies import copy_groups
from tidings.text.index import Floats, Index, Integers, Mask
from tidings.text.languages import guess_language
from tidings.text.sentences import sentence_spans

_TELLING = 800  # characters that show an article's language
_CREDITS = ["id", "author", "time", "url", "reposted_at"]
_SPANS = pl.Schema({"document": pl.UInt32(), "position": pl.Int32(), "start": pl.Int64(), "end": pl.Int64()})


@dataclass(frozen=True)
class Quote:
    """A source's own words, and where they come from."""

    text: str
    id: str
    author: str | None = None
    time: datetime | None = None
    url: str | None = None
    reposted_at: datetime | None = None  # where the words are known only from a repost

    def to_dict(self) -> dict[str, Any]:
        credits = {"id": self.id, "author": self.author, "time": iso_time(self.time), "url": self.url}
        return {"text": self.text, **credits, "reposted_at": iso_time(self.reposted_at)}


@dataclass(frozen=True, eq=False)
class Units:
    """The distinct units of some documents, in the order in which they first occur.

    `table` has a row for each unit, which describes the copy that is quoted (whole, original, earliest):
    its tidied `text`, the `words` that it takes from a budget, its `document` (a row of `documents.table`),
    its `position` among that document's units, its `start` and `end` in that document's text, its `time`
    and its `kind`. `copies` counts the documents that hold it, and `witnesses` their distinct authors,
    among whom a reposter is not counted.

    `occurrences` has a row for each copy: `unit`, `document`, `position`.
    """

    documents: Documents
    table: pl.DataFrame
    occurrences: pl.DataFrame

    @classmethod
    def of(cls, documents: Documents) -> "Units":
        """Split the articles, and collapse the copies."""
        pieces = split(documents)
        pieces = pieces.with_columns(group=copy_groups(pieces))
        trimmed = without_last_fragment(pl.when("cut").then("text"))
        pieces = pieces.with_columns(text=pl.when("cut").then(trimmed).otherwise("text"))
        pieces = pieces.filter((pl.col("text") != "").any().over("group"))
        pieces = pieces.with_columns(unit=(pl.col("group").rank("dense") - 1).cast(pl.UInt32))
        witness = pl.coalesce("author", "repost_of", pl.col("document").cast(pl.String))
        undated_article = (pl.col("kind") == "article") & pl.col("time").is_null()  # posts copy it
        table = (
            pieces.with_columns(
                copies=pl.col("document").n_unique().over("unit"), witnesses=witness.n_unique().over("unit")
            )
            .filter(pl.col("text") != "")
            .sort("unit", "cut", "repost", ~undated_article, "time", "document", "position", nulls_last=True)
            .unique("unit", keep="first", maintain_order=True)
            .select("text", *_SPANS, "time", "kind", "copies", "witnesses", words=word_cost(pl.col("text")))
        )
        return cls(documents, table, pieces.select("unit", "document", "position"))

    def __len__(self) -> int:
        return self.table.height

    @cached_property
    def index(self) -> Index:
        return Index.build(self.table["text"])

    @cached_property
    def words(self) -> Integers:
        return self.table["words"].to_numpy()

    def quote(self, unit: int) -> Quote:
        """A unit's words, credited to the document that they are taken from."""
        source = self.documents.table.row(self.table["document"][int(unit)], named=True)
        return Quote(self.table["text"][int(unit)], *(source[name] for name in _CREDITS))

    def quotes(self, documents: pl.Series, texts: list[str]) -> list[Quote]:
        """Some words from each of these documents, credited to it."""
        credits = self.documents.table[documents, _CREDITS]
        return [Quote(text, *row) for text, row in zip(texts, credits.iter_rows(), strict=True)]

    def sources(self, units: Integers, quoted: int, among: Mask | None = None) -> pl.DataFrame:
        """The documents that say any of some units: the `quoted` one, then the others by time."""
        documents, offsets = self._by_unit
        others = np.unique(np.concatenate([documents[offsets[unit] : offsets[unit + 1]] for unit in units]))
        others = others[(others != quoted) & (True if among is None else among[others])]
        if not len(others):  # a slice is ten times as quick as a gather
            return self.documents.table.slice(quoted, 1)
        by_time = others[np.argsort(self._posted[others], kind="stable")]
        return self.documents.table[np.append(quoted, by_time)]

    @cached_property
    def _by_unit(self) -> tuple[Integers, Integers]:
        ordered = self.occurrences.sort("unit")
        return ordered["document"].to_numpy(), np.searchsorted(
            ordered["unit"].to_numpy(), np.arange(len(self) + 1)
        )

    @cached_property
    def _posted(self) -> Floats:
        return self.documents.table.select(POSTED_AT.dt.epoch("ms").cast(pl.Float64)).to_series().to_numpy()

    def take(self, units: Integers) -> "Units":
        """Some of the units, given in rising order."""
        numbers = pl.DataFrame({"unit": units}).cast(pl.UInt32).with_row_index("number")
        kept = self.occurrences.join(numbers, on="unit", maintain_order="left")
        return Units(
            self.documents,
            self.table[units],
            kept.select(unit="number", document="document", position="position"),
        )

    def holders(self, documents: Mask) -> Integers:
        """For each unit, how many of its copies are in these documents."""
        units, held_in = (self.occurrences[name].to_numpy() for name in ("unit", "document"))
        return np.bincount(units[documents[held_in]], minlength=len(self))


def split(documents: Documents) -> pl.DataFrame:
    """Every post, and every sentence of every article, tidied, in input order."""
    table = documents.table.with_row_index("document")
    is_article = pl.col("kind") == "article"
    whole = {"position": pl.lit(0), "start": pl.lit(0), "end": pl.col("text").str.len_chars()}
    posts = table.filter(~is_article).select("document", **whole).cast(_SPANS)
    spans = pl.concat([posts, _sentences(table.filter(is_article))], how="diagonal").sort(
        "document", "position"
    )
    last = pl.col("document") != pl.col("document").shift(-1)
    return (
        spans.hstack(documents.table[spans["document"]])
        .with_columns(cut=pl.col("cut") & last.fill_null(True))
        .lazy()
        .select(
            *_SPANS,
            pl.coalesce("time", "reposted_at"),
            "kind",
            "author",
            "repost_of",
            "cut",
            repost=IS_REPOST,
            text=tidy(pl.coalesce("sentence", "text")),
        )
        .filter(pl.col("text") != "")
        .collect()
    )


def _sentences(articles: pl.DataFrame) -> pl.DataFrame:
    rows = []
    texts = articles.select("document", "text", "language").iter_rows()
    for document, text, language in track(texts, "Splitting articles", articles.height):
        language = language or guess_language(Counter(text[:_TELLING].lower().split()))
        for position, (start, end) in enumerate(sentence_spans(text, language)):
            rows.append((document, position, start, end, text[start:end]))
    return pl.DataFrame(rows, schema={**_SPANS, "sentence": pl.String()}, orient="row")
