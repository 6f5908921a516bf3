"""What is done to every text, whatever it came in: entities, repost prefixes, cuts, and its kind."""

import polars as pl

from tidings.documents import IS_REPOST
from tidings.readers.columns import changed
from tidings.readers.exports.x import time_of
from tidings.readers.markup import decode_entities
from tidings.readers.schema import NO_TEXT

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
    for column in (pl.col(name) for name in ("text", "title", "posted") if drafts[name].count()):
        has_entity = raw & column.str.contains("&", literal=True)
        drafts = changed(drafts, has_entity, column.map_batches(decode_entities, pl.String))
        drafts = drafts.with_columns(column.str.strip_chars())
    code = (
        pl.col("language")
        .str.normalize("NFKC")
        .str.to_lowercase()
        .str.extract(r"^\s*([a-z]{2})(?:[-_.]|\s*$)")
    )
    tidied = {
        **{name: blank_to_null(pl.col(name)).str.strip_prefix("@") for name in ("author", "reposted_by")},
        **{name: blank_to_null(pl.col(name)) for name in ("url", "title", "platform")},
        "language": code.replace(_OLD_CODES),
    }
    drafts = _with_cuts(drafts).with_columns(
        **{name: column for name, column in tidied.items() if drafts[name].count()},
        posted=pl.coalesce("posted", text),
        kind=pl.lit(kind) if kind else "kind",
    )
    drafts = _as_reposts(drafts)
    # Links, and the names that a reply is addressed to, do not make a text long.
    longest = pl.when(pl.col("platform").is_null()).then(_LONGEST_POST).otherwise(_LONGEST_ON_A_PLATFORM)
    is_long = text.str.replace_all(r"@\w+ |https?://\S+", "").str.len_chars() > longest
    by_length = pl.coalesce("kind", pl.when(is_long).then(pl.lit("article")))
    drafts = changed(drafts, text.str.len_bytes() > _LONGEST_POST, by_length)
    drafts = changed(drafts, text == "", pl.col("skip").fill_null(NO_TEXT))
    return drafts.with_columns(pl.col("kind").fill_null("post"))


def _as_reposts(drafts: pl.DataFrame) -> pl.DataFrame:
    """The words after `RT @name:` are that name's, and a repost's own time is not when they were written."""
    text = pl.col("text")
    # A table names no platform. Its ids are X's if they give the times that its rows have.
    agrees = (time_of(pl.col("id")) - pl.col("time")).dt.total_hours().abs() < 24
    by_id = pl.when((pl.col("platform") == "x") | agrees).then(time_of(pl.col("repost_of")))
    drafts = changed(
        drafts, pl.col("repost_of").is_not_null() & ~pl.col("clean"), pl.coalesce("written", by_id)
    )
    names = text.str.extract(f"({_PREFIX})").str.extract_all(rf"@{_NAME}\w*|@[\w-]+")
    words, is_relayed = text.str.replace(_PREFIX, ""), (names.list.len() > 1) | (text != pl.col("posted"))
    drafts = changed(
        drafts,
        ~pl.col("clean") & text.str.contains(_PREFIX),
        # What is left of a link that a repost cut off: `htt…`.
        text=pl.when(words.str.contains(r" ht\S{0,5}…$"))
        .then(words.str.replace(_CUT_LINK, ""))
        .otherwise(words),
        author=names.list.last().str.slice(1),
        reposted_by=pl.coalesce("reposted_by", "author"),
        written=pl.when(~is_relayed).then("written"),  # else it is the time of another repost
        reposted_at=pl.coalesce("reposted_at", "time"),
    )
    # A document that was read before has both its times already, unless it is from Tidings 0.1.
    is_own = ~pl.col("clean") | pl.col("written").is_null()
    reposted_at = pl.coalesce("reposted_at", pl.when(is_own).then("time"))
    return changed(
        drafts, IS_REPOST | pl.col("reposted_at").is_not_null(), reposted_at, time=pl.col("written")
    )


def _with_cuts(drafts: pl.DataFrame) -> pl.DataFrame:
    """Few texts end as a cut one does, and only those are looked at."""
    text = pl.col("text")
    ends_so = text.str.contains(rf"{_TEASER_END}|{_ELLIPSIS}|{_LINK_TO_THE_REST}")
    is_suspect = ~pl.col("clean") & (ends_so | (pl.col("capped") & (text.str.len_bytes() >= 270)))
    is_cut = pl.col("cut") | text.str.contains(_TEASER_END) | _is_cut(text)
    return changed(drafts, is_suspect, is_cut, text.str.replace(_TEASER_END, "…"))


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
