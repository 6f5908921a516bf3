"""A collection on disk. docs/collections.md describes the layout."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from tidings.collection import manifests
from tidings.collection.events import LABELS, STAGES, Collection, Event, skipped
from tidings.collection.judgments.records import standing
from tidings.collection.judgments.store import STORE, open_store
from tidings.collection.judgments.verdicts import read_verdicts
from tidings.collection.key_facts import read_key_facts
from tidings.collection.labels import read_event_labels
from tidings.collection.manifests import DETAILS, MANIFEST, STAGES_FILE, is_folder, is_unedited, read_details
from tidings.collection.plain_files import summary_text, visible
from tidings.collection.stages import judged
from tidings.documents import IS_REPOST, SCHEMA, WORLDWIDE_ID, Documents
from tidings.errors import InputError, UsageError
from tidings.files import write_text
from tidings.forks import check_fork
from tidings.progress import track
from tidings.readers.reader import read

__all__ = ["MANIFEST", "check_writable", "is_folder", "read_folder", "write_folder"]

_PARTS = ("documents", "references", "systems", "labels", "key_facts")
_OF_POSTS = re.compile(r"(?i)\b(post|tweet|toot|message|comment)s\b.*\.txt$")


def read_folder(path: str | PathLike[str], reading: Mapping[str, Any] | None = None) -> Collection:
    """Open a collection that Tidings or a person wrote. Its gold follows its latest judgments.

    `reading` holds options of `tidings.read`, for the documents that a person put there.
    """
    check_fork()
    folder = Path(path)
    manifest, places = manifests.read_manifest(folder), manifests.event_folders(folder)
    if not places:
        raise InputError(f"{folder} has no events. Give each a folder in {folder / 'events'}.")
    verdicts = read_verdicts(folder) if (folder / STORE).exists() else None
    events, notes = [], []
    for place in track(places, "Reading the collection", len(places)):
        stored = _read_event(place, reading)
        event = stored if verdicts is None else judged(stored, verdicts[stored.id])
        if manifests.is_gold_edited(place):
            event = replace(event, references=stored.references)
            notes.append(
                f"{event.id}: the gold reference was edited by hand, so it does not follow judgments."
            )
        events.append(event)
    order = {str(id): position for position, id in enumerate(manifest.get("order", ()))}
    events.sort(key=lambda event: order.get(event.id, len(order)))
    name = manifest.get("name") or folder.resolve().name
    return Collection(name, tuple(events), manifest.get("settings", {}), folder, (*skipped(events), *notes))


def check_writable(folder: Path) -> None:
    """Refuse a path where writing a collection would destroy something of the user's."""
    if is_folder(folder):
        manifests.read_manifest(folder)
    elif folder.exists() and (not folder.is_dir() or visible(folder)):
        raise UsageError(f"{folder} exists and is not a collection. Choose a new or empty folder.")
    for place in manifests.event_folders(folder):
        if "written" not in read_details(place):
            raise UsageError(f"{place} was written by hand, so it is not replaced. Choose another folder.")


def write_folder(collection: Collection, path: str | PathLike[str]) -> None:
    """Write a collection, or replace the events of one. Its judgments and any added files stay."""
    folder, events = Path(path), Path(path, "events")
    check_writable(folder)
    manifest: dict[str, Any] = {"version": manifests.VERSION, "name": collection.name}
    manifest |= {"order": [event.id for event in collection], "settings": dict(collection.settings)}
    held = map(_read_event, manifests.event_folders(folder))
    if is_folder(folder) and (absent := _absent_judged_posts(folder, held, collection)):
        manifest["absent"] = absent
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # The events are written aside and swapped in, so that a failure leaves the old ones whole.
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            _write_events(collection, new, manifests.folders_by_id(folder))
            if not is_folder(folder):  # so that a first write, cut short, can be redone
                manifests.write_json(folder / MANIFEST, manifest)
            if events.exists():
                for loose in filter(Path.is_file, events.iterdir()):
                    shutil.copy2(loose, new)
                events.rename(old)
            try:
                new.rename(events)
            finally:
                if old.exists() and not events.exists():
                    old.rename(events)
            manifests.write_json(folder / MANIFEST, manifest)
    except OSError as error:
        raise UsageError(f"Cannot write {folder}: {error.strerror or error}. Choose another path.") from error


def _stored(path: Path, schema: pl.Schema) -> pl.DataFrame:
    """A table exactly as it was written."""
    try:
        data = path.read_bytes()
        table = pl.read_ndjson(data, schema=schema) if data.strip() else schema.to_frame()
    except (OSError, pl.exceptions.PolarsError) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(f"{path} is damaged ({reason}). Build the collection again.") from error
    if "reposted_at" in schema and b'"reposted_at":' not in data:
        # Tidings 0.1 had no such key, and gave a repost's own time as its `time`.
        written, reposted = pl.when(~IS_REPOST).then("time"), pl.when(IS_REPOST).then("time")
        return table.with_columns(time=written, reposted_at=reposted)
    return table


def _is_as_written(files: list[Path], written: Mapping[str, Any]) -> bool:
    """Whether this is one table that Tidings wrote. An edited one is read like any of the user's own."""
    return len(files) == 1 and is_unedited(files[0], written.get(files[0].name))


def _read_event(place: Path, reading: Mapping[str, Any] | None = None) -> Event:
    details = read_details(place)
    written = details.get("written", {})
    parts: dict[str, list[Path]] = {part: [] for part in _PARTS}
    for path in visible(place):
        if (part := re.sub("[ -]", "_", path.name.lower().partition(".")[0])) in parts:
            parts[part].append(path)
        elif near := get_close_matches(part, _PARTS, n=1, cutoff=0.85):
            raise InputError(f"{path} would not be read. Rename it to {near[0]}{''.join(path.suffixes)}.")
    if not parts["documents"]:
        raise InputError(f"{place} has no documents. Add a folder `documents`, or a file like documents.csv.")
    documents = _documents(parts["documents"], written, reading or {})
    stages = _stored(place / STAGES_FILE, STAGES) if STAGES_FILE in written else None
    named = set() if stages is None else {*stages["id"], *stages["repeats"].drop_nulls()}
    if lost := sorted(map(str, named.difference(documents.table["id"]))):
        raise InputError(f"{place}: the candidate {lost[0]} is not among the documents. Put it back.")
    labels = parts["labels"]
    return Event(
        id=details.get("id", place.name),
        documents=documents,
        references=_summaries(parts["references"], written),
        systems=_summaries(parts["systems"], written),
        labels=_stored(labels[0], LABELS) if _is_as_written(labels, written) else read_event_labels(labels),
        stages=stages,
        key_facts=[fact for path in parts["key_facts"] for fact in read_key_facts(path)],
        **{key: details.get(key) for key in DETAILS},
    )


def _documents(sources: list[Path], written: Mapping[str, Any], reading: Mapping[str, Any]) -> Documents:
    if _is_as_written(sources, written):
        return Documents.of(_stored(sources[0], SCHEMA))
    # A text file is one article, unless its name says that it holds posts.
    files = [file for source in sources for file in visible(source) or [source]]
    if all(_OF_POSTS.search(file.name.replace("_", " ")) for file in files):
        reading = {"kind": "post", **reading}
    return read(sources, **reading)


def _summaries(places: list[Path], written: Mapping[str, Any]) -> dict[str, str]:
    summaries = {}
    for path in (path for place in places for path in (visible(place) if place.is_dir() else [place])):
        plain = path.stem if path.suffix.lower() in (".txt", ".md", ".json") else path.name
        name = written.get(f"{path.parent.name}/{path.name}", {}).get("name", plain)
        if name in summaries:
            raise InputError(f"{path.parent} has two summaries named {name!r}. Rename one.")
        summaries[name] = summary_text(path)
    return summaries


def _write_events(collection: Collection, folder: Path, earlier: Mapping[str, Path]) -> None:
    """Write the events into a new folder, with whatever the user added to their earlier folders."""
    folder.mkdir()
    names = manifests.file_names(event.id for event in collection)
    for event in collection:
        details = read_details(earlier[event.id]) if event.id in earlier else {}
        if details.get("after") not in names:
            details.pop("after", None)
        _write_event(event, folder / names[event.id], details)
    for id, place in earlier.items():
        _carry_over(place, folder / names[id] if id in names else None)
    for event in collection:  # the file is the user's from then on, so a rebuild keeps it
        if event.key_facts and not any((folder / names[event.id]).glob("[Kk]ey?[Ff]acts*")):
            pl.DataFrame(event.key_facts).write_csv(folder / names[event.id] / "key_facts.csv")


def _write_event(event: Event, place: Path, earlier: Mapping[str, Any]) -> None:
    place.mkdir()
    written: dict[str, dict[str, str]] = {}
    tables = {"documents": event.documents.table, "labels": event.labels, "stages": event.stages}
    for name, table in tables.items():
        if table is not None:
            table.write_ndjson(place / f"{name}.jsonl")
            written[f"{name}.jsonl"] = {}
    for kind, summaries in (("references", event.references), ("systems", event.systems)):
        for name, stem in manifests.file_names(summaries).items():
            (place / kind).mkdir(exist_ok=True)
            write_text(place / kind / f"{stem}.txt", summaries[name] + "\n")
            written[f"{kind}/{stem}.txt"] = {"name": name}
    for file, entry in written.items():
        entry["digest"] = manifests.digest((place / file).read_bytes())
    details = {key: value for key in ("id", *DETAILS) if (value := getattr(event, key)) is not None}
    manifests.write_json(place / "event.json", {**earlier, **details, "written": written})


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
            raise UsageError(f"Rebuilding would lose your changes in {path}. Move it, or build elsewhere.")
        (new / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, new / name)


def _absent_judged_posts(
    folder: Path, old: Iterable[Event], new: Iterable[Event]
) -> dict[str, dict[str, str]]:
    """Refuse new events in which a judged id has other words, and return the judged posts that they lack.

    Judgments name posts by id, which may be a row number. The manifest keeps those lacking as `absent`, so
    that an id cannot come back later with another text.
    """
    with open_store(folder) as store:
        judged = {(one.event, id) for one in standing(store.history()) for id in (one.post, one.repeats)}
    if not judged:
        return {}
    absent = manifests.read_manifest(folder).get("absent", {})
    before = {(event, post): absent[event][post] for event in absent for post in absent[event]}
    after = _digests(new, judged)
    lacking: dict[str, dict[str, str]] = {}
    for (event, post), words in (before | _digests(old, judged)).items():
        if (event, post) not in after:
            lacking.setdefault(event, {})[post] = words
        elif after[event, post] != words:
            raise UsageError(
                f"Post {post} of {event} has been judged, and the input gives its id to another text. "
                f"Give each post the id that it has in {folder}, or build into a new folder."
            )
    return lacking


def _digests(events: Iterable[Event], wanted: set[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """A platform's long id is left out: it names one post for good, though exports may cut its text."""
    return {
        (event.id, id): manifests.digest(re.sub(r"https?://\S+|\W", "", text).casefold().encode())
        for event in events
        for id, text in event.documents.table.select("id", "text").iter_rows()
        if (event.id, id) in wanted and len(id.encode()) < WORLDWIDE_ID
    }
