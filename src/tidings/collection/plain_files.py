"""Folders and text files, as people, their editors and the makers of public sets leave them."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import filterfalse
from pathlib import Path

from tidings.errors import InputError
from tidings.text.decoding import decode

# Hidden files, backups, and the operating system's own.
_LITTER = re.compile(r"(?i)(\.|~\$|__macosx).*|thumbs\.db|desktop\.ini|.*(~|\.bak|\.orig|\.swp)|#.*#")
_NOT_PLAIN = re.compile(r"(?i)\.(html?|xml|docx?|odt|pdf|rtf|[ct]sv|jsonl|ndjson|xlsx?|ods|parquet)")
_MOST_FILES = 200_000
_HEAD_BYTES = 1 << 16


def visible(folder: Path) -> list[Path]:
    """What a folder holds, in order; nothing if there is no such folder."""
    try:
        found = folder.iterdir() if folder.is_dir() else ()
        return sorted(path for path in found if not _LITTER.fullmatch(path.name))
    except OSError as error:
        raise InputError(f"Cannot read the folder {folder}: {error.strerror}. Check the path.") from error


def folder_files(folder: Path) -> list[Path]:
    """Every visible file under a folder, in order. Links are followed, each folder once."""
    files, seen = list[Path](), set()
    for parent, folders, names in os.walk(os.path.abspath(folder), followlinks=True):  # noqa: PTH100
        if (real := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(filterfalse(_LITTER.fullmatch, folders))
        files += [Path(parent, name) for name in filterfalse(_LITTER.fullmatch, names)]
        if len(files) > _MOST_FILES:
            raise InputError(f"{folder} has over {_MOST_FILES:,} files. Name the collection's own folder.")
    return sorted(files)


def plain_text(data: bytes, name: str) -> str:
    """The text, with each line ended by a line feed alone."""
    text = decode(data, name).removeprefix("\ufeff")
    has_both = "\r" in text and "\n" in text
    return re.sub(r"\r+\n", "\n", text) if has_both else text.replace("\r", "\n")


def _bytes(path: Path, size: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def file_text(path: Path) -> str:
    return plain_text(_bytes(path), str(path))


def read_text(path: Path, legacy: str = "cp1252") -> str:
    """A file of a public set. Each set is in UTF-8 but for a few files, in its `legacy` encoding."""
    data = _bytes(path)
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode(legacy, "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def summary_text(path: Path) -> str:
    """A file that is one summary. Another format is refused, as its markup would be scored as words."""
    if _NOT_PLAIN.fullmatch(path.suffix):
        raise InputError(f"{path}: a summary must be plain text, or the JSON of a brief. Save it as .txt.")
    text = file_text(path).removesuffix("\n")
    if path.suffix.lower() != ".json":
        return text
    try:
        return "\n".join(line["text"] for line in json.loads(text)["lines"])
    except (json.JSONDecodeError, RecursionError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not the JSON of a brief. Save the summary as plain text.") from error


def head(path: Path) -> bytes:
    """The start of a file, without the zero bytes of UTF-16. Nothing of a pipe, which is read only once."""
    return _bytes(path, _HEAD_BYTES).replace(b"\0", b"") if path.is_file() else b""


def has_key(path: Path, key: bytes) -> bool:
    """Whether it is a JSON file with an object or list under such a key near its start."""
    is_json = path.suffix.lower() in (".json", ".jsonl")
    return is_json and re.search(rb'"(%s)"\s*:\s*[{\[]' % key, head(path)) is not None


@contextmanager
def as_distributed(path: Path, name: str) -> Iterator[None]:
    """Read a public set's file as if it were well formed. Any fault in its shape becomes one clear error."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        fault = f"it lacks the key {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is not {name} as distributed: {fault}. Get a fresh copy.") from error
