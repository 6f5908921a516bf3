"""A call for help, as the register reports it."""

from dataclasses import dataclass
from typing import Any

from tidings.text.units import Quote


@dataclass(frozen=True)
class Call(Quote):
    """The fullest wording of one call, and whether it still stands."""

    place: str | None = None  # in the caller's own words
    need: str | None = None  # such as "rescue" or "medicine"
    sources: tuple[str, ...] = ()  # ids of the documents that make it, the quoted one first
    closed_by: Quote | None = None

    @property
    def status(self) -> str:
        return "resolved" if self.closed_by else "open"

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "status": self.status,
            "place": self.place,
            "need": self.need,
            "sources": list(self.sources),
            "closed_by": self.closed_by and self.closed_by.to_dict(),
        }
