"""A figure about the event, as a brief reports it."""

from dataclasses import dataclass
from typing import Any

from tidings.text.units import Quote


@dataclass(frozen=True)
class Claim:
    """One value, and who said it."""

    value: float
    quote: Quote
    sources: tuple[str, ...] = ()  # ids of the documents that say it independently
    quotes: tuple[Quote, ...] = ()  # the first 25 of those, in their own words

    def to_dict(self) -> dict[str, Any]:
        value = int(self.value) if float(self.value).is_integer() else self.value
        sources = {"sources": list(self.sources), "quotes": [quote.to_dict() for quote in self.quotes]}
        return {"value": value, **self.quote.to_dict(), **sources}


@dataclass(frozen=True)
class Figure:
    """The best-supported current value of one measure."""

    name: str  # such as "dead"
    current: Claim
    unit: str = ""  # such as "acres" or "%"
    qualifier: str = ""  # such as "at least"
    scope: str | None = None  # the place that it counts; None for the whole event
    earlier: tuple[Claim, ...] = ()  # values that it replaced, oldest first
    conflicts: tuple[Claim, ...] = ()  # other values that are still being reported
    status: str = "firm"  # or "single-source", "disputed" or "old"
    verified_by: str | None = None  # the analyst who checked this value

    @property
    def value(self) -> float:
        return self.current.value

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            **self.current.to_dict(),
            "unit": self.unit or None,
            "qualifier": self.qualifier or None,
            "scope": self.scope,
            "status": self.status,
            "verified_by": self.verified_by,
            "earlier": [claim.to_dict() for claim in self.earlier],
            "conflicts": [claim.to_dict() for claim in self.conflicts],
        }
