"""Charts over time, as inline SVG."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from tidings.reports.svg import Scale, across, chart, dot, element, label, level_lines, line
from tidings.reports.time_axis import DAY, EPOCH, TimeAxis, has_clock, round_step, spell_length, spell_time

Point = tuple[datetime, float]

_MOST_BARS = 96
_PIN_ROW = 22
_MOST_PIN_ROWS = 6
_PIN_GAP = 0.062  # a pin's width, on a phone


def over_time(
    points: Sequence[Point],
    name: str = "",
    rivals: Sequence[Point] = (),
    axis: TimeAxis | None = None,
    height: int = 160,
) -> str:
    """A value that holds until the next one, as steps. `rivals` are drawn as rings, off the line."""
    points, everything = sorted(points, key=lambda point: point[0]), [*points, *rivals]
    if not everything:
        return ""
    axis = axis or TimeAxis(min(everything)[0], max(everything)[0])
    values = [value for _, value in everything]
    scale = Scale.over([0, *values], 3, whole=all(float(value).is_integer() for value in values))
    top, bottom = 8, height - 22

    def down(value: float) -> float:
        return bottom - scale.share(value) * (bottom - top)

    steps = "".join(
        f"H{100 * axis.share(time):.2f}V{down(value):.1f}"
        if at
        else f"M{100 * axis.share(time):.2f} {down(value):.1f}"
        for at, (time, value) in enumerate(points)
    )
    parts = [*level_lines(scale, top, bottom), *_time_labels(axis, bottom, 3)]
    if steps:
        path = element("path", d=f"{steps}H100", kind="stroke")
        parts.append(element("svg", path, viewBox=f"0 0 100 {height}", preserveAspectRatio="none"))
    for kind, drawn in ("rival", rivals), ("dot", points):
        for time, value in drawn:
            parts.append(
                dot(axis.share(time), down(value), kind, f"{value:,.10g} at {spell_time(time)}", 3.5)
            )
    return chart(parts, height, f"{name or 'Values'} over time", "with-axis")


def volume_chart(
    volume: Sequence[tuple[datetime, int]], axis: TimeAxis, pins: Sequence[tuple[datetime, str, str, str]]
) -> tuple[str, str]:
    """Documents over time as bars, under pins of a time, a label, a tip and a link; and a bar's length."""
    step = round_step(axis.end - axis.start, _MOST_BARS)
    if not any(has_clock(time) for time, _ in volume):
        step = max(step, DAY)
    counts: Counter[int] = Counter()
    for time, count in volume:
        if time in axis:
            counts[(time - EPOCH) // step] += count
    whole = TimeAxis(_moved(EPOCH, step, min(counts)), _moved(EPOCH, step, max(counts) + 1))
    placed = _place([whole.share(pin[0]) for pin in pins])
    top = _PIN_ROW * (max((row for _, row in placed), default=-1) + 1) + 12
    scale, bottom = Scale.over([0, *counts.values()], 3, whole=True), top + 120
    parts = [*level_lines(scale, top, bottom), *_time_labels(whole, bottom, 5)]
    width = 1 / (max(counts) - min(counts) + 1)
    for at, count in sorted(counts.items()):
        tall = max(scale.share(count) * (bottom - top), 1)
        place = {"x": across((at - min(counts) + 0.06) * width), "width": across(0.88 * width)}
        tip = f"{count:,} from {spell_time(_moved(EPOCH, step, at), clock=step < DAY)}"
        parts.append(element("rect", "", tip, y=bottom - tall, height=tall, kind="bar", **place))
    stems, heads = [], []
    for (time, text, tip, link), (x, row) in zip(pins, placed, strict=True):
        y, foot = top - 18 - _PIN_ROW * row, whole.share(time)
        if row < 0:
            heads.append(element("a", dot(foot, bottom, "dot", tip, 3), href=link))
            continue
        stems.append(line(x, y, x, top - 8, "stem") + line(x, top - 8, foot, top, "stem"))
        stems.append(line(foot, top, foot, bottom, "stem"))
        head = dot(x, y, radius=9.5) + label(text, x, y + 4, "middle", kind="pin")
        heads.append(element("a", head, tip, href=link))
    return chart([*parts, *stems, *heads], bottom + 22, "Documents over time", "with-axis"), spell_length(
        step
    )


def _moved(time: datetime, step: timedelta, steps: int) -> datetime:
    try:
        return time + step * steps
    except OverflowError:  # a placeholder date in year 1 or 9999
        return (datetime.max if steps > 0 else datetime.min).replace(tzinfo=time.tzinfo)


def _place(shares: Sequence[float]) -> list[tuple[float, int]]:
    """For each pin, the free place nearest to its time: a share and a row, which is -1 if all are taken."""
    columns = int(1 / _PIN_GAP)
    rows = min(_MOST_PIN_ROWS, 2 + len(shares) // 8)
    taken: list[list[float]] = [[] for _ in range(rows)]
    placed = [(0.0, -1)] * len(shares)
    for at in sorted(range(len(shares)), key=shares.__getitem__)[: rows * columns]:
        spots = (
            (shares[at] + side * shift * _PIN_GAP / 2, row)
            for shift in range(columns)
            for side in (1, -1)
            for row in range(rows)
        )
        for x, row in spots:
            if 0 <= x <= 1 and all(abs(x - other) > _PIN_GAP * 0.999 for other in taken[row]):
                taken[row].append(x)
                placed[at] = x, row
                break
    return placed


def _time_labels(axis: TimeAxis, bottom: float, most: int) -> Iterable[str]:
    """Where there are over two, every other one is `minor`, which a narrow card hides. Dates stay."""
    ticks = axis.ticks(most)
    major = next((at % 2 for at, (_, text) in enumerate(ticks) if ":" not in text), 0)
    for at, (share, text) in enumerate(ticks):
        kind = "minor" if at % 2 != major and len(ticks) > 2 else "major"
        yield line(share, bottom, share, bottom + 4, "stem")
        yield label(text, share, bottom + 17, "middle", kind=kind)
