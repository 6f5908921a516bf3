"""Charts of numbers, as inline SVG for a `layout.Chart`. What is not finite is not drawn."""

import math
from collections.abc import Sequence

from tidings.reports.layout import Estimate, spell_cell, spell_interval
from tidings.reports.svg import (
    Scale,
    across,
    chart,
    dot,
    element,
    label,
    level_lines,
    line,
    upright_lines,
)

_ROW = 36
_MOST_NAMED_POINTS = 12


def interval_plot(
    rows: Sequence[tuple[str, Estimate]], axis: str = "", digits: int = 3, reference: float | None = None
) -> str:
    """A dot and its interval for each name. `reference` draws a dashed line, such as a baseline's score."""
    ends = [end for _, estimate in rows for end in (estimate.value, *(estimate.interval or ()))]
    scale, bottom = Scale.over(ends if reference is None else [*ends, reference]), _ROW * len(rows) + 4
    parts = [*upright_lines(scale.ticks(), 0, bottom), label(axis, 0.5, bottom + 34, "middle")]
    if reference is not None and math.isfinite(reference):
        parts.append(line(scale.share(reference), 0, scale.share(reference), bottom, "guide"))
    for at, (name, estimate) in enumerate(rows):
        y, value = _ROW * at + 26, spell_cell(estimate, digits) + estimate.mark
        x = scale.share(estimate.value) if math.isfinite(estimate.value) else 0
        low = high = x
        if estimate.interval and all(map(math.isfinite, estimate.interval)):
            low, high = map(scale.share, estimate.interval)
            parts.append(line(low, y, high, y, "stroke"))
        if math.isfinite(estimate.value):
            tip = f"{name}: {value} {spell_interval(estimate, digits)}"
            parts.append(dot(x, y, "best" if estimate.best else "dot", tip, 4.5))
        start, anchor = (low, "start") if low < 1 - high else (high, "end")
        parts.append(label(f"{name} · {value}", start, y - 9, anchor, kind="label"))
    return chart(parts, bottom + 40, f"{axis or 'Values'}, with intervals", "with-rows")


def bars(rows: Sequence[tuple[str, float]], axis: str = "", digits: int = 0) -> str:
    """A level bar for each name, from zero."""
    values = [value for _, value in rows]
    scale = Scale.over([0, *values], whole=digits == 0)
    bottom = _ROW * len(rows) + 4
    parts = [*upright_lines(scale.ticks(), 0, bottom), label(axis, 0.5, bottom + 34, "middle")]
    for at, (name, value) in enumerate(rows):
        y = _ROW * at + 20
        if math.isfinite(value):
            low, high = sorted([scale.share(0), scale.share(value)])
            parts.append(element("rect", x=across(low), y=y, width=across(high - low), height=12, kind="dot"))
        parts.append(label(f"{name} · {spell_cell(value, digits)}", 0, y - 5, kind="label"))
    return chart(parts, bottom + 40, axis or "Bar chart", "with-rows")


def scatter(points: Sequence[tuple[float, float, str]], x_axis: str = "", y_axis: str = "") -> str:
    """A dot for each x, y and name. The name shows on pointing, and beside the dot where there are few."""
    points = [point for point in points if math.isfinite(point[0]) and math.isfinite(point[1])]
    xs, ys = Scale.over(x for x, _, _ in points), Scale.over(y for _, y, _ in points)
    top, bottom = 28, 300
    parts = [*level_lines(ys, top, bottom), *upright_lines(xs.ticks(), top, bottom)]
    parts += [label(y_axis, 0, 12, dx=-40), label(x_axis, 0.5, bottom + 34, "middle")]
    for x, y, name in points:
        share, down = xs.share(x), bottom - ys.share(y) * (bottom - top)
        tip = f"{name}: {x:.4g}, {y:.4g}".removeprefix(": ")
        parts.append(dot(share, down, "faint", tip, 5 if len(points) < 100 else 2.5))
        if len(points) <= _MOST_NAMED_POINTS:
            anchor, gap = ("start", 9) if share < 0.6 else ("end", -9)
            parts.append(label(name, share, down + 4, anchor, dx=gap))
    return chart(parts, bottom + 40, f"{y_axis} against {x_axis}", "with-axis")
