"""Calls for help: the statements that make each one, and the later one that closes it."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from tidings.facts.call import ADDRESS, LIKELY, Call, need_of, place_of, subjects_of
from tidings.facts.stream import Stream
from tidings.facts.topic import Topic
from tidings.text.cleaning import LINK
from tidings.text.index import Integers

_ALIKE = 0.6
MAP = r"(?i)maps|osm\.org|openstreetmap|w3w\.co|what3words|plus\.codes|waze\.|[?&]q=-?\d|-?\d+\.\d{3,},"


@dataclass(eq=False)
class Case:
    """The statements that make one call."""

    rows: list[int]
    names: set[int]  # the terms that tell it from other calls
    numbers: set[int]
    closed_by: int | None = None
    authors: set[int] = field(default_factory=set)


def cases_of(stream: Stream, topic: Topic) -> list[Case]:
    """The calls in time order. Two are one only if neither has a name or a number against the other's."""
    said, terms = stream.statements, stream.statements.terms
    is_call = (
        (said["pleads"] > 0) & (said["closes"] < np.minimum(said["call"], 0.6)) & (topic.relevance >= 0.1)
    )
    is_call |= ~said.is_readable & (said["cries"] > 0)
    closes = (said["closes"] >= LIKELY) & ~is_call & (said["persists"] == 0)
    is_name = terms.is_name & ~terms.is_mention & ~topic.is_own
    cases: list[Case] = []
    by_detail: dict[int, list[Case]] = {}
    for row in np.flatnonzero(is_call | closes).tolist():
        held = terms.of(row)
        names = set(held[is_name[held]].tolist())
        numbers, author = set(held[terms.is_number[held]].tolist()), int(stream.authors[row])
        near = list(dict.fromkeys(case for term in names | numbers for case in by_detail.get(term, [])[-50:]))
        new = Case([row], names, numbers, authors={author})
        if closes[row]:
            if closed := _closed(new, near or [case for case in cases if author in case.authors], stream):
                closed.closed_by = closed.closed_by or row
        elif same := next((case for case in near if _is_same(case, new, stream)), None):
            same.rows.append(row)
            same.authors.add(author)
        else:
            cases.append(new)
            for term in names | numbers:
                by_detail.setdefault(term, []).append(new)
    return cases


def _clash(a: set[int], b: set[int]) -> bool:
    return bool(a - b and b - a)


def _is_same(old: Case, new: Case, stream: Stream) -> bool:
    vectors = stream.statements.vectors
    if stream.unit[old.rows[0]] == stream.unit[new.rows[0]]:
        return True
    if old.closed_by is not None or _clash(old.names, new.names) or _clash(old.numbers, new.numbers):
        return False
    names, numbers = len(old.names & new.names), len(old.numbers & new.numbers)
    likeness = float(vectors[old.rows[0]] @ vectors[new.rows[0]])
    # A street or a village holds many callers, so names alone join only near-copies.
    return (names >= 1 and numbers >= 1 and likeness >= _ALIKE) or (
        old.numbers == new.numbers and likeness >= 0.85
    )


def _closed(closing: Case, cases: list[Case], stream: Stream) -> Case | None:
    """The one call that a closing fits best. Where two fit as well, both stay open."""
    texts = stream.statements.texts
    saved = subjects_of(texts[closing.rows[0]])

    def fit(case: Case) -> int:
        call, is_own = texts[case.rows[0]], bool(case.authors & closing.authors)
        sought = subjects_of(call)
        # A caller may have several worries, and a street several callers.
        if not sought & saved and (saved == {"pet"} or (sought and saved)):
            return 0
        if ADDRESS.search(call) and not (is_own or sought & saved or case.numbers & closing.numbers):
            return 0
        if _clash(case.numbers, closing.numbers) and not (
            case.numbers & closing.numbers and len(case.names & closing.names) > 2
        ):
            return 0
        shared = len(case.names & closing.names) + len(case.numbers & closing.numbers)
        other_names = len(closing.names - case.names) if _clash(case.names, closing.names) else 0
        return shared - other_names + 2 * is_own

    ranked = sorted(((fit(case), place) for place, case in enumerate(cases)), reverse=True)
    is_clear = ranked and ranked[0][0] >= 2 and (len(ranked) == 1 or ranked[0][0] > ranked[1][0])
    return cases[ranked[0][1]] if is_clear else None


def calls_of(case: Case, stream: Stream) -> list[Call]:
    """A case as the register gives it. Copies that link to different maps are different calls."""
    rows: Integers = np.array(case.rows)
    fullest = int(rows[np.argmax(np.diff(stream.statements.terms.offsets)[rows])])
    text = stream.statements.texts[fullest]
    sources = stream.units.sources(stream.unit[rows], int(stream.document[fullest]))
    link = (
        pl.col("text")
        .str.extract_all(LINK)
        .list.eval(pl.element().filter(pl.element().str.contains(MAP)))
        .list.first()
    )
    sources = sources.with_columns(link=link.fill_null(strategy="forward").fill_null(strategy="backward"))
    closed_by = None if case.closed_by is None else stream.quote(case.closed_by)
    groups = sources.partition_by("link")
    return [
        Call(
            text=text,
            **group.select("id", "author", "time", "url", "reposted_at").row(0, named=True),
            place=", ".join(filter(None, [place_of(text), group["link"][0]])) or None,
            need=need_of(text),
            sources=tuple(group["id"]),
            closed_by=closed_by if len(groups) == 1 else None,
        )
        for group in groups
    ]
