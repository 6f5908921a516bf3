"""What a brief, an update and a timeline all have to show, in one form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import groupby
from typing import TYPE_CHECKING

from tidings.facts.figure import Figure
from tidings.reports.excerpts import Excerpt, excerpts_of
from tidings.reports.layout import counted
from tidings.reports.phrases import SHORT, capitalized, overview, withdrawal
from tidings.reports.time_axis import Volume, has_clock, spell_span, spell_time, zone_name
from tidings.summarizers.brief import Brief, Comment, Line
from tidings.text.units import Quote

if TYPE_CHECKING:
    from tidings.updates.timeline import Timeline
    from tidings.updates.update import Update


@dataclass(frozen=True)
class NumberedLine:
    number: int
    line: Line
    excerpts: tuple[Excerpt, ...]


@dataclass(frozen=True)
class Group:
    """The lines under one heading: a section of a brief, or a period of a timeline."""

    heading: str
    lines: tuple[NumberedLine, ...]
    figures: tuple[Figure, ...] = ()
    remark: str = ""
    time: datetime | None = None  # the middle of a period, which the chart marks instead of its lines


@dataclass(frozen=True)
class Outline:
    kind: str  # such as "Brief"
    documents: str  # how many were read
    groups: tuple[Group, ...]
    notes: tuple[str, ...]
    figures: tuple[Figure, ...]
    event: str | None
    query: str | None
    signature: str
    volume: Volume
    zone: str | None
    alerts: tuple[str, ...] = ()  # notes that go above the lines
    comments: tuple[Comment, ...] = ()
    is_edited: bool = False  # an analyst's decisions shaped it

    @property
    def lines(self) -> list[NumberedLine]:
        return [each for group in self.groups for each in group.lines]

    @property
    def overview(self) -> str:
        times = (each.line.time or each.line.reposted_at for each in self.lines)
        return overview(self.documents, self.volume, self.zone, filter(None, times))


def of_brief(brief: Brief) -> Outline:
    notes = list(brief.notes)
    if brief.input.skipped:
        notes.append(f"{counted(brief.input.skipped, 'record')} skipped in reading.")
    if brief.category and brief.lines:
        missing = f"No line covers: {', '.join(brief.uncovered)}." if brief.uncovered else "All are covered."
        notes.append(f"The aspects are those of the category {brief.category}. {missing}")
    runs = groupby(_numbered(brief.lines, 1), key=lambda each: each.line.section or "summary")
    groups = [Group(capitalized(section), tuple(run)) for section, run in runs]
    return replace(_outline(brief, groups, notes), comments=brief.comments, is_edited=brief.is_edited)


def of_update(update: "Update") -> Outline:
    new = f"{update.new:,} new of {counted(update.input.read, 'document')}"
    notes = (*map(withdrawal, update.withdrawn), *update.notes)
    return replace(of_brief(update), documents=new, figures=update.changed, notes=notes, alerts=update.alerts)


def of_timeline(timeline: "Timeline") -> Outline:
    groups: list[Group] = []
    for period in timeline.periods:
        lines = tuple(_numbered(period.lines, 1 + sum(len(group.lines) for group in groups)))
        middle = period.start + (period.end - period.start) / 2
        remark = " · ".join([counted(period.documents, "document"), *map(withdrawal, period.withdrawn)])
        groups.append(Group(_spell_period(period.start, period.end), lines, period.figures, remark, middle))
    notes = []
    if timeline.quiet:
        notes.append(f"Skipped: {counted(timeline.quiet, 'period')} with nothing new that fits the budget.")
    if timeline.undated:
        notes.append(f"Left out: {counted(timeline.undated, 'document')} with no time.")
    return _outline(timeline, groups, notes)


def _outline(result: "Brief | Timeline", groups: list[Group], notes: list[str]) -> Outline:
    kind, documents = capitalized(result.report), counted(result.input.read, "document")
    about = result.title, result.query, result.signature, result.volume, result.zone
    return Outline(kind, documents, tuple(groups), tuple(notes), tuple(result.figures), *about)


def _numbered(lines: Sequence[Line], first: int) -> Iterator[NumberedLine]:
    """Where several lines replace one statement, only the first quotes it. A short statement comes first."""
    quoted: set[Quote] = set()
    for number, line in enumerate(lines, first):
        replaces = [old for old in line.replaces if old not in quoted]
        replaces.sort(key=lambda old: len(old.text) > SHORT)
        quoted.update(replaces)
        yield NumberedLine(number, replace(line, replaces=tuple(replaces)), excerpts_of(line))


def _spell_period(start: datetime, end: datetime) -> str:
    if not has_clock(start) and not has_clock(end):
        return spell_span(start.replace(tzinfo=UTC), end.replace(tzinfo=UTC) - timedelta(days=1))
    until = f"{end:%H:%M}".replace("00:00", "24:00") if end - start < timedelta(days=1) else spell_time(end)
    return f"{spell_time(start)} to {until} {zone_name(start)}"
