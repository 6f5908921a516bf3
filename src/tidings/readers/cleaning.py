"""What is done to every text, whatever it came in: entities, repost prefixes, cuts, and its kind."""

import polars as pl

from tidings.documents import IS_REPOST
from tidings.readers.drafts import NO_TEXT
from tidings.readers.exports.x import time_of
from tidings.readers.markup import decode_entities

_NAME = r"[A-Za-z0-9_]+(?:[.@-][A-Za-z0-9_]+)*"
# In a chain the words are the last name's. After a comment, `RT @name` stays: it says whose words follow.
_PREFIX = rf"^(?:(?:RT|Rt|rt):? ?@{_NAME}(?: ?:\s*|\s+)|(?:转发微博)?//@[\w-]+[:：]\s*)+"
# In characters. A longer text is split like an article: one from a platform only if no brief could hold it.
_LONGEST_POST, _LONGEST_ON_A_PLATFORM = 600, 1500
_OLD_CODES = {"in": "id", "iw": "he", "ji": "yi"}
_PLACEHOLDERS = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "None", "<NA>", "NaT", "-"]

_CUT_LINK = r"\s(?:ht|htt|https?:?/?)? ?(?:…|\.\.\.)$"
# How NewsAPI, and a page that folds long posts, end a text that they cut.
_TEASER_END = r"(?:…|\.\.\.) ?(?:\[\+?[0-9]+ chars\]|S(?:ee|how) [Mm]ore)$"
_ELLIPSIS = r"(?:…|\.\.\.)$"
_LINK_TO_THE_REST = r"… https?://t\.co/[A-Za-z0-9]+$"
_LONG_POSTS_SINCE = pl.datetime(2023, 2, 8, time_zone="UTC")


def blank_to_null(value: pl.Expr, *more: str) -> pl.Expr:
    """A stripped cell, or null for the words that tools write in an empty one."""
    stripped = value.str.strip_chars()
    return pl.when(~stripped.is_in([*_PLACEHOLDERS, *more])).then(stripped)


def cleaned(drafts: pl.DataFrame, kind: str | None) -> pl.DataFrame:
    text, raw = pl.col("text"), ~pl.col("clean")
    for column in ("text", "title", "posted"):
        decoded = decode_entities(drafts.select(pl.when(raw).then(column)).to_series())
        drafts = drafts.with_columns(pl.coalesce(decoded, column).str.strip_chars().alias(column))
    code = (
        pl.col("language")
        .str.normalize("NFKC")
        .str.to_lowercase()
        .str.extract(r"^\s*([a-z]{2})(?:[-_.]|\s*$)")
    )
    drafts = _with_cuts(drafts).with_columns(
        pl.col("author", "reposted_by").pipe(blank_to_null).str.strip_prefix("@"),
        pl.col("url", "title", "platform").pipe(blank_to_null),
        language=code.replace(_OLD_CODES),
        posted=pl.coalesce("posted", text),
    )
    drafts = _with_both_times(_without_prefixes(drafts))
    is_long = _is_long(drafts["text"], drafts["platform"])
    return drafts.with_columns(
        kind=pl.coalesce(
            pl.lit(kind, pl.String), "kind", pl.when(is_long).then(pl.lit("article")), pl.lit("post")
        ),
        skip=pl.coalesce("skip", pl.when(text == "").then(pl.lit(NO_TEXT))),
    )


def _with_both_times(drafts: pl.DataFrame) -> pl.DataFrame:
    """A repost's own time says nothing of when its words were written, so it moves to `reposted_at`."""
    if not drafts.select(IS_REPOST.any()).item():
        return drafts
    # A table names no platform. Its ids are X's if they give the times that its rows have.
    agrees = (time_of(pl.col("id")) - pl.col("time")).dt.total_hours().abs() < 24
    by_id = pl.when((pl.col("platform") == "x") | agrees).then(time_of(pl.col("repost_of")))
    is_own = IS_REPOST & (~pl.col("clean") | pl.col("written").is_null())
    return drafts.with_columns(
        time=pl.when(IS_REPOST).then(pl.coalesce("written", by_id)).otherwise("time"),
        reposted_at=pl.coalesce("reposted_at", pl.when(is_own).then("time")),
    )


def _is_long(text: pl.Series, platform: pl.Series) -> pl.Series:
    """Links and the names that a reply is addressed to do not count."""
    is_long = text.str.len_bytes() > _LONGEST_POST
    rows = is_long.arg_true()
    words = text[rows].str.replace_all(r"@\w+ |https?://\S+", "")
    longest = pl.select(
        pl.when(platform[rows].is_null()).then(_LONGEST_POST).otherwise(_LONGEST_ON_A_PLATFORM)
    )
    return is_long.scatter(rows, words.str.len_chars() > longest.to_series())


def _without_prefixes(drafts: pl.DataFrame) -> pl.DataFrame:
    """The words after `RT @name:` are that name's, and the record's author only passed them on."""
    text = pl.col("text")
    rows = drafts.select(~pl.col("clean") & text.str.contains(_PREFIX)).to_series().arg_true()
    if not len(rows):
        return drafts
    words = text.str.replace(_PREFIX, "")
    found = drafts.select("text", "author", "reposted_by")[rows].select(
        # What is left of a link that a repost cut off: `htt…`.
        text=pl.when(words.str.contains(r" ht\S{0,5}…$"))
        .then(words.str.replace(_CUT_LINK, ""))
        .otherwise(words),
        author=text.str.extract_all(_PREFIX)
        .list.first()
        .str.extract_all(rf"@{_NAME}\w*|@[\w-]+")
        .list.last()
        .str.slice(1),
        reposted_by=pl.coalesce("reposted_by", "author"),
    )
    return drafts.with_columns(drafts[column.name].scatter(rows, column) for column in found)


def _with_cuts(drafts: pl.DataFrame) -> pl.DataFrame:
    """Few texts end as a cut one does, and only those are looked at."""
    text = pl.col("text")
    ends_so = text.str.contains(rf"{_TEASER_END}|{_ELLIPSIS}|{_LINK_TO_THE_REST}")
    is_suspect = ~pl.col("clean") & (ends_so | (pl.col("capped") & (text.str.len_bytes() >= 270)))
    rows = drafts.select(is_suspect).to_series().arg_true()
    is_teaser = text.str.contains(_TEASER_END)
    found = drafts.select("text", "cut", "capped", "platform", "time")[rows].select(
        pl.col("cut") | is_teaser | _is_cut(text), is_teaser=is_teaser
    )
    drafts = drafts.with_columns(drafts["cut"].scatter(rows, found["cut"]))
    if found["is_teaser"].any():
        drafts = drafts.with_columns(
            pl.when("clean").then(text).otherwise(text.str.replace(_TEASER_END, "…"))
        )
    return drafts


def _is_cut(text: pl.Expr) -> pl.Expr:
    """Whether X, or a repost on it, cut these words short. A writer's own dots seldom fall at its limits."""
    length = text.str.len_chars()
    on_x = pl.col("platform").is_null() | (pl.col("platform") == "x")
    text = pl.when(on_x, length.is_between(130, 1000)).then(text)
    at_limit = length.is_between(137, 140) | length.is_between(275, 280)
    near_limit = length.is_between(130, 144) | length.is_between(270, 305)
    # Where it is a link that was cut, the words before it are whole.
    words_end = text.str.contains(_ELLIPSIS) & ~text.str.contains(
        r"(?:\sht|https?:)\S* ?(?:…|\.\.\.)$|\shttp\S*$"
    )
    marked = (
        (
            words_end
            & near_limit
            & text.str.starts_with("RT @")
            & (text.str.ends_with("…") | (length.is_between(136, 140)))
        )
        | (words_end & at_limit & text.str.ends_with("…"))
        | (near_limit & text.str.contains(_LINK_TO_THE_REST))
    )
    # A long post is cut at the last word that fits. The names that a reply begins with do not count.
    own = pl.when(
        "capped", length >= 270, pl.col("time").fill_null(_LONG_POSTS_SINCE) >= _LONG_POSTS_SINCE
    ).then(text)
    words = own.str.replace(r"^(?:@\w+ )+", "")
    unmarked = words.str.len_chars().is_between(270, 280) & words.str.contains(r"\s[^\s#@/]*[\w,;]$")
    return marked.fill_null(False) | unmarked.fill_null(False)
