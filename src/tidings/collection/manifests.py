"""The bookkeeping of a collection's folder: collection.json, each event.json, and the names of files."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from tidings.collection.plain_files import file_text, visible
from tidings.errors import InputError, unknown
from tidings.files import write_text

MANIFEST = "collection.json"
VERSION = 1

DETAILS = {"title": str, "category": str, "after": str, "words": int, "language": str}
# `written` lists the files that Tidings wrote: they are read back exactly, and only they are ever replaced.
_EVENT_KEYS = DETAILS | {"id": str, "written": dict}
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def is_folder(path: str | PathLike[str]) -> bool:
    """Whether this is a collection in our own format."""
    return (Path(path) / MANIFEST).is_file()


def event_folders(folder: Path) -> list[Path]:
    return [place for place in visible(folder / "events") if place.is_dir()]


def folders_by_id(folder: Path) -> dict[str, Path]:
    return {read_details(place).get("id", place.name): place for place in event_folders(folder)}


def _object(path: Path, keys: Mapping[str, type], newest: int | None = None) -> dict[str, Any]:
    """A JSON object whose keys and their types are checked, after its version."""
    try:
        found = json.loads(file_text(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from error
    if not isinstance(found, dict):
        raise InputError(f"{path} must hold one JSON object, in braces.")
    version = found.get("version")
    if newest is not None and isinstance(version, int) and version > newest:
        raise InputError(
            f"{path} has format version {version}, and this Tidings reads up to {newest}. "
            "Use a newer Tidings."
        )
    for key, value in found.items():
        if key not in keys:
            raise InputError(f"{path}: {unknown('key', key, keys)}")
        if value is not None and (type(value) is not keys[key] or (isinstance(value, int) and value < 1)):
            kind = {str: "text in quotes", int: "a whole number above 0", list: "a list"}
            raise InputError(f"{path}: {key} must be {kind.get(keys[key], 'an object')}, not {value!r}.")
    return {key: value for key, value in found.items() if value is not None}


def read_manifest(folder: Path) -> dict[str, Any]:
    if not is_folder(folder):
        lack = f"it has no {MANIFEST}" if folder.exists() else "there is no such folder"
        raise InputError(f"{folder} is not a collection: {lack}. Make one with `tidings gold build`.")
    keys = {"version": int, "name": str, "order": list, "settings": dict, "absent": dict}
    manifest = _object(folder / MANIFEST, keys, VERSION)
    if "version" not in manifest:
        raise InputError(f'{folder / MANIFEST} gives no format version. Add "version": {VERSION}.')
    return manifest


def read_details(place: Path) -> dict[str, Any]:
    path = place / "event.json"
    details = _object(path, _EVENT_KEYS) if path.is_file() else {}
    if not all(isinstance(entry, dict) for entry in details.get("written", {}).values()):
        raise InputError(f"{path}: `written` is damaged. Build the collection again, in another folder.")
    return details


def file_names(names: Iterable[str]) -> dict[str, str]:
    """A file name for each name: itself where every file system allows it, and else a slug with a hash."""
    chosen: dict[str, str] = {}
    taken = set()
    for name in names:
        slug = re.sub(r"[^A-Za-z0-9_.-]+", "-", name)[:80].strip(".-")
        if not slug or slug != name or slug.lower() in taken or _DEVICE.match(slug):
            mark = hashlib.sha256(name.encode("utf-8", "replace")).hexdigest()[:12]
            slug = f"{slug.replace('.', '-')}-{mark}".lstrip("-")
        taken.add(slug.lower())
        chosen[name] = slug
    return chosen


def write_json(path: Path, value: Mapping[str, Any]) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=2) + "\n")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def is_unedited(path: Path, entry: Mapping[str, Any] | None) -> bool:
    """Whether a file is as Tidings wrote it, by its entry in `written`."""
    if entry is None or "digest" not in entry:
        return entry is not None
    return digest(path.read_bytes()) in (entry["digest"], entry.get("earlier"))
