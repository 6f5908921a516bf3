"""What is done to every text, whatever it came in: entities, repost prefixes, cuts, and its kind."""

from datetime import UTC, datetime

import polars as pl

from tidings.documents import IS_REPOST
from tidings.readers.drafts import NO_TEXT
from tidings.readers.exports.x import time_of
from tidings.readers.frames import blank_to_null, changed, selected
from tidings.readers.markup import decode_entities

_NAME = r"[A-Za-z0-9_]+(?:[.@-][A-Za-z0-9_]+)*"
# In a chain the words are the last name's. After a comment, `RT @name` stays: it says whose words follow.
_PREFIX = rf"^(?:(?:RT|Rt|rt):? ?@{_NAME}(?: ?:\s*|\s+)|(?:转发微博)?//@[\w-]+[:：]\s*)+"
# In characters. A longer text is split like an article: one from a platform only if no brief could hold it.
_LONGEST_POST, _LONGEST_ON_A_PLATFORM = 600, 1500
_OLD_CODES = {"in": "id", "iw": "he", "ji": "yi"}

_ELLIPSIS = r"(?:…|\.\.\.)$"
# How NewsAPI, and a page that folds long posts, end a text that they cut.
_TEASER_END = r"(?:…|\.\.\.) ?(?:\[\+?[0-9]+ chars\]|S(?:ee|how) [Mm]ore)$"
_LINK_TO_THE_REST = r"… https?://t\.co/[A-Za-z0-9]+$"
_STUB_OF_A_LINK = " (?:htt?|https?:?/?)…$"  # what a repost leaves of a link that it cuts
_LONG_POSTS_SINCE = datetime(2023, 2, 8, tzinfo=UTC)


def cleaned(drafts: pl.DataFrame, kind: str | None) -> pl.DataFrame:
    """The drafts with plain texts and tidy fields. `kind` is the user's choice for all of them."""
    filled, text = {column.name for column in drafts if column.count()}, pl.col("text")
    for column in map(pl.col, filled & {"text", "title", "posted"}):
        has_entity = ~pl.col("clean") & column.str.contains("&", literal=True)
        drafts = changed(drafts, has_entity, column.map_batches(decode_entities, pl.String))
        is_padded = column.str.contains(r"^\s") | column.str.contains(r"\s$")  # so that few are copied
        drafts = changed(drafts, is_padded, column.str.strip_chars())
    drafts = drafts.with_columns(selected(drafts, *(it for name, it in _tidied().items() if name in filled)))
    drafts = _as_reposts(_with_cuts(drafts).with_columns(posted=pl.coalesce("posted", text)))
    # Links, and the names that a reply is addressed to, do not make a text long.
    longest = pl.when(pl.col("platform").is_null()).then(_LONGEST_POST).otherwise(_LONGEST_ON_A_PLATFORM)
    is_long = text.str.replace_all(r"@\w+ |https?://\S+", "").str.len_chars() > longest
    may_be_long = pl.col("kind").is_null() & (text.str.len_bytes() > _LONGEST_POST)
    drafts = changed(drafts, may_be_long, kind=pl.when(is_long).then(pl.lit("article")))
    drafts = changed(drafts, text == "", pl.col("skip").fill_null(NO_TEXT))
    return drafts.with_columns(kind=pl.lit(kind) if kind else pl.col("kind").fill_null("post"))


def _tidied() -> dict[str, pl.Expr]:
    language = pl.col("language").str.normalize("NFKC").str.to_lowercase()
    return {
        **{name: blank_to_null(pl.col(name)) for name in ("url", "title", "platform")},
        **{name: blank_to_null(pl.col(name)).str.strip_prefix("@") for name in ("author", "reposted_by")},
        "language": language.str.extract(r"^\s*([a-z]{2})(?:[-_.]|\s*$)").replace(_OLD_CODES),
    }


def _as_reposts(drafts: pl.DataFrame) -> pl.DataFrame:
    """The words after `RT @name:` are that name's, and a repost's own time is not when they were written."""
    text, is_raw = pl.col("text"), ~pl.col("clean")
    # A table names no platform. Its ids are X's if they give the times that its rows have.
    agrees = (time_of(pl.col("id")) - pl.col("time")).dt.total_hours().abs() < 24
    by_id = pl.when((pl.col("platform") == "x") | agrees).then(time_of(pl.col("repost_of")))
    drafts = changed(drafts, is_raw & pl.col("repost_of").is_not_null(), pl.coalesce("written", by_id))
    names = text.str.extract(f"({_PREFIX})").str.extract_all(rf"@{_NAME}\w*|@[\w-]+")
    is_relayed = (names.list.len() > 1) | (text != pl.col("posted"))
    drafts = changed(
        drafts,
        is_raw & text.str.contains(_PREFIX),
        text=text.str.replace(_PREFIX, "").str.replace(_STUB_OF_A_LINK, ""),
        author=names.list.last().str.slice(1),
        reposted_by=pl.coalesce("reposted_by", "author"),
        written=pl.when(~is_relayed).then("written"),  # else it is the time of another repost
        reposted_at=pl.coalesce("reposted_at", "time"),
    )
    # A document that was read before has both its times already, unless it is from Tidings 0.1.
    reposted_at = pl.coalesce("reposted_at", pl.when(is_raw | pl.col("written").is_null()).then("time"))
    is_repost = IS_REPOST | pl.col("reposted_at").is_not_null()
    return changed(drafts, is_repost, reposted_at, time=pl.col("written"))


def _with_cuts(drafts: pl.DataFrame) -> pl.DataFrame:
    """Mark the texts that lost their end. Few texts end as a cut one does, and only those are looked at."""
    text = pl.col("text")
    ends_so = text.str.contains(rf"{_TEASER_END}|{_ELLIPSIS}|{_LINK_TO_THE_REST}")
    is_suspect = ~pl.col("clean") & (ends_so | (pl.col("capped") & (text.str.len_bytes() >= 270)))
    is_cut = pl.col("cut") | text.str.contains(_TEASER_END) | _is_cut_by_x(text).fill_null(False)
    return changed(drafts, is_suspect, is_cut, text.str.replace(_TEASER_END, "…"))


def _is_cut_by_x(text: pl.Expr) -> pl.Expr:
    """Whether X, or a repost on it, cut these words short. A writer's own dots seldom fall at its limits."""
    length = text.str.len_chars()
    at_limit = length.is_between(137, 140) | length.is_between(275, 280)
    near_limit = length.is_between(130, 144) | length.is_between(270, 305)
    is_repost = text.str.starts_with("RT @")
    has_cut_dots = text.str.ends_with("…") & (at_limit | (is_repost & near_limit))
    has_cut_dots |= text.str.ends_with("...") & is_repost & length.is_between(136, 140)
    # Where it is a link that was cut, the words before it are whole.
    is_link_cut = text.str.contains(rf"(?:\sht|https?:)\S* ?{_ELLIPSIS}|\shttp\S*$")
    marked = (has_cut_dots & ~is_link_cut) | (near_limit & text.str.contains(_LINK_TO_THE_REST))
    # A long post is cut at the last word that fits. The names that a reply begins with do not count.
    may_be_long = pl.col("capped") & (length <= 1000) & (pl.col("time") >= _LONG_POSTS_SINCE).fill_null(True)
    words = pl.when(may_be_long).then(text).str.replace(r"^(?:@\w+ )+", "")
    unmarked = words.str.len_chars().is_between(270, 280) & words.str.contains(r"\s[^\s#@/]*[\w,;]$")
    return (pl.col("platform").fill_null("x") == "x") & (marked | unmarked)
