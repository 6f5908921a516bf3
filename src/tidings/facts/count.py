"""One figure, as one text gives it."""

from dataclasses import dataclass

from tidings.facts.lexicon import AREA_IN_HECTARES, QUALIFIERS
from tidings.facts.setting import Setting

# These only grow, so that a lower value is stale unless it is a correction.
CUMULATIVE = ("dead", "injured", "evacuated", "displaced", "homes_destroyed", "area_burned", "containment")
SAME_SHOCK = 0.55  # how far apart two estimates of one earthquake's magnitude may be
_ALWAYS_EXACT = 20  # below this, nobody rounds


@dataclass(frozen=True, slots=True)
class Count:
    """A value of a measure: of whom, where, and how firmly it is said."""

    measure: str
    value: float
    start: int  # the number's span
    end: int
    setting: Setting
    unit: str = ""
    qualifier: str = ""
    group: str = ""  # whom it counts, if not everyone
    vague: bool = False  # "dozens"
    hedged: bool = False  # feared, unconfirmed, a range
    total: bool = False  # called a toll or a total
    denied: bool = False  # said to be false
    revised: bool = False  # said to be a correction

    @property
    def size(self) -> float:
        """The value in a unit that all counts of the measure share."""
        return self.value * AREA_IN_HECTARES.get(self.unit, (1.0,))[0]

    def restates(self, other: "Count") -> bool:
        """Whether this is the other's value again, perhaps rounded or in another unit."""
        if self.measure != other.measure:
            return False
        if self.unit != other.unit:
            return abs(self.size - other.size) <= 0.03 * other.size
        if self.vague:
            return self.value / 2 <= other.value < self.value * 8
        rounded = self.qualifier not in ("", "at least") and self.value >= _ALWAYS_EXACT and self.unit != "%"
        if self.value == other.value or not rounded:  # 37,000 is 36,930 again
            return self.value == other.value or (
                self.value % 1000 == 0 and 0 < self.value - other.value < self.value / 200
            )
        digits = f"{self.value:.0f}"
        step = min(10.0 ** (len(digits) - len(digits.rstrip("0"))), self.value / 8)
        gap = other.value - self.value
        return abs(gap) < step and gap * QUALIFIERS[self.qualifier] >= 0
