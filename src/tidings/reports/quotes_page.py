"""An outline as a page: the latest figures, the lines with their sources, and the volume over time."""

from datetime import datetime
from hashlib import sha256
from typing import Any

from tidings.facts.figure import Claim, Figure
from tidings.readers.times import time_zone
from tidings.reports import outline as words
from tidings.reports.formats.page import fragment, page
from tidings.reports.layout import Chart, counted
from tidings.reports.outline import Outline, Volume
from tidings.reports.sources import MOST_SOURCES
from tidings.reports.time_axis import TimeAxis, in_zone, wall_clock
from tidings.reports.time_charts import Point, over_time, volume_chart


def html(outline: Outline) -> str:
    return page(f"{outline.title} · {outline.overview.split(' · ')[0]}", "quotes", **_values(outline))


def notebook(outline: Outline) -> str:
    return fragment("quotes", **_values(outline))


def _values(outline: Outline) -> dict[str, Any]:
    zone = time_zone(outline.zone)
    volume = sorted((wall_clock(in_zone(time, zone)), count) for time, count in outline.volume)
    axis = TimeAxis.over_bulk(volume) if volume else None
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
        "most_sources": MOST_SOURCES,
        "volume": _volume(outline, volume, axis, anchor) if axis else None,
    }


def _figure_chart(figure: Figure, axis: TimeAxis | None) -> str:
    def points(claims: tuple[Claim, ...]) -> list[Point]:
        times = (claim.quote.time or claim.quote.reposted_at for claim in claims)
        return [(wall_clock(time), claim.value) for time, claim in zip(times, claims, strict=True) if time]

    values, rivals = points((*figure.earlier, figure.current)), points(figure.conflicts)
    if not points((figure.current,)) or len(values + rivals) < 2:
        return ""
    times = [time for time, _ in values + rivals] + ([axis.start, axis.end] if axis else [])
    span = TimeAxis(min(times), max(times))
    return (
        over_time(values, words.figure_name(figure), rivals, span, height=104)
        if span.end > span.start
        else ""
    )


def _volume(outline: Outline, volume: Volume, axis: TimeAxis, anchor: str) -> Chart:
    pins: list[tuple[datetime, str, str, str]] = []
    for part in outline.parts:
        for number, line in part.lines[:1] if part.time else part.lines:
            if time := part.time or line.time or line.reposted_at:
                pins.append(
                    (wall_clock(time), str(number), words.shortened(line.text), f"#{anchor}-{number}")
                )
    svg, length = volume_chart(volume, axis, pins)
    note = f"Each bar is {length if length[0].isdigit() else 'one ' + length}."
    if pins:
        note += " Pins mark " + ("each period, by its first line." if outline.parts[0].time else "the lines.")
    if strays := sum(count for time, count in volume if time not in axis):
        note += f" Not drawn: {counted(strays, 'document')} dated far from the rest."
    return Chart("Documents over time", svg, note)
