"""The figures that a reader has been given, and how the latest ones differ from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from tidings.facts.figure import Claim, Figure
from tidings.text.units import Quote

_MOST_EARLIER = 100


@dataclass(frozen=True)
class Figures:
    current: tuple[Figure, ...] = ()
    lapsed: tuple[Figure, ...] = ()  # given once, and no longer supported; kept for their earlier values
    changed: tuple[Figure, ...] = ()  # current ones that the reader has not had
    withdrawn: tuple[Figure, ...] = ()  # the whole event's figures that have just lapsed

    def followed_by(self, latest: Sequence[Figure]) -> "Figures":
        given = {_subject(figure): figure for figure in (*self.lapsed, *self.current)}
        believed = {(_subject(figure), figure.value) for figure in self.current}
        current = tuple(_continued(figure, given.pop(_subject(figure), None)) for figure in latest)
        named = {figure.name for figure in current}
        lapsed = tuple(figure for figure in given.values() if figure.scope is None)
        return Figures(
            current,
            lapsed,
            changed=tuple(figure for figure in current if (_subject(figure), figure.value) not in believed),
            withdrawn=tuple(old for old in lapsed if old in self.current and old.name not in named),
        )


def _subject(figure: Figure) -> tuple[str, str | None, str]:
    return figure.name, figure.scope, figure.unit


def _continued(figure: Figure, old: Figure | None) -> Figure:
    """A figure with the values that the reader was given before it, which the evidence in hand may lack."""
    if old is None:
        return figure
    given = [*old.earlier, old.current]
    values = {claim.value for claim in given}
    since = [claim for claim in figure.earlier if claim.value not in values]
    earlier = [*old.earlier, *since] if old.value == figure.value else [*given, *since]
    if times := [claim.quote.time for claim in earlier if claim.quote.time]:
        earlier.sort(key=lambda claim: claim.quote.time or min(times))
    return replace(figure, earlier=tuple(earlier[-_MOST_EARLIER:]))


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
    )


def _claim_from(stored: dict[str, Any]) -> Claim:
    time = stored["time"] and datetime.fromisoformat(stored["time"])
    quote = Quote(stored["text"], stored["id"], stored["author"], time, stored["url"])
    return Claim(float(stored["value"]), quote, tuple(stored["sources"]))
