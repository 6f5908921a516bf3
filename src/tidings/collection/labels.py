"""Posts' priorities and information types: TREC-IS's labels file, its assessor files, or a user's table."""

import json
import re
import unicodedata
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from tidings.collection.events import LABELS, PRIORITIES
from tidings.collection.plain_files import as_distributed, file_text, has_key
from tidings.errors import InputError, TidingsWarning
from tidings.readers.checks import tidy_ids
from tidings.readers.frames import is_frame
from tidings.readers.paths import list_files
from tidings.readers.tables import read_table

TYPES = (
    *("GoodsServices", "SearchAndRescue", "InformationWanted", "Volunteer", "Donations", "MovePeople"),
    *("FirstPartyObservation", "ThirdPartyObservation", "Weather", "EmergingThreats", "MultimediaShare"),
    *("ServiceAvailable", "Factoid", "Official", "CleanUp", "Hashtags", "News", "NewSubEvent", "Location"),
    *("Advice", "Sentiment", "Discussion", "ContextualInformation", "Irrelevant", "OriginalEvent"),
)
_TYPES = {name.lower(): name for name in TYPES} | {
    # The names of 2018.
    "continuingnews": "News",
    "pastnews": "ContextualInformation",
    "knownalready": "OriginalEvent",
    "significanteventchange": "NewSubEvent",
}
_NO_TYPE = ("", "unknown", "none", "null", "nan", "n/a", "-")
_PRIORITIES = {name.lower(): name for name in PRIORITIES} | {"med": "Medium", "crit": "Critical"}
_SCORES = dict(zip((0.25, 0.5, 0.75, 1.0), PRIORITIES, strict=True))
_COLUMNS = {
    "id": ("post_id", "tweet_id", "status_id", "message_id", "document_id", "doc_id", "id", "id_str"),
    "batch": ("event_id", "event", "event_name", "batch", "incident", "topic", "dataset"),
    "priority": ("post_priority", "priority", "priority_level", "urgency", "importance", "severity"),
    "types": (
        *("post_categories", "categories", "category", "information_types", "information_type"),
        *("info_types", "info_type", "types", "type", "labels", "label", "tags"),
    ),
}
_TEXT = pl.Schema(dict.fromkeys((*_COLUMNS, "place"), pl.String()))


@dataclass
class SetAside:
    """The labels and posts that were not used: counts by cause, and sentences for the user."""

    counts: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def add(self, cause: str, rows: pl.DataFrame, saying: str, remedy: str = "") -> None:
        self.counts[cause] = rows.height
        if rows.height:
            first = f" (first at {rows['place'][0]})" if "place" in rows.columns else ""
            self.notes.append(f"{saying}: {rows.height:,}{first}. {remedy}".strip())


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name)).casefold()


def priority_name(text: str) -> str | None:
    """The priority that this spells, such as `High` for `HIGH priority` or `3 - high`."""
    return _PRIORITIES.get(re.sub(r"^p?\d+|priority|\d+$", "", _key(text)))


def type_name(text: str) -> str:
    """TREC-IS's name for an information type, with or without its group; any other type in lower case."""
    bare = re.sub(r"^(report|request|calltoaction|other)", "", _key(text))
    return _TYPES.get(bare) or " ".join(text.casefold().split())


def read_labels(source: Any, aside: SetAside, rename: Mapping[str, str] | None = None) -> pl.DataFrame:
    """Every row of these files, folders or frames: the columns of LABELS, its `batch` and its `place`.

    `rename` maps a user's own priorities and types to ours.
    """
    sources = source if isinstance(source, list | tuple) else [source]
    files = [
        file
        for each in sources
        for file in (list_files([each]) if isinstance(each, str | PathLike) else [each])
    ]
    rows = pl.concat([_TEXT.to_frame(), *map(_rows, files)]).with_columns(
        # A spreadsheet keeps a cell as text by a leading apostrophe.
        pl.col("id", "batch", "priority").str.strip_chars().str.strip_prefix("'").replace("", None)
    )
    ids, damaged = tidy_ids(rows["id"])
    for id, place in rows.filter(damaged).select("id", "place").iter_rows():
        raise InputError(f"{place}: a spreadsheet has rounded the id to {id}. Save the ids again as text.")
    rows = rows.with_columns(ids)
    table = rows.drop_nulls("id")
    if table.is_empty():
        raise InputError(f"There are no labels in {', '.join(map(_name, sources))}. Give each post a row.")
    renamed = {_key(old): new for old, new in (rename or {}).items()}
    priorities = _priorities(table["priority"].drop_nulls().unique().to_list(), renamed)
    types = {cell: _types(cell, renamed) for cell in table["types"].fill_null("").unique()}
    priority = pl.col("priority").replace_strict(priorities, default=None, return_dtype=pl.String)
    odd = table.filter(priority.is_null() & pl.col("priority").is_not_null())
    examples = ", ".join(map(repr, odd["priority"].unique(maintain_order=True).head(5)))
    remedy = f"Map each to one of {', '.join(PRIORITIES)} with --rename OLD=NEW."
    aside.add("unknown_priorities", odd, f"Labels with an unknown priority ({examples})", remedy)
    if priorities and not any(priorities.values()):
        raise InputError(aside.notes[-1])
    aside.add("labels_without_id", rows.filter(pl.col("id").is_null()), "Labels with no post id, left out")
    listed = pl.Series([types[cell or ""] for cell in table["types"]], dtype=LABELS["types"])
    return table.with_columns(priority=priority, types=listed)


def read_event_labels(files: list[Path]) -> pl.DataFrame | None:
    """The labels that a user put in an event's folder, where each post may have only one."""
    if not files:
        return None
    aside = SetAside()
    table = read_labels(files, aside).unique(LABELS.names(), keep="first", maintain_order=True)
    for note in aside.notes:
        warnings.warn(note, TidingsWarning, stacklevel=1)
    for id, place in table.filter(~pl.col("id").is_first_distinct()).select("id", "place").iter_rows():
        raise InputError(f"{place}: {id!r} already has a different label. Keep one.")
    return table.select(LABELS.names())


def _priorities(cells: list[str], renamed: Mapping[str, str]) -> dict[str, str | None]:
    numbers = {cell: float(cell.replace(",", ".")) for cell in cells if re.fullmatch(r"\d*[.,]?\d+", cell)}
    # 1 is Critical among TREC-IS's scores, but on a scale of whole numbers it could be either end.
    scored = min(numbers.values(), default=1) < 1 and set(numbers.values()) <= _SCORES.keys()
    return {
        cell: priority_name(renamed.get(_key(cell), cell))
        or (_SCORES[numbers[cell]] if scored and cell in numbers else None)
        for cell in cells
    }


def _types(cell: str, renamed: Mapping[str, str]) -> list[str]:
    names = []
    for piece in re.split(r"[,;|\n\t]", cell):
        piece = piece.strip("[]{}\"' \r\xa0")
        whole = type_name(renamed.get(_key(piece), piece))
        parts = [type_name(part) for part in re.split(r"[\s/+&]+", piece)]
        names += parts if whole not in TYPES and set(parts) <= set(TYPES) else [whole]
    return list(dict.fromkeys(name for name in names if name not in _NO_TYPE))


def _name(source: Any) -> str:
    return "the frame of labels" if is_frame(source) else str(source)


def _rows(source: Any) -> pl.DataFrame:
    """One file's labels, as text."""
    if isinstance(source, Path) and has_key(source, b"events") and has_key(source, b"tweets"):
        return _assessor_rows(source)
    table, path = read_table(source, _COLUMNS, required=("id",)), _name(source)
    absent = [name for name in _COLUMNS if table[name].is_null().all()]
    ticks = [name for name in table.columns if type_name(name) in TYPES]
    if "types" in absent and ticks:  # a column for each type
        ticked = r"(?i)^\s*(1([.,]0)?|x|y|yes|true|✓)\s*$"
        names = [pl.when(pl.col(name).str.contains(ticked)).then(pl.lit(name)) for name in ticks]
        table = table.with_columns(types=pl.concat_str(names, separator=",", ignore_nulls=True))
    elif table.height and {"types", "priority"} <= set(absent):
        raise InputError(f"{path} has no labels. Give it a column `priority`, a column `types`, or both.")
    return table.select(*_COLUMNS, place=pl.lit(f"{path}, line ") + pl.col("line").cast(pl.String))


def _assessor_rows(path: Path) -> pl.DataFrame:
    rows = []
    with as_distributed(path, "an assessor's file of TREC-IS"):
        for event in json.loads(file_text(path))["events"]:
            for number, post in enumerate(event["tweets"], 1):
                cells = [post.get("postID"), event["eventid"], post.get("priority"), post.get("categories")]
                place = f"{path}, {event['eventid']}, post {number}"
                rows.append((*(str(cell or "") for cell in cells), place))
    return pl.DataFrame(rows, schema=_TEXT, orient="row")
