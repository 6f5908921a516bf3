"""A stream replayed period by period. It is read once, and each period weighs what an update would recall."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tidings.documents import Documents
from tidings.facts.shortlist import scores, shortlist
from tidings.facts.situation import Situation
from tidings.facts.stream import Stream
from tidings.text.index import Integers
from tidings.text.units import Units
from tidings.updates.given_figures import Figures
from tidings.updates.news import News, Request, news_of
from tidings.updates.state import RECALLED

_READ_A_WORD = 2  # of a period's budget: how many of its units are read
_FEWEST_READ = 150


def replay(documents: Documents, periods: Integers, request: Request) -> Iterator[News]:
    """The news of each period. `periods` has each document's, counting from 0."""
    units, given = Units.of(documents), Figures()
    if not len(units):
        yield from [News((), given)] * (int(periods.max()) + 1)
        return
    first = periods[units.table["document"].to_numpy()]
    by_period = np.split(
        np.argsort(first, kind="stable"), np.cumsum(np.bincount(first, minlength=periods.max() + 1))[:-1]
    )
    held_in = periods[units.occurrences["document"].to_numpy()]
    held = units.occurrences["unit"].to_numpy()
    early_copies = np.bincount(held[held_in <= first[held]], minlength=len(units))
    ranks = scores(units.table["text"], request.query).with_columns(
        time=units.table["time"], fame=early_copies
    )
    size = max(_READ_A_WORD * request.words, _FEWEST_READ)
    stream = Stream.of(units, np.concatenate([rows[shortlist(ranks[rows], size)] for rows in by_period]))
    made_in = periods[stream.document]

    sorts = np.full(len(stream), "", dtype=object)
    told = np.zeros(len(stream), dtype=bool)
    copies = np.zeros(len(units), dtype=np.int64)
    for period, new_units in enumerate(by_period):
        copies += np.bincount(held[held_in == period], minlength=len(units))
        is_open = made_in == period
        if not is_open.any():
            yield News((), Figures(given.current))
            continue
        recalled = [np.flatnonzero(sorts == sort)[-count:] for sort, count in RECALLED.items()]
        rows = np.unique(np.concatenate([*recalled, np.flatnonzero(is_open | told)]))
        so_far = replace(stream.take(rows), copies=np.maximum(copies[stream.unit[rows]], 1))
        situation = Situation(so_far, is_open[rows], told[rows], given.doubts())
        asked = replace(request, lines_only=period < len(by_period) - 1)
        news = news_of(situation, new_units, given, asked, periods <= period)
        sorts[rows] = [new or old for new, old in zip(situation.sorts, sorts[rows], strict=True)]
        told[rows[list(news.told)]], given = True, news.figures
        yield news
