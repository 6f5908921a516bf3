"""The drafts of all inputs as one table: each post once, and each repost joined to its original."""

import polars as pl

from tidings.documents import IS_REPOST, POSTED_AT, WORLDWIDE_ID, is_deleted
from tidings.readers.ids import numbered, with_made_up_ids
from tidings.readers.log import Log
from tidings.readers.schema import DELETED, DUPLICATE, NO_TEXT, ORPHAN, PRIVATE

_ROW = "#row"


def merged(drafts: pl.DataFrame, log: Log) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The documents, and the posts that are withdrawn: by a notice, or by a record that says it is gone."""
    gone = pl.coalesce("deletes", pl.when(pl.col("skip") == DELETED, pl.col("key").is_not_null()).then("id"))
    deleted = drafts.select("platform", id=gone).drop_nulls().unique(maintain_order=True)
    is_private = pl.col("private") & (not log.options.include_private)
    drafts = _without(drafts, pl.col("skip"), log)
    if deleted.height:
        # A bare notice that is not to be counted has no text and no id.
        drafts = drafts.filter(pl.any_horizontal(pl.col("deletes").is_null(), pl.col("text").is_not_null()))
        drafts = _without(drafts, pl.when(is_deleted(deleted)).then(pl.lit(DELETED)), log)
    drafts = _without(drafts, pl.when(is_private).then(pl.lit(PRIVATE)), log)
    drafts = _with_originals(with_made_up_ids(_once_each(drafts, log)))
    why = pl.when(pl.col("repost_of").is_null()).then(pl.lit(NO_TEXT)).otherwise(pl.lit(ORPHAN))
    return _distinct_ids(_without(drafts, pl.when(pl.col("text").is_null()).then(why), log), log), deleted


def _without(drafts: pl.DataFrame, reason: pl.Expr, log: Log) -> pl.DataFrame:
    reasons = drafts.select(reason.alias("reason")).to_series()
    if not reasons.count():
        return drafts
    log.reasons.update(dict(reasons.drop_nulls().value_counts().sort("reason").iter_rows()))
    return drafts.filter(reasons.is_null())


def _may_repeat(values: pl.Series) -> bool:
    """Numbers are counted several times as fast as strings."""
    return values.drop_nulls().hash().n_unique() < values.count()


def _once_each(drafts: pl.DataFrame, log: Log) -> pl.DataFrame:
    """Of the records of one post, the fullest, in the place of the first.

    A table's ids may be mere row numbers, so there the words, the author and the time must agree too.
    """
    names = [name for name in ("id", "key") if _may_repeat(drafts[name])]
    if not names:
        return drafts
    rows = drafts.with_row_index(_ROW)
    suspects = rows.filter(pl.any_horizontal(pl.col(names).is_not_null() & pl.col(names).is_duplicated()))
    borrowed = pl.when(pl.col("id").str.len_bytes() >= WORLDWIDE_ID).then(pl.col("key").max().over("id"))
    content = pl.struct("platform", "id", "text", "author", POSTED_AT).struct.json_encode()
    known = pl.sum_horizontal(
        pl.col("author", "time", "url", "repost_of", "reply_to", "quote_of").is_not_null()
    )
    best_first = [pl.col("edited").rank("dense").fill_null(0), ~pl.col("cut"), known]
    kept = (
        suspects.with_columns(post=pl.coalesce("key", borrowed, content))
        .with_columns(pl.col(_ROW).min().over("post"))
        .sort(best_first, descending=True, maintain_order=True)
        .unique("post", keep="first", maintain_order=True)
        .drop("post")
    )
    if repeated := suspects.height - kept.height:
        log.reasons[DUPLICATE] += repeated
    others = rows.filter(~pl.col(_ROW).is_in(suspects[_ROW].implode()))
    return pl.concat([others, kept]).sort(_ROW).drop(_ROW)


def _with_originals(drafts: pl.DataFrame) -> pl.DataFrame:
    """A repost whose original is here takes its whole text, its author, its time and its link."""
    keys = "platform", "id", "text", "author", "repost_of"
    rows = drafts.with_row_index(_ROW)
    reposts = rows.filter(IS_REPOST, ~pl.col("clean")).select(_ROW, *keys)
    if not reposts.height:
        return drafts
    originals = rows.filter(~IS_REPOST, pl.col("text").is_not_null()).select(*keys, original=_ROW)

    def find(reposts: pl.DataFrame, own: list[str], theirs: list[str]) -> pl.DataFrame:
        # Where several posts fit, none is known to be the original.
        some = originals.filter(pl.col(theirs[0]).is_in(reposts[own[0]].implode()))
        only = some.select(*theirs, "original").unique(theirs, keep="none")
        return reposts.join(only, left_on=own, right_on=theirs, nulls_equal=True).select(_ROW, "original")

    linked, has_author = pl.col("repost_of").is_not_null(), pl.col("author").is_not_null()
    pairs = pl.concat(
        [
            find(reposts.filter(linked), ["repost_of", "platform"], ["id", "platform"]),
            find(reposts.filter(~linked, has_author), *[["text", "author", "platform"]] * 2),
            find(reposts.filter(~linked, ~has_author), *[["text", "platform"]] * 2),
        ]
    ).sort(_ROW)
    if not pairs.height:
        return drafts
    own, theirs = drafts[pairs[_ROW]], drafts[pairs["original"]]
    # A table's id may name a row of another table, so there the words must agree.
    fits = own["platform"].is_not_null() | (own["text"].str.head(20) == theirs["text"].str.head(20))
    pairs, own, theirs = (each.filter(fits) for each in (pairs, own, theirs))
    poster = own["author"].set(own["author"].eq_missing(theirs["author"]), None)
    takes_text = own["text"].is_null() | (own["cut"] & ~theirs["cut"])
    filled = [
        theirs["id"].alias("repost_of"),
        own["reposted_by"].fill_null(poster),
        *(theirs[name].fill_null(own[name]) for name in ("author", "time", "url", "language")),
        *(theirs[name].zip_with(takes_text, own[name]) for name in ("text", "kind", "cut")),
    ]
    return drafts.with_columns(drafts[column.name].scatter(pairs[_ROW], column) for column in filled)


def _distinct_ids(table: pl.DataFrame, log: Log) -> pl.DataFrame:
    if not _may_repeat(table["id"]):
        return table
    apart = table.select("id", "platform", line=pl.when("excerpt").then(pl.int_range(pl.len())))
    ids = numbered(apart, "id", "platform", "line")
    if len(renamed := ids.filter(ids != table["id"])):
        log.warnings.append(
            f"Different documents have the same id, so {len(renamed):,} got a suffix, like {renamed[0][:80]}."
        )
    return table.with_columns(ids)
