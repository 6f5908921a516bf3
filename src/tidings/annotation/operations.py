"""Import, export, changes to annotators, and agreement. None of them needs the web extra."""

import warnings
from dataclasses import replace
from os import PathLike
from pathlib import Path

from tidings.collection.events import Collection
from tidings.collection.folder import read_folder
from tidings.collection.judgments import records as r
from tidings.collection.judgments.agreement import Agreement, measure_agreement
from tidings.collection.judgments.exports import Exported, own_table, paper_tables
from tidings.collection.judgments.import_files import Paths, read_judgments
from tidings.collection.judgments.imports import Imported, plan_import, save_import
from tidings.collection.judgments.store import read_history
from tidings.collection.judgments.verdicts import settle
from tidings.collection.stages import updating_gold
from tidings.errors import InputError, TidingsWarning, UsageError, unknown
from tidings.files import write_text

CollectionOrPath = str | PathLike[str] | Collection


def on_disk(source: CollectionOrPath) -> tuple[Path, Collection]:
    """A collection, and the folder that holds its judgments."""
    collection = source if isinstance(source, Collection) else read_folder(source)
    if collection.path is None:
        raise UsageError(f"{collection.name} has no folder to keep judgments in. Write it to one first.")
    return collection.path, collection


def import_judgments(
    collection: CollectionOrPath,
    paths: Paths,
    *,
    annotator: str | None = None,
    event: str | None = None,
    day_first: bool | None = None,
    overwrite: bool = False,
    preview: bool = False,
) -> Imported:
    """Add tables of judgments or sub-events, or merge another copy's judgments. It is all or nothing.

    `annotator` and `event` stand in for columns that a table lacks. With `overwrite`, answers that are older
    than the stored ones replace them. With `preview`, nothing is written.
    """
    folder, events = on_disk(collection)
    history, event = read_history(folder), events[event].id if event else ""
    read = read_judgments(paths, r.by_annotator(history), day_first, annotator or "", event)
    rows, imported = plan_import(history, events.events, read, overwrite)
    if not imported.added + imported.changed + imported.unchanged + imported.superseded:
        raise InputError(f"Nothing could be imported into {events.name}. {imported.summary} Check the ids.")
    if not preview:
        save_import(folder, events.events, rows)
    return replace(imported, preview=preview)


def rename_annotator(collection: CollectionOrPath, old: str, new: str) -> None:
    """Move one annotator's answers and flags to another name. If that name is in use, the two are merged.

    Where both answered, the answer that reached the store last stands.
    """
    with updating_gold(*on_disk(collection)) as store:
        history, name = store.history(), store.annotator(new)
        work, current = _rows_of(old, r.by_annotator(history)), r.latest(history)
        if name == work[0].annotator:
            raise UsageError(f"{old} and {name} are one name already: letter case does not count.")
        rows = list(map(_withdrawal, work))
        for moved in (one._replace(annotator=name) for one in work):
            rival = current.get(moved.key)
            if rival is None or rival.value == r.WITHDRAWN or rival.number < moved.number:
                is_older = rival and rival.time > moved.time
                rows.append(moved._replace(time=r.time_after(rival)) if is_older else moved)
        store.append_batch(rows, f"the renaming of {old} to {new}")


def remove_annotator(collection: CollectionOrPath, name: str) -> None:
    """Withdraw an annotator's answers and flags."""
    with updating_gold(*on_disk(collection)) as store:
        work = _rows_of(name, r.by_annotator(store.history()))
        store.append_batch(map(_withdrawal, work), f"the removal of {name}")


def _rows_of(typed: str, work: dict[str, list[r.Judgment]]) -> list[r.Judgment]:
    if (name := r.annotator_name(typed, work)) not in work:
        raise unknown("annotator", typed, sorted(work))
    return work[name]


def _withdrawal(row: r.Judgment) -> r.Judgment:
    """A row is withdrawn by adding another, so that a merge with other copies learns of it."""
    return row._replace(value=r.WITHDRAWN, time=r.time_after(row))


def undo(collection: CollectionOrPath) -> str:
    """Take back the last import, renaming or removal, and say which it was."""
    with updating_gold(*on_disk(collection)) as store:
        return f"Undid {store.delete_last_batch()}."


def export_judgments(
    collection: CollectionOrPath,
    *,
    annotator: str | None = None,
    event: str | None = None,
    history: bool = False,
) -> Exported:
    """Everyone's judgments, or one annotator's with the sub-events. Render it as `csv` or `json`.

    Withdrawals are included, so that a merge learns of them. With `history`, so are replaced judgments.
    """
    rows = _history(collection, event)
    if annotator is not None:
        name = _rows_of(annotator, r.grouped(rows, "annotator"))[0].annotator
        rows = [one for one in rows if one.annotator == name or one.task == r.SUBEVENT]
    return own_table(r.mergeable(rows) if history else r.latest(rows).values())


def export_paper_files(
    collection: CollectionOrPath, folder: str | PathLike[str], *, event: str | None = None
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
    for kind, count in left_out.items():
        if count:
            warnings.warn(f"The paper's files cannot hold {kind}: {count:,} left out.", TidingsWarning, 2)
    return paths


def agreement(collection: CollectionOrPath, *, event: str | None = None) -> Agreement:
    """Cohen's kappa for each pair of annotators, and Krippendorff's alpha for all."""
    return measure_agreement(_history(collection, event), event)


def _history(collection: CollectionOrPath, event: str | None) -> list[r.Judgment]:
    folder, events = on_disk(collection)
    return read_history(folder, event=events[event].id if event else None)
