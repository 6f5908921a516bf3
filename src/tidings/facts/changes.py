"""Whether a statement is the same as an earlier one, replaces it, or is new."""

from dataclasses import dataclass
from typing import Literal

from tidings.facts.numbers import find_numbers
from tidings.text.units import Quote, Units


@dataclass(frozen=True)
class Standing:
    """How a unit stands among the other statements."""

    known: bool = False  # the reader has read all that it says
    replaced: bool = False  # a later or better-supported statement makes it out of date
    replaced_by: int | None = None  # the current unit that says so
    replaces: tuple[Quote, ...] = ()  # what it makes out of date, most recent first


def _frame(text: str) -> tuple[str, list[float]]:
    numbers = find_numbers(text)
    for number in reversed(numbers):
        text = text[: number.start] + text[number.end :]
    return text.lower(), [number.value for number in numbers]


def relate(earlier: str, later: str) -> Literal["same", "replaces", "new"]:
    """How a later statement relates to an earlier one."""
    (old, old_values), (new, new_values) = _frame(earlier), _frame(later)
    return "new" if old != new else "same" if old_values == new_values else "replaces"


class Changes:
    """The standing of units, worked out as they are asked about."""

    def __init__(self, units: Units, earlier: Units | None = None) -> None:
        self._units, self._earlier = units, earlier

    def standing(self, unit: int) -> Standing:
        text = self._units.table["text"][int(unit)]
        return Standing(known=self._earlier is not None and text in self._earlier.table["text"])
