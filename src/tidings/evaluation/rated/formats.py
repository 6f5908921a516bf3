"""Opening any rated data: a public set as it is distributed, or a table of the user's own."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from tidings.collection.plain_files import folder_files
from tidings.collection.public import multiling
from tidings.collection.public.formats import recognised
from tidings.errors import InputError, UsageError
from tidings.evaluation.rated import news, nist, table
from tidings.evaluation.rated.ratings import Ratings
from tidings.forks import check_fork
from tidings.readers.frames import is_frame

_MARKS: dict[str, Callable[[Path], bool]] = {
    "REALSumm": news.is_realsumm,
    "SummEval": news.is_summeval,
    "MultiLing": multiling.marks,
    "TAC": nist.marks,
}
_GRADES = {"Grade": "grade", "LengthAwareGrade": "length_aware_grade"}  # MultiLing's names, and ours


def open_ratings(
    data: Any, human: Sequence[str] = (), scores: Any = None, language: str | None = None
) -> Ratings:
    """Recognise rated data by its files, and add the outside `scores`. `human` names a table's columns."""
    check_fork()
    if not isinstance(scores, list | tuple) or any(isinstance(each, dict) for each in scores):  # one table
        scores = [] if scores is None else [scores]
    ratings = data if isinstance(data, Ratings) else _read(*_named(data), human, language)
    if not ratings.summaries:
        raise InputError(f"{ratings.name} has no rated summaries.")
    for outside, source in map(_named, scores):
        if isinstance(outside, Path) and nist.is_run(outside):
            ratings = nist.with_run(ratings, outside)
        else:
            ratings = table.with_scores(ratings, outside, source)
    return ratings


def _named(data: Any) -> tuple[Any, str]:
    """A path or a frame, and what messages call it."""
    if isinstance(data, str | os.PathLike):
        return Path(data), str(data)
    if isinstance(data, list) and all(isinstance(row, dict) for row in data):
        data = pl.DataFrame(data, infer_schema_length=None, strict=False)
    if not is_frame(data):
        raise UsageError(f"A table must be a path, a frame or a list of dicts, not {type(data).__name__}.")
    return data, "The table"


def _read(data: Any, source: str, human: Sequence[str], language: str | None) -> Ratings:
    paths = [data] if isinstance(data, Path) else []
    is_folder = any(path.is_dir() for path in paths)
    files = folder_files(data) if is_folder else paths
    match recognised(files, _MARKS, language):
        case "REALSumm":
            return news.read_realsumm(list(filter(news.is_realsumm, files)))
        case "SummEval":
            return news.read_summeval(list(filter(news.is_summeval, files)))
        case "MultiLing":
            return _multiling_grades(data, files, language)
        case "TAC":
            return nist.read(files)
    if is_folder:
        raise InputError(
            f"{source} is not REALSumm, SummEval, MultiLing or TAC (with its manual.peer files). "
            "For scores of your own, name the table: docs/compare.md gives its columns."
        )
    return table.read(data, source, human)


def _multiling_grades(folder: Path, files: Sequence[Path], language: str | None) -> Ratings:
    """Each summary's mean over its judges. Grades run from 1 to 5; an empty summary has 0."""
    events, name = multiling.read(folder, files, language), multiling.language_name(language)
    if not (paths := [path for path in files if path.name.lower() == f"{name}grades.csv"]):
        raise InputError(f"{folder} has no {name}Grades.csv. Unpack PublishedEvaluation under it.")
    summaries = table.read(paths[0], str(paths[0]), list(_GRADES)).summaries
    texts = {(event.id, system): text for event in events for system, text in event.systems.items()}
    for rated in summaries:
        rated.text = texts.get((rated.topic[1], rated.system))
        rated.values = {_GRADES[key]: value for key, value in rated.values.items() if key in _GRADES}
    references = {("", event.id): event.references for event in events}
    measures = list(_GRADES.values())
    return Ratings(events.name, summaries, references, measures, stem=name == "english", notes=events.notes)
