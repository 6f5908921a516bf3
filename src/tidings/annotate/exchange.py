"""Import, merge, export and agreement. None of them needs the web extra."""

import warnings
from os import PathLike
from pathlib import Path

from tidings.collection.events import Collection
from tidings.collection.folder import read_folder
from tidings.collection.judgments.agreement import Agreement, measure_agreement
from tidings.collection.judgments.exports import Exported, own_table, paper_tables
from tidings.collection.judgments.files import Paths, read_judgments
from tidings.collection.judgments.imports import Imported, add_judgments, plan_import
from tidings.collection.judgments.records import Judgment, standing
from tidings.collection.judgments.store import opened
from tidings.collection.judgments.verdicts import panels, settle
from tidings.errors import InputError, TidingsWarning, UsageError, unknown
from tidings.files import write_text

Source = str | PathLike[str] | Collection


def on_disk(source: Source) -> tuple[Path, Collection]:
    """A collection, and the folder that holds its judgments."""
    collection = source if isinstance(source, Collection) else read_folder(source)
    if collection.path is None:
        raise UsageError(f"{collection.name} has no folder to keep judgments in. Write it to one first.")
    return collection.path, collection


def import_judgments(
    collection: Source,
    paths: Paths,
    *,
    annotator: str | None = None,
    event: str | None = None,
    day_first: bool | None = None,
) -> Imported:
    """Add tables of judgments or sub-events, or merge another copy's judgments. It is all or nothing.

    `annotator` and `event` stand in for columns that a table lacks.
    """
    folder, events = on_disk(collection)
    named = events[event].id if event else None
    incoming = read_judgments(paths, annotator=annotator, event=named, day_first=day_first)
    with opened(folder) as store:
        _, planned = plan_import(store.history(), events, incoming)
    if not planned.added + planned.changed + planned.unchanged + planned.superseded:
        raise InputError(f"Nothing could be imported into {folder}. {planned.summary} Check the files' ids.")
    return add_judgments(folder, events, incoming)


def export_judgments(
    collection: Source, *, annotator: str | None = None, event: str | None = None, history: bool = False
) -> Exported:
    """Everyone's judgments, or one annotator's with the sub-events. Render it as `csv` or `json`."""
    rows = _history(collection, event)
    if annotator is not None:
        names = {one.annotator for one in rows}
        if annotator.casefold() not in map(str.casefold, names):
            raise unknown("annotator", annotator, sorted(names))
        rows = [one for one in rows if one.annotator.casefold() == annotator.casefold() or not one.post]
    return own_table(rows, whole_history=history)


def export_paper_files(
    collection: Source, folder: str | PathLike[str], *, event: str | None = None
) -> list[Path]:
    """Write the settled judgments as the tweet paper's four files, and warn of what those cannot hold."""
    tables, left_out = paper_tables(settle(_history(collection, event)))
    paths = [Path(folder, name) for name in tables]
    for path in filter(Path.exists, paths):
        raise UsageError(f"{path} exists, and is not replaced. Choose a new folder.")
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot make {folder}: {error.strerror}. Choose another folder.") from error
    for path, table in zip(paths, tables.values(), strict=True):
        write_text(path, table.render("csv"))
    for reason, count in left_out.items():
        warnings.warn(f"The paper's files have no place for {reason}: {count:,} left out.", TidingsWarning, 2)
    return paths


def agreement(collection: Source, *, event: str | None = None) -> Agreement:
    """Cohen's kappa for each pair of annotators, and Krippendorff's alpha for all."""
    return measure_agreement(panels(standing(_history(collection, event))), event)


def _history(collection: Source, event: str | None) -> list[Judgment]:
    folder, events = on_disk(collection)
    with opened(folder) as store:
        return store.history(event=events[event].id) if event else store.history()
