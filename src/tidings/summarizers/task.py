"""What a method is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tidings.spec import Parameter
from tidings.text.units import Quote, Units


@dataclass(frozen=True)
class Task:
    """One summary to make. It holds no label and no reference."""

    units: Units  # never empty
    words: int
    query: str | None = None
    category: str | None = None
    earlier: Units | None = None  # what the reader has already read
    explain: bool = False  # whether picks should say why


@dataclass(frozen=True)
class Pick:
    """A chosen unit, and what the method knows about it."""

    unit: int
    section: str | None = None
    aspects: tuple[str, ...] = ()
    replaces: tuple[Quote, ...] = ()
    why: str | None = None


@dataclass(frozen=True)
class Selection:
    """The picks, in reading order and within the budget."""

    picks: Sequence[Pick]
    notes: tuple[str, ...] = ()  # sentences for the reader, such as that a search stopped short
    category: str | None = None  # the category whose aspects were used
    uncovered: tuple[str, ...] = ()  # its aspects that no pick covers


@dataclass(frozen=True)
class Method:
    """A row of the table of methods. `run` takes a task and every parameter's value."""

    help: str
    run: Callable[[Task, Mapping[str, Any]], Selection]
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
