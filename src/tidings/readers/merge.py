"""The drafts of all inputs together: each post once, with an id, and each repost joined to its original."""

from hashlib import blake2b

import polars as pl

from tidings.documents import IS_REPOST, POSTED_AT, WORLDWIDE_ID, is_deleted
from tidings.readers.drafts import DELETED, DUPLICATE, NO_TEXT, ORPHAN, PRIVATE
from tidings.readers.log import Log

_ROW = "#row"
_MADE_UP = "h-"  # how an id begins that the input did not give


def merged(drafts: pl.DataFrame, log: Log) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The documents, and the posts that are withdrawn: by a notice, or by a record that says it is gone."""
    gone = pl.coalesce("deletes", pl.when(pl.col("skip") == DELETED, pl.col("key").is_not_null()).then("id"))
    deleted = drafts.select("platform", id=gone).drop_nulls().unique(maintain_order=True)
    drafts = _without(drafts, pl.col("skip"), log)
    if deleted.height:
        # A notice with no text and no reason to skip it is not a record of the input, and is not counted.
        drafts = drafts.filter(pl.col("deletes").is_null() | pl.col("text").is_not_null())
        drafts = _without(drafts, pl.when(is_deleted(deleted)).then(pl.lit(DELETED)), log)
    if not log.options.include_private:
        drafts = _without(drafts, pl.when("private").then(pl.lit(PRIVATE)), log)
    drafts = _with_originals(_with_made_up_ids(_once_each(drafts, log)))
    why = pl.when(pl.col("repost_of").is_null()).then(pl.lit(NO_TEXT)).otherwise(pl.lit(ORPHAN))
    return _distinct_ids(_without(drafts, pl.when(pl.col("text").is_null()).then(why), log), log), deleted


def _without(drafts: pl.DataFrame, reason: pl.Expr, log: Log) -> pl.DataFrame:
    """The drafts that have no reason to be left out. The others are counted."""
    if not (reasons := drafts.select(reason).to_series()).count():
        return drafts
    log.reasons.update(dict(sorted(reasons.drop_nulls().value_counts().rows())))
    return drafts.filter(reasons.is_null())


def _may_repeat(values: pl.Series) -> bool:
    """A quick test for repeated values: hashes are counted several times as fast as strings."""
    return values.drop_nulls().hash().n_unique() < values.count()


def _once_each(drafts: pl.DataFrame, log: Log) -> pl.DataFrame:
    """Of the records of one post, the fullest, in the place of the first.

    A table's ids may be mere row numbers, so there the words, the author and the time must agree too.
    """
    if not (names := [name for name in ("id", "key") if _may_repeat(drafts[name])]):
        return drafts
    rows = drafts.with_row_index(_ROW)
    is_suspect = pl.any_horizontal(pl.col(names).is_not_null() & pl.col(names).is_duplicated())
    # A table's row takes the key of an export's post that has the same long id.
    borrowed = pl.when(pl.col("id").str.len_bytes() >= WORLDWIDE_ID).then(pl.col("key").max().over("id"))
    content = pl.struct("platform", "id", "text", "author", POSTED_AT).struct.json_encode()
    known = pl.col("author", "time", "url", "repost_of", "reply_to", "quote_of").is_not_null()
    best_first = [pl.col("edited").rank("dense").fill_null(0), ~pl.col("cut"), pl.sum_horizontal(known)]
    suspects = rows.filter(is_suspect).with_columns(post=pl.coalesce("key", borrowed, content))
    suspects = suspects.with_columns(pl.col(_ROW).min().over("post")).drop("post")
    kept = suspects.sort(best_first, descending=True, maintain_order=True).unique(_ROW, keep="first")
    if repeated := suspects.height - kept.height:
        log.reasons[DUPLICATE] += repeated
    return pl.concat([rows.filter(~is_suspect), kept]).sort(_ROW).drop(_ROW)


def _with_originals(drafts: pl.DataFrame) -> pl.DataFrame:
    """A repost whose original is here takes its whole text, its author, its time and its link."""
    if not (is_repost := drafts.select(IS_REPOST).to_series()).any():
        return drafts
    rows = drafts["platform", "id", "text", "author", "repost_of", "clean"].with_row_index(_ROW)
    reposts, originals = rows.filter(is_repost, ~pl.col("clean")), rows.filter(~is_repost).drop_nulls("text")

    def find(reposts: pl.DataFrame, *keys: str) -> pl.DataFrame:
        """Each repost's row and its original's. Where several posts fit, none is known to be the original."""
        some = originals.filter(pl.col(keys[0]).is_in(reposts[keys[0]].implode()))
        only = some.unique([*keys, "platform"], keep="none").rename({_ROW: "original"})
        return reposts.join(only, on=[*keys, "platform"], nulls_equal=True)[_ROW, "original"]

    linked, has_author = pl.col("repost_of").is_not_null(), pl.col("author").is_not_null()
    by_id = find(reposts.filter(linked).with_columns(id="repost_of"), "id")
    by_author = find(reposts.filter(~linked, has_author), "text", "author")
    pairs = pl.concat([by_id, by_author, find(reposts.filter(~linked, ~has_author), "text")]).sort(_ROW)
    own, theirs = drafts[pairs[_ROW]], drafts[pairs["original"]]
    # A table's id may name a row of another table, so there the words must agree.
    fits = own["platform"].is_not_null() | (own["text"].str.head(20) == theirs["text"].str.head(20))
    pairs, own, theirs = (each.filter(fits) for each in (pairs, own, theirs))
    takes_text = own["text"].is_null() | (own["cut"] & ~theirs["cut"])
    filled = [
        theirs["id"].alias("repost_of"),
        own["reposted_by"].fill_null(own["author"].set(own["author"].eq_missing(theirs["author"]), None)),
        *(theirs[name].fill_null(own[name]) for name in ("author", "time", "url", "language")),
        *(theirs[name].zip_with(takes_text, own[name]) for name in ("text", "kind", "cut")),
    ]
    return drafts.with_columns(drafts[column.name].scatter(pairs[_ROW], column) for column in filled)


def _distinct_ids(table: pl.DataFrame, log: Log) -> pl.DataFrame:
    if not _may_repeat(table["id"]):
        return table
    ids = _numbered(table.select("id", "platform", line=pl.when("excerpt").then(pl.int_range(pl.len()))))
    if len(new := ids.filter(ids != table["id"])):
        log.warnings.append(
            f"Different documents have the same id, so {len(new):,} got a suffix, like {new[0][:80]}."
        )
    return table.with_columns(ids)


def _with_made_up_ids(table: pl.DataFrame) -> pl.DataFrame:
    """An id for each record that has none, from what it says: the same in any file and on any day."""
    if not len(rows := table["id"].is_null().arg_true()):
        return table
    parts = pl.col("text", "author", "reposted_by", "url").fill_null(""), POSTED_AT.dt.epoch().fill_null(0)
    contents = table[rows].select(pl.concat_str(parts, separator="\0").cast(pl.Binary)).to_series().to_list()
    ids = pl.DataFrame({"id": [_MADE_UP + blake2b(each, digest_size=6).hexdigest() for each in contents]})
    return table.with_columns(table["id"].scatter(rows, _numbered(ids)))


def is_made_up(ids: pl.Expr) -> pl.Expr:
    return ids.str.contains(rf"^{_MADE_UP}[0-9a-f]{{12}}(?:~[0-9]+)?$")


def _numbered(table: pl.DataFrame) -> pl.Series:
    """The column `id`, with `~2`, `~3` and so on in the rows that are the same as an earlier one."""
    names = table.columns
    while len(rows := table.select(~pl.struct(names).is_first_distinct()).to_series().arg_true()):
        suffixed = table[rows].select(pl.format("{}~{}", "id", pl.int_range(2, pl.len() + 2).over(names)))
        table = table.with_columns(table["id"].clone().scatter(rows, suffixed.to_series()))
    return table["id"]
