"""Opening any collection: a folder in our own format, or a public one as it is distributed."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tidings.collection.events import Collection, skipped
from tidings.collection.folder import MANIFEST, is_folder, read_folder
from tidings.collection.plain_files import folder_files
from tidings.collection.public import fairsumm, multiling, tac, timeline17
from tidings.errors import InputError, UsageError
from tidings.forks import check_fork

# Each module has `marks(path)`, which tells a file of that collection, and `read(folder, files)`.
_FORMATS = {"TAC": tac, "MultiLing": multiling, "Timeline17": timeline17, "FairSumm": fairsumm}


def recognised(
    files: Sequence[Path], marks: Mapping[str, Callable[[Path], bool]], language: str | None
) -> str | None:
    """The name of the one public set that has files among these. Only MultiLing takes a language."""
    found = [name for name, is_its in marks.items() if any(map(is_its, files))]
    if len(found) > 1:
        raise InputError(f"{os.path.commonpath(files)} holds {' and '.join(found)}. Name the folder of one.")
    if language and found != ["MultiLing"]:
        raise UsageError("--language picks one of MultiLing's languages. Leave it out for this data.")
    return found[0] if found else None


def open_collection(
    path: str | os.PathLike[str] | Collection,
    language: str | None = None,
    reading: Mapping[str, Any] | None = None,
) -> Collection:
    """Recognise a collection by its files. `language` picks one of MultiLing's, by name or code."""
    check_fork()
    if isinstance(path, Collection) or is_folder(path):
        recognised([], {}, language)  # which refuses a language
        return path if isinstance(path, Collection) else read_folder(path, reading)
    if not (folder := Path(path)).exists():
        raise InputError(f"The collection {folder} does not exist.")
    if not folder.is_dir():
        raise InputError(
            f"{folder} is not a folder. Unpack it; or give a file of references as --references."
        )
    files = folder_files(folder)
    if not (name := recognised(files, {name: each.marks for name, each in _FORMATS.items()}, language)):
        if (folder / "events").is_dir():
            raise InputError(f'{folder} has no {MANIFEST}. Add one that holds {{"version": 1}}.')
        raise InputError(
            f"{folder} is not a collection: it has no {MANIFEST}, and is not {', '.join(_FORMATS)} as "
            "distributed. docs/collections.md says how to write one; `tidings gold build` makes one."
        )
    if reading:
        raise UsageError(f"{name} is read as it is distributed. Leave out the reading options.")
    collection = multiling.read(folder, files, language) if language else _FORMATS[name].read(folder, files)
    return replace(collection, notes=collection.notes + skipped(collection))
