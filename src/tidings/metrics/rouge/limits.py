"""Length limits, counted as ROUGE-1.5.5 counts them."""

import re
from collections.abc import Callable, Iterable
from typing import AnyStr

_ASCII_FIELD = re.compile(r"\S+", re.ASCII)


def first_words(
    lines: Iterable[AnyStr], limit: int, split: Callable[[AnyStr], list[AnyStr]]
) -> list[list[AnyStr]]:
    """The words of each line, up to `limit` in all."""
    kept = []
    for line in lines:
        kept.append(split(line)[:limit])
        limit -= len(kept[-1])
        if limit == 0:
            break
    return kept


def first_bytes(lines: Iterable[bytes], limit: int) -> list[bytes]:
    """The lines, up to `limit` bytes in all. Line breaks are free."""
    kept = []
    for line in lines:
        kept.append(line[:limit])
        limit -= len(kept[-1])
        if limit == 0:
            break
    return kept


def cut(text: str, words: int | None, size: int | None, ascii_spaces: bool) -> str:
    """A text's first `words` white-space-separated words, or its first `size` bytes of UTF-8."""
    if words:
        split = _ASCII_FIELD.findall if ascii_spaces or text.isascii() else str.split
        return "\n".join(map(" ".join, first_words(text.split("\n"), words, split)))
    lines = text.encode(errors="replace").split(b"\n")
    return b"\n".join(first_bytes(lines, size)).decode(errors="ignore") if size else text
