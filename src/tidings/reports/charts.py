"""Charts of numbers as inline SVG, and the shapes and axes that they are drawn with.

Across, positions are percentages; down, they are pixels. So a chart fills any width, and its labels keep
their size on a phone. Colours and margins come from the page's style sheet. What is not finite is not drawn.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from math import ceil, floor, isfinite, log10

from tidings.reports.escapes import one_line
from tidings.reports.layout import Estimate, spell_cell, spell_interval

_ROW = 36  # pixels
_MOST_NAMED_POINTS = 12


def interval_plot(
    rows: Sequence[tuple[str, Estimate]], axis: str = "", digits: int = 3, reference: float | None = None
) -> str:
    """A dot and its interval for each name. `reference` draws a dashed line, such as a baseline's score."""
    ends = [end for _, estimate in rows for end in (estimate.value, *(estimate.interval or ()))]
    scale, bottom = Scale.over(ends if reference is None else [*ends, reference]), _ROW * len(rows) + 4
    parts = list(_x_axis(scale, 0, bottom, axis))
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
    parts = list(_x_axis(scale, 0, bottom, axis))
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
    parts = [*y_axis(ys, top, bottom), *_x_axis(xs, top, bottom, x_name), label(y_name, 0, 12, dx=-40)]
    for x, y, name in points:
        share, down = xs.share(x), ys.down(y, top, bottom)
        tip = f"{name}: {x:.4g}, {y:.4g}".removeprefix(": ")
        parts.append(dot(share, down, "faint", tip, 5 if len(points) < 100 else 2.5))
        if len(points) <= _MOST_NAMED_POINTS:
            anchor, gap = ("start", 9) if share < 0.6 else ("end", -9)
            parts.append(label(name, share, down + 4, anchor, dx=gap))
    return chart(parts, bottom + 40, f"{y_name} against {x_name}", "with-axis")


def element(name: str, content: str = "", /, tip: str = "", **attributes: str | float) -> str:
    """An SVG element around markup. `kind` is its class, and `tip` the text shown on pointing at it."""
    spelled = ""
    for key, value in attributes.items():
        shown = escape(one_line(value)) if isinstance(value, str) else f"{round(value, 1):g}"
        spelled += f' {"class" if key == "kind" else key.replace("_", "-")}="{shown}"'
    title = f"<title>{escape(one_line(tip))}</title>" if tip else ""
    return f"<{name}{spelled}>{title}{content}</{name}>"


def label(text: str, x: float, y: float, anchor: str = "start", **attributes: str | float) -> str:
    return element("text", escape(one_line(text)), "", x=across(x), y=y, text_anchor=anchor, **attributes)


def line(x1: float, y1: float, x2: float, y2: float, kind: str = "stem") -> str:
    return element("line", x1=across(x1), y1=y1, x2=across(x2), y2=y2, kind=kind)


def dot(x: float, y: float, kind: str = "dot", tip: str = "", radius: float = 4) -> str:
    return element("circle", tip=tip, cx=across(x), cy=y, r=radius, kind=kind)


def across(share: float) -> str:
    return f"{round(100 * share, 2):g}%"


def chart(parts: Iterable[str], height: float, description: str, margins: str) -> str:
    drawn, kind = "".join(parts), f"chart {margins}"
    return element("svg", drawn, kind=kind, width="100%", height=height, role="img", aria_label=description)


@dataclass(frozen=True)
class Scale:
    """An axis that starts and ends on round numbers."""

    low: float
    high: float
    step: float

    @classmethod
    def over(cls, values: Iterable[float], steps: int = 5, whole: bool = False) -> "Scale":
        finite = [value for value in values if isfinite(value)] or [0]
        low, high = min(finite), max(finite)
        if high - low <= 1e-9 * max(abs(high), 1e-3):
            low, high = min(low, 0), max(high, 0) if abs(high) > 1e-9 else 1
        rough = max((high - low) / steps, whole)
        power = 10 ** floor(log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * (1 - 1e-9))
        return cls(floor(low / step + 1e-9) * step, ceil(high / step - 1e-9) * step, step)

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def down(self, value: float, top: float, bottom: float) -> float:
        """A value's place in pixels, where the axis is vertical."""
        return bottom - self.share(value) * (bottom - top)

    def ticks(self) -> list[tuple[float, str]]:
        """Each round value's share of the axis, and its label."""
        values = [self.low + at * self.step for at in range(round((self.high - self.low) / self.step) + 1)]
        units = (10**9, "bn"), (10**6, "m"), (1000, "k")
        size, suffix = next((unit for unit in units if self.step >= unit[0]), (1, ""))
        digits = max(0, -floor(log10(self.step) + 1e-9))
        return [(self.share(value), f"{value / size:z,.{digits}f}{suffix * bool(value)}") for value in values]


def y_axis(scale: Scale, top: float, bottom: float) -> Iterable[str]:
    """The grid and labels of a vertical axis."""
    for share, text in scale.ticks():
        y = bottom - share * (bottom - top)
        yield line(0, y, 1, y, "grid") + label(text, 0, y + 4, "end", dx=-8)


def _x_axis(scale: Scale, top: float, bottom: float, name: str) -> Iterable[str]:
    """The grid, labels and name of a horizontal axis."""
    for share, text in scale.ticks():
        yield line(share, top, share, bottom, "grid") + label(text, share, bottom + 16, "middle")
    yield label(name, 0.5, bottom + 34, "middle")
