"""Reading judgments from files: our exports and stores, the tweet paper's files, and a user's own tables."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from os import PathLike
from pathlib import Path

import polars as pl

from tidings.collection.judgments import records as r
from tidings.collection.judgments.outcome import SkippedRow
from tidings.collection.judgments.records import Judgment
from tidings.collection.judgments.rows import ANSWER_COLUMNS, COLUMNS, as_row, is_answer, read_row
from tidings.collection.judgments.store import STORE, check_version, opened
from tidings.errors import InputError
from tidings.readers.ids import tidy_ids
from tidings.readers.tables import read_table
from tidings.readers.times import parse_times

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]
_STAMPS = re.compile(r"(\d{4}-\d\d-\d\d)? (\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z)?")


@dataclass(frozen=True)
class Incoming:
    """Judgments not yet tied to a collection: an event may be empty, and a sub-event `OTHERS`."""

    judgments: list[Judgment] = field(default_factory=list)
    skipped: list[SkippedRow] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    file_annotators: set[str] = field(default_factory=set)  # names that were taken from a file's name


def read_judgments(
    paths: Paths, *, annotator: str | None = None, event: str | None = None, day_first: bool | None = None
) -> Incoming:
    """Read files, folders of files, stores and other collections. A table's columns tell what it holds.

    Rows that name no annotator are `annotator`'s, or else go under their file's name. Rows that name no
    event are in `event`, or else wherever their post is.
    """
    incoming = Incoming()
    for path in map(Path, [paths] if isinstance(paths, str | PathLike) else paths):
        for file in _files(path):
            incoming.files.append(file.name)
            if _is_store(file):
                incoming.judgments.extend(_stored(file))
            else:
                name = annotator or file.name.rsplit(".", 1)[0][: r.LONGEST_NAME]
                if not annotator:
                    incoming.file_annotators.add(r.annotator_name(name))
                _read_rows(file, Judgment("", "", annotator=name, source=file.name), day_first, incoming)
    _join_subevents(incoming.judgments)
    for at, judgment in enumerate(incoming.judgments):
        incoming.judgments[at] = judgment._replace(event=judgment.event or event or "")
    return incoming


def _files(path: Path) -> list[Path]:
    if (path / STORE).is_file():
        return [path / STORE]
    if not path.is_dir():
        return [path]
    ignored = (".", "~$", "readme", "licen", "thumbs.db")
    found = sorted(file for file in path.iterdir() if not file.name.lower().startswith(ignored))
    if not found or (path / "events").is_dir():
        raise InputError(f"{path} holds no judgments. Name a table, or a collection that was annotated.")
    return found


def _is_store(file: Path) -> bool:
    if not (file.is_file() and os.access(file, os.R_OK)):
        return False  # the table reader takes a pipe, or says what is wrong
    with file.open("rb") as stream:
        return stream.read(16) == b"SQLite format 3\0"


def _stored(file: Path) -> list[Judgment]:
    with opened(file) as store:
        history = store.history()
    for one in history:
        texts = (*one[:6], one.repeats, one.text, one.date, one.time, one.source)
        is_text = all(isinstance(text, str) for text in texts)
        if not (is_text and r.is_valid(one.task, one.value) and _STAMPS.fullmatch(f"{one.date} {one.time}")):
            raise InputError(f"{file} is damaged at row {one.number}. Import an export of it instead.")
    return [one._replace(number=0) for one in r.mergeable(history)]


def _read_rows(file: Path, blank: Judgment, day_first: bool | None, incoming: Incoming) -> None:
    table = read_table(file, COLUMNS, required=())
    table = table.with_columns(line=_sheet_rows(file, table["line"]))
    filled = {name for name in COLUMNS if table[name].count()}
    for version in table["format_version"].cast(pl.Float64, strict=False).drop_nulls().unique():
        check_version(file, version)
    holds_answers = bool(filled & {*ANSWER_COLUMNS})
    if not holds_answers and any(is_answer(cell) for cell in table["label"].drop_nulls().unique()):
        table, holds_answers = table.with_columns(judgment="label"), True
    holds_subevents = {"text", "subevent"} & filled or {"id", "event"} <= filled
    if table.height and not holds_answers and not holds_subevents:
        raise InputError(
            f"{file} holds no judgments. It needs the columns id and new; or id, subevent and coverage; "
            "or, for sub-events, event, date and text."
        )
    if not holds_answers and "text" not in filled and table["subevent"].str.contains(r"\s").any():
        table = table.with_columns(text="subevent", subevent=pl.lit(None, pl.String))  # words, and not ids
    if holds_answers and "task" not in filled:
        table = table.with_columns(date=pl.lit(None, pl.String))  # it is the post's
    for name in ("id", "repeats") if holds_answers else ():
        ids, damaged = tidy_ids(table[name].alias("id"))
        for row, cell in table.filter(damaged)["line", name].rows()[:1]:
            raise InputError(
                f"{file}, row {row}: a spreadsheet damaged the id {cell}. Save the column as text."
            )
        table = table.with_columns(ids.alias(name))
    for name, layout in (("date", "%Y-%m-%d"), ("judged_at", "%Y-%m-%dT%H:%M:%S%.6fZ")):
        times = parse_times(table[name], day_first=day_first, where=str(file))
        for row, cell in table.filter(times.is_null() & table[name].is_not_null())["line", name].rows()[:1]:
            raise InputError(f"{file}, row {row}: {cell!r} is not a date. Write it as 2025-03-14.")
        table = table.with_columns(times.dt.strftime(layout).alias(name))
    seen: dict[r.Key, Judgment] = {}
    for row, *cells in table.select("line", *COLUMNS).iter_rows():
        try:
            found = read_row(as_row(cells), blank._replace(number=row), holds_answers)
            for one in found:
                earlier = seen.setdefault(one.key, one)
                if not one.time and not earlier.time and earlier.value != one.value:
                    raise InputError(
                        f"it contradicts row {earlier.number}. Remove one, or add an annotator column."
                    )
        except InputError as error:
            raise InputError(f"{file}, row {row}: {error}") from None
        incoming.judgments.extend(found)
        if not found:
            incoming.skipped.append(SkippedRow(file.name, row, "with no answer"))


def _sheet_rows(file: Path, lines: pl.Series) -> pl.Series:
    """Each line's row in a spreadsheet, where a quoted cell of several lines takes one row."""
    if file.suffix.lower() not in (".csv", ".tsv", ".txt") or not file.is_file():
        return lines
    quotes = list(accumulate((line.count(b'"') for line in file.read_bytes().split(b"\n")), initial=0))
    if quotes[-1] % 2:
        return lines  # a stray quote, so no spreadsheet saved it
    rows = accumulate(int(before % 2 == 0) for before in quotes)
    return lines.replace(dict(enumerate(rows, 1)))


def _join_subevents(judgments: list[Judgment]) -> None:
    """The paper gives a sub-event's words in one file, and its event and date in another."""
    subevents = [(at, one) for at, one in enumerate(judgments) if one.task == r.SUBEVENT]
    places = {one.subevent: one for _, one in subevents if not one.text}
    texts = {one.subevent: one for _, one in subevents if one.text}
    for id, place in places.items():
        if id not in texts:
            raise InputError(
                f"{place.source} gives no text for the sub-event {id!r}, and no answer. "
                "Import it together with the table of texts, or fill in its answers."
            )
    for at, one in subevents:
        if one.subevent in places:
            place, words = places[one.subevent], one if one.text else texts[one.subevent]
            judgments[at] = words._replace(event=one.event or place.event, date=one.date or place.date)
