"""What can only be judged over a whole file: its bad records, its dates and its ids."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import Any

import polars as pl

from tidings.readers import limits
from tidings.readers.drafts import BAD, DRAFT, FAULT, FILE, FLAGS, LINE, RECORD, Drafts, Row
from tidings.readers.frames import blank_to_null, changed, frame_of, selected
from tidings.readers.log import Log
from tidings.readers.times import parse_times

_GARBLED = "â€[™œ\u009d“”¦˜]|Ã[©¨¤¶¼±³¡§£ª]|ðŸ"  # UTF-8 that was once taken for Windows-1252
# `1.90044E+18`, or more digits before `.0` than a float holds.
_FLOAT = r"^[0-9](?:[.,][0-9]+(?:[eE]\+?[0-9]{2})|[eE]\+[0-9]{2})$|^[0-9]{16,}[.,]0+$"
_FAULTS_NAMED = 5  # in one file


def checked(inputs: Iterable[Drafts], log: Log) -> Iterator[pl.DataFrame]:
    """Each input's good records. Lists of rows are checked together, since a folder may hold thousands."""
    for are_rows, group in groupby(inputs, lambda drafts: isinstance(drafts, list)):
        found: Iterable[Any] = group
        for draft in [frame_of(list(chain.from_iterable(found)))] if are_rows else found:
            if draft.height:
                yield completed(_checked(draft, log))


def completed(draft: pl.DataFrame) -> pl.DataFrame:
    """The draft with exactly the columns of `DRAFT`. A flag that is not set is false."""
    columns = {name: pl.lit(False if name in FLAGS else None, kind) for name, kind in DRAFT.items()}
    for name in DRAFT.keys() & draft.columns:
        columns[name] = pl.col(name).fill_null(False) if name in FLAGS else pl.col(name).cast(DRAFT[name])
    return draft.with_columns(**columns)[list(DRAFT)]


def place(row: Row) -> str:
    """Where a record is, for a message."""
    numbers = {"line": row.get(LINE), "record": row.get(RECORD)}
    return ", ".join([row[FILE], *(f"{unit} {number}" for unit, number in numbers.items() if number)])


def _checked(draft: pl.DataFrame, log: Log) -> pl.DataFrame:
    name = draft[FILE][0] + " and others" * (draft[FILE][0] != draft[FILE][-1])
    if FAULT in draft and draft[FAULT].count():
        bad, draft = draft.drop_nulls(FAULT), draft.filter(pl.col(FAULT).is_null())
        remedy = " Mend it, or read without --strict to skip it." if log.options.strict else ""
        for row in bad.head(_FAULTS_NAMED).iter_rows(named=True):
            log.refuse(f"{place(row)}: {row[FAULT]}.{remedy}", BAD)
        if (more := bad.height - _FAULTS_NAMED) > 0:
            log.warnings.append(f"{name}: {more:,} more cannot be read.")
            log.reasons[BAD] += more
    draft = _checked_text(draft, log) if "text" in draft else draft
    return _checked_ids(_checked_times(draft, name, log), log)


def _first(draft: pl.DataFrame, rows: pl.Series) -> str:
    """Where the first of these rows is."""
    return place(draft.row(rows.arg_true()[0], named=True))


def _checked_text(draft: pl.DataFrame, log: Log) -> pl.DataFrame:
    text = pl.col("text")
    if (huge := draft["text"].str.len_bytes() > limits.RECORD_BYTES).any():
        raise limits.too_large(f"{_first(draft, huge)}: the text", limits.RECORD_BYTES)
    is_odd = selected(draft, text.str.contains(f"[\0\r\v]|{_GARBLED}")).to_series()
    if not is_odd.any():
        return draft
    odd = draft.filter(is_odd)
    if (garbled := odd["text"].str.contains(_GARBLED)).any():
        log.warnings.append(
            f"{_first(odd, garbled)}: letters look garbled, in {garbled.sum():,} of the texts. "
            "The file mixes encodings, or was once saved in the wrong one."
        )
    # Null characters pad a fixed-width field, and Polars gives one for half of a surrogate pair.
    mended = text.str.strip_chars_end("\0").str.replace_all("\0", "\ufffd").str.replace_all("\r\n?|\v", "\n")
    return changed(draft, pl.lit(is_odd), mended)


def _checked_times(draft: pl.DataFrame, name: str, log: Log) -> pl.DataFrame:
    options = log.options
    if not options.include_private and "private" in draft and "time" in draft:
        # The user is not asked about the dates of posts that will be left out.
        draft = draft.with_columns(pl.when(pl.col("private").ne_missing(True)).then("time"))
    given, zones = (draft.get_column(column, default=None) for column in ("time", "zone"))
    draft = draft.with_columns(
        parse_times(draft[column], day_first=options.day_first, zone=options.zone, zones=zones, where=name)
        for column in ("time", "written", "reposted_at", "edited", "received")
        if column in draft
    )
    if "received" in draft:
        # The writer's clock may say anything; the server's is trusted where the two are far apart.
        delay = (pl.col("received") - pl.col("time")).dt.total_minutes()
        believed = pl.when(delay.is_between(-5, 24 * 60)).then("time")
        draft = draft.with_columns(time=pl.coalesce(believed, "received", "time"))
    if given is not None and draft["time"].null_count() > given.null_count():
        given = pl.select(blank_to_null(pl.lit(given).cast(pl.String))).to_series()
        if (lost := given.is_not_null() & draft["time"].is_null()).any():
            outcome = "" if options.strict else f" Documents left without a time: {lost.sum():,}."
            log.refuse(
                f"{_first(draft, lost)}: {given.filter(lost)[0][:60]!r} is not a time in a known zone. "
                f"Write it like 2025-03-14 06:05, or give --zone or --time-column.{outcome}"
            )
    return draft


def _checked_ids(draft: pl.DataFrame, log: Log) -> pl.DataFrame:
    """The draft without damaged ids, nor a `key` or `link` that was built from one. A `link` is its `url`."""
    built_from = {"id": ["key", "link"], "repost_of": ["link"], "reply_to": [], "quote_of": []}
    for column, built in built_from.items():
        if column not in draft or not draft[column].count():
            continue
        ids, damaged = tidy_ids(draft[column])
        if damaged.any():
            log.refuse(
                f"{_first(draft, damaged)}: {column} {draft[column].filter(damaged)[0]} is damaged, "
                f"rounded like a number ({damaged.sum():,} in all). Such ids cannot link or merge posts. "
                "Use the file from before it was opened in a spreadsheet."
            )
            draft = draft.with_columns(pl.when(~damaged).then(each) for each in built if each in draft)
        draft = draft.with_columns(ids)
    urls = [column for column in ("url", "link") if column in draft]
    return draft.with_columns(url=pl.coalesce(urls)) if urls else draft


def tidy_ids(column: pl.Series) -> tuple[pl.Series, pl.Series]:
    """A column of ids without the damaged ones, and which those are."""
    absent = () if column.name == "id" else ("0", "-1", "False", "false", "FALSE")
    ids = column.to_frame().select(blank_to_null(pl.first(), *absent)).to_series()
    damaged = pl.repeat(False, len(ids), eager=True)
    if ids.str.contains(r"""^['=]|^[0-9]+[.,eE]""").any():
        damaged = ids.str.contains(_FLOAT).fill_null(False)
        # The ways of keeping a spreadsheet from reading digits as a number; and pandas' `17.0`.
        ids = ids.str.replace(r"""^(?:'([0-9]+)|="([0-9]+)"|([0-9]+)\.0)$""", "$1$2$3")
    # A spreadsheet keeps 15 digits, and a float 17, and each pads with zeros. One true id in ten
    # thousand ends so too, so the column is judged as a whole.
    long = ids.filter(ids.str.len_bytes() > 16)
    for rounded, least in ((r"^[0-9]{15}0{3,5}$", 1), (r"^[0-9]{17}0{2,3}$", 4)):
        # Zeros further forward show a round number that someone chose.
        count = (~long.filter(long.str.contains(rounded)).str.head(15).str.contains("00000")).sum()
        if count >= least and count > 0.9 * len(long):
            damaged |= ids.str.contains(rounded).fill_null(False)
    return (ids.set(damaged, None) if damaged.any() else ids), damaged
