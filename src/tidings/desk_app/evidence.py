"""The posts behind a line, a call or a figure: for it and against it, in time order."""

import numpy as np
import polars as pl

from tidings.desk_app.board import Board
from tidings.desk_app.screen import Json, post
from tidings.desk_app.snapshot import Snapshot
from tidings.documents import POSTED_AT
from tidings.errors import UsageError
from tidings.facts.situation import SURE
from tidings.reports.phrases import amount

_CREDIBLE = 0.1  # a report that weighs less is listed behind its figure, but not behind a line


def listed(board: Board, rows: pl.DataFrame, total: int) -> Json:
    """Some rows as posts, each with the number of copies of its words."""
    copies = board.wordings["copies"].gather(board.wordings["first"].search_sorted(rows["first"]))
    extras = rows.with_columns(copies).select("^(copies|stance|amount|size)$")
    posts = zip(rows.iter_rows(named=True), extras.iter_rows(named=True), strict=True)
    return {"total": total, "posts": [post(row) | extra for row, extra in posts]}


def copies_of(board: Board, statement: int, count: int) -> Json:
    rows = board.rows.filter(first=statement).sort(POSTED_AT, nulls_last=True, maintain_order=True)
    return listed(board, rows.head(count), rows.height)


def behind_line(snapshot: Snapshot, statement: int, count: int) -> Json:
    board, situation = snapshot.board, snapshot.board.whole
    rows = snapshot.edited.rulings.rows(statement)
    if not rows:
        return copies_of(board, (board.numbered(statement) or {}).get("first", 0), count)
    same = [*rows, *snapshot.edited.rulings.echoes(rows[0]).tolist()]
    stances: dict[int, str] = {}
    for measure in snapshot.edited.measures:
        own = measure.sizes[measure.rows == rows[0]]
        if len(own) and not measure.scope:
            agrees, is_credible = np.isin(measure.sizes, own), measure.reports["weight"] >= _CREDIBLE
            others = measure.rows[~agrees & is_credible].tolist()
            stances |= {row: "earlier" if row < rows[0] else "against" for row in others}
            stances |= dict.fromkeys(measure.rows[agrees & is_credible].tolist(), "for")
    # A statement of another value is no support, however like its words.
    same = [*rows, *(row for row in same if stances.get(row, "for") == "for")]
    changes = situation.replacements.filter(pl.col("chance") >= SURE / 2)
    stances |= dict.fromkeys(changes.filter(pl.col("new").is_in(same))["old"], "earlier")
    closing = "closes" if situation.is_call[rows[0]] else "against"
    stances |= dict.fromkeys(changes.filter(pl.col("old").is_in(same))["new"], closing)
    stances |= dict.fromkeys(same, "for")
    return _in_order(board, pl.DataFrame({"row": list(stances), "stance": list(stances.values())}), count)


def behind_figure(snapshot: Snapshot, name: str, scope: str | None, count: int) -> Json:
    """Every report of the measure, also those that a decision has set aside, and each reported value."""
    board, measures = snapshot.board, snapshot.edited.rulings.measures()
    measure = next((each for each in measures if (each.name, each.scope) == (name, scope)), None)
    claims = pl.DataFrame(measure.reports if measure and scope else board.stream.statements.claims)
    claims = claims.filter(~pl.col("vague"), measure=name)
    if claims.is_empty():
        raise UsageError("No post gives that figure any more.")
    agreeing = measure.rows[measure.agrees].tolist() if measure else []
    denies, gives = pl.col("denied") > 0.5, pl.col("size") == (measure.size if measure else -1)
    stance = (
        pl.when(denies)
        .then(pl.lit("denies"))
        .when(gives | pl.col("row").is_in(agreeing))
        .then(pl.lit("for"))
        .when(pl.col("whole") < 0.5, pl.lit(not scope))
        .then(pl.lit("aside"))
        .when(pl.col("row") < min(agreeing, default=0))
        .then(pl.lit("earlier"))
        .otherwise(pl.lit("against"))
    )
    amounts = pl.Series([amount(*each) for each in claims.select("value", "unit").iter_rows()])
    claims = claims.with_columns(stance=stance, amount=amounts).sort("row", ~gives)
    said = claims.with_columns(statement=board.quoted["first"][claims["row"]]).filter(~denies)
    values = said.group_by("size").agg(pl.last("amount", "statement"), posts=pl.len(), is_current=gives.any())
    stances = claims.select("row", "stance", "amount", "size").unique("row", keep="first")
    return _in_order(board, stances, count) | {"values": values.sort("size").to_dicts()}


def _in_order(board: Board, stances: pl.DataFrame, count: int) -> Json:
    """The stream's rows are in time order. Of too many, the latest are given."""
    rows = stances.sort("row").tail(count)
    return listed(board, board.quoted[rows["row"]].hstack(rows.drop("row")), stances.height)
