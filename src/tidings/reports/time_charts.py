"""The charts over time on the page of a brief, an update or a timeline, as inline SVG."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from tidings.facts.figure import Claim, Figure
from tidings.reports.layout import Chart, counted
from tidings.reports.outline import Outline
from tidings.reports.phrases import figure_name, shortened
from tidings.reports.svg import Scale, across, chart, dot, element, label, line, y_axis
from tidings.reports.time_axis import DAY, HOUR, MINUTE, TimeAxis, histogram, spell_time, wall_clock

_PIN_ROW = 22  # pixels
_MOST_PIN_ROWS = 6
_PIN_COLUMNS = 16  # as many as fit across a phone


def figure_chart(figure: Figure, outline: Outline) -> str:
    """A figure's values as steps, and its rivals as rings. Empty unless two of them have times."""

    def points(claims: Sequence[Claim]) -> list[tuple[datetime, float]]:
        dated = ((claim.quote.time or claim.quote.reposted_at, claim.value) for claim in claims)
        return [(wall_clock(time, outline.zone), value) for time, value in dated if time]

    values = sorted(points([*figure.earlier, figure.current]), key=lambda point: point[0])
    rivals = points(figure.conflicts)
    times, numbers = [time for time, _ in values + rivals], [value for _, value in values + rivals]
    if outline.volume:  # so that all the charts of a page have one axis
        times += [wall_clock(time, outline.zone) for time in TimeAxis.over_bulk(outline.volume)]
    if not points([figure.current]) or len(numbers) < 2 or len(set(times)) < 2:
        return ""
    axis, top, bottom, height = TimeAxis(min(times), max(times)), 8, 82, 104
    scale = Scale.over([0, *numbers], 3, whole=all(float(number).is_integer() for number in numbers))
    corners = [(100 * axis.share(time), scale.down(value, top, bottom)) for time, value in values]
    steps = "M{:.2f} {:.1f}".format(*corners[0]) + "".join(f"H{x:.2f}V{y:.1f}" for x, y in corners[1:])
    path = element("path", d=f"{steps}H100", kind="stroke")
    parts = [*y_axis(scale, top, bottom), *_time_labels(axis, bottom, 3)]
    parts.append(element("svg", path, viewBox=f"0 0 100 {height}", preserveAspectRatio="none"))
    for kind, drawn in ("rival", rivals), ("dot", values):
        for time, value in drawn:
            tip = f"{value:,.10g} at {spell_time(time)}"
            parts.append(dot(axis.share(time), scale.down(value, top, bottom), kind, tip, 3.5))
    return chart(parts, height, f"{figure_name(figure)} over time", "with-axis")


def volume_chart(outline: Outline, anchor: str) -> Chart | None:
    """The documents over time as bars, under pins that link to the lines."""
    counts, step = histogram(outline.volume, outline.zone)
    if not counts:
        return None
    axis = TimeAxis(min(counts), max(counts) + step)
    pins = _pins(outline, axis)
    top = _PIN_ROW * max((row + 1 for *_, row in pins), default=0) + 12
    scale, bottom = Scale.over([0, *counts.values()], 3, whole=True), top + 120
    parts, heads = [*y_axis(scale, top, bottom), *_time_labels(axis, bottom, 5)], []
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
    unit, name = (DAY, "day") if step >= DAY else (HOUR, "hour") if step >= HOUR else (MINUTE, "minute")
    note = f"Each bar is {f'one {name}' if step == unit else counted(step // unit, name)}."
    if pins:
        note += " Pins mark " + (
            "each period, by its first line." if outline.groups[0].time else "the lines."
        )
    if strays := sum(count for _, count in outline.volume) - counts.total():
        note += f" Not drawn: {counted(strays, 'document')} dated far from the rest."
    title = "Documents over time"
    return Chart(title, chart([*parts, *heads], bottom + 22, title, "with-axis"), note)


def _pins(outline: Outline, axis: TimeAxis) -> list[tuple[int, str, float, float, int]]:
    """For each line, or a period's first: its number, text and share of the axis, and a place for its head.

    That is the nearest free place in a grid, as a share and a row. The row is -1 once the grid is full.
    """
    marked = [
        (each.number, each.line.text, axis.share(wall_clock(time, outline.zone)))
        for group in outline.groups
        for each in (group.lines[:1] if group.time else group.lines)
        if (time := group.time or each.line.time or each.line.reposted_at)
    ]
    rows = min(_MOST_PIN_ROWS, 2 + len(marked) // 8)
    free = [(column / _PIN_COLUMNS, row) for row in range(rows) for column in range(_PIN_COLUMNS + 1)]
    pins = []
    for number, text, share in marked:
        place = min(free, key=lambda place: abs(place[0] - share), default=(share, -1))
        free = [other for other in free if other != place]
        pins.append((number, text, share, *place))
    return pins


def _time_labels(axis: TimeAxis, bottom: float, most: int) -> Iterator[str]:
    """Where there are over two, every other one is `minor`, which a narrow card hides. Dates stay."""
    ticks = axis.ticks(most)
    major = next((at % 2 for at, (_, text) in enumerate(ticks) if ":" not in text), 0)
    for at, (share, text) in enumerate(ticks):
        kind = "minor" if at % 2 != major and len(ticks) > 2 else "major"
        yield line(share, bottom, share, bottom + 4) + label(text, share, bottom + 17, "middle", kind=kind)
