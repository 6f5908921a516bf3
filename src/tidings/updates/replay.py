"""A stream replayed period by period. It is read once, and a period recalls only what bears on it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from tidings.facts.shortlist import scores, shortlist
from tidings.facts.situation import Situation
from tidings.facts.statements import Statements
from tidings.facts.stream import Stream
from tidings.text.index import Integers, Mask
from tidings.text.units import Units
from tidings.updates.news import Figures, Request, Update, doubts, news_of

_LATEST, _NEAREST = 50, 3


def read_by_period(units: Units, periods: Integers, size: int, query: str | None) -> Stream:
    """Read about `size` units of each period. `periods` has each document's."""
    first = periods[units.table["document"].to_numpy()]
    # Copies count towards the shortlist only if they came in a unit's first period.
    unit, copied_in = units.occurrences["unit"].to_numpy(), periods[units.occurrences["document"].to_numpy()]
    early_copies = np.bincount(unit[copied_in <= first[unit]], minlength=len(units))
    ranks = scores(units.table["text"], query)
    ranks = ranks.with_columns(time=units.table["time"], fame=early_copies, period=first).with_row_index()
    listed = [part["index"].to_numpy()[shortlist(part, size)] for part in ranks.partition_by("period")]
    return Stream.of(units, np.concatenate(listed))


def replay(stream: Stream, periods: Integers, request: Request) -> Iterator[tuple[int, Update]]:
    """The number and the news of each period that has any statement."""
    units, given = stream.units, Figures()
    made_in, first = periods[stream.document], periods[units.table["document"].to_numpy()]
    told, by_sort = np.zeros(len(stream), dtype=bool), defaultdict[str | None, list[int]](list)
    for period in np.unique(made_in).tolist():
        is_open, is_visible = made_in == period, periods <= period
        rows = _recalled(stream.statements, is_open, told, by_sort)
        so_far = replace(
            stream.take(rows), copies=np.maximum(units.holders(is_visible)[stream.unit[rows]], 1)
        )
        situation = Situation(so_far, is_open[rows], told[rows], doubts(given))
        news = news_of(situation, np.flatnonzero(first == period), given, request, is_visible)
        for at in np.flatnonzero(situation.open).tolist():
            by_sort[situation.sorts[at]].append(rows[at])
        told[rows[list(news.told)]], given = True, news.update.figures
        yield period, news.update


def _recalled(
    said: Statements, is_open: Mask, told: Mask, by_sort: Mapping[str | None, list[int]]
) -> Integers:
    """A period's statements, the latest of each sort, the figures told, and the nearest lines and calls."""
    kept, claiming = is_open.copy(), said.claims["row"]
    kept[[row for sort, rows in by_sort.items() if sort for row in rows[-_LATEST:]]] = True
    kept[claiming[told[claiming]]] = True
    for old in (np.flatnonzero(told), np.array(by_sort.get("call", []), dtype=int)):
        likeness = said.vectors[is_open] @ said.vectors[old].T
        kept[old[np.argsort(-likeness, axis=1, kind="stable")[:, :_NEAREST]]] = True
    return np.flatnonzero(kept)
