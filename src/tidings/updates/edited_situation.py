"""A situation in which an analyst's decisions count. The desk and `update` both choose lines from one."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tidings.facts.calls import Case
from tidings.facts.figure import Claim, Figure
from tidings.facts.measures import Measure
from tidings.facts.situation import SURE, Situation
from tidings.facts.statements import Statements
from tidings.text.index import Floats, Integers, Mask
from tidings.text.units import Quote
from tidings.updates.decisions import Decision
from tidings.updates.matched_decisions import MatchedDecisions

# The slow cached properties that no decision changes. They are copied from the plain situation.
_UNCHANGED = ("topic", "judge", "is_call", "is_news", "age", "known", "misleading", "neighbourhood")
_DENIES = 0.5  # the likeness from which a denial is taken to be of a statement


@dataclass(frozen=True)
class Alert:
    """A decision that a later statement goes against."""

    decision: Decision
    later: int
    text: str  # it quotes no post, so it needs no masking


@dataclass(frozen=True, eq=False, kw_only=True)
class EditedSituation(Situation):
    matched: MatchedDecisions

    @classmethod
    def by(cls, matched: MatchedDecisions) -> "EditedSituation":
        plain = matched.plain
        stream = replace(plain.stream, trust=np.where(matched.barred, 0, np.maximum(matched.trust, 1)))
        edited = cls(stream, matched.open, plain.told, plain.doubts, matched=matched)
        # A cached property keeps its value among the instance's attributes.
        vars(edited).update({name: getattr(plain, name) for name in _UNCHANGED})
        return edited

    def holding(self, words: int, withdrawn: list[int]) -> "EditedSituation":
        """The same, with room held for what fits in `words`: withdrawals, pins, then other kept lines."""
        matched, held, is_open = self.matched, [], self.open.copy()
        kept = sorted(filter(self._is_due, matched.kept), key=lambda row: matched.kept[row].kind != "pin")
        for row in (*withdrawn, *kept):
            if self.stream.words[row] <= words:
                held.append(row)
                words -= self.stream.words[row]
        for row, decision in matched.on_statements("quote"):
            is_open[matched.rows(decision.value)] &= row not in held
        is_open[held] = True
        holding = copy(self)
        vars(holding).update(open=is_open, held=tuple(held))
        return holding

    def _is_due(self, row: int) -> bool:
        """A pin is told once, whatever has happened since. Another kept line must still be news."""
        if self.told[row] or self.matched.barred[row]:
            return False
        is_new = self.open[[row, *self.matched.echoes(row)]].any() and not self.known[row]
        return self.matched.kept[row].kind == "pin" or bool(is_new and self.replaced[row] < SURE)

    @cached_property
    def measures(self) -> list[Measure]:
        return [self._on_this_stream(measure) for measure in self.matched.measures()]

    def _on_this_stream(self, measure: Measure) -> Measure:
        """The measure on the edited stream, in which it avoids quoting a struck statement."""
        key = (measure, self.matched.barred[measure.rows].tobytes())
        return self.matched.once(key, lambda: replace(measure, stream=self.stream))

    @cached_property
    def overruled(self) -> dict[str, tuple[Decision, Measure]]:
        """By measure: a choice of a value that is not the best supported, and the measure without it."""
        choices = {
            each.subject: each for each in self.matched.decisions.values.values() if each.kind == "choose"
        }
        return {
            each.name: (choices[each.name], self._on_this_stream(each))
            for each in (self.matched.measures(choices=False) if choices else ())
            if each.name in choices and not each.scope and each.size != choices[each.name].value
        }

    @cached_property
    def figures(self) -> tuple[Figure, ...]:
        return tuple(map(self._figure, self.measures))

    def _figure(self, measure: Measure) -> Figure:
        figure, verdict = self.matched.once(measure, measure.figure), self.matched.on_measure(measure)
        if measure.name in self.overruled and not measure.scope:
            # The reports did not move to this value, so it has no history, and their own value disputes it.
            reports = self.overruled[measure.name][1]
            rival = self.matched.once(reports, reports.figure).current
            figure = replace(figure, status="disputed", earlier=(), conflicts=(rival,))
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
    def _hidden(self) -> set[str]:
        """The ids of barred statements, but for those that the reader was told and may need corrected."""
        return set(self.stream.ids(np.flatnonzero(self.matched.barred & ~self.told)))

    @cached_property
    def cases(self) -> list[Case]:
        """A call that the analyst closed has no closing post, so it is marked as closed by itself."""
        return [
            replace(case, closed_by=case.rows[0]) if is_closed and case.closed_by is None else case
            for case, is_closed in self.matched.cases
        ]

    @cached_property
    def replacements(self) -> tuple[Integers, Integers, Floats]:
        """A muted account overturns nothing. A struck line still does, or stale news would take its room."""
        (old, new, chance), is_open = self.matched.plain.replacements, np.zeros(len(self.stream), dtype=bool)
        is_open[[row for case in self.cases if case.closed_by is None for row in case.rows]] = True
        holds = (self.matched.trust[new] > 0) & ~is_open[old]
        return old[holds], new[holds], chance[holds]

    def echoes(self, row: int, among: Mask) -> Integers:
        echoes = self.matched.echoes(row)
        return np.asarray(echoes[(among[echoes] | self.is_call[row]) & ~self.matched.barred[echoes]])

    def replaces(self, row: int) -> tuple[Quote, ...]:
        """A value that only the analyst's choice makes current replaces no report."""
        if any(row in each.stating for each in self.measures if each.name in self.overruled):
            return ()
        return tuple(quote for quote in super().replaces(row) if quote.id not in self._hidden)

    @cached_property
    def alerts(self) -> list[Alert]:
        """The decisions that are overtaken, unless the analyst has seen that and cleared the alert."""
        seen = {each.value: each.latest for each in self.matched.decisions.of("keep")}
        return [
            alert
            for alert in self.overtaken
            if self.matched.is_after(alert.later, seen.get(alert.decision.number, 0))
        ]

    @cached_property
    def overtaken(self) -> list[Alert]:
        """An alert for each kept line, and each chosen or verified value, that later news overtakes."""
        alerts = []
        for row, decision in self.matched.kept.items():
            later = self.successor(row) if self.replaced[row] >= SURE else None
            denied_by = (each for each in denials(self.stream.statements, row) if each > row)
            if later := later or next((each for each in denied_by if not self.matched.barred[each]), None):
                alerts.append(Alert(decision, later, f"A later post overtakes a line that {_did(decision)}."))
        return [*alerts, *self._overtaken_values()]

    def _overtaken_values(self) -> Iterator[Alert]:
        """Only the latest decision on a measure counts: verifying its new value settles the matter."""
        matched = self.matched
        last = {each.subject: each for each in matched.decisions.of("choose", "verify") if each.is_on_figure}
        for measure in matched.measures(choices=False) if last else ():
            decision = last.get(measure.name)
            if not decision or measure.scope or measure.size == decision.value:
                continue
            # The analyst has already overruled whatever the state held at the time.
            rows = measure.rows[measure.sizes == measure.size].tolist()
            if newer := [row for row in rows if matched.is_after(row, decision.latest)]:
                text = f"The reports now give {self.spelled(measure)}, not the value that {_did(decision)}."
                yield Alert(decision, measure.quoted if measure.quoted in newer else newer[0], text)

    def spelled(self, measure: Measure) -> str:
        """A measure's value in words, such as "300 acres for area burned"."""
        figure = self.matched.once(measure, measure.figure)
        return f"{figure.value:,.12g} {figure.unit}".strip() + f" for {figure.name.replace('_', ' ')}"


def denials(said: Statements, row: int) -> list[int]:
    """The statements that deny this one. The situation looks for none of a call, which may be a rumour."""
    denies = said["denial"] > 0.5
    return (
        [] if denies[row] else np.flatnonzero(denies & (said.vectors @ said.vectors[row] > _DENIES)).tolist()
    )


def _did(decision: Decision) -> str:
    return f"{decision.author} " + {"pin": "pinned", "verify": "verified"}.get(decision.kind, "chose")
