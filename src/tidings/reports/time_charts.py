"""The charts over time on the page of a brief, an update or a timeline, as inline SVG."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from tidings.facts.figure import Claim, Figure
from tidings.reports.charts import Scale, across, chart, dot, element, label, line, y_axis
from tidings.reports.layout import Chart, counted
from tidings.reports.outline import Group
from tidings.reports.phrases import figure_name, shortened
from tidings.reports.times import DAY, MONTHS, Volume, bulk_of, has_clock, in_zone, spell_time

_MINUTE, _HOUR = timedelta(minutes=1), timedelta(hours=1)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ROUND_COUNTS = {_MINUTE: (1, 2, 5, 10, 15, 30), _HOUR: (1, 2, 3, 6, 12), DAY: (1, 2, 4, 7, 14)}
_ROUND_MONTHS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000, 24000, 120000)
_MOST_BARS = 96
_PIN_ROW = 22  # pixels
_MOST_PIN_ROWS = 6
_PIN_COLUMNS = 16  # as many as fit across a phone


class TimeAxis(NamedTuple):
    start: datetime
    end: datetime

    def share(self, time: datetime) -> float:
        """How far along a time is. One outside the axis is at its edge."""
        span = self.end - self.start
        return min(max((time - self.start) / span, 0), 1) if span else 0.5

    def step(self, most: int) -> timedelta:
        """The shortest round length that cuts the axis into at most `most` pieces."""
        span = self.end - self.start
        steps = (unit * count for unit, counts in _ROUND_COUNTS.items() for count in counts)
        return next((step for step in steps if span / step <= most), 7 * DAY * (span // (7 * DAY * most) + 1))

    def ticks(self, most: int) -> dict[datetime, str]:
        """Round times, and their labels."""
        if (step := self.step(most)) > 14 * DAY:
            first, last = (time.year * 12 + time.month - 1 for time in self)
            every = next(count for count in _ROUND_MONTHS if (last - first) / count <= most)
            months = [divmod(month, 12) for month in range(first + 1, last + 1) if month % every == 0]
            return {datetime(y, m + 1, 1, tzinfo=UTC): MONTHS[m] if m else str(y) for y, m in months}
        span, lead = self.end - self.start, (_EPOCH - self.start) % step
        times = [self.start + lead + step * at for at in range((span - lead) // step + 1)] or [self.start]
        return {at: f"{at:%H:%M}" if has_clock(at) else spell_time(at, False, False) for at in times}

    def drawn(self, y: float, most: int) -> Iterator[str]:
        """Of three or more labels, every other one is `minor`, which a narrow card hides. Dates stay."""
        ticks = self.ticks(most)
        major = next((at % 2 for at, text in enumerate(ticks.values()) if ":" not in text), 0)
        for at, (time, text) in enumerate(ticks.items()):
            x, kind = self.share(time), "minor" if at % 2 != major and len(ticks) > 2 else "major"
            yield line(x, y, x, y + 4) + label(text, x, y + 17, "middle", kind=kind)


def _wall_clock(time: datetime, zone: str | None) -> datetime:
    """What clocks show, marked as UTC, so that an axis has its round times in the reader's zone."""
    return in_zone(time, zone).replace(tzinfo=UTC)


def figure_chart(figure: Figure, volume: Volume, zone: str | None) -> str:
    """A figure's values as steps, and its rivals as rings. Empty unless two of them have times."""

    def points(claims: Sequence[Claim]) -> list[tuple[datetime, float]]:
        dated = ((claim.quote.time or claim.quote.reposted_at, claim.value) for claim in claims)
        return [(_wall_clock(time, zone), value) for time, value in dated if time]

    values = sorted(points([*figure.earlier, figure.current]), key=lambda point: point[0])
    rivals = points(figure.conflicts)
    times, numbers = [time for time, _ in values + rivals], [value for _, value in values + rivals]
    if volume:  # so that all the charts of a page have one axis
        times += [_wall_clock(time, zone) for time in bulk_of(volume)]
    if not points([figure.current]) or len(numbers) < 2 or len(set(times)) < 2:
        return ""
    axis, top, bottom, height = TimeAxis(min(times), max(times)), 8, 82, 104
    scale = Scale.over([0, *numbers], 3, whole=all(float(number).is_integer() for number in numbers))
    corners = [(100 * axis.share(time), scale.down(value, top, bottom)) for time, value in values]
    steps = "M{:.2f} {:.1f}".format(*corners[0]) + "".join(f"H{x:.2f}V{y:.1f}" for x, y in corners[1:])
    path = element("path", d=f"{steps}H100", kind="stroke")
    parts = [*y_axis(scale, top, bottom), *axis.drawn(bottom, 3)]
    parts.append(element("svg", path, viewBox=f"0 0 100 {height}", preserveAspectRatio="none"))
    for kind, drawn in ("rival", rivals), ("dot", values):
        for time, value in drawn:
            tip = f"{value:,.10g} at {spell_time(time)}"
            parts.append(dot(axis.share(time), scale.down(value, top, bottom), kind, tip, 3.5))
    return chart(parts, height, f"{figure_name(figure)} over time", "with-axis")


def volume_chart(groups: Sequence[Group], volume: Volume, zone: str | None, anchor: str) -> Chart | None:
    """The bulk of the documents over time as bars, under pins that link to the lines."""
    # The bar of a placeholder date, in the year 1 or 9999, would end outside the calendar.
    dated = sorted((_wall_clock(time, zone), count) for time, count in volume if 1000 < time.year < 9000)
    if not dated:
        return None
    bulk, counts = TimeAxis(*bulk_of(dated)), Counter[datetime]()
    step = max(bulk.step(_MOST_BARS), _MINUTE if any(has_clock(time) for time, _ in dated) else DAY)
    for time, count in dated:
        if bulk.start <= time <= bulk.end:
            counts[time - (time - _EPOCH) % step] += count
    axis = TimeAxis(min(counts), max(counts) + step)
    pins = list(_pins(groups, axis, zone))
    top = _PIN_ROW * max((row + 1 for *_, row in pins), default=0) + 12
    scale, bottom = Scale.over([0, *counts.values()], 3, whole=True), top + 120
    parts, heads = [*y_axis(scale, top, bottom), *axis.drawn(bottom, 5)], []
    width = step / (axis.end - axis.start)
    for time, count in counts.items():
        y = min(scale.down(count, top, bottom), bottom - 1)
        tip = f"{count:,} from {spell_time(time, clock=step < DAY)}"
        place = {"x": across(axis.share(time) + 0.06 * width), "width": across(0.88 * width)}
        parts.append(element("rect", "", tip, y=y, height=bottom - y, kind="bar", **place))
    for number, text, foot, x, row in pins:
        head, y = dot(foot, bottom, radius=3), top - 18 - _PIN_ROW * row
        if row >= 0:
            parts += [line(x, y, x, top - 8), line(x, top - 8, foot, top), line(foot, top, foot, bottom)]
            head = dot(x, y, radius=9.5) + label(str(number), x, y + 4, "middle", kind="pin")
        heads.append(element("a", head, shortened(text), href=f"#{anchor}-{number}"))
    unit, name = (DAY, "day") if step >= DAY else (_HOUR, "hour") if step >= _HOUR else (_MINUTE, "minute")
    note = f"Each bar is {f'one {name}' if step == unit else counted(step // unit, name)}."
    if pins:
        note += " Pins mark each period, by its first line." if groups[0].time else " Pins mark the lines."
    if strays := sum(count for _, count in volume) - counts.total():
        note += f" Not drawn: {counted(strays, 'document')} dated far from the rest."
    title = "Documents over time"
    return Chart(title, chart([*parts, *heads], bottom + 22, title, "with-axis"), note)


def _pins(
    groups: Sequence[Group], axis: TimeAxis, zone: str | None
) -> Iterator[tuple[int, str, float, float, int]]:
    """For each line, or a period's first: its number, text and share of the axis, and a place for its head.

    That is the nearest free place in a grid, as a share and a row. The row is -1 once the grid is full.
    """
    marked = [
        (each.number, each.text, axis.share(_wall_clock(time, zone)))
        for group in groups
        for each in (group.lines[:1] if group.time else group.lines)
        if (time := group.time or each.time or each.reposted_at)
    ]
    rows = min(_MOST_PIN_ROWS, 2 + len(marked) // 8)
    free = [(column / _PIN_COLUMNS, row) for row in range(rows) for column in range(_PIN_COLUMNS + 1)]
    for number, text, share in marked:
        place = min(free, key=lambda place: abs(place[0] - share), default=(share, -1))
        free = [other for other in free if other != place]
        yield number, text, share, *place
