"""The files that paths, folders and patterns stand for."""

import glob
import os
from collections.abc import Iterable
from difflib import get_close_matches
from fnmatch import fnmatch
from pathlib import Path, PurePath

from tidings.errors import InputError

STANDARD_INPUT = Path("-")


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
    files: list[Path] = []
    for folder, folders, names in os.walk(path, onerror=_refuse_folder):
        # A browser saves the pictures and scripts of `page.html` in `page_files`.
        assets = {f"{PurePath(name).stem}_files" for name in names if name.endswith((".html", ".htm"))}
        folders[:] = sorted(name for name in folders if not is_litter(name) and name not in assets)
        found = (Path(folder, name) for name in sorted(names) if not is_litter(name))
        files += [file for file in found if not (file.is_fifo() or file.is_char_device())]
    if not files:
        raise InputError(f"The folder {path} holds no files. Name a folder of posts or articles.")
    return files


def covers(path: Path, file: Path) -> bool:
    """Whether a path, folder or pattern would stand for this file, once the file exists."""

    def fits(pattern: tuple[str, ...], parts: tuple[str, ...]) -> bool:
        if not pattern:
            return not any(map(is_litter, parts))
        if pattern[0] == "**":
            return any(fits(pattern[1:], parts[start:]) for start in range(len(parts)))
        if not parts:
            return False
        is_match = fnmatch(parts[0], pattern[0]) and not parts[0].startswith(".")
        return (parts[0] == pattern[0] or is_match) and fits(pattern[1:], parts[1:])

    whole = Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111
    return path != STANDARD_INPUT and fits(whole.parts, file.resolve().parts)


def is_litter(name: str) -> bool:
    """Whether a file is one that a system or an editor leaves behind."""
    return name.startswith((".", "~$", "__MACOSX")) or name.lower() in ("thumbs.db", "desktop.ini")


def _refuse_folder(error: OSError) -> None:
    raise InputError(f"Cannot open the folder {error.filename}: {error.strerror}. Check its permissions.")


def _not_found(path: Path) -> InputError:
    if str(path).startswith(("http:", "https:")):
        return InputError(f"{path} is a link, and Tidings fetches nothing. Save it, and name the file.")
    beside = os.listdir(path.parent) if os.access(path.parent, os.R_OK) and path.parent.is_dir() else []  # noqa: PTH208
    nearest = get_close_matches(path.name, beside, n=1, cutoff=0.75)
    hint = f"Did you mean {path.with_name(nearest[0])}?" if nearest else "Check the path."
    return InputError(f"There is no file or folder {path}. {hint}")
