"""The bookkeeping of a collection's folder: collection.json, each event.json, and the names of files."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from tidings.collection.events import GOLD
from tidings.collection.plain_files import file_text, visible
from tidings.errors import InputError, unknown
from tidings.files import write_text

MANIFEST, STAGES_FILE, GOLD_FILE = "collection.json", "stages.jsonl", f"references/{GOLD}.txt"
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


def check_version(file: Path, version: float, newest: int) -> None:
    if version > newest:
        raise InputError(f"{file} has format version {version}, newer than {newest}. Use a newer Tidings.")


def _read_object(path: Path, keys: Mapping[str, type]) -> dict[str, Any]:
    """A JSON object with only these keys and types. A newer version, which may have more, is refused."""
    try:
        found = json.loads(file_text(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from error
    if not isinstance(found, dict):
        raise InputError(f"{path} must hold one JSON object, in braces.")
    if "version" in keys and isinstance(found.get("version"), int):
        check_version(path, found["version"], VERSION)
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
    manifest = _read_object(folder / MANIFEST, keys)
    if "version" not in manifest:
        raise InputError(f'{folder / MANIFEST} gives no format version. Add "version": {VERSION}.')
    return manifest


def read_details(place: Path) -> dict[str, Any]:
    """What an event's event.json holds, if it has one."""
    path = place / "event.json"
    details = _read_object(path, _EVENT_KEYS) if path.is_file() else {}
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


def is_gold_edited(place: Path) -> bool:
    written, path = read_details(place).get("written", {}), place / GOLD_FILE
    return STAGES_FILE in written and path.is_file() and not is_unedited(path, written.get(GOLD_FILE))


def rewrite_unless_edited(place: Path, texts: Mapping[str, str]) -> None:
    """Replace files of an event that `gold build` made, by name. An empty text removes its file."""
    details = read_details(place)
    written, changed = details.get("written", {}), {}
    for name, text in texts.items() if STAGES_FILE in written else ():
        path, new = place / name, text.encode("utf-8", "replace")
        old = path.read_bytes() if path.is_file() else b""
        if old != new and (not old or is_unedited(path, written.get(name))):
            written.setdefault(name, {"name": GOLD}).update(digest=digest(new), earlier=digest(old))
            changed[path] = text
    if changed:  # both digests are noted first, so that a crash cannot make either version look edited
        write_json(place / "event.json", details)
    for path, text in changed.items():
        if text:
            path.parent.mkdir(exist_ok=True)
            write_text(path, text)
        else:
            path.unlink()
