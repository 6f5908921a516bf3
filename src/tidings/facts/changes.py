"""Whether a statement is the same as an earlier one, replaces it, or is new."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from tidings.facts.contests import MOST_LOOKUPS, NEIGHBOURS, Contests
from tidings.facts.ledger import ledger_of
from tidings.facts.relation import changes
from tidings.facts.repeats import repeats
from tidings.facts.statement import statement_of
from tidings.facts.words import CONTENT
from tidings.text.units import Quote, Units

_MOST_REPLACED = 3
_LONGEST_CHAIN = 12


@dataclass(frozen=True)
class Standing:
    """How a unit stands among the other statements."""

    known: bool = False  # the reader has read all that it says
    replaced: bool = False  # a later or better-supported statement makes it out of date
    replaced_by: int | None = None  # the current unit that says so, if one of the new units does
    replaces: tuple[Quote, ...] = ()  # what it makes out of date, most recent first


def relate(earlier: str, later: str) -> Literal["same", "replaces", "new"]:
    """How a later statement relates to an earlier one, from their words alone."""
    old, new = statement_of(earlier), statement_of(later)
    if any(changes(old, new)):
        return "replaces"
    return "same" if repeats(new, [old]) else "new"


class Changes:
    """The standing of units among themselves and `earlier`, worked out as they are asked about."""

    def __init__(self, units: Units, earlier: Units | None = None) -> None:
        self._units, self._earlier = units, earlier
        self._standings: dict[int, Standing] = {}

    @cached_property
    def _contests(self) -> Contests:
        return Contests(ledger_of(self._units, self._earlier))

    def standing(self, unit: int) -> Standing:
        """Whether a unit is known, whether it is out of date, and what it makes out of date."""
        unit = int(unit)
        if unit not in self._standings:
            stream = self._contests.stream
            winners, losers = self._contests.of(unit)
            losers = [] if winners else sorted(losers, key=lambda entry: -stream.rank[entry])
            # What the reader believes matters more than what they never saw.
            shown = sorted(losers, key=lambda entry: entry < stream.fresh)[:_MOST_REPLACED]
            quotes = {stream.texts[entry]: stream.quote(entry) for entry in losers if entry in shown}
            self._standings[unit] = Standing(
                self._is_known(unit, losers), bool(winners), self._current(winners), tuple(quotes.values())
            )
        return self._standings[unit]

    def _current(self, winners: list[int]) -> int | None:
        """The first new unit that is not itself replaced, following what replaced what."""
        queue = list(winners)
        for at, entry in enumerate(queue):
            if at == _LONGEST_CHAIN:
                break
            further = self._contests.of(entry)[0]
            if not further and entry < self._contests.stream.fresh:
                return entry
            queue[at + 1 : at + 1] = [other for other in further[:2] if other not in queue]
        return None

    def _is_known(self, unit: int, losers: list[int]) -> bool:
        stream = self._contests.stream
        if stream.earlier is None:
            return False
        statement = stream.statement(unit)
        read = stream.read_copies(unit)
        if not read:
            seen = np.arange(len(stream.rank)) >= stream.fresh
            for clause in statement.clauses[:MOST_LOOKUPS]:
                words = [word.text for word in clause.words if word.kind in CONTENT]
                read += self._contests.search.closest(words, seen, NEIGHBOURS, 0.4)
            read += [entry for entry in self._contests.ledger.agreeing(unit) if entry >= stream.fresh][
                :NEIGHBOURS
            ]
        # What was read and then overturned is news when it holds again.
        overturned = max((stream.rank[entry] for entry in losers if entry >= stream.fresh), default=-1)
        if self._contests.ledger.agreeing(unit):
            overturned = -1
        return repeats(
            statement, [stream.statement(entry) for entry in read if stream.rank[entry] > overturned]
        )
