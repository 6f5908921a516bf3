"""A collection on disk. docs/collections.md describes the layout."""

import hashlib
import json
import re
import shutil
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from tidings.collection.events import LABELS, STAGES, Collection, Event
from tidings.collection.judgments.settling import settled
from tidings.collection.judgments.store import STORE
from tidings.collection.stages import judged
from tidings.documents import SCHEMA, Documents
from tidings.errors import InputError, TidingsWarning, UsageError, unknown
from tidings.files import write_text
from tidings.progress import track
from tidings.text.decoding import decode

MANIFEST = "collection.json"
VERSION = 1

_DETAILS = {"title": str, "category": str, "after": str, "words": int, "language": str}
# `written` lists the files that Tidings wrote: they are read back exactly, and only they are ever replaced.
_EVENT_KEYS = _DETAILS | {"id": str, "written": dict}
_PARTS = ("documents", "references", "systems", "labels")
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def is_folder(path: str | PathLike[str]) -> bool:
    """Whether this is a collection in our own format."""
    return (Path(path) / MANIFEST).is_file()


def read_folder(path: str | PathLike[str]) -> Collection:
    """Open a collection that Tidings or a person wrote. Its gold follows its latest judgments."""
    folder = Path(path)
    manifest = _manifest(folder)
    places = _event_folders(folder)
    if not places:
        raise InputError(f"{folder} has no events. Give each a folder in {folder / 'events'}.")
    events = [_read_event(place) for place in track(places, "Reading the collection", len(places))]
    if (folder / STORE).exists():
        verdicts = settled(folder)
        events = [judged(event, verdicts[event.id]) for event in events]
    order = {str(id): position for position, id in enumerate(manifest.get("order") or ())}
    events.sort(key=lambda event: order.get(event.id, len(order)))
    notes = tuple(
        f"{event.id}: skipped {count:,} ({reason})."
        for event in events
        for reason, count in event.documents.account.reasons.items()
    )
    name = manifest.get("name") or folder.resolve().name
    return Collection(name, tuple(events), manifest.get("settings") or {}, folder, notes)


def check_writable(path: str | PathLike[str]) -> None:
    """Refuse a path where writing a collection would destroy something of the user's."""
    folder = Path(path)
    if is_folder(folder):
        _manifest(folder)
        for place in _event_folders(folder):
            if "written" not in _details(place):
                raise UsageError(
                    f"{place} was written by hand, so it is not replaced. Choose another folder."
                )
    elif folder.exists() and (not folder.is_dir() or _visible(folder)):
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
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as scratch:
            new, old, events = Path(scratch, "new"), Path(scratch, "old"), folder / "events"
            new.mkdir()
            places = {id: new / name for id, name in _file_names(event.id for event in collection).items()}
            earlier = {_details(place).get("id", place.name): place for place in _event_folders(folder)}
            for event in collection:
                details = _details(earlier[event.id]) if event.id in earlier else {}
                if details.get("after") not in places:
                    details.pop("after", None)
                _write_event(event, places[event.id], details)
            for id, place in earlier.items():
                _carry_over(place, places.get(id))
            if not is_folder(folder):
                _write_json(folder / MANIFEST, manifest)  # so that a first write, cut short, can be redone
            if events.exists():
                for loose in filter(Path.is_file, events.iterdir()):
                    shutil.copy2(loose, new)
                events.rename(old)
            try:
                new.rename(events)
            finally:
                if old.exists() and not events.exists():
                    old.rename(events)
            _write_json(folder / MANIFEST, manifest)
    except OSError as error:
        raise UsageError(f"Cannot write {folder}: {error.strerror or error}. Choose another path.") from error


def _visible(folder: Path) -> list[Path]:
    found = folder.iterdir() if folder.is_dir() else ()
    return sorted(path for path in found if not path.name.startswith((".", "__MACOSX", "Thumbs.db")))


def _event_folders(folder: Path) -> list[Path]:
    return [place for place in _visible(folder / "events") if place.is_dir()]


def _text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def _object(path: Path, keys: Mapping[str, type], newest: int | None = None) -> dict[str, Any]:
    """A JSON object whose keys and their types are checked, after its version."""
    try:
        found = json.loads(_text(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from error
    if not isinstance(found, dict):
        raise InputError(f"{path} must hold one JSON object, in braces.")
    version = found.get("version")
    if newest and isinstance(version, int) and version > newest:
        raise InputError(
            f"{path} has format version {version}, and this Tidings reads up to {newest}. "
            "Use a newer Tidings."
        )
    for key, value in found.items():
        if key not in keys:
            raise InputError(f"{path}: {unknown('key', key, keys)}")
        if value is not None and (type(value) is not keys[key] or (keys[key] is int and value < 1)):
            kind = {str: "text in quotes", int: "a whole number above 0", list: "a list"}
            raise InputError(f"{path}: {key} must be {kind.get(keys[key], 'an object')}, not {value!r}.")
    return {key: value for key, value in found.items() if value is not None}


def _manifest(folder: Path) -> dict[str, Any]:
    if not is_folder(folder):
        lack = f"it has no {MANIFEST}" if folder.exists() else "there is no such folder"
        raise InputError(f"{folder} is not a collection: {lack}. Make one with `tidings gold build`.")
    keys = {"version": int, "name": str, "order": list, "settings": dict}
    manifest = _object(folder / MANIFEST, keys, VERSION)
    if "version" not in manifest:
        raise InputError(f'{folder / MANIFEST} gives no format version. Add "version": {VERSION}.')
    return manifest


def _details(place: Path) -> dict[str, Any]:
    path = place / "event.json"
    details = _object(path, _EVENT_KEYS) if path.is_file() else {}
    if not all(isinstance(entry, dict) for entry in details.get("written", {}).values()):
        raise InputError(f"{path}: `written` is damaged. Build the collection again, in another folder.")
    return details


def _stored(path: Path, schema: pl.Schema) -> pl.DataFrame:
    """A table exactly as it was written."""
    try:
        data = path.read_bytes()
        return pl.read_ndjson(data, schema=schema) if data.strip() else schema.to_frame()
    except (OSError, pl.exceptions.PolarsError) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(f"{path} is damaged ({reason}). Build the collection again.") from error


def _read_event(place: Path) -> Event:
    details = _details(place)
    written = details.get("written", {})
    parts: dict[str, list[Path]] = {part: [] for part in _PARTS}
    for path in _visible(place):
        if (part := path.name.lower().partition(".")[0]) in parts:
            parts[part].append(path)
        elif near := get_close_matches(part, _PARTS, n=1, cutoff=0.85):
            raise InputError(f"{path} would not be read. Rename it to {near[0]}{''.join(path.suffixes)}.")
    sources = parts["documents"]
    if not sources:
        raise InputError(
            f"{place} has no documents. Add a folder `documents`, or a file such as documents.csv."
        )
    if "documents.jsonl" in written and sources == [place / "documents.jsonl"]:
        documents = Documents.of(_stored(sources[0], SCHEMA))
    else:
        from tidings.readers.reading import read

        documents = read(sources)
    return Event(
        id=details.get("id", place.name),
        documents=documents,
        references=_summaries(parts["references"], written),
        systems=_summaries(parts["systems"], written),
        labels=_labels(parts["labels"], written),
        stages=_stored(place / "stages.jsonl", STAGES) if "stages.jsonl" in written else None,
        **{key: details.get(key) for key in _DETAILS},
    )


def _labels(files: list[Path], written: Mapping[str, Any]) -> pl.DataFrame | None:
    if [file.name for file in files] == ["labels.jsonl"] and "labels.jsonl" in written:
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
    for path in (path for place in places for path in (_visible(place) if place.is_dir() else [place])):
        folder = path.parent
        name = written.get(f"{folder.name}/{path.name}", {}).get("name")
        if name is None:
            name = path.stem if path.suffix.lower() in (".txt", ".md") else path.name
        if name in summaries:
            raise InputError(f"{folder} has two summaries named {name!r}. Rename one.")
        summaries[name] = _text(path).replace("\r\n", "\n").removesuffix("\n")
    return summaries


def _file_names(names: Iterable[str]) -> dict[str, str]:
    """A file name for each name: itself where every file system allows it, and else a slug with a hash."""
    chosen: dict[str, str] = {}
    taken = set()
    for name in names:
        slug = re.sub(r"[^A-Za-z0-9_.-]+", "-", name)[:80].strip(".-")
        if not slug or slug != name or slug.lower() in taken or _DEVICE.match(slug):
            digest = hashlib.sha256(name.encode("utf-8", "replace")).hexdigest()[:12]
            slug = f"{slug.replace('.', '-')}-{digest}".lstrip("-")
        taken.add(slug.lower())
        chosen[name] = slug
    return chosen


def _write_json(path: Path, value: Mapping[str, Any]) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=2) + "\n")


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


def _write_event(event: Event, place: Path, earlier: Mapping[str, Any]) -> None:
    place.mkdir()
    written: dict[str, dict[str, str]] = {}
    tables = {"documents": event.documents.table, "labels": event.labels, "stages": event.stages}
    for name, table in tables.items():
        if table is not None:
            table.write_ndjson(place / f"{name}.jsonl")
            written[f"{name}.jsonl"] = {}
    for kind, summaries in (("references", event.references), ("systems", event.systems)):
        for name, stem in _file_names(summaries).items():
            (place / kind).mkdir(exist_ok=True)
            write_text(place / kind / f"{stem}.txt", summaries[name] + "\n")
            written[f"{kind}/{stem}.txt"] = {"name": name}
    for file, entry in written.items():
        entry["digest"] = _digest(place / file)
    details = {key: value for key in ("id", *_DETAILS) if (value := getattr(event, key)) is not None}
    _write_json(place / "event.json", {**earlier, **details, "written": written})


def _carry_over(old: Path, new: Path | None) -> None:
    """Copy the files that the user added or edited, or refuse if they have no place."""
    written = _details(old)["written"]
    for path in filter(Path.is_file, old.rglob("*")):
        name = path.relative_to(old).as_posix()
        if name == "event.json" or path.name == ".DS_Store":
            continue
        if name in written and written[name].get("digest") == _digest(path):
            continue
        if new is None or (new / name).exists():
            raise UsageError(
                f"Rebuilding would lose your changes in {path}. Move it, or choose another folder."
            )
        (new / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, new / name)
