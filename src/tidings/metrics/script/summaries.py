"""A summary's file, as the script reads it: bytes, with its own ways of cutting them."""

import re

from tidings.errors import InputError, unknown
from tidings.metrics.rouge.limits import first_bytes, first_words
from tidings.metrics.script.configuration import read_bytes

# A SEE sentence that is not closed runs to the end of its line, and keeps the line break.
_SENTENCES = {
    "SPL": re.compile(rb"^(.+)", re.MULTILINE),
    "SEE": re.compile(
        rb'^<a (?:size="\d+" )?name="\d+">\[\d+\]</a>[^\S\n]+<a href="#\d+" id=\d+>([^<\n]+\n?|\n)',
        re.MULTILINE,
    ),
    "ISI": re.compile(rb'^<S SNTNO="[0-9a-z,]+">([^<\n]+)</S>', re.MULTILINE),
}


def read_sentences(path: str, format: str) -> list[bytes]:
    if format.upper() == "SIMPLE":
        raise InputError(f"{path} is SIMPLE, which holds Basic Elements. Give -3, without -n, -w or -2.")
    if format.upper() not in _SENTENCES:
        raise unknown("input format", format, [*_SENTENCES, "SIMPLE"])
    return _SENTENCES[format.upper()].findall(read_bytes(path))


def split_fields(line: bytes) -> list[bytes]:
    """White space at the start of a line uses up a word."""
    fields = line.split()
    return [b"", *fields] if fields and line[:1].isspace() else fields


def _overlong(lines: list[bytes], limit: int) -> list[bytes]:
    """What L and W align under -b: the limit applies to each line, and the first to reach it is the last."""
    last = next((place for place, line in enumerate(lines) if len(line) >= limit), len(lines))
    return [line[:limit] for line in lines[: last + 1]]


def as_texts(lines: list[bytes], words: int, size: int) -> list[str]:
    """The text to count; under a limit in bytes, also the text to align."""
    if size:
        views = [first_bytes(lines, size), _overlong(lines, size)]
    else:
        views = [list(map(b" ".join, first_words(lines, words, split_fields))) if words else lines]
    return [b"\n".join(view).decode(errors="replace") for view in views]
