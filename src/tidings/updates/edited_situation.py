"""A situation in which an analyst's rulings count. The desk and `update` both choose their lines from one."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from tidings.facts.calls import Case
from tidings.facts.figure import Claim, Figure
from tidings.facts.measures import Measure
from tidings.facts.situation import SURE, Situation
from tidings.text.index import Integers, Mask
from tidings.text.units import Quote
from tidings.updates.decisions import Decision
from tidings.updates.rulings import Rulings

# What takes most of the time to work out, and is kept as the machine found it.
_UNCHANGED = ("topic", "judge", "is_call", "is_news", "age", "known", "misleading", "neighbourhood")


@dataclass(frozen=True, eq=False, kw_only=True)
class EditedSituation(Situation):
    rulings: Rulings

    @classmethod
    def by(cls, rulings: Rulings) -> "EditedSituation":
        plain = rulings.plain
        stream = replace(plain.stream, trust=np.where(rulings.barred, 0, np.maximum(rulings.trust, 1)))
        is_open = plain.open & ~rulings.barred
        is_open[[row for case, is_closed in rulings.cases if is_closed for row in case.rows]] = False
        edited = cls(stream, is_open, plain.told, plain.doubts, rulings=rulings)
        # A cached property keeps its value among the instance's attributes.
        vars(edited).update({name: getattr(plain, name) for name in _UNCHANGED})
        return edited

    def holding(self, words: int) -> "EditedSituation":
        """With the kept lines that fit in `words`, pins first."""
        rulings, held, is_open = self.rulings, [], self.open.copy()
        for row, decision in sorted(rulings.kept.items(), key=lambda kept: kept[1].kind != "pin"):
            if self._is_due(row, decision) and self.stream.words[row] <= words:
                held.append(row)
                words -= self.stream.words[row]
        for row, decision in rulings.on_statements("quote"):
            is_open[rulings.rows(decision.value)] &= row not in held
        is_open[held] = True
        holding = copy(self)
        vars(holding).update(open=is_open, held=tuple(held))
        return holding

    def _is_due(self, row: int, decision: Decision) -> bool:
        """A pin is told once, whatever has happened since. Another kept line must still be news."""
        if self.told[row] or self.rulings.barred[row]:
            return False
        is_new = self.open[[row, *self.rulings.echoes(row)]].any() and not self.known[row]
        return decision.kind == "pin" or bool(is_new and self.replaced[row] < SURE)

    @cached_property
    def measures(self) -> list[Measure]:
        return [self._quoting(measure) for measure in self.rulings.measures()]

    def _quoting(self, measure: Measure) -> Measure:
        """A measure that knows which of its statements are struck."""
        key = (measure, self.rulings.barred[measure.rows].tobytes())
        return self.rulings.once(key, lambda: replace(measure, stream=self.stream))

    @cached_property
    def figures(self) -> tuple[Figure, ...]:
        return tuple(map(self._figure, self.measures))

    def _figure(self, measure: Measure) -> Figure:
        figure, verdict = self.rulings.once(measure, measure.figure), self.rulings.on_measure(measure)
        return replace(
            figure,
            current=self._shown(figure.current),
            earlier=tuple(map(self._shown, figure.earlier)),
            conflicts=tuple(map(self._shown, figure.conflicts)),
            verified_by=verdict.author if verdict else None,
        )

    def _shown(self, claim: Claim) -> Claim:
        """A struck post is still a witness, but is quoted only where there is no other."""
        quotes = tuple(quote for quote in claim.quotes if quote.id not in self._hidden) or claim.quotes[:1]
        return replace(claim, quote=quotes[0], quotes=quotes)

    @cached_property
    def cases(self) -> list[Case]:
        """A call that the analyst closed has no closing post, so it stands for its own."""
        return [
            replace(case, closed_by=case.rows[0]) if is_closed and case.closed_by is None else case
            for case, is_closed in self.rulings.cases
        ]

    @cached_property
    def replacements(self) -> pl.DataFrame:
        """A muted account overturns nothing. A struck line still does, or stale news would take its room."""
        found, is_open = self.rulings.plain.replacements, np.zeros(len(self.stream), dtype=bool)
        is_open[[row for case in self.cases if case.closed_by is None for row in case.rows]] = True
        old, new = (found[name].to_numpy() for name in ("old", "new"))
        return found.filter((self.rulings.trust[new] > 0) & ~is_open[old])

    def echoes(self, row: int, among: Mask) -> Integers:
        echoes = self.rulings.echoes(row)
        return np.asarray(echoes[(among[echoes] | self.is_call[row]) & ~self.rulings.barred[echoes]])

    def replaces(self, row: int) -> tuple[Quote, ...]:
        """A barred statement is quoted only to correct a reader who was told it."""
        return tuple(quote for quote in super().replaces(row) if quote.id not in self._hidden)

    @cached_property
    def _hidden(self) -> set[str]:
        return set(self.stream.ids(np.flatnonzero(self.rulings.barred & ~self.told)))

    @cached_property
    def overtaken(self) -> list[tuple[Decision, int]]:
        """Each kept line, and each chosen or verified value, that a statement goes against; and that one."""
        lines = (
            (decision, self.successor(row))
            for row, decision in self.rulings.kept.items()
            if self.replaced[row] >= SURE
        )
        return [*((decision, later) for decision, later in lines if later is not None), *self._on_figures()]

    def _on_figures(self) -> Iterator[tuple[Decision, int]]:
        """Only the last word on a figure counts: verifying its new value settles the matter."""
        rulings = self.rulings
        last = {each.subject: each for each in rulings.decisions.of("choose", "verify") if each.is_on_figure}
        for measure in rulings.measures(choices=False) if last else ():
            decision = last.get(measure.name)
            if decision and not measure.scope and measure.size != decision.value:
                rows = measure.rows[measure.sizes == measure.size].tolist()
                # The analyst has already overruled whatever the state held at the time.
                if newer := [row for row in rows if rulings.is_after(row, decision.latest)]:
                    yield decision, measure.quoted if measure.quoted in newer else newer[0]

    def alerts(self) -> Iterator[tuple[Decision, int, str]]:
        """What is overtaken, unless the analyst has seen that and kept it. The sentences quote no post."""
        seen = {each.value: each.latest for each in self.rulings.decisions.of("keep")}
        for decision, later in self.overtaken:
            if self.rulings.is_after(later, seen.get(decision.number, 0)):
                yield decision, later, self._sentence(decision)

    def _sentence(self, decision: Decision) -> str:
        done = f"{decision.author} " + {"pin": "pinned", "verify": "verified"}.get(decision.kind, "chose")
        if not decision.is_on_figure:
            return f"A later post overtakes a line that {done}."
        latest = next(each for each in self.rulings.measures(choices=False) if each.name == decision.subject)
        figure = self.rulings.once(latest, latest.figure)
        value = f"{figure.value:,.12g} {figure.unit}".strip()
        return f"The reports now give {value} for {figure.name.replace('_', ' ')}, not the value that {done}."
