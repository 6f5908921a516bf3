"""Which of a caller's strings are paths, and which are texts."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from tidings.documents import Documents
from tidings.errors import TidingsWarning, UsageError
from tidings.live.address import Address
from tidings.readers.frames import is_frame

_SUFFIX = r"\.(?:csv|tsv|txt|md|json|jsonl|ndjson|parquet|xlsx?|ods|xml|rss|atom|html?|gz|zst|bz2|xz|zip)"
_FILE_NAME = re.compile(rf"(?!.*https?://)(?!.*[.!?] ).+{_SUFFIX}", re.IGNORECASE)
_ONE_WORD = re.compile(r"(?=.*[A-Za-z0-9])[!-~]+|\S*[/\\]\S*")
_LONGEST_PATH = 1000


def items(source: Any) -> list[Any]:
    """The inputs in a source, with each string that names a file made a `Path`.

    The strings of a list are all paths or all posts, so that no post can open a file by what it says.
    """
    if isinstance(source, str):
        return [Path(source) if _may_be_path(source) else source]
    listed = list(_flattened(source))
    strings = [item for item in listed if isinstance(item, str)]
    if all(_is_plainly_path(each) or _is_bare_name(each) for each in strings) and any(
        map(_is_plainly_path, strings)
    ):
        return [Path(item) if isinstance(item, str) else item for item in listed]
    for text in strings[:100]:
        if _is_bare_name(text) or (_is_plainly_path(text) and os.path.lexists(text)):
            message = f"{text!r} is read as a post. To read that file or folder, give it as a pathlib.Path."
            warnings.warn(message, TidingsWarning, 3)
    return listed


def _flattened(source: Any) -> Iterator[Any]:
    if (
        isinstance(source, os.PathLike | Mapping | Documents | Address)
        or is_frame(source)
        or is_stream(source)
        or is_result(source)
    ):
        yield source
    elif isinstance(source, bytes) or not isinstance(source, Iterable):
        raise UsageError(
            f"Cannot read {type(source).__name__!r}. Give a path, a text, dicts, a frame, or a list of those."
        )
    else:
        for item in sorted(source, key=str) if isinstance(source, set | frozenset) else source:
            if is_text(item):
                yield item
            elif hasattr(item, "_asdict"):  # a named tuple
                yield item._asdict()
            elif isinstance(item, tuple) and len(item) > 1:
                raise UsageError(f"The row {item!r:.60} has no column names. Give each row as a dict.")
            else:
                yield from _flattened(item)


def is_text(item: Any) -> bool:
    """A string, or what pandas has for a missing one."""
    return item is None or isinstance(item, str | float) or type(item).__name__ == "NAType"


def is_stream(source: Any) -> bool:
    return hasattr(source, "read")


def is_result(source: Any) -> bool:
    """A brief, an update or a timeline."""
    return hasattr(source, "report") and hasattr(source, "to_dict")


def _fits_a_path(text: str) -> bool:
    return 0 < len(text) <= _LONGEST_PATH and "\n" not in text and "\0" not in text


def _may_be_path(text: str) -> bool:
    """A lone string is taken for a path readily: an article is seldom one word."""
    return _fits_a_path(text) and bool(
        text == "-"
        or os.path.lexists(text)
        or _ONE_WORD.fullmatch(text)
        or _FILE_NAME.fullmatch(text)
        or _is_plainly_path(text)
    )


def _is_plainly_path(text: str) -> bool:
    """A file's name with its extension, or a name in a folder that is there."""
    if not _fits_a_path(text) or not re.search(r"\w|\*\.", text):
        return False
    folder = os.path.dirname(text)  # noqa: PTH120 (Path drops the slash of `articles/` and `./articles`)
    if _FILE_NAME.fullmatch(text) and (" " not in text or folder):
        return True
    is_in_folder = bool(folder.strip("/")) and os.path.lexists(os.path.expanduser(folder))  # noqa: PTH111
    return is_in_folder or (bool(folder or _FILE_NAME.fullmatch(text)) and os.path.lexists(text))


def _is_bare_name(text: str) -> bool:
    """A word that the working folder happens to hold."""
    return _fits_a_path(text) and text[0].isalnum() and os.path.lexists(text)
