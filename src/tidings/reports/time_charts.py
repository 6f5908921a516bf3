"""The charts over time on the page of a brief, an update or a timeline, as inline SVG."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property
from hashlib import sha256

from tidings.facts.figure import Claim, Figure
from tidings.reports.layout import Chart, counted
from tidings.reports.outline import Outline
from tidings.reports.phrases import figure_name, shortened
from tidings.reports.svg import Scale, across, chart, dot, element, label, line, y_axis
from tidings.reports.time_axis import (
    DAY,
    EPOCH,
    HOUR,
    MINUTE,
    TimeAxis,
    Volume,
    has_clock,
    in_zone,
    round_step,
    spell_time,
)

Point = tuple[datetime, float]
Pin = tuple[datetime, str, str, str]  # its time, label, tip and link

_MOST_BARS = 96
_PIN_ROW = 22  # pixels
_MOST_PIN_ROWS = 6
_PIN_COLUMNS = 16  # as many as fit across a phone


class OutlineCharts:
    """Draws each chart when the page asks for it."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        # One notebook may show several briefs, so each has anchors of its own.
        ids = [each.line.id for each in outline.lines]
        self.anchor = f"t{sha256(repr((outline.signature, ids)).encode()).hexdigest()[:6]}"

    def figure(self, figure: Figure) -> str:
        """A figure's values, on the same axis as the documents. Empty unless there are two dated ones."""
        values, rivals = self._points([*figure.earlier, figure.current]), self._points(figure.conflicts)
        times = [time for time, _ in values + rivals]
        if not self._points([figure.current]) or len(times) < 2:
            return ""
        times += [self._axis.start, self._axis.end] if self._axis else []
        axis = TimeAxis(min(times), max(times))
        return step_chart(values, rivals, axis, figure_name(figure)) if axis.end > axis.start else ""

    def documents(self) -> Chart | None:
        """The documents over time, with a pin for each line, or for each period of a timeline."""
        if not self._axis:
            return None
        pins = [
            (self._local(time), str(each.number), shortened(each.line.text), f"#{self.anchor}-{each.number}")
            for group in self.outline.groups
            for each in (group.lines[:1] if group.time else group.lines)
            if (time := group.time or each.line.time or each.line.reposted_at)
        ]
        drawn = [(time, count) for time, count in self._volume if self._axis.start <= time <= self._axis.end]
        svg, step = volume_chart(drawn, pins)
        unit, name = (DAY, "day") if step >= DAY else (HOUR, "hour") if step >= HOUR else (MINUTE, "minute")
        note = f"Each bar is {f'one {name}' if step == unit else counted(step // unit, name)}."
        if pins:
            marked = "each period, by its first line" if self.outline.groups[0].time else "the lines"
            note += f" Pins mark {marked}."
        if strays := sum(count for _, count in self.outline.volume) - sum(count for _, count in drawn):
            note += f" Not drawn: {counted(strays, 'document')} dated far from the rest."
        return Chart("Documents over time", svg, note)

    @cached_property
    def _volume(self) -> Volume:
        """Without placeholder dates such as the year 1 or 9999, whose bars would end outside the calendar."""
        return sorted(
            (self._local(time), count) for time, count in self.outline.volume if 1000 < time.year < 9000
        )

    @cached_property
    def _axis(self) -> TimeAxis | None:
        return TimeAxis.over_bulk(self._volume) if self._volume else None

    def _points(self, claims: Sequence[Claim]) -> list[Point]:
        times = (claim.quote.time or claim.quote.reposted_at for claim in claims)
        return [(self._local(time), claim.value) for time, claim in zip(times, claims, strict=True) if time]

    def _local(self, time: datetime) -> datetime:
        """What clocks show, marked as UTC, so that an axis has its round times in the reader's zone."""
        return in_zone(time, self.outline.zone).replace(tzinfo=UTC)


def step_chart(points: Sequence[Point], rivals: Sequence[Point], axis: TimeAxis, name: str) -> str:
    """A value that holds until the next one. `rivals` are drawn as rings, off the line."""
    points, values = sorted(points, key=lambda point: point[0]), [value for _, value in (*points, *rivals)]
    scale = Scale.over([0, *values], 3, whole=all(float(value).is_integer() for value in values))
    top, bottom, height = 8, 82, 104
    corners = [(100 * axis.share(time), scale.down(value, top, bottom)) for time, value in points]
    steps = "M{:.2f} {:.1f}".format(*corners[0]) + "".join(f"H{x:.2f}V{y:.1f}" for x, y in corners[1:])
    path = element("path", d=f"{steps}H100", kind="stroke")
    parts = [*y_axis(scale, top, bottom), *_time_labels(axis, bottom, 3)]
    parts.append(element("svg", path, viewBox=f"0 0 100 {height}", preserveAspectRatio="none"))
    for kind, drawn in ("rival", rivals), ("dot", points):
        for time, value in drawn:
            tip = f"{value:,.10g} at {spell_time(time)}"
            parts.append(dot(axis.share(time), scale.down(value, top, bottom), kind, tip, 3.5))
    return chart(parts, height, f"{name} over time", "with-axis")


def volume_chart(volume: Volume, pins: Sequence[Pin]) -> tuple[str, timedelta]:
    """Documents over time as bars, under some pins; and the length of a bar."""
    shortest = MINUTE if any(has_clock(time) for time, _ in volume) else DAY
    step = max(round_step(volume[-1][0] - volume[0][0], _MOST_BARS), shortest)
    counts: Counter[datetime] = Counter()
    for time, count in volume:
        counts[time - (time - EPOCH) % step] += count
    axis = TimeAxis(min(counts), max(counts) + step)
    spots = _pin_spots([axis.share(pin[0]) for pin in pins])
    top = _PIN_ROW * max((row + 1 for _, row in spots), default=0) + 12
    scale, bottom = Scale.over([0, *counts.values()], 3, whole=True), top + 120
    parts, heads = [*y_axis(scale, top, bottom), *_time_labels(axis, bottom, 5)], []
    width = step / (axis.end - axis.start)
    for time, count in counts.items():
        y, tip = (
            min(scale.down(count, top, bottom), bottom - 1),
            f"{count:,} from {spell_time(time, clock=step < DAY)}",
        )
        place = {"x": across(axis.share(time) + 0.06 * width), "width": across(0.88 * width)}
        parts.append(element("rect", "", tip, y=y, height=bottom - y, kind="bar", **place))
    for (time, text, tip, link), (x, row) in zip(pins, spots, strict=False):
        y, foot = top - 18 - _PIN_ROW * row, axis.share(time)
        parts += [line(x, y, x, top - 8), line(x, top - 8, foot, top), line(foot, top, foot, bottom)]
        head = dot(x, y, radius=9.5) + label(text, x, y + 4, "middle", kind="pin")
        heads.append(element("a", head, tip, href=link))
    for time, _, tip, link in pins[len(spots) :]:
        heads.append(element("a", dot(axis.share(time), bottom, "dot", tip, 3), href=link))
    return chart([*parts, *heads], bottom + 22, "Documents over time", "with-axis"), step


def _pin_spots(shares: Sequence[float]) -> list[tuple[float, int]]:
    """For each pin, while there is room, the nearest free spot of a grid: a share of the axis and a row."""
    rows = min(_MOST_PIN_ROWS, 2 + len(shares) // 8)
    free = [(column / _PIN_COLUMNS, row) for row in range(rows) for column in range(_PIN_COLUMNS + 1)]
    spots = []
    for share in shares[: len(free)]:
        spots.append(min(free, key=lambda spot: abs(spot[0] - share)))
        free.remove(spots[-1])
    return spots


def _time_labels(axis: TimeAxis, bottom: float, most: int) -> Iterator[str]:
    """Where there are over two, every other one is `minor`, which a narrow card hides. Dates stay."""
    ticks = axis.ticks(most)
    major = next((at % 2 for at, (_, text) in enumerate(ticks) if ":" not in text), 0)
    for at, (share, text) in enumerate(ticks):
        kind = "minor" if at % 2 != major and len(ticks) > 2 else "major"
        yield line(share, bottom, share, bottom + 4) + label(text, share, bottom + 17, "middle", kind=kind)
