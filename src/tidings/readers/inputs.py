"""What a caller gives to `read`: which strings are paths, and what sort of input each item is."""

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
_FITS_A_PATH = re.compile("[^\n\0]{1,1000}")
_ONE_WORD = re.compile(r"-|(?=.*[A-Za-z0-9])[!-~]+|\S*[/\\]\S*")
_SORTS = {os.PathLike: "path", Address: "address", Documents: "documents", Mapping: "record"}


def items(source: Any) -> list[Any]:
    """The inputs in a source, with each string that names a file made a `Path`.

    The strings of a list are all paths or all posts, so that no post can open a file by what it says.
    """
    if isinstance(source, str):
        # A lone string is taken for a path readily: an article is seldom one word.
        tests = (os.path.lexists, _ONE_WORD.fullmatch, _FILE_NAME.fullmatch, _is_plainly_path)
        is_path = _FITS_A_PATH.fullmatch(source) and any(test(source) for test in tests)
        return [Path(source) if is_path else source]
    listed = list(_flattened(source))
    texts = [item for item in listed if isinstance(item, str)]
    may_be_paths = all(_is_plainly_path(text) or _is_bare_name(text) for text in texts)
    if may_be_paths and any(map(_is_plainly_path, texts)):
        return [Path(item) if isinstance(item, str) else item for item in listed]
    for text in texts[:100]:
        if os.path.lexists(text) and (_is_bare_name(text) or _is_plainly_path(text)):
            message = f"{text!r} is read as a post. To read that file or folder, give it as a pathlib.Path."
            warnings.warn(message, TidingsWarning, 3)
    return listed


def sort_of(item: Any) -> str | None:
    """What kind of input an item is; None for a list, and for anything that cannot be read."""
    if isinstance(item, str) or item is None or isinstance(item, float) or type(item).__name__ == "NAType":
        return "text"  # or what pandas has for a missing one
    for kind, sort in _SORTS.items():
        if isinstance(item, kind):
            return sort
    if is_frame(item):
        return "frame"
    if hasattr(item, "report") and hasattr(item, "to_dict"):  # a brief, an update or a timeline
        return "record"
    return "stream" if hasattr(item, "read") else None


def _flattened(source: Any) -> Iterator[Any]:
    if sort_of(source) not in (None, "text"):
        yield source
    elif isinstance(source, bytes) or not isinstance(source, Iterable):
        kind = type(source).__name__
        raise UsageError(f"Cannot read {kind!r}. Give a path, a text, dicts, a frame, or a list of those.")
    else:
        for item in sorted(source, key=str) if isinstance(source, set | frozenset) else source:
            if sort_of(item):
                yield item
            elif hasattr(item, "_asdict"):  # a named tuple
                yield item._asdict()
            elif isinstance(item, tuple) and len(item) > 1:
                raise UsageError(f"The row {item!r:.60} has no column names. Give each row as a dict.")
            else:
                yield from _flattened(item)


def _is_plainly_path(text: str) -> bool:
    """Whether a string is a file's name with its extension, or a name in a folder that exists."""
    if not _FITS_A_PATH.fullmatch(text) or not re.search(r"\w|\*\.", text):
        return False
    folder = os.path.dirname(text)  # noqa: PTH120 (Path drops the slash of `articles/` and `./articles`)
    if _FILE_NAME.fullmatch(text) and (" " not in text or folder):
        return True
    is_in_folder = bool(folder.strip("/")) and os.path.lexists(os.path.expanduser(folder))  # noqa: PTH111
    return is_in_folder or (bool(folder or _FILE_NAME.fullmatch(text)) and os.path.lexists(text))


def _is_bare_name(text: str) -> bool:
    """Whether a string is a word that happens to name something in the working folder."""
    return bool(_FITS_A_PATH.fullmatch(text)) and text[0].isalnum() and os.path.lexists(text)
