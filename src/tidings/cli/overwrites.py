"""The one check that a command's output destroys nothing, and is not read back as its input."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatch
from glob import glob
from pathlib import Path

from tidings.errors import InputError, UsageError
from tidings.readers.paths import STANDARD_INPUT, is_litter, list_files

# The files that a collection is read from. A report may be saved beside these.
_OUR_LAYOUT = ("*/*", "collection.json", "*.sqlite*")
_PUBLIC_LAYOUTS = ("*topic*", "input.txt", "articles.json", "*.timeline.json")


def check_output(output: Path | None, inputs: Iterable[object] = (), collection: Path | None = None) -> None:
    """Refuse, before the work, a file that cannot be written, or that this or a later run would read."""
    paths = list(_paths(inputs))
    if output is None or str(output) == "-":
        if _is_redirected_to(paths):  # with `>> posts/log.txt`, each run would quote the last
            raise UsageError("Standard output goes to a file that is an input. Send it elsewhere.")
        return
    if output.is_dir() or not output.parent.is_dir():
        raise UsageError(f"Cannot write {output}. Name a file in a folder that exists.")
    if output.exists() and not output.is_file():
        return  # a pipe or a device
    if collection and collection.is_dir():
        paths += [collection / pattern for pattern in _OUR_LAYOUT + _PUBLIC_LAYOUTS]
    elif collection:
        paths.append(collection)
    if output.exists() and _is_among(output.stat(), paths):
        raise UsageError(f"{output} is an input, and writing to it would lose it. Name another file.")
    check_apart(output, paths)
    if _is_stored_work(output):
        raise UsageError(f"{output} belongs to a collection or holds saved work. Name another file.")


def check_apart(output: Path, inputs: Iterable[object]) -> None:
    """Refuse a file or a folder that the next run would read."""
    for path in _paths(inputs):
        whole = Path(os.path.expanduser(path))  # noqa: PTH111
        # A pattern may match a link to the output's folder.
        linked = (Path(folder, whole.name) for folder in glob(str(whole.parent)))  # noqa: PTH207
        patterns = (Path(os.path.realpath(each)).parts for each in (whole, *linked))
        if path != STANDARD_INPUT and any(_covers(each, output.resolve().parts) for each in patterns):
            raise UsageError(f"{output} would be read as an input, as part of {path}. Write it elsewhere.")


def _covers(pattern: tuple[str, ...], parts: tuple[str, ...]) -> bool:
    """Whether a path, folder or pattern would stand for a file, once the file exists."""
    if not pattern:
        return not any(map(is_litter, parts))
    if pattern[0] == "**":
        return any(_covers(pattern[1:], parts[start:]) for start in range(len(parts)))
    if not parts:
        return False
    is_match = fnmatch(parts[0], pattern[0]) and not parts[0].startswith(".")
    return (parts[0] == pattern[0] or is_match) and _covers(pattern[1:], parts[1:])


def _paths(inputs: Iterable[object]) -> Iterator[Path]:
    """The inputs that are paths, and the existing paths that an option such as `brief(model=a.npz)` names."""
    for each in inputs:
        if isinstance(each, Path):
            yield each
        elif each and isinstance(each, str):
            words = (word.strip(" '\"") for word in (each, *re.split("[(),=:]", each)))
            yield from (Path(word) for word in words if os.path.exists(word))  # noqa: PTH110


def _is_among(file: os.stat_result, paths: list[Path]) -> bool:
    """Whether the paths hold the file. Files are compared, not their names, so that a link hides nothing."""
    for path in paths:
        with suppress(InputError, OSError, ValueError):  # the command reports an input that is missing
            files = (each.stat() for each in list_files([path]) if each.exists())
            others = [os.fstat(0)] if path == STANDARD_INPUT else files
            if any(os.path.samestat(file, other) for other in others):
                return True
    return False


def _is_redirected_to(paths: list[Path]) -> bool:
    with suppress(OSError, ValueError):
        file = os.fstat(sys.stdout.fileno())
        return file.st_size > 0 and _is_among(file, paths)
    return False


def _is_stored_work(output: Path) -> bool:
    """Whether it is part of any collection, or is an SQLite database such as a state file."""
    output = output.resolve()
    for part in (output, *output.parents):
        is_own = part.name in ("events", "collection.json", "judgments.sqlite")
        if is_own and part.with_name("collection.json").is_file():
            return True
    with suppress(OSError), output.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"
    return False
