"""The posts behind a line, a call or a figure: for it and against it, in time order.

The situation knows only the shortlist. So the posts most like the one in question are also sought in the
whole state, and read on demand.
"""

from collections import defaultdict

import numpy as np
import polars as pl

from tidings.desk_app.screen import post
from tidings.desk_app.search import SearchQuery
from tidings.desk_app.snapshot import Analysis, Snapshot
from tidings.documents import POSTED_AT
from tidings.errors import UsageError
from tidings.facts.pairs import REPLACES, SAME
from tidings.facts.reader import shipped
from tidings.facts.relations import Judge
from tidings.facts.situation import SURE
from tidings.facts.statements import Statements
from tidings.reports.phrases import amount
from tidings.updates.edited_news import denials
from tidings.updates.stored_forms import Json

_CREDIBLE = 0.1  # a report that weighs less is listed behind its figure, but not behind a line
_MOST_SOUGHT = 300  # posts from beyond the shortlist
_COPIES_NAMED = 5


def found(analysis: Analysis, query: SearchQuery, count: int) -> Json:
    places, unsorted = analysis.search.find(query), analysis.search.unread.height if query.kind else 0
    return {
        "total": len(places),
        "posts": _posts(analysis, analysis.rows[places[:count]]),
        "unsorted": unsorted,
    }


def _posts(analysis: Analysis, rows: pl.DataFrame) -> list[Json]:
    """Some rows as posts, each with the first few `others` that have its words."""
    copies = analysis.rows.filter(pl.col("copies") > 1, pl.col("first").is_in(rows["first"].implode()))
    others = defaultdict(list)
    for row in copies.sort(POSTED_AT, "number").group_by("first").head(_COPIES_NAMED).to_dicts():
        others[row["first"]].append(post(row))
    return [
        post(row) | {"others": [each for each in others[row["first"]] if each["number"] != row["number"]]}
        for row in rows.to_dicts()
    ]


def copies_of(analysis: Analysis, statement: int, count: int) -> Json:
    rows = analysis.rows.filter(first=statement).sort(POSTED_AT, nulls_last=True, maintain_order=True)
    return {"total": rows.height, "posts": [post(row) for row in rows.head(count).to_dicts()]}


def behind_line(snapshot: Snapshot, statement: int, count: int) -> Json:
    analysis, rows = snapshot.analysis, snapshot.edited.rows(statement)
    if not (own := analysis.numbered(statement)):
        return {"total": 0, "posts": []}
    on_shortlist = _stances_on_shortlist(snapshot, rows[0]) if rows else {}
    like, said = _posts_like(snapshot, own["first"], everywhere=not rows)
    stances = {analysis.quoted["first"][row]: stance for row, stance in on_shortlist.items()}
    stances |= {like["first"][row]: stance for row, stance in _stances(analysis, said, like["time"]).items()}
    return _in_order(
        analysis, pl.DataFrame({"number": list(stances), "stance": list(stances.values())}), count
    )


def _stances_on_shortlist(snapshot: Snapshot, row: int) -> dict[int, str]:
    whole, echoes = snapshot.analysis.whole, snapshot.edited.same_as(row).tolist()
    stances = dict.fromkeys(whole.supporters(row, np.array(echoes, dtype=int)).tolist(), "for")
    for measure in snapshot.edited.measures:
        own = measure.sizes[measure.rows == row]
        if len(own) and not measure.scope:
            # A statement of another value is no support, however like its words.
            agrees = np.isin(measure.sizes, own)
            is_listed = (measure.reports["weight"] >= _CREDIBLE) | np.isin(measure.rows, echoes)
            others = measure.rows[~agrees & is_listed].tolist()
            stances |= {other: "earlier" if other < row else "against" for other in others}
            stances |= dict.fromkeys(measure.rows[agrees & is_listed].tolist(), "for")
    old, new = whole.reversals
    stances |= dict.fromkeys(old[new == row].tolist(), "earlier")
    stances |= dict.fromkeys(new[old == row].tolist(), "closes" if whole.is_call[row] else "against")
    return stances | dict.fromkeys(denials(whole, row), "denies")


def _posts_like(snapshot: Snapshot, first: int, everywhere: bool) -> tuple[pl.DataFrame, Statements]:
    """Read a wording, then those most like it: from beyond the shortlist, unless sought `everywhere`."""
    analysis = snapshot.analysis

    def read() -> tuple[pl.DataFrame, Statements]:
        own, is_read = analysis.wordings.filter(first=first), analysis.batch.recalled["first"].implode()
        like = analysis.wordings.with_columns(score=analysis.search.by_meaning(own["text"][0]))
        is_sought = (pl.col("first") != first) & (~pl.col("first").is_in(is_read) | everywhere)
        like = like.filter(is_sought, pl.col("score") > 0).top_k(_MOST_SOUGHT, by=["score", "first"])
        like = pl.concat([own, like.drop("score")])
        return like, shipped().read(like["text"].to_list())

    return snapshot.edited.once(("posts like", first), read)


def _stances(analysis: Analysis, said: Statements, times: pl.Series) -> dict[int, str]:
    """How each statement stands to the first one. Those that have no bearing on it are left out."""
    own_stems = np.array(analysis.stream.statements.terms.stems)[analysis.whole.topic.is_own]
    judge, rows = Judge(said, shipped().weights, np.isin(said.terms.stems, own_stems)), np.arange(len(said))
    chances, claims = judge.relate(0 * rows, rows), pl.DataFrame(said.claims[["row", "measure", "size"]])
    rivals = claims.join(claims.filter(row=0), on="measure").filter(pl.col("size") != pl.col("size_right"))
    is_later = (times > times.head(1)).fill_null(False).to_numpy()
    stances = dict.fromkeys(np.setdiff1d(rows[chances[:, SAME] >= SURE], rivals["row"]).tolist(), "for")
    stances |= dict.fromkeys(rows[is_later & (chances[:, REPLACES] >= SURE)].tolist(), "against")
    return stances | {0: "for"}


def behind_figure(snapshot: Snapshot, name: str, scope: str | None, count: int) -> Json:
    """Every report of the measure, also those that a decision has set aside, and each reported value."""
    analysis, measures = snapshot.analysis, snapshot.edited.measures
    measure = next((each for each in measures if (each.name, each.scope) == (name, scope)), None)
    claims = pl.DataFrame(measure.reports if measure and scope else analysis.stream.statements.claims)
    claims = claims.filter(~pl.col("vague"), measure=name)
    claims = claims.with_columns(number=analysis.quoted["first"][claims["row"]])
    if claims.is_empty():
        raise UsageError("No post gives that figure any more.")
    if measure and not scope:
        like, said = _posts_like(snapshot, analysis.quoted["first"][measure.quoted], everywhere=False)
        more = pl.DataFrame(said.claims).filter(pl.col("row") > 0, measure=name, size=measure.size)
        more = more.with_columns(number=like["first"][more["row"]], row=None)
        claims = pl.concat([claims, more], how="diagonal_relaxed")
    agreeing = measure.rows[measure.agrees].tolist() if measure else []
    denies, gives = pl.col("denied") > 0.5, pl.col("size") == (measure.size if measure else -1)
    stance = pl.coalesce(
        pl.when(denies).then(pl.lit("denies")),
        pl.when(gives | pl.col("row").is_in(agreeing)).then(pl.lit("for")),
        pl.when(pl.col("whole") < 0.5, pl.lit(not scope)).then(pl.lit("aside")),
        pl.when(pl.col("row") < min(agreeing, default=0)).then(pl.lit("earlier")),
        pl.lit("against"),
    )
    amounts = pl.Series([amount(*each) for each in claims.select("value", "unit").iter_rows()])
    claims = claims.with_columns(stance=stance, amount=amounts).sort("row", ~gives)
    reports = claims.filter(~denies).unique(["number", "size"], keep="last", maintain_order=True)
    reports = reports.join(analysis.rows.select("number", "copies"), on="number", maintain_order="left")
    parts = {"statement": pl.last("number"), "posts": pl.sum("copies"), "is_current": gives.any()}
    values = reports.group_by("size").agg(pl.last("amount"), **parts)
    stances = claims.select("number", "stance", "amount", "size").unique("number", keep="first")
    return _in_order(analysis, stances, count) | {"values": values.sort("size").to_dicts()}


def _in_order(analysis: Analysis, stances: pl.DataFrame, count: int) -> Json:
    """The rows with these numbers, by time: the latest `count` of each stance. The tally counts copies."""
    rows = analysis.rows[analysis.rows["number"].search_sorted(stances["number"])]
    rows = rows.hstack(stances.drop("number")).sort(POSTED_AT, "number", nulls_last=True)
    latest = rows.filter(pl.col("number").cum_count(reverse=True).over("stance") <= count)
    tally = dict(rows.group_by("stance").agg(pl.sum("copies")).rows())
    return {"total": rows.height, "posts": _posts(analysis, latest), "tally": tally}
