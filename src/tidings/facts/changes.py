"""Whether a statement is the same as an earlier one, replaces it, or is new."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from tidings.facts.ledger import Ledger, ledger_of
from tidings.facts.lexicon import DENIALS, STATES
from tidings.facts.relation import changes
from tidings.facts.repeats import repeats
from tidings.facts.search import Search
from tidings.facts.statement import Statement
from tidings.facts.words import CONTENT
from tidings.text.units import Quote, Units

_MOST_REPLACED = 3
_NEIGHBOURS = 5
_MOST_STATES = 6
_LONGEST_CHAIN = 12
_SAME_WORDING = 0.6


@dataclass(frozen=True)
class Standing:
    """How a unit stands among the other statements."""

    known: bool = False  # the reader has read all that it says
    replaced: bool = False  # a later or better-supported statement makes it out of date
    replaced_by: int | None = None  # the current unit that says so, if one of the new units does
    replaces: tuple[Quote, ...] = ()  # what it makes out of date, most recent first


def relate(earlier: str, later: str) -> Literal["same", "replaces", "new"]:
    """How a later statement relates to an earlier one, from their words alone."""
    old, new = Statement(earlier), Statement(later)
    if any(changes(old, new)):
        return "replaces"
    return "same" if repeats(new, [old]) else "new"


class Changes:
    """The standing of units among themselves and `earlier`, worked out as they are asked about."""

    def __init__(self, units: Units, earlier: Units | None = None) -> None:
        self._units, self._earlier = units, earlier
        self._standings: dict[int, Standing] = {}
        self._contests: dict[int, tuple[list[int], list[int]]] = {}

    @cached_property
    def _ledger(self) -> Ledger:
        return ledger_of(self._units, self._earlier)

    @cached_property
    def _search(self) -> Search:
        return Search(self._ledger.stream)

    def standing(self, unit: int) -> Standing:
        """Whether a unit is known, whether it is out of date, and what it makes out of date."""
        unit = int(unit)
        if unit not in self._standings:
            stream = self._ledger.stream
            winners, losers = self._contest(unit)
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
            further = self._contest(entry)[0]
            if not further and entry < self._ledger.stream.fresh:
                return entry
            queue[at + 1 : at + 1] = [other for other in further[:2] if other not in queue]
        return None

    def _is_known(self, unit: int, losers: list[int]) -> bool:
        stream = self._ledger.stream
        if stream.earlier is None:
            return False
        statement = stream.statement(unit)
        read = stream.read_copies(unit)
        if not read:
            seen = np.arange(len(stream.rank)) >= stream.fresh
            for clause in statement.clauses[:_MOST_STATES]:
                words = [word.text for word in clause.words if word.kind in CONTENT]
                read += self._search.closest(words, seen, _NEIGHBOURS, 0.4)
            read += [entry for entry in self._ledger.agreeing(unit) if entry >= stream.fresh][:_NEIGHBOURS]
        # What was read and then overturned is news when it holds again.
        overturned = max((stream.rank[entry] for entry in losers if entry >= stream.fresh), default=-1)
        if self._ledger.agreeing(unit):
            overturned = -1
        return repeats(
            statement, [stream.statement(entry) for entry in read if stream.rank[entry] > overturned]
        )

    def _contest(self, entry: int) -> tuple[list[int], list[int]]:
        """The entries that replace one, best first, and those that it replaces."""
        if entry not in self._contests:
            stream = self._ledger.stream
            winners, losers = self._ledger.contest(entry)
            others = [other for other in dict.fromkeys(self._neighbours(entry)) if other != entry]
            for other in sorted(others, key=lambda other: -stream.rank[other]):
                if self._replaces(other, entry, others):
                    winners.append(other)
                elif self._replaces(entry, other, others):
                    losers.append(other)
            self._contests[entry] = winners, list(dict.fromkeys(losers))
        return self._contests[entry]

    def _neighbours(self, entry: int) -> Iterator[int]:
        """The entries that might contradict one."""
        statement, search = self._ledger.stream.statement(entry), self._search
        texts = {word.sense: word.text for word in statement.words}
        for state in statement.states[:_MOST_STATES]:
            words = [texts.get(sense, sense) for sense in state.words]
            if state.axis in STATES:
                trouble, *over = STATES[state.axis]
                for side in (trouble, " ".join(over)):
                    yield from search.closest(words, search.holding(side), _NEIGHBOURS, 0.2)
            else:
                yield from search.closest(words, None, _NEIGHBOURS, 0.7)
        words = [word.text for word in statement.words if word.kind in CONTENT and word.kind != "N"]
        if "N" in statement.shape:
            yield from search.closest(words, None, _NEIGHBOURS, 0.75)
        for clause in statement.clauses[:_MOST_STATES]:
            words = [word.text for word in clause.words if word.kind in CONTENT]
            denying = "!" in clause.shape or "F" in statement.shape
            if len(words) > 1:
                yield from search.closest(words, None if denying else search.holding(DENIALS), 3, 0.3)

    def _replaces(self, entry: int, other: int, around: list[int]) -> bool:
        """Whether one entry replaces another, where the ledger of figures does not decide."""
        stream = self._ledger.stream
        new, old = stream.statement(entry), stream.statement(other)
        found = [
            change for change in changes(old, new) if change.kind != "figure" or self._recounts(entry, other)
        ]
        if not found:
            return False
        if self._follows(entry, other, around):
            against = [change for change in changes(new, old) if change.final]
            dated = stream.dated(entry, other)
            return (
                any(change.final for change in found)
                or not any(c.kind == "denial" or not dated for c in against)
                or (new.attributed and dated)
            )
        # A denial also answers a rumour that goes on after it, and a reopening follows its closure.
        if self._follows(other, entry, around) and stream.dated(entry, other):
            return any(change.final and change.kind == "denial" for change in found) and not any(
                changes(new, old)
            )
        return any(change.final for change in found) or self._is_stale(other, entry, around)

    def _recounts(self, entry: int, other: int) -> bool:
        stream, ledger = self._ledger.stream, self._ledger
        new, old = stream.statement(entry), stream.statement(other)
        return (
            old.overlap(new) >= _SAME_WORDING
            and not ledger.agreeing(other)
            and not ledger.contest(entry)[0]
            and not ledger.files_together(entry, other)
        )

    def _follows(self, entry: int, other: int, around: list[int]) -> bool:
        stream = self._ledger.stream
        if stream.rank[entry] > stream.rank[other]:
            return not self._is_stale(entry, other, around) and not stream.said_again(other, entry)
        return stream.said_again(entry, other)

    def _is_stale(self, entry: int, other: int, around: list[int]) -> bool:
        """Whether an entry only passes on, late, what was said before the other one."""
        stream = self._ledger.stream
        if stream.rank[entry] < stream.rank[other]:
            return False
        mine, theirs = (stream.table.row(at, named=True) for at in (entry, other))
        statement = stream.statement(entry)
        if (mine["author"] == theirs["author"] and not mine["repost"]) or "again" in statement.text.lower():
            return False
        before = [at for at in (*around, *stream.read_copies(entry)) if stream.rank[at] < stream.rank[other]]
        return any(
            repeats(statement, [stream.statement(at)])
            and statement.overlap(stream.statement(at)) >= _SAME_WORDING
            for at in before
        )
