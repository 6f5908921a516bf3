"""Opening any collection: a folder in our own format, or a public one as it is distributed."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from tidings.collection.events import Collection, skipped
from tidings.collection.folder import MANIFEST, is_folder, read_folder
from tidings.collection.plain_files import is_litter
from tidings.collection.public import fairsumm, multiling, tac, timeline17
from tidings.errors import InputError, UsageError
from tidings.forks import check_fork

_READERS = {"TAC": tac, "MultiLing": multiling, "Timeline17": timeline17, "FairSumm": fairsumm}
_MOST_FILES = 200_000


def open_collection(
    path: str | os.PathLike[str] | Collection,
    language: str | None = None,
    reading: Mapping[str, Any] | None = None,
) -> Collection:
    """Recognise a collection by its files. `language` picks one of MultiLing's, by name or code."""
    check_fork()
    if isinstance(path, Collection) or is_folder(path):
        _refuse(language)
        return path if isinstance(path, Collection) else read_folder(path, reading)
    folder = Path(path)
    if not folder.is_dir():
        fault = (
            "is not a folder. Unpack it, and name the folder; or for a file of references, give --references"
            if folder.exists()
            else "does not exist"
        )
        raise InputError(f"The collection {folder} {fault}.")
    files = folder_files(folder.absolute() if folder.name not in ("", "..") else folder.resolve())
    found = [name for name, reader in _READERS.items() if reader.recognises(files)]
    if len(found) > 1:
        raise InputError(f"{folder} holds {' and '.join(found)}. Name the folder of one of them.")
    if not found and (folder / "events").is_dir():
        raise InputError(f'{folder} has no {MANIFEST}. Add one that holds {{"version": 1}}.')
    if not found:
        raise InputError(
            f"{folder} is not a collection: it has no {MANIFEST}, and is not {', '.join(_READERS)} as "
            "distributed. docs/collections.md says how to write one; `tidings gold build` makes one."
        )
    if reading:
        raise UsageError(f"{found[0]} is read as it is distributed. Leave out the reading options.")
    if found == ["MultiLing"]:
        collection = multiling.read(folder, files, language)
    else:
        _refuse(language)
        collection = _READERS[found[0]].read(folder, files)
    return replace(collection, notes=collection.notes + skipped(collection))


def _refuse(language: str | None) -> None:
    if language:
        raise UsageError("--language picks one of MultiLing's languages. Leave it out for this collection.")


def folder_files(folder: Path) -> list[Path]:
    """Every file under a folder that is not hidden, in order."""
    files: list[Path] = []
    seen = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not is_litter(name))
        files += [Path(parent, name) for name in names if not is_litter(name)]
        if len(files) > _MOST_FILES:
            raise InputError(f"{folder} has over {_MOST_FILES:,} files. Name the collection's own folder.")
    return sorted(files)
