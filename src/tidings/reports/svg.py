"""The shapes and axes that charts are drawn with.

Across, positions are percentages; down, they are pixels. So a chart fills any width, and its labels keep
their size on a phone. Colours and margins come from the page's style sheet.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

from tidings.reports.escapes import one_line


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
        finite = [value for value in values if math.isfinite(value)] or [0]
        low, high = min(finite), max(finite)
        if high - low <= 1e-9 * max(abs(high), 1e-3):
            low, high = min(low, 0), max(high, 0) if abs(high) > 1e-9 else 1
        rough = max((high - low) / steps, whole)
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * (1 - 1e-9))
        return cls(math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step, step)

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
        digits = max(0, -math.floor(math.log10(self.step) + 1e-9))
        return [(self.share(value), f"{value / size:z,.{digits}f}{suffix * bool(value)}") for value in values]


def y_axis(scale: Scale, top: float, bottom: float) -> Iterable[str]:
    """The grid and labels of a vertical axis."""
    for share, text in scale.ticks():
        y = bottom - share * (bottom - top)
        yield line(0, y, 1, y, "grid") + label(text, 0, y + 4, "end", dx=-8)


def x_axis(scale: Scale, top: float, bottom: float, name: str) -> Iterable[str]:
    """The grid, labels and name of a horizontal axis."""
    for share, text in scale.ticks():
        yield line(share, top, share, bottom, "grid") + label(text, share, bottom + 16, "middle")
    yield label(name, 0.5, bottom + 34, "middle")
