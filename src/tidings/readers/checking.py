"""What can only be judged over a whole file: its bad records, its dates and its ids."""

import polars as pl

from tidings.readers import limits
from tidings.readers.cleaning import blank_to_null
from tidings.readers.columns import FAULT, LINE, RECORD
from tidings.readers.drafts import completed
from tidings.readers.ids import RELATIONS, tidy_ids
from tidings.readers.ledger import Ledger, place
from tidings.readers.times import parse_times
from tidings.text.decoding import GARBLED


def checked(draft: pl.DataFrame, name: str, ledger: Ledger) -> pl.DataFrame:
    """One input's good records, with every column of a draft."""
    if draft[FAULT].count():
        ledger.faults(name, draft.filter(pl.col(FAULT).is_not_null()))
        draft = draft.filter(pl.col(FAULT).is_null())
    if "text" in draft.columns:
        draft = _checked_text(draft, name, ledger)
    return completed(_checked_ids(_checked_times(draft, name, ledger), name, ledger))


def _first_place(draft: pl.DataFrame, rows: pl.Series, name: str) -> str:
    return place(name, *draft.select(LINE, RECORD).row(rows.arg_true()[0]))


def _checked_text(draft: pl.DataFrame, name: str, ledger: Ledger) -> pl.DataFrame:
    text = draft["text"]
    if (huge := text.str.len_bytes() > limits.RECORD_BYTES).any():
        raise limits.too_large(f"{_first_place(draft, huge, name)}: the text", limits.RECORD_BYTES)
    signs = (pl.col("text").str.contains(sign, literal=True) for sign in ("\0", "\r", "â€", "Ã", "ðŸ"))
    if not (odd := draft.select(pl.any_horizontal(signs)).to_series()).any():
        return draft
    text = draft.select(pl.when(odd).then("text")).to_series()
    if (garbled := text.str.contains(GARBLED)).any():
        ledger.warnings.append(
            f"{_first_place(draft, garbled, name)}: letters look garbled, in {garbled.sum():,} of the texts. "
            "The file mixes encodings, or was once saved in the wrong one."
        )
    # Null characters pad a fixed-width field, and Polars gives one for half of a surrogate pair.
    text = (
        text.str.strip_chars_end("\0")
        .str.replace_all("\0", "\ufffd", literal=True)
        .str.replace_all(r"\r\n?", "\n")
    )
    return draft.with_columns(pl.coalesce(text, "text"))


def _checked_times(draft: pl.DataFrame, name: str, ledger: Ledger) -> pl.DataFrame:
    options = ledger.options
    times = [
        parse_times(draft[column], day_first=options.day_first, zone=options.zone, where=name)
        for column in ("time", "written", "reposted_at", "edited", "received")
        if column in draft.columns
    ]
    given, draft = draft.get_column("time", default=None), draft.with_columns(times)
    if "received" in draft.columns:
        # The writer's clock may say anything; the server's is trusted where the two are far apart.
        delay = (pl.col("received") - pl.col("time")).dt.total_minutes()
        believed = pl.when(delay.is_between(-5, 24 * 60)).then("time")
        draft = draft.with_columns(time=pl.coalesce(believed, "received", "time"))
    if given is not None and draft["time"].null_count() > given.null_count():
        given = pl.select(blank_to_null(pl.lit(given).cast(pl.String))).to_series()
        if (lost := given.is_not_null() & draft["time"].is_null()).any():
            outcome = "" if options.strict else f" Documents left without a time: {lost.sum():,}."
            ledger.refuse(
                f"{_first_place(draft, lost, name)}: {given.filter(lost)[0][:60]!r} is not a time. "
                f"Write it like 2025-03-14 06:05, or give --time-column.{outcome}"
            )
    return draft


def _checked_ids(draft: pl.DataFrame, name: str, ledger: Ledger) -> pl.DataFrame:
    for column in ("id", *RELATIONS):
        if column not in draft.columns or not draft[column].count():
            continue
        ids, damaged = tidy_ids(draft[column])
        if damaged.any():
            example = draft[column].filter(damaged)[0]
            ledger.refuse(
                f"{_first_place(draft, damaged, name)}: {column} {example} is damaged, "
                f"rounded like a number ({damaged.sum():,} in all). Such ids cannot link or merge posts. "
                "Use the file from before it was opened in a spreadsheet."
            )
            void = [each for each in ("key", "link") if each in draft.columns]
            if column == "id":
                draft = draft.with_columns(pl.when(~damaged).then(pl.col(each)) for each in void)
            elif column == "repost_of" and "link" in void:
                draft = draft.with_columns(pl.when(~damaged).then("link"))
        draft = draft.with_columns(ids)
    if "link" in draft.columns:  # one that was built from an id
        draft = draft.with_columns(url=pl.coalesce(*{"url"} & set(draft.columns), "link"))
    return draft
