"""The files that paths, folders and patterns stand for."""

import glob
import os
import re
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import accumulate
from pathlib import Path

from tidings.errors import InputError

STANDARD_INPUT = Path("-")
# How the path of a page or an account's archive ends, and the assets that lie in its place.
_ASSETS = {
    re.compile(r"\.html?$"): ["_files"],
    re.compile("Your archive.html$"): ["Your archive.html", "assets", "data/README.txt", "data/tweets_media"],
    re.compile(r"outbox\.json$"): ["actor.json", "likes.json", "bookmarks.json", "media_attachments"],
}


def list_files(inputs: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """The files that some paths, folders and patterns stand for, each once, in a fixed order."""
    files = (file for path in inputs for file in _files_in(Path(path)))
    return list({os.path.realpath(file): file for file in files}.values())


def _files_in(path: Path) -> list[Path]:
    if str(path).startswith("~"):
        path = Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises for an unknown user)
    if path == STANDARD_INPUT or (os.path.exists(path) and not path.is_dir()):  # noqa: PTH110
        return [path]
    if not os.path.isdir(path):  # noqa: PTH112 (Path's own raises for a very long name)
        if matches := sorted(glob.glob(str(path), recursive=True)):  # noqa: PTH207
            return [file for match in matches if Path(match).exists() for file in _files_in(Path(match))]
        raise _not_found(path)
    found: list[str] = []
    for folder, folders, names in os.walk(path, onerror=_refuse_folder):
        folders[:] = sorted(name for name in folders if not is_litter(name))
        found += [f"{folder}/{name}".replace(os.sep, "/") for name in sorted(names) if not is_litter(name)]
    files = [file for file in map(Path, without_assets(found)) if file.is_file() or not file.exists()]
    if not files:
        raise InputError(f"The folder {path} holds no files. Name a folder of posts or articles.")
    return files


def is_litter(name: str) -> bool:
    """Whether a file is one that a system or an editor leaves behind."""
    return name.startswith((".", "~$", "__MACOSX")) or name.lower() in ("thumbs.db", "desktop.ini")


def without_assets(files: list[str]) -> list[str]:
    """The files without the pictures, scripts and settings that come with a saved page or an archive."""
    marks = (found for file in files for mark in _ASSETS if (found := mark.search(file)))
    assets = {found.string[: found.start()] + asset for found in marks for asset in _ASSETS[found.re]}
    return [file for file in files if assets.isdisjoint(accumulate(re.split("(/)", file)))]


def _refuse_folder(error: OSError) -> None:
    raise InputError(f"Cannot open the folder {error.filename}: {error.strerror}. Check its permissions.")


def _not_found(path: Path) -> InputError:
    if str(path).startswith(("http:", "https:")):
        return InputError("A link is fetched only as a command's INPUT, or as tidings.Address(link).")
    beside = os.listdir(path.parent) if os.access(path.parent, os.R_OK) and path.parent.is_dir() else []  # noqa: PTH208
    nearest = get_close_matches(path.name, beside, n=1, cutoff=0.75)
    hint = f"Did you mean {path.with_name(nearest[0])}?" if nearest else "Check the path."
    return InputError(f"There is no file or folder {path}. {hint}")
