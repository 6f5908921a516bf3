"""Tables and records of no known export, whose columns go by their usual names."""

import re
from ast import literal_eval
from collections.abc import Collection, Mapping

import polars as pl

from tidings.readers.columns import matching, normal, refuse_repeated
from tidings.readers.drafts import DELETED, FAULT, KINDS, PLACE, reason
from tidings.readers.frames import as_text, blank_to_null, changed
from tidings.readers.markup import html_text

# The best name comes first. Case, spaces and punctuation do not count.
_NAMES = {
    "text": "full_text text tweet_text post_text message_text article_text raw_content body content "
    "message tweet tweet_content post_content post_body comment_text maintext post comment article caption "
    "content_text content_html hit_sentence tweets posts messages comments texts texte texto",
    "id": "id_str tweet_id post_id status_id id message_id comment_id article_id imported_id "
    "doc_id document_id uid guid",
    "time": "unix_timestamp created_utc created_at timestamp datetime time_utc date_utc timestamp_utc "
    "created_at_utc published_at published posted_at publication_date publish_date date_published pub_date "
    "created_time created_date date_created post_date tweet_date tweet_time tweet_created_at date_posted "
    "post_created tweet_date_utc date time created sent_at datum fecha",
    "author": "screen_name user_screen_name author_screen_name handle user_handle author_handle "
    "user_username author_username username author author_name user account "
    "sender from from_user posted_by influencer byline autor auteur",
    "zone": "timezone tz",
    "url": "url permalink tweet_url post_url status_url article_url tweet_link post_link link source_url",
    "language": "language lang language_code",
    "repost_of": "repost_of retweet_of retweeted_status_id_str retweeted_status_id retweeted_id",
    "reposted_by": "reposted_by retweeted_by",
    "reposted_at": "reposted_at",
    "written": "retweeted_status_created_at retweet_created_at retweeted_timestamp_utc",
    "reply_to": "reply_to in_reply_to_status_id_str in_reply_to_status_id in_reply_to_id "
    "in_reply_to_tweet_id parent_id",
    "quote_of": "quote_of quoted_status_id_str quoted_status_id quoted_id quote_tweet_id",
    "platform": "platform",
    "title": "title headline",
    "kind": "kind",
    "cut": "cut truncated",
    "visibility": "visibility",
}
NAMES = {field: tuple(names.split()) for field, names in _NAMES.items()}
# Taken for the text only where nothing better is there: beside a post, a description is its author's.
_LAST_RESORTS = ("description", "summary", "snippet", "title", "headline")
TEXT_NAMES = set(map(normal, NAMES["text"]))
ALL_NAMES = {normal(name) for names in (NAMES, *NAMES.values(), _LAST_RESORTS) for name in names}

# What R, pandas and spreadsheets write in place of a text.
_NO_WORDS = r"^\s*(?:NA|NaN|nan|null|NULL|<NA>|#N/A|#NAME\?|#VALUE!|#REF!|#ERROR!)?\s*$"
_MAY_BE_ODD = rf"""^(?:[<{{\[]|b['"])|{_NO_WORDS}"""
_HTML = r"(?s)^<(?:p|div)\b.*</(?:p|div)>"  # a tag among other words may be the writer's own
_ESCAPE = r"""\\(?:x[0-9a-f]{2}|[nrt'\\])"""
_PYTHON_BYTES = rf"""^b(?:'(?:[ -~&&[^'\\]]|{_ESCAPE})*'|"(?:[ -~&&[^"\\]]|{_ESCAPE})*")$"""
_CLOCK_ALONE = r"^(?:1899-12-3[01] |1900-01-01 )?\s*([0-9]{1,2}:[0-9]{2}.{0,20})$"
_USER_OBJECT = r"""^(?:[{\[]|\w+\().*['"].*[}\])]$"""
_USER_KEYS = ("screen_name|screenName|handle|acct", "user_?[nN]ame|login", "display_?[nN]ame|name")
_JSON_VALUE = r"""^(?:\{(?:"[^"]*": .*)?\}|\[(?:["{\[].*["}\]]|[0-9, ]*)\])$"""


def choose(columns: Collection[str], named: Mapping[str, str]) -> dict[str, list[str]]:
    """The columns for each field. Several stand for one where records spell a key in several ways."""
    free = [column for column in columns if column not in named.values()]
    found = {field: matching(free, names) for field, names in NAMES.items()}
    found["text"] = found["text"] or matching(free, _LAST_RESORTS)
    chosen = {field: matching(each, each[:1]) for field, each in found.items() if each}
    if "text" in chosen:  # only some records of a file may have a `full_text`
        chosen["text"] = matching(free, ["full_text", "text"]) or chosen["text"]
    if exact := [column for column in chosen.get("author", ()) if column.lower() == "username"]:
        chosen["author"] = exact  # beside it, `user_name` is a display name
    if matching(found["time"][:1], ["date", "time"]):
        chosen["time"] = matching(free, ["date", "time"])
    return chosen | {field: [column] for field, column in named.items()}


def drafts(frame: pl.DataFrame, chosen: Mapping[str, list[str]], name: str) -> pl.DataFrame:
    """The rows as drafts. One without text is a bad record."""
    refuse_repeated(frame, (column for columns in chosen.values() for column in columns), name)
    values = {field: pl.coalesce(as_text(frame, each) for each in found) for field, found in chosen.items()}
    is_ours = "kind" in values and "cut" in values  # it may be the output of `tidings read`
    if times := chosen.get("time"):
        values["time"] = _time(frame, times, values["time"])
        if re.search("(?i)utc|gmt", times[0]):
            values["zone"] = pl.lit("UTC")
        if "reposted_at" in values:
            values["written"] = values["time"]
    if "reply_to" in values:  # twint lists the users there
        values["reply_to"] = pl.when(~values["reply_to"].str.starts_with("[")).then(values["reply_to"])
    if "kind" in values:
        values["kind"] = pl.when(values["kind"].is_in(KINDS)).then(values["kind"])
    if is_ours:
        values["clean"] = values["kind"].is_not_null() & values["cut"].is_not_null()
    if "cut" in values and not is_ours and matching(chosen["text"], ["full_text"]):
        del values["cut"]  # the flag speaks of the shorter text
    if "cut" in values:
        values["cut"] = values["cut"].str.to_lowercase().is_in(["true", "1", "yes"])
    if "visibility" in values:
        values["private"] = values.pop("visibility").str.to_lowercase().is_in(["private", "direct"])
    rows = frame.select(*PLACE, skip=pl.lit(None, pl.String), **values)
    if "author" in values:
        rows = changed(rows, pl.col("author").str.contains(_USER_OBJECT), author=_handle(pl.col("author")))
    is_odd = pl.col("text").str.contains(_MAY_BE_ODD).fill_null(True)
    return changed(rows, is_odd, **_odd_text("title" in values, is_ours))


def _handle(user: pl.Expr) -> pl.Expr:
    """Only the name in a whole user object, whose other keys may say where they live; or a list's names."""
    named = (
        user.str.extract(rf"""\b(?:{keys})['"]?\s*[:=]\s*u?(?:'([^']+)'|"([^"]+)")""", group)
        for keys in _USER_KEYS
        for group in (1, 2)
    )
    listed = pl.when(~user.str.contains("[{(]")).then(user.str.replace_all(r"""[\[\]"]|\B'|'\B""", ""))
    return pl.coalesce(*named, listed)


def _odd_text(has_title: bool, is_ours: bool) -> dict[str, pl.Expr]:
    """What to make of a text that may not be plain words. A link that was shared has only a title."""
    text = given = pl.col("text")
    if not is_ours:
        cells = [given, pl.col("title")] if has_title else [given]
        text = pl.coalesce(pl.when(~cell.str.contains(_NO_WORDS)).then(cell) for cell in cells)
    html, python = (pl.when(text.str.contains(it), not is_ours).then(text) for it in (_HTML, _PYTHON_BYTES))
    words = html.map_elements(html_text, pl.String), python.map_elements(_from_bytes, pl.String), text
    empty = reason(text.is_null(), "it has no text")
    nested = reason(text.str.contains(_JSON_VALUE), "its text is a list or an object, not words")
    skip = reason(given.is_in(["[deleted]", "[removed]"]), DELETED)
    return {"text": pl.coalesce(words), "skip": skip, FAULT: pl.coalesce(FAULT, empty, nested)}


def _from_bytes(literal: str) -> str:
    """The words of a text that a Python script wrote as `b'...'`."""
    return str(literal_eval(literal).decode(errors="replace"))


def _time(frame: pl.DataFrame, columns: list[str], text: pl.Expr) -> pl.Expr:
    """The time column, or a `Date` and a `Time` column put together."""
    if len(columns) == 1 and frame.schema[columns[0]] in (pl.Datetime, pl.Date):
        return pl.col(columns[0])
    if len(matching(columns, columns[:1])) == len(columns):
        return text
    day, time = (blank_to_null(as_text(frame, column)) for column in (columns[0], columns[-1]))
    clock = time.str.extract(_CLOCK_ALONE)
    day = pl.when(clock.is_null()).then(day).otherwise(day.str.replace(r"[ T]00:00:00(?:\.0+)?$", ""))
    is_whole = day.str.contains(":") & (clock.is_not_null() | time.is_null())
    return pl.coalesce(pl.when(is_whole).then(day), day + " " + clock, time, day)
