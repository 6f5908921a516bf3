"""The posts behind a line, a call or a figure: for it and against it, in time order.

The situation knows only the shortlist. So the posts most like the one in question are also sought in the
whole state, and read on demand.
"""

import numpy as np
import polars as pl

from tidings.desk_app.analysis import Analysis
from tidings.desk_app.screen import post
from tidings.desk_app.snapshot import Snapshot
from tidings.documents import POSTED_AT
from tidings.errors import UsageError
from tidings.facts.pairs import REPLACES, SAME
from tidings.facts.reader import shipped
from tidings.facts.relations import Judge
from tidings.facts.situation import SURE
from tidings.facts.statements import Statements
from tidings.reports.phrases import amount
from tidings.updates.edited_situation import denials
from tidings.updates.stored_forms import Json

_CREDIBLE = 0.1  # a report that weighs less is listed behind its figure, but not behind a line
_MOST_SOUGHT = 300  # posts from beyond the shortlist
_COPIES_NAMED = 5


def listed(analysis: Analysis, rows: pl.DataFrame, total: int) -> Json:
    """Some rows as posts. Each has the number of `copies` of its words, and the first few as `others`."""
    every = analysis.rows.filter(pl.col("first").is_in(rows["first"].implode())).sort(POSTED_AT, "number")
    copies, posts = every.partition_by("first", as_dict=True), []
    for row in rows.iter_rows(named=True):
        own = copies[row["first"],]
        others = [
            post(each) for each in own.head(_COPIES_NAMED).to_dicts() if each["number"] != row["number"]
        ]
        stance = {name: row.get(name) for name in ("stance", "amount", "size")}
        posts.append(post(row) | stance | {"copies": own.height, "others": others})
    return {"total": total, "posts": posts}


def copies_of(analysis: Analysis, statement: int, count: int) -> Json:
    rows = analysis.rows.filter(first=statement).sort(POSTED_AT, nulls_last=True, maintain_order=True)
    return {"total": rows.height, "posts": [post(row) for row in rows.head(count).to_dicts()]}


def behind_line(snapshot: Snapshot, statement: int, count: int) -> Json:
    analysis, rows = snapshot.analysis, snapshot.edited.matched.rows(statement)
    if not (own := analysis.numbered(statement)):
        return {"total": 0, "posts": []}
    stances = _stances_on_shortlist(snapshot, rows[0]) if rows else {}
    by_first = {analysis.quoted["first"][row]: stance for row, stance in stances.items()}
    firsts, said = _posts_like(snapshot, own["first"], everywhere=not rows)
    by_first |= {firsts[row]: stance for row, stance in _stances(analysis, said, firsts)} | {
        own["first"]: "for"
    }
    return _in_order(
        analysis, pl.DataFrame({"number": list(by_first), "stance": list(by_first.values())}), count
    )


def _stances_on_shortlist(snapshot: Snapshot, row: int) -> dict[int, str]:
    situation, echoes = snapshot.analysis.whole, snapshot.edited.matched.echoes(row).tolist()
    stances = dict.fromkeys(echoes, "for")
    for measure in snapshot.edited.measures:
        own = measure.sizes[measure.rows == row]
        if len(own) and not measure.scope:
            # A statement of another value is no support, however like its words.
            agrees = np.isin(measure.sizes, own)
            is_listed = (measure.reports["weight"] >= _CREDIBLE) | np.isin(measure.rows, echoes)
            others = measure.rows[~agrees & is_listed].tolist()
            stances |= {other: "earlier" if other < row else "against" for other in others}
            stances |= dict.fromkeys(measure.rows[agrees & is_listed].tolist(), "for")
    old, new = situation.reversals
    stances |= dict.fromkeys(old[new == row].tolist(), "earlier")
    stances |= dict.fromkeys(new[old == row].tolist(), "closes" if situation.is_call[row] else "against")
    return stances | dict.fromkeys(denials(situation.stream.statements, row), "denies")


def _posts_like(snapshot: Snapshot, first: int, everywhere: bool) -> tuple[list[int], Statements]:
    """Read a wording, then those most like it: from beyond the shortlist, unless sought `everywhere`."""

    def read() -> tuple[list[int], Statements]:
        wordings, is_read = snapshot.analysis.wordings, snapshot.analysis.batch.recalled["first"].implode()
        own = wordings.filter(first=first)
        like = wordings.with_columns(score=snapshot.search.by_meaning(own["text"][0]))
        like = like.filter(
            pl.col("score") > 0, pl.col("first") != first, ~pl.col("first").is_in(is_read) | everywhere
        )
        found = pl.concat([own, like.top_k(_MOST_SOUGHT, by=["score", "first"]).drop("score")])
        return found["first"].to_list(), shipped().read(found["text"].to_list())

    return snapshot.edited.matched.once(("posts like", first), read)


def _stances(analysis: Analysis, said: Statements, firsts: list[int]) -> list[tuple[int, str]]:
    """How the other statements stand to the first one. Those that have no bearing on it are left out."""
    stems, is_own = np.array(analysis.stream.statements.terms.stems), analysis.whole.topic.is_own
    judge, others = (
        Judge(said, shipped().weights, np.isin(said.terms.stems, stems[is_own])),
        np.arange(len(said)),
    )
    chances, claims = judge.relate(0 * others, others), pl.DataFrame(said.claims[["row", "measure", "size"]])
    rivals = claims.join(claims.filter(row=0), on="measure").filter(pl.col("size") != pl.col("size_right"))
    times = analysis.wordings["time"].gather(analysis.wordings["first"].search_sorted(pl.Series(firsts)))
    is_later, is_same = (times > times.head(1)).fill_null(False).to_numpy(), chances[:, SAME] >= SURE
    stances = {
        "for": np.setdiff1d(others[is_same], rivals["row"]).tolist(),
        "against": others[is_later & (chances[:, REPLACES] >= SURE)].tolist(),
        "denies": denials(said, 0),
    }
    return [(row, stance) for stance, rows in stances.items() for row in rows]


def behind_figure(snapshot: Snapshot, name: str, scope: str | None, count: int) -> Json:
    """Every report of the measure, also those that a decision has set aside, and each reported value."""
    analysis, measures = snapshot.analysis, snapshot.edited.matched.measures()
    measure = next((each for each in measures if (each.name, each.scope) == (name, scope)), None)
    claims = pl.DataFrame(measure.reports if measure and scope else analysis.stream.statements.claims)
    claims = claims.filter(~pl.col("vague"), measure=name)
    claims = claims.with_columns(number=analysis.quoted["first"][claims["row"]])
    if claims.is_empty():
        raise UsageError("No post gives that figure any more.")
    if measure and not scope:
        firsts, said = _posts_like(snapshot, analysis.quoted["first"][measure.quoted], everywhere=False)
        more = pl.DataFrame(said.claims).filter(pl.col("row") > 0, measure=name, size=measure.size)
        claims = pl.concat(
            [claims, more.with_columns(number=pl.Series(firsts)[more["row"]], row=None)],
            how="diagonal_relaxed",
        )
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
    values = claims.filter(~denies).group_by("size")
    values = values.agg(
        pl.last("amount"), statement=pl.last("number"), posts=pl.len(), is_current=gives.any()
    )
    stances = claims.select("number", "stance", "amount", "size").unique("number", keep="first")
    return _in_order(analysis, stances, count) | {"values": values.sort("size").to_dicts()}


def _in_order(analysis: Analysis, stances: pl.DataFrame, count: int) -> Json:
    """The rows with these numbers, by time: the latest `count` of each stance. The tally counts copies."""
    rows = analysis.rows[analysis.rows["number"].search_sorted(stances["number"])].hstack(
        stances.drop("number")
    )
    copies = analysis.wordings["copies"].gather(analysis.wordings["first"].search_sorted(rows["first"]))
    tally = dict(rows.with_columns(copies).group_by("stance").agg(pl.sum("copies")).rows())
    rows = rows.sort(POSTED_AT, "number", nulls_last=True)
    latest = rows.filter(pl.col("number").cum_count(reverse=True).over("stance") <= count)
    return listed(analysis, latest, rows.height) | {"tally": tally}
