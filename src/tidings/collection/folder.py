"""A collection on disk. docs/collections.md describes the layout."""

import re
import shutil
import tempfile
import warnings
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from tidings.collection.events import LABELS, STAGES, Collection, Event, skipped
from tidings.collection.gold_files import GOLD_FILE
from tidings.collection.judged_texts import check_judged_texts
from tidings.collection.judgments.store import STORE
from tidings.collection.judgments.verdicts import settled
from tidings.collection.key_facts import read_key_facts
from tidings.collection.manifests import (
    DETAILS,
    MANIFEST,
    VERSION,
    digest,
    event_folders,
    file_names,
    folders_by_id,
    is_folder,
    is_unedited,
    read_details,
    read_manifest,
    write_json,
)
from tidings.collection.plain_files import summary_text, visible
from tidings.collection.stages import judged
from tidings.documents import IS_REPOST, SCHEMA, Documents
from tidings.errors import InputError, TidingsWarning, UsageError
from tidings.files import write_text
from tidings.forks import check_fork
from tidings.progress import track

__all__ = ["MANIFEST", "check_writable", "is_folder", "is_gold_edited", "read_folder", "write_folder"]

_PARTS = ("documents", "references", "systems", "labels", "key_facts")
_OF_POSTS = re.compile(r"(?i)\b(post|tweet|toot|message|comment)s\b.*\.txt$")


def read_folder(path: str | PathLike[str], reading: Mapping[str, Any] | None = None) -> Collection:
    """Open a collection that Tidings or a person wrote. Its gold follows its latest judgments.

    `reading` holds options of `tidings.read`, for the documents that a person put there.
    """
    check_fork()
    folder = Path(path)
    manifest = read_manifest(folder)
    places = event_folders(folder)
    if not places:
        raise InputError(f"{folder} has no events. Give each a folder in {folder / 'events'}.")
    events = [_read_event(place, reading) for place in track(places, "Reading the collection", len(places))]
    edited = [event.id for event, place in zip(events, places, strict=True) if is_gold_edited(place)]
    if (folder / STORE).exists():
        verdicts = settled(folder)
        for at, event in enumerate(events):
            events[at] = judged(event, verdicts[event.id])
            if event.id in edited:
                events[at] = replace(events[at], references=event.references)
    order = {str(id): position for position, id in enumerate(manifest.get("order") or ())}
    events.sort(key=lambda event: order.get(event.id, len(order)))
    notes = skipped(events) + tuple(
        f"{id}: the gold reference was edited by hand, so it does not follow judgments." for id in edited
    )
    name = manifest.get("name") or folder.resolve().name
    return Collection(name, tuple(events), manifest.get("settings") or {}, folder, notes)


def check_writable(path: str | PathLike[str]) -> None:
    """Refuse a path where writing a collection would destroy something of the user's."""
    folder = Path(path)
    if is_folder(folder):
        read_manifest(folder)
        for place in event_folders(folder):
            if "written" not in read_details(place):
                raise UsageError(
                    f"{place} was written by hand, so it is not replaced. Choose another folder."
                )
    elif folder.exists() and (not folder.is_dir() or visible(folder)):
        raise UsageError(f"{folder} exists and is not a collection. Choose a new or empty folder.")


def write_folder(collection: Collection, path: str | PathLike[str]) -> None:
    """Write a collection, or replace the events of one. Its judgments and any added files stay."""
    folder = Path(path)
    check_writable(folder)
    manifest = {
        "version": VERSION,
        "name": collection.name,
        "order": [event.id for event in collection],
        "settings": dict(collection.settings),
    }
    if is_folder(folder):
        held, absent = (
            map(_read_event, event_folders(folder)),
            read_manifest(folder).get("absent", {}),
        )
        if absent := check_judged_texts(folder, held, collection, absent):
            manifest["absent"] = absent
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as scratch:
            new, old, events = Path(scratch, "new"), Path(scratch, "old"), folder / "events"
            new.mkdir()
            places = {id: new / name for id, name in file_names(event.id for event in collection).items()}
            earlier = folders_by_id(folder)
            for event in collection:
                details = read_details(earlier[event.id]) if event.id in earlier else {}
                if details.get("after") not in places:
                    details.pop("after", None)
                _write_event(event, places[event.id], details)
            for id, place in earlier.items():
                _carry_over(place, places.get(id))
            for event in collection:  # the file is the user's from then on, so a rebuild keeps it
                if event.key_facts and not any(places[event.id].glob("[Kk]ey?[Ff]acts*")):
                    pl.DataFrame(event.key_facts).write_csv(places[event.id] / "key_facts.csv")
            if not is_folder(folder):
                write_json(folder / MANIFEST, manifest)  # so that a first write, cut short, can be redone
            if events.exists():
                for loose in filter(Path.is_file, events.iterdir()):
                    shutil.copy2(loose, new)
                events.rename(old)
            try:
                new.rename(events)
            finally:
                if old.exists() and not events.exists():
                    old.rename(events)
            write_json(folder / MANIFEST, manifest)
    except OSError as error:
        raise UsageError(f"Cannot write {folder}: {error.strerror or error}. Choose another path.") from error


def _stored(path: Path, schema: pl.Schema) -> pl.DataFrame:
    """A table exactly as it was written."""
    try:
        data = path.read_bytes()
        return pl.read_ndjson(data, schema=schema) if data.strip() else schema.to_frame()
    except (OSError, pl.exceptions.PolarsError) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(f"{path} is damaged ({reason}). Build the collection again.") from error


def _stored_documents(path: Path) -> pl.DataFrame:
    """Tidings 0.1 had no `reposted_at`, and gave a repost's own time as its `time`."""
    table = _stored(path, SCHEMA)
    with path.open("rb") as file:
        if b'"reposted_at":' in file.readline():
            return table
    return table.with_columns(
        time=pl.when(~IS_REPOST).then("time"), reposted_at=pl.when(IS_REPOST).then("time")
    )


def _is_as_written(files: list[Path], written: Mapping[str, Any]) -> bool:
    """A table that someone has edited is read like any of their own."""
    return len(files) == 1 and is_unedited(files[0], written.get(files[0].name))


def is_gold_edited(place: Path) -> bool:
    written, path = read_details(place).get("written", {}), place / GOLD_FILE
    return "stages.jsonl" in written and path.is_file() and not is_unedited(path, written.get(GOLD_FILE))


def _read_event(place: Path, reading: Mapping[str, Any] | None = None) -> Event:
    details = read_details(place)
    written = details.get("written", {})
    parts: dict[str, list[Path]] = {part: [] for part in _PARTS}
    for path in visible(place):
        if (part := re.sub("[ -]", "_", path.name.lower().partition(".")[0])) in parts:
            parts[part].append(path)
        elif near := get_close_matches(part, _PARTS, n=1, cutoff=0.85):
            raise InputError(f"{path} would not be read. Rename it to {near[0]}{''.join(path.suffixes)}.")
    sources = parts["documents"]
    if not sources:
        raise InputError(
            f"{place} has no documents. Add a folder `documents`, or a file such as documents.csv."
        )
    if _is_as_written(sources, written):
        documents = Documents.of(_stored_documents(sources[0]))
    else:
        from tidings.readers.reader import read

        # A text file is one article, unless its name says that it holds posts.
        files = [file for source in sources for file in visible(source) or [source]]
        kind = (
            {"kind": "post"} if all(_OF_POSTS.search(file.name.replace("_", " ")) for file in files) else {}
        )
        documents = read(sources, **{**kind, **(reading or {})})
    stages = _stored(place / "stages.jsonl", STAGES) if "stages.jsonl" in written else None
    if stages is not None and (
        lost := {*stages["id"], *stages["repeats"].drop_nulls()} - {*documents.table["id"]}
    ):
        raise InputError(
            f"{place}: the candidate {min(map(str, lost))} is not among the documents. Put it back."
        )
    return Event(
        id=details.get("id", place.name),
        documents=documents,
        references=_summaries(parts["references"], written),
        systems=_summaries(parts["systems"], written),
        labels=_labels(parts["labels"], written),
        stages=stages,
        key_facts=[fact for path in parts["key_facts"] for fact in read_key_facts(path)],
        **{key: details.get(key) for key in DETAILS},
    )


def _labels(files: list[Path], written: Mapping[str, Any]) -> pl.DataFrame | None:
    if _is_as_written(files, written):
        return _stored(files[0], LABELS)
    if not files:
        return None
    from tidings.collection.labels import read_labels

    labels = read_labels(files)
    for note in labels.notes:
        warnings.warn(note, TidingsWarning, stacklevel=1)
    table = labels.table.unique(LABELS.names(), keep="first", maintain_order=True)
    for id, place in table.filter(~pl.col("id").is_first_distinct()).select("id", "place").iter_rows():
        raise InputError(f"{place}: {id!r} already has a different label. Keep one.")
    return table.select(LABELS.names())


def _summaries(places: list[Path], written: Mapping[str, Any]) -> dict[str, str]:
    summaries = {}
    for path in (path for place in places for path in (visible(place) if place.is_dir() else [place])):
        folder = path.parent
        name = written.get(f"{folder.name}/{path.name}", {}).get("name")
        if name is None:
            name = path.stem if path.suffix.lower() in (".txt", ".md", ".json") else path.name
        if name in summaries:
            raise InputError(f"{folder} has two summaries named {name!r}. Rename one.")
        summaries[name] = summary_text(path)
    return summaries


def _write_event(event: Event, place: Path, earlier: Mapping[str, Any]) -> None:
    place.mkdir()
    written: dict[str, dict[str, str]] = {}
    tables = {"documents": event.documents.table, "labels": event.labels, "stages": event.stages}
    for name, table in tables.items():
        if table is not None:
            table.write_ndjson(place / f"{name}.jsonl")
            written[f"{name}.jsonl"] = {}
    for kind, summaries in (("references", event.references), ("systems", event.systems)):
        for name, stem in file_names(summaries).items():
            (place / kind).mkdir(exist_ok=True)
            write_text(place / kind / f"{stem}.txt", summaries[name] + "\n")
            written[f"{kind}/{stem}.txt"] = {"name": name}
    for file, entry in written.items():
        entry["digest"] = digest((place / file).read_bytes())
    details = {key: value for key in ("id", *DETAILS) if (value := getattr(event, key)) is not None}
    write_json(place / "event.json", {**earlier, **details, "written": written})


def _carry_over(old: Path, new: Path | None) -> None:
    """Copy the files that the user added or edited, or refuse if they have no place."""
    written = read_details(old)["written"]
    for path in filter(Path.is_file, old.rglob("*")):
        name = path.relative_to(old).as_posix()
        if name == "event.json" or path.name == ".DS_Store":
            continue
        if "digest" in written.get(name, ()) and is_unedited(path, written[name]):
            continue
        if new is None or (new / name).exists():
            raise UsageError(
                f"Rebuilding would lose your changes in {path}. Move it, or choose another folder."
            )
        (new / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, new / name)
