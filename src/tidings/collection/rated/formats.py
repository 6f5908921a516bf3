"""Opening any rated data: a public set as it is distributed, or a table of the user's own."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from tidings.collection.public import multiling
from tidings.collection.public.formats import folder_files
from tidings.collection.rated import grades, news, nist, table
from tidings.collection.rated.outside_scores import with_scores
from tidings.collection.rated.ratings import Ratings
from tidings.errors import InputError, UsageError
from tidings.forks import check_fork
from tidings.readers.frames import is_frame


def _named(data: Any) -> tuple[Any, str]:
    """A path or a frame, and what messages call it."""
    if isinstance(data, str | os.PathLike):
        return Path(data), str(data)
    if isinstance(data, list) and all(isinstance(row, dict) for row in data):
        data = pl.DataFrame(data, infer_schema_length=None, strict=False)
    if not is_frame(data):
        raise UsageError(
            f"Cannot read a {type(data).__name__} as a table. Pass a path, a frame or a list of dicts."
        )
    return data, "The table"


def _read(data: Any, source: str, human: Sequence[str], language: str | None) -> Ratings:
    is_folder = isinstance(data, Path) and data.is_dir()
    files = folder_files(data.resolve()) if is_folder else [data] * isinstance(data, Path)
    kinds = {path: name for path in files if (name := news.kind(path))}
    found = sorted(set(kinds.values()))
    found += [name for name, reader in (("MultiLing", multiling), ("TAC", nist)) if reader.recognises(files)]
    if len(found) > 1:
        raise InputError(f"{source} holds {' and '.join(found)}. Name the folder of one of them.")
    if found == ["MultiLing"]:
        return grades.read(data, files, language)
    if language:
        raise UsageError("--language picks one of MultiLing's languages. Leave it out for this data.")
    if found == ["TAC"]:
        return nist.read(files)
    if found:
        return (news.read_realsumm if found == ["REALSumm"] else news.read_summeval)(list(kinds))
    if is_folder:
        raise InputError(
            f"{source} is not REALSumm, SummEval, MultiLing or TAC (with its manual.peer files). "
            "For scores of your own, name the table: docs/metrics.md gives its columns."
        )
    return table.read(data, source, human)


def open_ratings(
    data: Any, human: Sequence[str] = (), scores: Any = None, language: str | None = None
) -> Ratings:
    """Recognise rated data by its files. `human` names a table's columns of people's scores."""
    check_fork()
    try:
        ratings = data if isinstance(data, Ratings) else _read(*_named(data), human, language)
        if not ratings.summaries:
            raise InputError(f"{ratings.name} has no rated summaries.")
        several = isinstance(scores, list | tuple) and not any(isinstance(each, dict) for each in scores)
        for outside in scores if several else [] if scores is None else [scores]:
            ratings = with_scores(ratings, *_named(outside))
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
    return ratings
