"""An analyst's decisions, matched to the statements, figures and calls of a situation."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
import polars as pl

from tidings.facts.calls import Case, calls_of
from tidings.facts.claims import Records
from tidings.facts.measures import Measure, measure_of
from tidings.facts.situation import Situation
from tidings.facts.witnesses import reports_by_measure
from tidings.text.index import Floats, Integers, Mask
from tidings.updates.decisions import Decision, Decisions, Kind

Value = TypeVar("Value")

_TRUST = {"trust": 3.0, "mute": 0.0}  # a trusted account weighs as much as three others
_CHOSEN = -1e6  # a cost so low that no reports outweigh it


@dataclass(frozen=True, eq=False)
class MatchedDecisions:
    """A decision names a row of the state by its `number`. Here, a `row` is a statement of the stream."""

    plain: Situation  # as the machine found it by itself
    decisions: Decisions
    numbers: Integers  # the state's row for each of the stream's first documents
    memory: dict[Hashable, Any] = field(default_factory=dict)  # may be shared by all that have one stream

    def once(self, key: Hashable, work: Callable[[], Value]) -> Value:
        """Do some work once for each key, so that an edit repeats only the work that it bears on."""
        if key not in self.memory:
            self.memory[key] = work()
        found: Value = self.memory[key]
        return found

    def rows(self, number: float | None) -> list[int]:
        """The statements that have the words of one of the state's rows, the latest first."""

        def find() -> list[int]:
            stream = self.plain.stream
            units, documents = (stream.units.occurrences[name].to_numpy() for name in ("unit", "document"))
            own = units[np.isin(documents, np.flatnonzero(self.numbers == number))]
            return list(map(int, np.flatnonzero(np.isin(stream.unit, own))[::-1]))

        return self.once(("rows", number), find)

    def echoes(self, row: int) -> Integers:
        """The statements that say the same as this one."""
        return self.once(("echoes", self.plain, row), lambda: self.plain.echoes(row, self.plain.is_news))

    def is_after(self, row: int, number: int) -> bool:
        """Whether a statement came into the state after its row of this number."""
        document = self.plain.stream.document[row]
        return bool(document >= len(self.numbers) or self.numbers[document] > number)

    def on_statements(self, *kinds: Kind) -> list[tuple[int, Decision]]:
        """Decisions of these kinds, oldest first, each with its statement."""
        decisions = (each for each in self.decisions.of(*kinds) if not each.is_on_figure)
        return [(row, each) for each in decisions for row in self.rows(each.statement)[:1]]

    @cached_property
    def trust(self) -> Floats:
        """A factor on each statement, for its author."""
        stream = self.plain.stream
        factors = {name: _TRUST[each.kind] for name, each in self.decisions.accounts.items()}
        authors = stream.units.documents.table["author"][stream.document]
        return authors.replace_strict(factors, default=1.0, return_dtype=pl.Float64).to_numpy()

    @cached_property
    def kept(self) -> dict[int, Decision]:
        """The pins, chosen quotes and verified lines that no later decision displaces."""
        kept: dict[int, Decision] = {}
        for row, decision in self.on_statements("pin", "quote", "verify", "strike"):
            # A chosen quote displaces another, and takes over its pin.
            before = [kept.pop(each) for each in (row, *self.rows(decision.value)[:1]) if each in kept]
            if decision.kind != "strike":
                kept[row] = next((each for each in before if each.kind == "pin"), decision)
        return kept

    @cached_property
    def barred(self) -> Mask:
        """What is struck in any wording, is by a muted account, or gives a rejected value. A pin never is."""
        barred = np.zeros(len(self.trust), dtype=bool)
        for row, decision in self.on_statements("strike"):
            barred[[*self.rows(decision.statement), *self.echoes(row)]] = True
        barred[list(self.kept)] = False
        barred[self.trust == 0] = True
        for (measure, size), decision in self.decisions.values.items():
            barred[self._giving(measure, size)] |= decision.kind == "reject"
        barred[[row for row, decision in self.kept.items() if decision.kind == "pin"]] = False
        return barred

    @cached_property
    def open(self) -> Mask:
        """The statements that could still become lines. None brings back the figure of a struck line."""
        is_open, claims = self.plain.open & ~self.barred, self.plain.stream.statements.claims
        struck = [row for row, _ in self.on_statements("strike") if self.barred[row]]
        for measure, size in claims[np.isin(claims["row"], struck)][["measure", "size"]].tolist():
            is_open[np.setdiff1d(self._giving(measure, size), list(self.kept)).astype(int)] = False
        is_open[[row for case, is_closed in self.cases if is_closed for row in case.rows]] = False
        return is_open

    def _giving(self, measure: str | None, size: float | None) -> Integers:
        """The statements that give a value of a measure."""
        claims = self.plain.stream.statements.claims
        return claims["row"][
            (claims["measure"] == measure) & (claims["size"] == size) & (claims["denied"] < 0.5)
        ]

    def measures(self, choices: bool = True) -> list[Measure]:
        """Without `choices`, each measure has the value that its reports best support."""
        plain, found = self.plain, []
        by_measure = self.once("reports", lambda: reports_by_measure(plain.stream, plain.topic))
        for name, reports in by_measure.items() if plain.topic.is_one_event else ():
            kinds = {
                size: each.kind for (measure, size), each in self.decisions.values.items() if measure == name
            }
            rejected = tuple(size or 0 for size, kind in kinds.items() if kind == "reject")
            chosen = next((size for size, kind in kinds.items() if kind == "choose" and choices), None)
            trust = self.trust[reports["row"]] * ~np.isin(reports["size"], rejected)
            found += self.once((name, chosen, trust.tobytes()), partial(self._weigh, reports, trust, chosen))
        return found

    def _weigh(self, reports: Records, trust: Floats, chosen: float | None) -> list[Measure]:
        """A report with no trust, being rejected or muted, counts as never made."""
        plain, doubts = self.plain, self.plain.doubts.get(reports["measure"][0], {})
        reports, trust = reports[trust > 0], trust[trust > 0]
        reports["witness"] *= trust
        reports["denial"] *= trust
        if chosen is not None:
            # Even a rumour's value can be chosen, so its latest report is given the weight of a plain one.
            latest = np.flatnonzero((reports["size"] == chosen) & (reports["denied"] < 0.5))[-1:]
            reports[["witness", "of_whole", "whole", "place"]][latest] = (1, 1, 1, "")
            doubts = {chosen: _CHOSEN}
        return measure_of(reports, plain.stream, plain.topic, doubts) if len(reports) else []

    def on_measure(self, measure: Measure) -> Decision | None:
        """The decision that verifies a measure's present value."""
        key, verdicts = (measure.name, measure.size, None), reversed(self.decisions.of("verify"))
        return next((each for each in verdicts if (each.subject, each.value, measure.scope) == key), None)

    def on_call(self, sources: tuple[str, ...]) -> Decision | None:
        """The last decision to close or reopen the call that these documents make."""
        decisions = filter(None, map(self._on_calls.get, sources))
        return max(decisions, key=lambda decision: decision.number, default=None)

    @cached_property
    def _on_calls(self) -> dict[str, Decision]:
        ids = self.plain.stream.units.documents.table["id"]
        return {
            ids[int(document)]: decision
            for decision in self.decisions.of("close", "reopen")
            for document in np.flatnonzero(self.numbers == decision.statement)
        }

    @cached_property
    def cases(self) -> list[tuple[Case, bool]]:
        """Each call for help, with its closing post if that still counts, and whether it is closed."""
        decided, found = {row for row, _ in self.on_statements("close", "reopen")}, []
        for case in self.plain.cases:
            calls = (
                self.once(case, partial(calls_of, case, self.plain.stream)) if decided & {*case.rows} else []
            )
            kinds = {verdict and verdict.kind for verdict in (self.on_call(call.sources) for call in calls)}
            if case.closed_by is not None and ("reopen" in kinds or not self.trust[case.closed_by]):
                case = replace(case, closed_by=None)
            is_muted = not self.trust[case.rows].any()
            found.append((case, case.closed_by is not None or kinds == {"close"} or is_muted))
        return found
