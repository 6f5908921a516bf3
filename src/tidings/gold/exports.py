"""`gold export`: a collection's ids without any text, and its topic-cohesive subset."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

import polars as pl

from tidings.collection.events import FILTER, JUDGMENT, LABELS, Collection, Event
from tidings.collection.folder import is_folder, read_folder, write_folder
from tidings.collection.judgments.exports import Exported
from tidings.collection.judgments.verdicts import read_verdicts
from tidings.collection.stages import gold_ids, reference
from tidings.errors import InputError, UsageError
from tidings.files import write_text


def export(
    collection: str | PathLike[str],
    *,
    ids: str | PathLike[str] | None = None,
    cohesive: str | PathLike[str] | None = None,
) -> None:
    """Write a table of `ids`, labels and stages that holds no post's text or author; or a collection whose
    references are the `cohesive` subset, the gold posts that are about some sub-event; or both.
    """
    if ids is None and cohesive is None:
        raise UsageError("Say what to export: --ids FILE, --cohesive FOLDER, or both.")
    opened = read_folder(collection)
    if all(event.stages is None for event in opened):
        raise InputError(f"{collection} has no gold posts to export. Make it with `tidings gold build`.")
    for target in filter(None, (ids, cohesive)):
        if Path(target).resolve().is_relative_to(Path(collection).resolve()):
            raise UsageError(f"{target} is part of the collection. Export to a path outside it.")
    if ids is not None and Path(ids).suffix.lower() not in (".csv", ".jsonl"):
        raise UsageError(f"Cannot write {ids}. Name a file that ends in .csv or .jsonl.")
    if cohesive is not None:
        if is_folder(cohesive) and any(event.stages is not None for event in read_folder(cohesive)):
            raise UsageError(f"{cohesive} holds a built collection. Choose another folder.")
        write_folder(_cohesive(opened, Path(collection)), cohesive)
    if ids is not None:
        table = pl.concat(_ids(event) for event in opened if event.stages is not None)
        write_text(Path(ids), _csv(table) if Path(ids).suffix.lower() == ".csv" else table.write_ndjson())


def _ids(event: Event) -> pl.DataFrame:
    labels = LABELS.to_frame() if event.labels is None else event.labels
    stage, filtered = pl.col("stage"), pl.col("overlap").is_not_null()
    # With these two columns the table is also a file of judgments, from which the gold can be rebuilt.
    stages = event.candidates.select(
        "id",
        stage.fill_null("gold"),
        "repeats",
        known=pl.when(stage == JUDGMENT).then(pl.lit("true")),
        restored=pl.when(filtered & stage.ne_missing(FILTER)).then(pl.lit("true")),
    )
    joined = labels.join(stages, on="id", how="left", maintain_order="left")
    return joined.select(pl.lit(event.id).alias("event"), pl.all()).with_columns(stage.fill_null("rule"))


def _csv(table: pl.DataFrame) -> str:
    flat = table.with_columns(pl.col("types").list.join(";").replace("", None))
    return Exported(flat.columns, flat.rows()).render("csv")


def _cohesive(collection: Collection, folder: Path) -> Collection:
    verdicts = read_verdicts(folder)
    events = []
    for event in collection:
        if linked := list(filter(verdicts[event.id].reported, gold_ids(event.stages))):
            references = {"cohesive": reference(event, linked)}
            events.append(replace(event, references=references, stages=None, after=None, words=None))
    if not events:
        raise InputError(f"No gold post in {folder} is linked to a sub-event. Use `tidings annotate` first.")
    return Collection(f"{collection.name} (cohesive)", events, collection.settings)
