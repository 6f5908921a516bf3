"""The figures that a reader has been given, and how the latest ones differ from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from tidings.facts.figure import Claim, Figure
from tidings.text.units import Quote
from tidings.updates.handovers import ERASED

_HELD, _SWING = 0.08, 0.12  # in `history.Costs`' units
_HELD_MAGNITUDE = 1.0  # agencies go on differing, though the quake has not changed


@dataclass(frozen=True)
class Figures:
    current: tuple[Figure, ...] = ()
    changed: tuple[Figure, ...] = ()  # current ones that the reader has not had
    withdrawn: tuple[Figure, ...] = ()  # the whole event's figures that have just lost their support

    @property
    def cite_deleted(self) -> bool:
        return any(figure.current.quote.text == ERASED for figure in self.current)

    def followed_by(self, latest: Sequence[Figure]) -> "Figures":
        believed = {(old.name, old.scope, old.unit, old.value) for old in self.current}
        named = {figure.name for figure in latest}
        return Figures(
            tuple(latest),
            changed=tuple(
                new for new in latest if (new.name, new.scope, new.unit, new.value) not in believed
            ),
            withdrawn=tuple(old for old in self.current if old.scope is None and old.name not in named),
        )

    def doubts(self) -> dict[str, dict[float, float]]:
        """So that no figure swings to and fro, the given value wins a close call, and an older one loses."""
        return {
            figure.name: dict.fromkeys((claim.value for claim in figure.earlier), _SWING)
            | {figure.value: -(_HELD_MAGNITUDE if figure.name == "magnitude" else _HELD)}
            for figure in self.current
            if figure.scope is None
        }


def figure_from(stored: dict[str, Any]) -> Figure:
    """The figure that has this JSON form."""
    return Figure(
        name=stored["name"],
        current=_claim_from(stored),
        unit=stored["unit"] or "",
        qualifier=stored["qualifier"] or "",
        scope=stored["scope"],
        earlier=tuple(map(_claim_from, stored["earlier"])),
        conflicts=tuple(map(_claim_from, stored["conflicts"])),
        status=stored["status"],
        verified_by=stored.get("verified_by"),
    )


def _claim_from(stored: dict[str, Any]) -> Claim:
    quotes = tuple(map(quote_from, stored.get("quotes", ())))
    return Claim(float(stored["value"]), quote_from(stored), tuple(stored["sources"]), quotes)


def quote_from(stored: dict[str, Any]) -> Quote:
    time, reposted_at = (
        stored.get(key) and datetime.fromisoformat(stored[key]) for key in ("time", "reposted_at")
    )
    return Quote(stored["text"], stored["id"], stored["author"], time, stored["url"], reposted_at)
