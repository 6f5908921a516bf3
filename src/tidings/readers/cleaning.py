"""What is done to every text, whatever it came in: entities, repost prefixes, cuts, and its kind."""

import polars as pl

from tidings.documents import IS_REPOST
from tidings.readers.drafts import NO_TEXT
from tidings.readers.markup import decode_entities

_NAME = r"[A-Za-z0-9_]+(?:[.@-][A-Za-z0-9_]+)*"
# In a chain the words are the last name's. After a comment, `RT @name` stays: it says whose words follow.
_PREFIX = rf"^(?:(?:RT|Rt|rt):? ?@{_NAME}(?: ?:\s*|\s+))+"
_LONGEST_POST = 600  # characters; a longer text that no platform claims is an article
_OLD_CODES = {"in": "id", "iw": "he", "ji": "yi"}
_PLACEHOLDERS = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "None", "<NA>", "NaT", "-"]

_CUT_LINK = r"\s(?:ht|htt|https?:?/?)? ?(?:…|\.\.\.)$"
_ELLIPSIS = r"(?:…|\.\.\.)$"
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
    prefix = pl.col("prefix")
    code = (
        pl.col("language")
        .str.normalize("NFKC")
        .str.to_lowercase()
        .str.extract(r"^\s*([a-z]{2})(?:[-_.]|\s*$)")
    )
    is_long = pl.col("platform").is_null() & (text.str.len_chars() > _LONGEST_POST) & ~pl.col("cut")
    return (
        drafts.lazy()
        .with_columns(
            pl.col("author", "reposted_by").pipe(blank_to_null).str.strip_prefix("@"),
            pl.col("url", "title", "platform").pipe(blank_to_null),
            language=code.replace(_OLD_CODES),
            posted=pl.coalesce("posted", text),
            prefix=pl.when(raw, text.str.contains(_PREFIX)).then(text).str.extract_all(_PREFIX).list.first(),
            cut=pl.col("cut") | (raw & _is_cut(text)).fill_null(False),
        )
        .with_columns(
            text=pl.when(prefix.is_null()).then(text).otherwise(text.str.strip_prefix(prefix.fill_null(""))),
            author=pl.coalesce(prefix.str.extract_all(f"@{_NAME}").list.last().str.slice(1), "author"),
            reposted_by=pl.when(prefix.is_not_null(), ~IS_REPOST | pl.col("reposted_by").is_null())
            .then("author")
            .otherwise("reposted_by"),
        )
        .with_columns(
            # What is left of a link that a repost cut off: `htt…`.
            text=pl.coalesce(
                pl.when(prefix.is_not_null(), text.str.contains(r" ht\S{0,5}…$"))
                .then(text)
                .str.replace(_CUT_LINK, ""),
                text,
            ),
            kind=pl.coalesce(
                pl.lit(kind, pl.String), "kind", pl.when(is_long).then(pl.lit("article")), pl.lit("post")
            ),
            skip=pl.coalesce("skip", pl.when(text == "").then(pl.lit(NO_TEXT))),
        )
        .drop("prefix")
        .collect()
    )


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
        | (near_limit & text.str.contains(r"… https?://t\.co/[A-Za-z0-9]+$"))
    )
    # A long post is cut at the last word that fits. The names that a reply begins with do not count.
    own = pl.when(
        "capped", length >= 270, pl.col("time").fill_null(_LONG_POSTS_SINCE) >= _LONG_POSTS_SINCE
    ).then(text)
    words = own.str.replace(r"^(?:@\w+ )+", "")
    unmarked = words.str.len_chars().is_between(270, 280) & words.str.contains(r"\s[^\s#@/]*[\w,;]$")
    return marked.fill_null(False) | unmarked.fill_null(False)
