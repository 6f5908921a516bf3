"""A situation in which an analyst's decisions count. The desk and `update` both choose lines from one.

A decision names a row of the state by its `number`. Here, a `row` is a statement of the stream.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
import polars as pl

from tidings.facts.call import Call
from tidings.facts.calls import Case, calls_of
from tidings.facts.claims import Records
from tidings.facts.figure import Claim, Figure
from tidings.facts.measures import Measure, measure_of
from tidings.facts.situation import SURE, Situation
from tidings.facts.witnesses import reports_by_measure
from tidings.text.index import Floats, Integers, Mask
from tidings.text.units import Quote
from tidings.updates.decisions import Decision, Decisions, Kind, authors_of

Found = TypeVar("Found")
Memory = dict[Hashable, Any]

# The slow cached properties that no decision changes. They are copied from the plain situation.
_UNCHANGED = ("topic", "judge", "is_call", "is_news", "age", "known", "misleading", "neighbourhood")
_TRUST = {"trust": 3.0, "mute": 0.0}  # a trusted account weighs as much as three others
_CHOSEN = -1e6  # a cost so low that no reports outweigh it


class EditedSituation(Situation):
    """`numbers` has the state's row for each of the stream's first documents, and `words` is the budget.

    `memory` may be shared by all that have one stream, so that an edit repeats only what it bears on.
    """

    def __init__(self, plain: Situation, made: Decisions, numbers: Integers, words: int, memory: Memory):
        self.plain, self.decisions, self.numbers, self.memory = plain, made, numbers, memory
        factors = {name: _TRUST[each.kind] for name, each in made.accounts.items()}
        authors = plain.stream.units.documents.table["author"][plain.stream.document]
        self.trust = authors.replace_strict(factors, default=1.0, return_dtype=pl.Float64).to_numpy()
        # A frozen dataclass keeps its fields, like its cached properties, among the instance's attributes.
        own = vars(self)
        own |= {name: getattr(plain, name) for name in ("told", "doubts", *_UNCHANGED)}
        own["stream"] = replace(plain.stream, trust=np.where(self.barred, 0, np.maximum(self.trust, 1)))
        own["open"] = self._still_open()
        # What would be news but for a decision.
        self.suppressed = plain.open & ~self.open & self.is_news & ~self.known & (plain.replaced < SURE)
        own["held"] = self._held(words)
        for row, decision in self.on_statements("quote"):
            self.open[self.rows(decision.value)] &= row not in self.held
        self.open[list(self.held)] = True

    def once(self, key: Hashable, work: Callable[[], Found]) -> Found:
        if key not in self.memory:
            self.memory[key] = work()
        found: Found = self.memory[key]
        return found

    def rows(self, number: float | None) -> list[int]:
        """The statements that have the words of one of the state's rows, the latest first."""

        def find() -> list[int]:
            stream = self.plain.stream
            units, documents = (stream.units.occurrences[name].to_numpy() for name in ("unit", "document"))
            own = units[np.isin(documents, np.flatnonzero(self.numbers == number))]
            return list(map(int, np.flatnonzero(np.isin(stream.unit, own))[::-1]))

        return self.once(("rows", number), find)

    def on_statements(self, *kinds: Kind) -> list[tuple[int, Decision]]:
        """Decisions of these kinds, oldest first, each with its statement."""
        decisions = (each for each in self.decisions.of(*kinds) if not each.is_on_figure)
        return [(row, each) for each in decisions for row in self.rows(each.statement)[:1]]

    def is_after(self, row: int, number: int) -> bool:
        """Whether a statement came into the state after its row of this number."""
        document = self.plain.stream.document[row]
        return bool(document >= len(self.numbers) or self.numbers[document] > number)

    def same_as(self, row: int) -> Integers:
        """The statements that say the same as this one, whatever has been decided about them."""
        return self.once(("echoes", self.plain, row), lambda: self.plain.echoes(row, self.plain.is_news))

    # Lines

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
    def pins(self) -> list[int]:
        return [row for row, decision in self.kept.items() if decision.kind == "pin"]

    @cached_property
    def barred(self) -> Mask:
        """What is struck in any wording, is by a muted account, or gives a rejected value. A pin never is."""
        barred = np.zeros(len(self.trust), dtype=bool)
        for row, decision in self.on_statements("strike"):
            barred[[*self.rows(decision.statement), *self.same_as(row)]] = True
        barred[list(self.kept)] = False
        barred[self.trust == 0] = True
        for (measure, size), decision in self.decisions.values.items():
            barred[self._giving(measure, size)] |= decision.kind == "reject"
        barred[self.pins] = False
        return barred

    def unsent(self, kind: Kind) -> list[int]:
        """The statements on which a decision of this kind has been made since the last handover."""
        return sorted({row for row, each in self.on_statements(kind) if each.number > self.decisions.sent})

    @cached_property
    def retracted(self) -> list[int]:
        """The lines that the reader has had, and that were struck since."""
        return [row for row in self.unsent("strike") if self.told[row] and self.barred[row]]

    def _giving(self, measure: str | None, size: float | None) -> Integers:
        """The statements that give a value of a measure."""
        claims = self.plain.stream.statements.claims
        gives = (claims["measure"] == measure) & (claims["size"] == size) & (claims["denied"] < 0.5)
        return np.asarray(claims["row"][gives])

    def _still_open(self) -> Mask:
        """The statements that could still become lines. None brings back the figure of a struck line."""
        is_open, claims = self.plain.open & ~self.barred, self.plain.stream.statements.claims
        struck = [row for row, _ in self.on_statements("strike") if self.barred[row]]
        for measure, size in claims[np.isin(claims["row"], struck)][["measure", "size"]].tolist():
            is_open[np.setdiff1d(self._giving(measure, size), list(self.kept)).astype(int)] = False
        is_open[[row for row in self.unsent("reopen") if not (self.told[row] or self.barred[row])]] = True
        is_open[self.closed] = False
        return is_open

    def _held(self, words: int) -> tuple[int, ...]:
        """What fits in `words`: retractions, pins, news of calls, then other kept lines that are news."""
        due = [row for row in (*self.pins, *self.renewed) if not (self.told[row] or self.barred[row])]
        due = list(dict.fromkeys([*self.retracted, *due, *self._closings()]))
        is_current = ~(self.told | self.barred | self.known) & (self.replaced < SURE)
        others = (row for row in self.kept if row not in due and is_current[row])
        held, costs = [], self.stream.words
        for row in (*due, *(row for row in others if self.open[[row, *self.same_as(row)]].any())):
            if costs[row] <= words:
                held.append(row)
                words -= costs[row]
        return tuple(held)

    @cached_property
    def replacements(self) -> tuple[Integers, Integers, Floats]:
        """A muted account overturns nothing. A struck line still does, or stale news would take its room."""
        old, new, chance = self.plain.replacements
        holds = (self.trust[new] > 0) & (~self.is_call[old] | np.isin(old, self.closed))
        return old[holds], new[holds], chance[holds]

    def echoes(self, row: int, among: Mask) -> Integers:
        """A pin that is out of date stands for no later statement, or it would take that one's place."""
        echoes = self.same_as(row)
        if row in self.pins and self.replaced[row] >= SURE:
            echoes = echoes[echoes < row]
        return np.asarray(echoes[(among[echoes] | self.is_call[row]) & ~self.barred[echoes]])

    def replaces(self, row: int) -> tuple[Quote, ...]:
        """A value that only the analyst's choice makes current replaces no report."""
        if any(row in each.stating for each in self.measures if each.name in self.overruled):
            return ()
        return tuple(quote for quote in super().replaces(row) if quote.id not in self._hidden)

    @cached_property
    def _hidden(self) -> set[str]:
        """The ids of barred statements, but for those that the reader was told and may need corrected."""
        return set(self.stream.ids(np.flatnonzero(self.barred & ~self.told)))

    # Figures

    @cached_property
    def measures(self) -> list[Measure]:
        return self.measures_under("reject", "choose")

    @cached_property
    def reported(self) -> dict[str | None, Measure]:
        """The whole event's measures, each with the value that its reports best support."""
        return {measure.name: measure for measure in self.measures_under("reject") if not measure.scope}

    @cached_property
    def overruled(self) -> dict[str | None, Decision]:
        """By measure: a choice of a value that is not the best supported."""
        choices = (each for each in self.decisions.values.values() if each.kind == "choose")
        best = {name: measure.size for name, measure in self.reported.items()}
        return {each.subject: each for each in choices if best.get(each.subject, each.value) != each.value}

    def measures_under(self, *kinds: Kind) -> list[Measure]:
        """The measures, if only these kinds of decision on values count. Those on accounts always do."""
        by_measure = self.once("reports", lambda: reports_by_measure(self.plain.stream, self.topic))
        decisions, found = [each for each in self.decisions.values.values() if each.kind in kinds], []
        for name, reports in by_measure.items() if self.topic.is_one_event else ():
            own = {each.value or 0: each.kind for each in decisions if each.subject == name}
            chosen = next((size for size, kind in own.items() if kind == "choose"), None)
            rejected = [size for size in own if size != chosen]
            trust = self.trust[reports["row"]] * ~np.isin(reports["size"], rejected)
            key = (name, chosen, trust.tobytes(), self.barred[reports["row"]].tobytes())
            found += self.once(key, partial(self._weigh, reports, trust, chosen))
        return found

    def _weigh(self, reports: Records, trust: Floats, chosen: float | None) -> list[Measure]:
        """A report with no trust, being rejected or muted, counts as never made."""
        doubts = self.doubts.get(reports["measure"][0], {})
        reports, trust = reports[trust > 0], trust[trust > 0]
        reports["witness"] *= trust
        reports["denial"] *= trust
        if chosen is not None:
            # Even a rumour's value can be chosen, so its latest report is given the weight of a plain one.
            latest = np.flatnonzero((reports["size"] == chosen) & (reports["denied"] < 0.5))[-1:]
            reports[["witness", "of_whole", "whole", "place"]][latest] = (1, 1, 1, "")
            doubts = {chosen: _CHOSEN}
        return measure_of(reports, self.stream, self.topic, doubts) if len(reports) else []

    @cached_property
    def figures(self) -> tuple[Figure, ...]:
        return tuple(map(self._figure, self.measures))

    def _figure(self, measure: Measure) -> Figure:
        figure = self.once(measure, measure.figure)
        if measure.name in self.overruled and not measure.scope:
            # The reports did not move to this value, so it has no history, and their own value disputes it.
            rival = self.reported[measure.name].figure().current
            figure = replace(figure, status="disputed", earlier=(), conflicts=(rival,))
        current = self._shown(figure.current)
        cited = [row for each in self.on_measure(measure, "cite") for row in self.rows(each.statement)[:1]]
        reports = measure.reports[(measure.sizes == measure.size) & ~self.barred[measure.rows]]
        for report in reports[np.isin(reports["row"], cited[-1:])][:1]:
            quote = self.stream.quote(report["row"], through=report["end"])
            others = (each for each in current.quotes if each.id != quote.id)
            current = replace(current, quote=quote, quotes=(quote, *others))
        earlier, conflicts = (tuple(map(self._shown, each)) for each in (figure.earlier, figure.conflicts))
        verified_by = authors_of(self.on_measure(measure, "verify"))
        return replace(figure, current=current, earlier=earlier, conflicts=conflicts, verified_by=verified_by)

    def _shown(self, claim: Claim) -> Claim:
        """A struck post is still a witness, but is quoted only where there is no other."""
        if self._hidden.isdisjoint(claim.sources):
            return claim
        quotes = tuple(quote for quote in claim.quotes if quote.id not in self._hidden) or claim.quotes[:1]
        return replace(claim, quote=quotes[0], quotes=quotes)

    def on_measure(self, measure: Measure, *kinds: Kind) -> list[Decision]:
        """The decisions of these kinds on the present value of one of the whole event's measures."""
        key = (measure.name, measure.size, measure.scope)
        return [each for each in self.decisions.of(*kinds) if (each.subject, each.value, None) == key]

    # Calls for help

    @cached_property
    def cases(self) -> list[Case]:
        """One that the analyst closed or muted has no closing post, so it is marked as closed by itself."""
        decided, cases = {row for row, _ in self.on_statements("close", "reopen")}, []
        muted = set(np.flatnonzero(self.trust == 0).tolist())
        for case in self.plain.cases:
            calls = self.calls_in(case) if decided & {*case.rows} else []
            kinds, closed_by = {each and each.kind for each in map(self.on_call, calls)}, case.closed_by
            if closed_by is not None and ("reopen" in kinds or not self.trust[closed_by]):
                closed_by = None
            if closed_by is None and (kinds == {"close"} or muted.issuperset(case.rows)):
                closed_by = case.rows[0]
            cases.append(case if closed_by == case.closed_by else replace(case, closed_by=closed_by))
        return cases

    def calls_in(self, case: Case) -> list[Call]:
        return self.once(case, partial(calls_of, case, self.stream))

    @cached_property
    def closed(self) -> list[int]:
        """The statements of the calls that are closed."""
        return [row for case in self.cases if case.closed_by is not None for row in case.rows]

    def _closings(self) -> Iterator[int]:
        """Of each call that the reader has, and that has just been closed: itself, or its closing post."""
        by_analyst = set(self.unsent("close"))
        for case in self.cases:
            if case.closed_by is not None and (told := [row for row in case.rows if self.told[row]]):
                if by_analyst & {*case.rows}:
                    yield told[0]
                elif case.closed_by not in case.rows and self.open[case.closed_by]:
                    yield case.closed_by

    @cached_property
    def renewed(self) -> dict[int, Decision]:
        """The latest plea of each call that was made anew, and not just reposted, after it was closed."""
        decisions, renewed = self.on_statements("close", "reopen"), dict[int, Decision]()
        last = {case: each for row, each in decisions for case in self.plain.cases if row in case.rows}
        for case, decision in last.items():
            pleas = [row for row in case.rows if self.trust[row] and not self.stream.is_repost[row]]
            if pleas and decision.kind == "close" and case.closed_by is None:
                renewed |= {pleas[-1]: decision} if self.is_after(pleas[-1], decision.latest) else {}
        return renewed

    def on_call(self, call: Call) -> Decision | None:
        """The last decision to close or reopen a call, unless a new plea has ended it."""
        own = [each for each in self.decisions.of("close", "reopen") if each.subject in call.sources]
        return own[-1] if own and own[-1] not in self.renewed.values() else None
