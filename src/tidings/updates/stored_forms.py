"""The JSON in which a state keeps figures and handed-over briefs: writing, restoring and erasing from it."""

from collections.abc import Iterator
from dataclasses import fields
from datetime import datetime
from typing import Any, TypeVar

import polars as pl

from tidings.documents import Account, Documents, iso_time
from tidings.facts.figure import Claim, Figure
from tidings.summarizers.brief import Brief, Comment, Line
from tidings.text.units import Quote
from tidings.updates.news import Update

Json = dict[str, Any]
Restored = TypeVar("Restored", bound=Any)

ERASED = "[deleted by its author]"


def stored_form(brief: Brief) -> Json:
    """A brief's JSON form, with what else a page of it shows."""
    volume = [(iso_time(time), count) for time, count in brief.volume]
    more = {name: getattr(brief, name) for name in ("report", "query", "zone", "alerts", "is_edited")}
    return brief.to_dict() | more | {"volume": volume}


def brief_from(stored: Json, rows: pl.DataFrame) -> Brief:
    """`rows` are those of the state that its lines have as sources."""
    return _restored(
        Update if stored["report"] == Update.report else Brief,
        stored,
        lines=tuple(_line_from(line, rows) for line in stored["lines"]),
        input=Account(stored["input"]["read"], stored["input"]["reasons"]),
        figures=tuple(map(figure_from, stored["figures"])),
        changed=tuple(figure_from(each) for each in stored["figures"] if each.get("changed")),
        withdrawn=tuple(map(figure_from, stored.get("withdrawn", ()))),
        volume=tuple((datetime.fromisoformat(time), count) for time, count in stored["volume"]),
        comments=tuple(_restored(Comment, each) for each in stored["comments"]),
    )


def _line_from(stored: Json, rows: pl.DataFrame) -> Line:
    # An article has a row for each sentence. Only one that holds the line's words is known to be its source.
    holds = pl.col("text").str.contains(stored["text"], literal=True)
    own = rows.filter(pl.col("id").is_in(stored["sources"])).sort(~holds, maintain_order=True)
    own = own.with_columns(text=pl.when(holds | pl.col("id").is_unique()).then("text").otherwise(pl.lit("")))
    ids = pl.DataFrame({"id": stored["sources"]})
    sources = Documents.of(ids.join(own.unique("id", keep="first"), on="id", maintain_order="left"))
    replaces = tuple(_restored(Quote, each) for each in stored["replaces"])
    return _restored(Line, stored, replaces=replaces, documents=sources.table)


def figure_from(stored: Json) -> Figure:
    others = {name: tuple(map(_claim_from, stored[name])) for name in ("earlier", "conflicts")}
    return _restored(Figure, stored, current=_claim_from(stored), **others)


def _claim_from(stored: Json) -> Claim:
    quotes = tuple(_restored(Quote, each) for each in stored.get("quotes", ()))
    return Claim(float(stored["value"]), _restored(Quote, stored), tuple(stored["sources"]), quotes)


def _restored(kind: type[Restored], stored: Json, **parts: Any) -> Restored:
    """A dataclass from its JSON form. `parts` has the fields that are not plain values, lists or times."""
    times = {key: datetime.fromisoformat(stored[key]) for key in ("time", "reposted_at") if stored.get(key)}
    lists = {key: tuple(value) for key, value in stored.items() if isinstance(value, list)}
    values, names = stored | times | lists | parts, [each.name for each in fields(kind)]
    restored: Restored = kind(**{name: values[name] for name in names if values.get(name) is not None})
    return restored


def quotes_in(content: Any) -> Iterator[Json]:
    """Every quote in a result's JSON form, however deep."""
    if isinstance(content, dict) and "id" in content and "text" in content:
        yield content
    for part in content.values() if isinstance(content, dict) else content:
        if isinstance(part, dict | list):
            yield from quotes_in(part)


def without(content: Json, ids: set[str]) -> Json:
    """A result's JSON form, changed so that it holds nothing of these posts but their ids."""
    for quote in quotes_in(content):
        if quote["id"] in ids:
            quote |= dict.fromkeys(quote.keys() & {"author", "url", "title", "why", "masked"})
            quote["text"] = ERASED
    return content
