"""Drafts: a brief as it will leave, fixed at its preview, and earlier handovers opened again."""

from dataclasses import dataclass, fields
from datetime import datetime
from functools import cached_property
from typing import Any

import polars as pl

from tidings.desk_app.snapshot import Snapshot
from tidings.documents import Account, Documents
from tidings.summarizers.brief import Brief, Comment, Line
from tidings.updates.given_figures import figure_from, quote_from
from tidings.updates.handovers import ERASED, quotes_in
from tidings.updates.update import Update


@dataclass(frozen=True, eq=False)
class Draft:
    brief: Brief
    snapshot: Snapshot | None = None  # that it was made from; None once it has been handed over

    @cached_property
    def cited(self) -> list[str]:
        return [quote["id"] for quote in quotes_in(self.brief.to_dict()) if quote["text"] != ERASED]


def reopened(stored: dict[str, Any], rows: pl.DataFrame) -> Brief:
    """The brief that has this stored form. `rows` are the state's, in which its sources are looked up."""
    figures = tuple(map(figure_from, stored["figures"]))
    shared: dict[str, Any] = {
        **{name: stored[name] for name in ("signature", "title", "query", "zone", "is_edited")},
        "lines": tuple(_line(line, rows) for line in stored["lines"]),
        "input": Account(stored["input"]["read"], stored["input"]["reasons"]),
        "figures": figures,
        "notes": tuple(stored["notes"]),
        "volume": tuple((datetime.fromisoformat(time), count) for time, count in stored["volume"]),
        "comments": tuple(
            Comment(each["text"], each["author"], datetime.fromisoformat(each["time"]))
            for each in stored["comments"]
        ),
    }
    if stored["report"] == Brief.report:
        return Brief(**shared)
    return Update(
        **shared,
        changed=tuple(
            figure for figure, form in zip(figures, stored["figures"], strict=True) if form["changed"]
        ),
        withdrawn=tuple(map(figure_from, stored["withdrawn"])),
        alerts=tuple(stored["alerts"]),
        new=stored["new"],
    )


def _line(stored: dict[str, Any], rows: pl.DataFrame) -> Line:
    # An article has a row for each sentence. Only one that holds the line's words is known to be its source.
    holds = pl.col("text").str.contains(stored["text"], literal=True)
    own = rows.filter(pl.col("id").is_in(stored["sources"])).sort(~holds, maintain_order=True)
    own = own.with_columns(text=pl.when(holds | pl.col("id").is_unique()).then("text").otherwise(pl.lit("")))
    sources = pl.DataFrame({"id": stored["sources"]}).join(
        own.unique("id", keep="first"), on="id", maintain_order="left"
    )
    values = {field.name: stored[field.name] for field in fields(Line) if field.name in stored}
    values |= vars(quote_from(stored)) | {name: tuple(stored[name]) for name in ("sources", "aspects")}
    values |= {
        "replaces": tuple(map(quote_from, stored["replaces"])),
        "documents": Documents.of(sources).table,
    }
    return Line(**values)
