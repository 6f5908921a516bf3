"""What a method is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tidings.facts.figure import Figure
from tidings.spec import Parameter
from tidings.summarizers.brief import Line
from tidings.text.index import Mask
from tidings.text.units import Units


@dataclass(frozen=True)
class Task:
    """One summary to make. It holds no label and no reference."""

    units: Units  # never empty
    words: int
    query: str | None = None
    category: str | None = None
    earlier: Units | None = None  # what the user has already read
    explain: bool = False  # whether picks should say why
    languages: tuple[str, ...] = ()  # those that the user prefers


@dataclass(frozen=True)
class Pick:
    """A chosen unit, and what the method knows about it."""

    unit: int
    aspects: tuple[str, ...] = ()
    why: str | None = None
    line: Line | None = None  # from a method that trims its quote and finds its other sources
    row: int | None = None  # of its statement, in that method's situation

    def text(self, units: Units) -> str:
        return self.line.text if self.line else str(units.table["text"][int(self.unit)])

    def line_of(self, units: Units, visible: Mask | None = None) -> Line:
        """`visible` marks the documents that may be sources."""
        if self.line:
            return replace(self.line, aspects=self.aspects)
        unit = int(self.unit)
        sources = units.sources(np.array([unit]), units.table["document"][unit], visible)
        line = Line.of(units, unit, units.quote(unit), sources)
        return replace(line, aspects=self.aspects, why=self.why)


@dataclass(frozen=True)
class Selection:
    """The picks, in reading order and within the budget."""

    picks: Sequence[Pick]
    notes: tuple[str, ...] = ()  # sentences for the user, such as that a search stopped short
    category: str | None = None  # the category whose aspects were used
    uncovered: tuple[str, ...] = ()  # its aspects that no pick covers
    figures: tuple[Figure, ...] = ()
    title: str | None = None


@dataclass(frozen=True)
class Method:
    """A row of the table of methods. `run` takes a task and every parameter's value."""

    help: str
    run: Callable[[Task, Mapping[str, Any]], Selection]
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
