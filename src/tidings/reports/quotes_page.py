"""An outline as a page: the latest figures, the lines with their sources, and the volume over time."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any

import polars as pl

from tidings.documents import IS_REPOST
from tidings.facts.figure import Claim, Figure
from tidings.reports import outline as words
from tidings.reports.formats.page import fragment, page
from tidings.reports.layout import Chart, counted
from tidings.reports.outline import Outline
from tidings.reports.time_axis import TimeAxis
from tidings.reports.time_charts import Point, over_time, volume_chart
from tidings.summarizers.brief import Line
from tidings.text.cleaning import tidy
from tidings.text.units import Quote

MOST_SOURCES = 25
_CONTEXT = 200  # characters, each side of a sentence


@dataclass(frozen=True)
class Source:
    """One document that says a line. Its quote's text is empty where it would only repeat the line."""

    quote: Quote
    title: str | None
    repost: str


def html(outline: Outline) -> str:
    return page(f"{outline.title}: {outline.overview}", "quotes", **_values(outline))


def notebook(outline: Outline) -> str:
    return fragment("quotes", **_values(outline))


def _values(outline: Outline) -> dict[str, Any]:
    axis = TimeAxis.over_bulk(outline.volume) if outline.volume else None
    # One notebook may show several briefs, so each has anchors of its own.
    lines = [line.id for part in outline.parts for _, line in part.lines]
    anchor = f"t{sha256(repr((outline.signature, lines)).encode()).hexdigest()[:6]}"
    by_name: dict[str, list[Figure]] = {}
    for figure in outline.figures:
        by_name.setdefault(figure.name, []).append(figure)
    return {
        "outline": outline,
        "words": words,
        "anchor": anchor,
        "cards": [(first, _figure_chart(first, axis), places) for first, *places in by_name.values()],
        "sources": _sources,
        "most_sources": MOST_SOURCES,
        "volume": _volume(outline, axis, anchor) if axis else None,
    }


def _figure_chart(figure: Figure, axis: TimeAxis | None) -> str:
    def points(claims: tuple[Claim, ...]) -> list[Point]:
        return [(claim.quote.time, claim.value) for claim in claims if claim.quote.time]

    values, rivals = points((*figure.earlier, figure.current)), points(figure.conflicts)
    if figure.current.quote.time is None:
        return ""
    times = [time for time, _ in values + rivals] + ([axis.start, axis.end] if axis else [])
    span = TimeAxis(min(times), max(times))
    return (
        over_time(values, words.figure_name(figure), rivals, span, height=104)
        if span.end > span.start
        else ""
    )


def _volume(outline: Outline, axis: TimeAxis, anchor: str) -> Chart:
    pins: list[tuple[datetime, str, str, str]] = []
    for part in outline.parts:
        for number, line in part.lines[:1] if part.time else part.lines:
            if time := part.time or line.time:
                pins.append((time, str(number), line.text[:_CONTEXT], f"#{anchor}-{number}"))
    svg, length = volume_chart(outline.volume, axis, pins)
    note = f"Each bar is {length if length[0].isdigit() else 'one ' + length}, in UTC."
    if pins:
        note += " Pins mark " + ("each period, by its first line." if outline.parts[0].time else "the lines.")
    if strays := sum(count for time, count in outline.volume if time not in axis):
        note += f" Not drawn: {counted(strays, 'document')} dated far from the rest."
    return Chart("Documents over time", svg, note)


def _sources(line: Line) -> Iterator[Source]:
    """The quoted document, then the first few others: originals before reposts."""
    if line.documents.is_empty():
        yield from (Source(Quote("", id), None, "") for id in line.sources[:MOST_SOURCES])
        return
    rows = line.documents.with_columns(repost=IS_REPOST).sort(
        IS_REPOST & (pl.int_range(pl.len()) > 0), maintain_order=True
    )
    rows = rows.head(MOST_SOURCES).with_columns(tidied=tidy(pl.col("text")))
    for at, row in enumerate(rows.iter_rows(named=True)):
        if row["kind"] == "article":
            text = "" if at else _around(row["text"], line.start, line.end)
        else:
            text = "" if row["tidied"] == line.text else _around(row["tidied"], 0, len(line.text))
        by = f"reposted by {row['reposted_by']}" if row["reposted_by"] else "repost" * row["repost"]
        yield Source(Quote(text, row["id"], row["author"], row["time"], row["url"]), row["title"], by)


def _around(text: str, start: int, end: int) -> str:
    before, after = text[:start], text[end:]
    if len(before) > _CONTEXT:
        before = "… " + before[-_CONTEXT:].partition(" ")[2]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT].rpartition(" ")[0] + " …"
    return before + text[start:end] + after
