"""What can only be judged over a whole file: its bad records, its dates and its ids."""

import polars as pl

from tidings.readers import limits
from tidings.readers.columns import FAULT, changed
from tidings.readers.ids import RELATIONS, tidy_ids
from tidings.readers.log import Log, place
from tidings.readers.schema import PLACES, completed
from tidings.readers.texts import blank_to_null
from tidings.readers.times import parse_times

_GARBLED = "â€[™œ\u009d“”¦˜]|Ã[©¨¤¶¼±³¡§£ª]|ðŸ"  # UTF-8 that was once taken for Windows-1252


def checked(drafts: list[pl.DataFrame], name: str, log: Log) -> pl.DataFrame:
    """One input's good records, with every column of a draft."""
    draft = pl.concat([pl.DataFrame(schema={**PLACES, "text": pl.String}), *drafts], how="diagonal_relaxed")
    if draft[FAULT].count():
        log.faults(name, draft.filter(pl.col(FAULT).is_not_null()))
        draft = draft.filter(pl.col(FAULT).is_null())
    for check in (_checked_text, _checked_times, _checked_ids):
        draft = check(draft, name, log)
    return completed(draft)


def _first_place(draft: pl.DataFrame, rows: pl.Series, name: str) -> str:
    return place(name, draft.row(rows.arg_true()[0], named=True))


def _checked_text(draft: pl.DataFrame, name: str, log: Log) -> pl.DataFrame:
    text = pl.col("text")
    if (huge := draft["text"].str.len_bytes() > limits.RECORD_BYTES).any():
        raise limits.too_large(f"{_first_place(draft, huge, name)}: the text", limits.RECORD_BYTES)
    is_odd = draft.lazy().select(text.str.contains(f"[\0\r\v]|{_GARBLED}")).collect().to_series()
    odd = draft.filter(is_odd)
    if (garbled := odd["text"].str.contains(_GARBLED)).any():
        log.warnings.append(
            f"{_first_place(odd, garbled, name)}: letters look garbled, in {garbled.sum():,} of the texts. "
            "The file mixes encodings, or was once saved in the wrong one."
        )
    # Null characters pad a fixed-width field, and Polars gives one for half of a surrogate pair.
    mended = text.str.strip_chars_end("\0").str.replace_all("\0", "\ufffd").str.replace_all("\r\n?|\v", "\n")
    return changed(draft, pl.lit(is_odd), mended)


def _checked_times(draft: pl.DataFrame, name: str, log: Log) -> pl.DataFrame:
    """A draft's `zone` is that of its row. `received` is when a server got the record."""
    options = log.options
    if not options.include_private and {"private", "time"} <= set(draft.columns):
        draft = draft.with_columns(
            pl.when(pl.col("private").ne_missing(True)).then("time")
        )  # ask nothing of them
    given, zones = (draft.get_column(column, default=None) for column in ("time", "zone"))
    draft = draft.with_columns(
        parse_times(draft[column], day_first=options.day_first, zone=options.zone, zones=zones, where=name)
        for column in ("time", "written", "reposted_at", "edited", "received")
        if column in draft.columns
    )
    if "received" in draft.columns:
        # The writer's clock may say anything; the server's is trusted where the two are far apart.
        delay = (pl.col("received") - pl.col("time")).dt.total_minutes()
        believed = pl.when(delay.is_between(-5, 24 * 60)).then("time")
        draft = draft.with_columns(time=pl.coalesce(believed, "received", "time"))
    if given is not None and draft["time"].null_count() > given.null_count():
        given = pl.select(blank_to_null(pl.lit(given).cast(pl.String))).to_series()
        if (lost := given.is_not_null() & draft["time"].is_null()).any():
            outcome = "" if options.strict else f" Documents left without a time: {lost.sum():,}."
            log.refuse(
                f"{_first_place(draft, lost, name)}: {given.filter(lost)[0][:60]!r} is not a time in a known "
                f"zone. Write it like 2025-03-14 06:05, or give --zone or --time-column.{outcome}"
            )
    return draft


def _checked_ids(draft: pl.DataFrame, name: str, log: Log) -> pl.DataFrame:
    """A draft's `link` is an address that was built from an id."""
    for column in ("id", *RELATIONS):
        if column not in draft.columns or not draft[column].count():
            continue
        ids, damaged = tidy_ids(draft[column])
        if damaged.any():
            example = draft[column].filter(damaged)[0]
            log.refuse(
                f"{_first_place(draft, damaged, name)}: {column} {example} is damaged, "
                f"rounded like a number ({damaged.sum():,} in all). Such ids cannot link or merge posts. "
                "Use the file from before it was opened in a spreadsheet."
            )
            void = {"id": {"key", "link"}, "repost_of": {"link"}}.get(column, set()) & set(draft.columns)
            draft = draft.with_columns(pl.when(~damaged).then(each) for each in void)
        draft = draft.with_columns(ids)
    if "link" in draft.columns:
        draft = draft.with_columns(url=pl.coalesce(*{"url"} & set(draft.columns), "link"))
    return draft
