"""Which of a caller's strings are paths, and which are texts."""

import glob
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from tidings.documents import Documents
from tidings.errors import UsageError
from tidings.readers.workbooks import is_frame

_SUFFIX = r"\.(?:csv|tsv|txt|md|json|jsonl|ndjson|parquet|xlsx?|ods|xml|rss|atom|html?|gz|zst|zip)"
_FILE_NAME = re.compile(rf"(?!.*https?://)\S+{_SUFFIX}", re.IGNORECASE)
_SPACED_FILE_NAME = re.compile(rf"(?!.*https?://)(?!.*[.!?] ).+{_SUFFIX}", re.IGNORECASE)
_ONE_WORD = re.compile(r"(?=.*[A-Za-z0-9])[!-~]+|\S*[/\\]\S*")
_LONGEST_PATH = 1000


def items(source: Any) -> list[Any]:
    """The inputs in a source, with each string that names a file made a `Path`."""
    if isinstance(source, str):
        return [Path(source) if _is_path(source) else source]
    if _is_one(source):
        return [source]
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise UsageError(
            f"Cannot read {type(source).__name__!r}. Give a path, a text, dicts, a frame, or a list of those."
        )
    listed = sorted(source, key=str) if isinstance(source, set | frozenset) else list(source)
    strings = [item for item in listed if isinstance(item, str)]
    # Among texts, a post that happens to be a folder's name must not open it.
    if all(map(_is_path, strings)) and any(_exists(each) or _looks_like_file(each) for each in strings):
        return [Path(item) if isinstance(item, str) else item for item in listed]
    return [Path(item) if isinstance(item, str) and _names_a_file(item) else item for item in listed]


def _is_one(source: Any) -> bool:
    return (
        isinstance(source, os.PathLike | Mapping | Documents)
        or is_frame(source)
        or is_stream(source)
        or is_result(source)
    )


def is_stream(source: Any) -> bool:
    return hasattr(source, "read")


def is_result(source: Any) -> bool:
    """A brief, an update or a timeline."""
    return hasattr(source, "report") and hasattr(source, "to_dict")


def _exists(text: str) -> bool:
    return text == "-" or os.path.lexists(text)


def _looks_like_file(text: str) -> bool:
    return not text.startswith("http") and bool(
        _SPACED_FILE_NAME.fullmatch(text) or "/" in text or glob.has_magic(text)
    )


def _is_path(text: str) -> bool:
    if not text or len(text) > _LONGEST_PATH or "\n" in text or "\0" in text:
        return False
    in_a_folder = (
        "/" in text.strip("/") and Path(text).parent.name.strip(".") and _exists(str(Path(text).parent))
    )
    return bool(
        _exists(text) or _ONE_WORD.fullmatch(text) or _SPACED_FILE_NAME.fullmatch(text) or in_a_folder
    )


def _names_a_file(text: str) -> bool:
    if "." not in text[-8:-1] or len(text) > _LONGEST_PATH:
        return False
    return bool(_FILE_NAME.fullmatch(text) or (_SPACED_FILE_NAME.fullmatch(text) and _exists(text)))
