"""Any table that a user brings: labels, judgments, scores."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import polars as pl

from tidings.errors import InputError
from tidings.forks import check_fork
from tidings.readers import limits, workbooks
from tidings.readers.columns import listing, matching, normal, refuse_repeated
from tidings.readers.delimited import delimited_frames, sniff
from tidings.readers.drafts import FAULT, LINE, PLACE
from tidings.readers.frames import is_frame, numbered_frame, stripped
from tidings.readers.input_file import InputFile, open_files
from tidings.readers.json_records import fields, held_records, is_json, json_batches, leaves, sample
from tidings.readers.log import Log, Options
from tidings.readers.paths import list_files


def read_table(
    path: str | os.PathLike[str] | Any,
    wanted: Mapping[str, Sequence[str]],
    required: Collection[str] | None = None,
) -> pl.DataFrame:
    """A table in CSV, xlsx, ods, JSON, JSON lines or Parquet, or a frame, as columns of strings.

    `wanted` gives each column's usual names, the best first; its own name counts too, and case, spaces and
    punctuation do not. Those in `required` (by default, all) must be there; the others are null if absent.
    The result has the wanted columns under their own names, `line`, and then the file's other columns.
    Cells are stripped, an empty one is null, and a list or object is JSON text. A bad row is an error.
    """
    check_fork()
    names = {normal(name) for field, usual in wanted.items() for name in (field, *usual)}
    name = "The frame" if is_frame(path) else str(path)
    if is_frame(path):
        frames = [numbered_frame(path, name)]
    elif os.path.isdir(path):  # noqa: PTH112 (Path's own raises for a very long name)
        raise InputError(f"{path} is a folder. Name the file that holds the table.")
    else:
        files = (file for each in list_files([path]) for file in open_files(each, Log(Options(), {})))
        with limits.nesting(name):
            frames = [frame for file in files for frame in _frames(file, names)]
    if not frames:
        raise InputError(f"{name} is empty. It should have columns such as {', '.join([*wanted][:5])}.")
    table = pl.concat(map(_stripped, frames), how="diagonal")
    for line, fault in table.select(LINE, FAULT).drop_nulls().head(1).iter_rows():
        raise InputError(f"{name}, line {line}: {fault}. Mend or remove it.")
    others, columns = [column for column in table.columns if column not in PLACE], {}
    for field, usual in wanted.items():
        found = matching(others, usual if field in usual else (field, *usual))
        if not found and field in (wanted if required is None else required):
            raise InputError(
                f"{name} has no {field} column. Name one {' or '.join(dict.fromkeys((field, *usual[:3])))}; "
                f"its columns are: {listing(table.columns)}."
            )
        same = matching(found, found[:1])  # JSON records may spell one key in several ways
        refuse_repeated(table, same, name)
        columns[field] = pl.coalesce(same) if same else pl.repeat(None, pl.len(), dtype=pl.String)
        others = [column for column in others if column not in same]
    columns["line"] = pl.col(LINE)
    for column in others:
        if not column.startswith("column ") or table[column].count():  # else it has no name and no values
            columns[f"{column}_" if column in columns else column] = pl.col(column)
    return table.select(column.alias(name) for name, column in columns.items())


def _stripped(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(stripped(frame, column) for column in frame.columns if column not in PLACE)


def _frames(file: InputFile, names: Collection[str]) -> Iterator[pl.DataFrame]:
    if file.head.startswith(workbooks.PARQUET):
        yield workbooks.parquet_frame(file)
    elif file.head.startswith(workbooks.WORKBOOK):
        sheets = list(workbooks.sheets(file, names))
        most = max((header.known for _, header, _ in sheets), default=0)
        best = {title: rows for title, header, rows in sheets if header.known == most}
        if most and len(best) > 1:
            raise InputError(f"{file.name} has such a table on several sheets: {', '.join(best)}. Keep one.")
        yield from best.values()
    elif is_json(file):
        for batch in json_batches(file, partial(held_records, names=names)):
            yield fields(batch, leaves(sample(batch, batch.height or 1), depth=1))
    elif file.opening.strip():
        yield from delimited_frames(file, sniff(file.opening, names))
