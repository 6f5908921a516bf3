"""One step forward: what some documents add to a history. `update` and `timeline` both take this step.

What the reader was shown decides what is known. Everything that was read decides what is out of date.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from tidings.documents import IS_REPOST, Documents
from tidings.facts.changes import Changes
from tidings.facts.figures import latest_figures
from tidings.progress import stage
from tidings.spec import Value, signature, spell
from tidings.summarizers.brief import Line
from tidings.summarizers.methods import resolve_method
from tidings.summarizers.pipeline import check_budget, summarize_units
from tidings.summarizers.task import Task
from tidings.text.units import Units
from tidings.updates import statements
from tidings.updates.given_figures import Figures
from tidings.updates.history import History

_ATTEMPTS = 3
_MOST_RESTATED = 100
_WAS_SHOWN = pl.col("shown").is_not_null()


@dataclass(frozen=True)
class Request:
    words: int
    method: str = "brief"
    query: str | None = None
    explain: bool = False
    more: bool = False  # also choose among what earlier steps left out

    def __post_init__(self) -> None:
        check_budget(self.words)
        resolve_method(self.method)

    def signature(self, **more: Value) -> str:
        name, _, settings = resolve_method(self.method)
        return signature(spell(name, settings), words=self.words, query=self.query, **more)


@dataclass(frozen=True)
class News:
    lines: tuple[Line, ...]
    figures: Figures
    left_out: int = 0  # candidates that were not chosen
    too_long: int = 0  # those of them that are longer than the whole budget

    def __bool__(self) -> bool:
        return bool(self.lines or self.figures.changed or self.figures.withdrawn)


def advance(history: History, documents: Documents, request: Request) -> News:
    """The news in documents that the history has not seen, which it then holds."""
    if not len(documents) and not request.more:
        return News((), history.figures())
    stage("Collapsing copies")
    step = _Step(history, Units.of(documents), request)
    lines, left_out, too_long = step.choose(), 0, 0
    if step.candidates:
        left_out = len(step.candidates) - len(lines)
        too_long = int((step.candidates.words > request.words).sum())
    figures = step.figures()

    stage("Remembering what was read")
    history.add(step.rows)
    history.set_figures(figures)
    quotes = [*lines, *(figure.current.quote for figure in figures.changed)]
    history.mark_shown(statements.numbers_of(quotes, pl.concat([step.rows, step.waiting, step.read])))
    return News(lines, figures, left_out, too_long)


class _Step:
    """New units, and the parts of the history that bear on them: `shown`, and `read`, shown or not."""

    def __init__(self, history: History, units: Units, request: Request) -> None:
        self.history, self.request, self.given = history, request, history.figures()
        wordings = statements.wordings(units)
        stored = history.worded(wordings)
        firsts = statements.first_copies(units, stored)
        rows = statements.statements_of(units, firsts, wordings, history.next_number())
        quoted = rows.head(len(units))
        self.shown = pl.concat([history.recently_shown(), stored.filter(_WAS_SHOWN)])

        # A copy is no news and no further evidence, unless it overturns what came in between.
        fresh = firsts.is_null() | self._holding_again(units, quoted, stored)
        self.fresh = statements.only(units, fresh)
        self.rows = rows.with_columns(
            pl.when(pl.col("number").is_in(quoted["number"].filter(fresh).implode())).then("measure")
        )
        # Methods pass over any wording that was shown, so they are not told of those that are news after all.
        self._hidden = stored.filter(pl.col("wording").is_in(wordings.filter(fresh).implode()))

        self.has_figures = self.rows["measure"].is_not_null().any()
        self.read, self.waiting = self.shown, rows.clear()
        if self.has_figures or request.more:
            self.read = pl.concat([self.shown, history.evidence((*self.given.current, *self.given.lapsed))])
        self.candidates: Units | None = self.fresh
        if request.more:
            self.waiting = history.waiting()
            wanted = pl.concat([self.waiting["first"], quoted["first"].filter(fresh)])
            self.candidates = statements.units_of(
                self.waiting, rows.filter(pl.col("first").is_in(wanted.implode()))
            )
        self._earlier: Units | None = None

    def _holding_again(self, units: Units, quoted: pl.DataFrame, stored: pl.DataFrame) -> pl.Series:
        """Which units state afresh what was read and then overturned: a bridge can close twice."""
        quoted = quoted.with_row_index("unit")
        restated = quoted.filter(pl.col("wording").is_null(), ~IS_REPOST)
        restated = restated.sort("time", maintain_order=True).tail(_MOST_RESTATED)
        again = []
        if restated.height:
            changes = Changes(units, statements.units_of(self.shown, stored.join(restated, "first", "semi")))
            standings = {unit: changes.standing(unit) for unit in restated["unit"]}
            again = [unit for unit, standing in standings.items() if standing.replaces and not standing.known]
        return quoted["unit"].is_in(again)

    def choose(self) -> tuple[Line, ...]:
        """Choose after the lines last shown, and again without any choice that the history rules out."""
        request, candidates = self.request, self.candidates
        kept: list[Line] = []
        for _ in range(_ATTEMPTS):
            if not candidates:
                break
            shown = statements.units_of(self.shown.join(self._hidden, "first", "anti"))
            task = Task(candidates, request.words, request.query, earlier=shown, explain=request.explain)
            lines = summarize_units(task, request.method).lines
            kept = self._checked(lines)
            if len(kept) == len(lines):
                break
            dropped = {line.text for line in lines} - {line.text for line in kept}
            candidates = statements.only(candidates, ~candidates.table["text"].is_in(dropped))
        return tuple(kept)

    def _checked(self, lines: Sequence[Line]) -> list[Line]:
        """The lines that are neither known nor out of date, however long ago the reason was read."""
        related = self.history.related([line.text for line in lines])
        forgotten = related.filter(_WAS_SHOWN).join(self.shown, on="number", how="anti")
        self.shown, self.read = pl.concat([self.shown, forgotten]), pl.concat([self.read, related])
        if not lines or self.read.is_empty():
            return list(lines)
        self._earlier = statements.units_of(self.read)
        units = self.candidates or self.fresh
        in_fact = Changes(units, self._earlier)
        for_reader = Changes(units, statements.units_of(self.shown)) if forgotten.height else None
        kept = []
        for line in lines:
            unit = units.table["text"].index_of(line.text) or 0
            standing = in_fact.standing(unit)
            known = standing.known and for_reader is not None and for_reader.standing(unit).known
            if not standing.replaced and not known:
                kept.append(replace(line, replaces=line.replaces or standing.replaces))
        return kept

    def figures(self) -> Figures:
        if not self.has_figures:
            return self.given
        earlier = self._earlier or statements.units_of(self.read)
        return self.given.followed_by(latest_figures(self.fresh, earlier))
