"""Rulings: an analyst's decisions, matched to the statements, figures and calls of a situation."""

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
from tidings.facts.testimony import reports_by_measure
from tidings.text.index import Floats, Integers, Mask
from tidings.updates.decisions import Decision, Decisions, Kind

Value = TypeVar("Value")

_TRUST = {"trust": 3.0, "mute": 0.0}  # a trusted account weighs as much as three others
_CHOSEN = -1e6  # a cost so low that no reports outweigh it


@dataclass(frozen=True, eq=False)
class Rulings:
    plain: Situation  # as the machine found it by itself
    decisions: Decisions
    numbers: Integers  # the state's row for each of the stream's first documents
    memory: dict[Hashable, Any] = field(default_factory=dict)  # shared by all rulings on one stream

    def once(self, key: Hashable, work: Callable[[], Value]) -> Value:
        """So that an edit repeats only the work that it bears on."""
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
        claims = self.plain.stream.statements.claims
        for each in (each for each in self.decisions.values.values() if each.kind == "reject"):
            giving = (claims["measure"] == each.subject) & (claims["size"] == each.value)
            barred[claims["row"][giving & (claims["denied"] < 0.5)]] = True
        barred[[row for row, decision in self.kept.items() if decision.kind == "pin"]] = False
        return barred

    def measures(self, choices: bool = True) -> list[Measure]:
        """Without `choices`, each measure has the value that its reports best support."""
        plain, found = self.plain, []
        if not plain.topic.is_one_event:
            return []
        for name, claims in self.once(
            "claims", lambda: reports_by_measure(plain.stream, plain.topic)
        ).items():
            values = (each for each in self.decisions.values.values() if each.subject == name)
            verdicts = tuple(
                (each.kind, each.value or 0) for each in values if choices or each.kind == "reject"
            )
            trust = self.trust[claims["row"]]
            found += self.once(
                (name, verdicts, trust.tobytes()), partial(self._weigh, claims, trust, verdicts)
            )
        return found

    def _weigh(
        self, claims: Records, trust: Floats, verdicts: tuple[tuple[Kind, float], ...]
    ) -> list[Measure]:
        """A rejected value and a muted account's reports count as never made."""
        plain, rejected = self.plain, [size for kind, size in verdicts if kind == "reject"]
        chosen = {size: _CHOSEN for kind, size in verdicts if kind == "choose"}
        doubts = chosen or plain.doubts.get(claims["measure"][0], {})
        claims = claims[kept := (trust > 0) & ~np.isin(claims["size"], rejected)]
        claims["witness"] *= trust[kept]
        claims["denial"] *= trust[kept]
        return measure_of(claims, plain.stream, plain.topic, doubts) if len(claims) else []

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
        """Each case, with its closing post if that still counts, and whether it is closed."""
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
