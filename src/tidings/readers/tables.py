"""Any table that a user brings: labels, judgments, scores."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from tidings.errors import InputError
from tidings.forks import check_fork
from tidings.readers import limits, workbooks
from tidings.readers.archives import open_sources
from tidings.readers.columns import FAULT, LINE, PLACE, listing, matching, normal_names, refuse_repeated
from tidings.readers.delimited import delimited_frames, sniff
from tidings.readers.frames import is_frame
from tidings.readers.json_records import fields, is_json, json_batches, leaves, sample
from tidings.readers.json_wrappers import contents
from tidings.readers.paths import list_files
from tidings.readers.sources import Source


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
    names = normal_names(wanted)
    if is_frame(path):
        name, frames = "The frame", [workbooks.placed_frame(path, "The frame")]
    else:
        name, files = str(path), list_files([path])
        if Path(path).is_dir():
            raise InputError(f"{path} is a folder. Name the file that holds the table.")
        with limits.nesting(name):
            frames = [
                frame for file in files for each in open_sources(file) for frame in _frames(each, names)
            ]
    if not frames:
        raise InputError(
            f"{name} is empty. It should be a table with columns such as {', '.join([*wanted][:5])}."
        )
    table = pl.concat([_stripped(frame) for frame in frames], how="diagonal")
    for line, fault in table.select(LINE, FAULT).drop_nulls().head(1).iter_rows():
        raise InputError(f"{name}, line {line}: {fault}. Mend or remove it.")
    others = [column for column in table.columns if column not in PLACE]
    taken = {}
    for field, usual in wanted.items():
        found = matching(others, usual if field in usual else (field, *usual))
        if not found and field in (wanted if required is None else required):
            raise InputError(
                f"{name} has no {field} column. Name one {' or '.join(dict.fromkeys((field, *usual[:3])))}; "
                f"its columns are: {listing(table.columns)}."
            )
        same = matching(found, found[:1])  # JSON records may spell one key in several ways
        refuse_repeated(table, same, name)
        taken[field] = pl.coalesce(same) if same else pl.lit(None, pl.String)
        others = [column for column in others if column not in same]
    kept = [
        pl.col(column).alias(f"{column}_" if column == "line" or column in wanted else column)
        for column in others
        if not column.startswith("column ") or table[column].count()
    ]
    return table.with_columns(**{f"#{field}#": value for field, value in taken.items()}).select(
        *(pl.col(f"#{field}#").alias(field) for field in taken), pl.col(LINE).alias("line"), *kept
    )


def _stripped(frame: pl.DataFrame) -> pl.DataFrame:
    own = (column for column in frame.columns if column not in PLACE)
    return frame.with_columns(workbooks.stripped(frame, column) for column in own)


def _frames(source: Source, names: Collection[str]) -> Iterator[pl.DataFrame]:
    if source.head.startswith(workbooks.PARQUET):
        yield workbooks.parquet_frame(source)
    elif source.head.startswith(workbooks.WORKBOOK):
        found = workbooks.sheets(source.data(), source.name, names, None)
        most = max((sheet.known for sheet in found), default=0)
        best = {sheet.title: sheet.rows for sheet in found if sheet.known == most}
        if most and len(best) > 1:
            raise InputError(
                f"{source.name} has such a table on several sheets: {', '.join(best)}. Keep one."
            )
        yield from best.values()
    elif is_json(source):
        for batch in json_batches(source, partial(contents, names=names)):
            yield fields(batch, leaves(sample(batch, batch.height or 1), depth=1))
    elif source.opening.strip():
        yield from delimited_frames(source, sniff(source.opening, names))
