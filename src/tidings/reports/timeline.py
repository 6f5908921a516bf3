"""A timeline's outline."""

from datetime import UTC, time, timedelta

from tidings.reports.layout import counted
from tidings.reports.outline import Outline, Part, replacing_once, withdrawal
from tidings.reports.time_axis import spell_span, spell_time, zone_name
from tidings.updates.timeline import Period, Timeline


def outline(timeline: Timeline) -> Outline:
    parts, number = [], 1
    for period in timeline.periods:
        lines = list(enumerate(replacing_once(period.lines), number))
        middle = period.start + (period.end - period.start) / 2
        remark = " · ".join([counted(period.documents, "document"), *map(withdrawal, period.withdrawn)])
        parts.append(Part(_heading(period), lines, period.figures, remark, middle))
        number += len(lines)
    notes = []
    if timeline.quiet:
        notes.append(f"Skipped: {counted(timeline.quiet, 'period')} with nothing new that fits the budget.")
    if timeline.undated:
        notes.append(f"Left out: {counted(timeline.undated, 'document')} with no time.")
    return Outline(
        kind="Timeline",
        event=timeline.title,
        query=timeline.query,
        documents=counted(timeline.input.read, "document"),
        figures=timeline.figures,
        parts=parts,
        notes=notes,
        signature=timeline.signature,
        volume=timeline.volume,
        zone=timeline.zone,
    )


def _heading(period: Period) -> str:
    start, end = period.start, period.end
    if start.time() == end.time() == time():
        return spell_span(start.replace(tzinfo=UTC), end.replace(tzinfo=UTC) - timedelta(days=1))
    until = f"{end:%H:%M}".replace("00:00", "24:00") if end - start < timedelta(days=1) else spell_time(end)
    return f"{spell_time(start)} to {until} {zone_name(start)}"
