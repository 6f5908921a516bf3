"""Drafts: a brief as it will leave, fixed at its preview, or an earlier handover opened again."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import polars as pl

from tidings.desk_app.snapshot import Snapshot
from tidings.documents import Account, Documents
from tidings.summarizers.brief import Brief, Comment, Line
from tidings.text.units import Quote
from tidings.updates.stored_forms import ERASED, Json, figure_from, quotes_in, restored
from tidings.updates.update import Update


@dataclass(frozen=True, eq=False)
class Draft:
    brief: Brief
    snapshot: Snapshot | None = None  # that it was made from; None for an earlier handover

    @cached_property
    def cited(self) -> set[str]:
        return {quote["id"] for quote in quotes_in(self.brief.to_dict()) if quote["text"] != ERASED}


def reopened(stored: Json, rows: pl.DataFrame) -> Brief:
    """The brief that has this stored form. `rows` are the state's, in which its sources are looked up."""
    return restored(
        Update if stored["report"] == Update.report else Brief,
        stored,
        lines=tuple(_line(line, rows) for line in stored["lines"]),
        input=Account(stored["input"]["read"], stored["input"]["reasons"]),
        figures=tuple(map(figure_from, stored["figures"])),
        changed=tuple(figure_from(each) for each in stored["figures"] if each.get("changed")),
        withdrawn=tuple(map(figure_from, stored.get("withdrawn", ()))),
        volume=tuple((datetime.fromisoformat(time), count) for time, count in stored["volume"]),
        comments=tuple(restored(Comment, each) for each in stored["comments"]),
    )


def _line(stored: Json, rows: pl.DataFrame) -> Line:
    # An article has a row for each sentence. Only one that holds the line's words is known to be its source.
    holds = pl.col("text").str.contains(stored["text"], literal=True)
    own = rows.filter(pl.col("id").is_in(stored["sources"])).sort(~holds, maintain_order=True)
    own = own.with_columns(text=pl.when(holds | pl.col("id").is_unique()).then("text").otherwise(pl.lit("")))
    ids = pl.DataFrame({"id": stored["sources"]})
    sources = Documents.of(ids.join(own.unique("id", keep="first"), on="id", maintain_order="left"))
    replaces = tuple(restored(Quote, each) for each in stored["replaces"])
    return restored(Line, stored, replaces=replaces, documents=sources.table)
