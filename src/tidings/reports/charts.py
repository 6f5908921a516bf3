"""Charts of numbers, as inline SVG for a `layout.Chart`. What is not finite is not drawn."""

from collections.abc import Sequence
from math import isfinite

from tidings.reports.layout import Estimate, spell_cell, spell_interval
from tidings.reports.svg import Scale, across, chart, dot, element, label, line, x_axis, y_axis

_ROW = 36  # pixels
_MOST_NAMED_POINTS = 12


def interval_plot(
    rows: Sequence[tuple[str, Estimate]], axis: str = "", digits: int = 3, reference: float | None = None
) -> str:
    """A dot and its interval for each name. `reference` draws a dashed line, such as a baseline's score."""
    ends = [end for _, estimate in rows for end in (estimate.value, *(estimate.interval or ()))]
    scale, bottom = Scale.over(ends if reference is None else [*ends, reference]), _ROW * len(rows) + 4
    parts = list(x_axis(scale, 0, bottom, axis))
    if reference is not None and isfinite(reference):
        parts.append(line(scale.share(reference), 0, scale.share(reference), bottom, "guide"))
    for at, (name, estimate) in enumerate(rows):
        y, value = _ROW * at + 26, spell_cell(estimate, digits) + estimate.mark
        low = high = x = scale.share(estimate.value) if isfinite(estimate.value) else 0
        if estimate.interval and all(map(isfinite, estimate.interval)):
            low, high = map(scale.share, estimate.interval)
            parts.append(line(low, y, high, y, "stroke"))
        if isfinite(estimate.value):
            tip = f"{name}: {value} {spell_interval(estimate, digits)}"
            parts.append(dot(x, y, "best" if estimate.best else "dot", tip, 4.5))
        start, anchor = (low, "start") if low < 1 - high else (high, "end")
        parts.append(label(f"{name} · {value}", start, y - 9, anchor, kind="label"))
    return chart(parts, bottom + 40, f"{axis or 'Values'}, with intervals", "with-rows")


def bars(rows: Sequence[tuple[str, float]], axis: str = "", digits: int = 0) -> str:
    """A horizontal bar for each name, from zero."""
    scale, bottom = Scale.over([0, *(value for _, value in rows)], whole=digits == 0), _ROW * len(rows) + 4
    parts = list(x_axis(scale, 0, bottom, axis))
    for at, (name, value) in enumerate(rows):
        y = _ROW * at + 20
        if isfinite(value):
            low, high = sorted([scale.share(0), scale.share(value)])
            parts.append(element("rect", x=across(low), y=y, width=across(high - low), height=12, kind="dot"))
        parts.append(label(f"{name} · {spell_cell(value, digits)}", 0, y - 5, kind="label"))
    return chart(parts, bottom + 40, axis or "Bar chart", "with-rows")


def scatter(points: Sequence[tuple[float, float, str]], x_name: str = "", y_name: str = "") -> str:
    """A dot for each x, y and name. The name shows on pointing, and beside the dot where there are few."""
    points = [point for point in points if isfinite(point[0]) and isfinite(point[1])]
    xs, ys = Scale.over(x for x, _, _ in points), Scale.over(y for _, y, _ in points)
    top, bottom = 28, 300
    parts = [*y_axis(ys, top, bottom), *x_axis(xs, top, bottom, x_name), label(y_name, 0, 12, dx=-40)]
    for x, y, name in points:
        share, down = xs.share(x), ys.down(y, top, bottom)
        tip = f"{name}: {x:.4g}, {y:.4g}".removeprefix(": ")
        parts.append(dot(share, down, "faint", tip, 5 if len(points) < 100 else 2.5))
        if len(points) <= _MOST_NAMED_POINTS:
            anchor, gap = ("start", 9) if share < 0.6 else ("end", -9)
            parts.append(label(name, share, down + 4, anchor, dx=gap))
    return chart(parts, bottom + 40, f"{y_name} against {x_name}", "with-axis")
