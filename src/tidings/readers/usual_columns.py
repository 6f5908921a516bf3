"""Tables and records of no known export, whose columns go by their usual names."""

import re
from ast import literal_eval
from collections.abc import Collection, Mapping

import polars as pl

from tidings.readers.columns import FAULT, PLACE, changed, matching, normal, normal_names, refuse_repeated
from tidings.readers.markup import html_text
from tidings.readers.options import KINDS, Options
from tidings.readers.schema import DELETED
from tidings.readers.texts import blank_to_null
from tidings.readers.workbooks import as_text

# The best name comes first. Case, spaces and punctuation do not count.
_NAMES = {
    "text": "full_text text tweet_text post_text message_text article_text raw_content body content "
    "message tweet tweet_content post_content post_body comment_text maintext post comment article caption "
    "content_text content_html hit_sentence "
    "tweets posts messages comments texts texte texto",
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
TEXT_NAMES = normal_names({"text": NAMES["text"]})
_ALL_NAMES = normal_names({**NAMES, "text": (*NAMES["text"], *_LAST_RESORTS)})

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


def sought_names(options: Options) -> set[str]:
    """The normal names of every column that could be read."""
    return _ALL_NAMES | set(map(normal, options.columns.values()))


def choose(columns: Collection[str], named: Mapping[str, str]) -> dict[str, list[str]]:
    """The columns for each field. Several stand for one where records spell a key in several ways."""
    free = [column for column in columns if column not in named.values()]
    chosen = {}
    for field, names in NAMES.items():
        found = [named[field]] if field in named else matching(free, names)
        if field == "text" and not found:
            found = matching(free, _LAST_RESORTS)[:1]
        if found:
            chosen[field] = found if field in ("text", "time") else matching(found, found[:1])
    if "username" in map(str.lower, chosen.get("author", ())):  # beside it, `user_name` is a display name
        chosen["author"] = [column for column in chosen["author"] if column.lower() == "username"]
    if len(times := chosen.get("time", [])) > 1:
        split = matching(times, ["date", "time"])
        chosen["time"] = split if times[0] in split else matching(times, times[:1])
    if "text" in chosen:
        chosen["text"] = matching(chosen["text"], ["full_text", "text"]) or matching(
            chosen["text"], chosen["text"][:1]
        )
    return chosen


def describe(chosen: Mapping[str, list[str]]) -> str:
    shown = [field for field in ("text", "id", "time", "zone", "author", "url", "title") if field in chosen]
    return ", ".join(f"{field} from {' and '.join(map(repr, chosen[field]))}" for field in shown)


def draft(frame: pl.DataFrame, chosen: Mapping[str, list[str]], name: str) -> pl.DataFrame:
    """The rows as drafts. One without text is a bad record."""
    refuse_repeated(frame, (column for columns in chosen.values() for column in columns), name)
    values = {
        field: pl.coalesce(as_text(frame, each) for each in columns) for field, columns in chosen.items()
    }
    if times := chosen.get("time"):
        values["time"] = _time(frame, times, values["time"])
        if re.search("(?i)utc|gmt", times[0]):
            values["zone"] = pl.lit("UTC")
    if "reply_to" in values:  # twint lists the users there
        values["reply_to"] = pl.when(~values["reply_to"].str.starts_with("[")).then(values["reply_to"])
    if "reposted_at" in values and "time" in values:
        values["written"] = values["time"]
    if "kind" in values:
        values["kind"] = pl.when(values["kind"].is_in(KINDS)).then(values["kind"])
    if "kind" in values and "cut" in values:  # our own output
        values["clean"] = values["kind"].is_not_null() & values["cut"].is_not_null()
    if "cut" in values and "fulltext" in normal_names({"": chosen["text"]}) and "clean" not in values:
        del values["cut"]  # the flag speaks of the shorter text
    if "cut" in values:
        values["cut"] = values["cut"].str.to_lowercase().is_in(["true", "1", "yes"])
    if "visibility" in values:
        values["private"] = values.pop("visibility").str.to_lowercase().is_in(["private", "direct"])
    rows = frame.select(*PLACE, skip=pl.lit(None, pl.String), **values)
    if "author" in values:
        rows = changed(rows, pl.col("author").str.contains(_USER_OBJECT), _handle(pl.col("author")))
    is_odd = pl.col("text").str.contains(_MAY_BE_ODD).fill_null(True)
    return changed(rows, is_odd, **_odd_text(pl.col("text"), "title" in values, "clean" in values))


def _handle(user: pl.Expr) -> pl.Expr:
    """Of a whole user object, only the name: the rest may say where they live. Of a list, all the names."""
    named = (
        user.str.extract(rf"""\b(?:{keys})['"]?\s*[:=]\s*u?(?:'([^']+)'|"([^"]+)")""", group)
        for keys in _USER_KEYS
        for group in (1, 2)
    )
    listed = pl.when(~user.str.contains("[{(]")).then(user.str.replace_all(r"""[\[\]"]|\B'|'\B""", ""))
    return pl.coalesce(*named, listed)


def _odd_text(given: pl.Expr, has_title: bool, is_clean: bool) -> dict[str, pl.Expr]:
    """What to make of a text that may not be plain words. A link that was shared has only a title."""
    cells = [given, pl.col("title")] if has_title else [given]
    text = (
        given
        if is_clean
        else pl.coalesce(pl.when(~cell.str.contains(_NO_WORDS)).then(cell) for cell in cells)
    )
    fault = (
        pl.when(text.is_null())
        .then(pl.lit("it has no text"))
        .when(text.str.contains(_JSON_VALUE))
        .then(pl.lit("its text is a list or an object, not words"))
    )
    html, python = (
        pl.when(text.str.contains(shape), not is_clean).then(text) for shape in (_HTML, _PYTHON_BYTES)
    )
    return {
        "text": pl.coalesce(
            html.map_elements(html_text, pl.String), python.map_elements(_from_bytes, pl.String), text
        ),
        "skip": pl.when(given.is_in(["[deleted]", "[removed]"])).then(pl.lit(DELETED)),
        FAULT: pl.coalesce(FAULT, fault),
    }


def _from_bytes(literal: str) -> str:
    """A Python script wrote it as `b'...'`."""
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
