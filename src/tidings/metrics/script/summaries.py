"""A summary's file as the script reads it: sentences, cut in its own ways; or Basic Elements."""

import re

from tidings.errors import InputError, unknown
from tidings.metrics.rouge.stems import english_stem
from tidings.metrics.script.configuration import read_bytes
from tidings.metrics.settings import ScoreSettings, up_to

# A SEE sentence that is not closed runs to the end of its line, and keeps the line break.
_SENTENCES = {
    "SPL": rb"^(.+)",
    "SEE": rb'^<a (?:size="\d+" )?name="\d+">\[\d+\]</a>[^\S\n]+<a href="#\d+" id=\d+>([^<\n]+\n?|\n)',
    "ISI": rb'^<S SNTNO="[0-9a-z,]+">([^<\n]+)</S>',
}
_COMPARED_FIELDS = {"H": 1, "HM": 2, "HM1": 2, "HMR": 3, "HMR1": 3, "HMR2": 3}  # by the mode of -3


def _words(line: bytes) -> list[bytes]:
    """White space at the start of a line uses up a word."""
    words = line.split()
    return [b"", *words] if words and line[:1].isspace() else words


def read_sentences(path: str, format: str, settings: ScoreSettings, to_align: bool = False) -> str:
    """The text, cut to its limit.

    For the text that L and W align, a limit in bytes applies to each line, and the first to reach it is last.
    """
    if format.upper() == "SIMPLE":
        raise InputError(f"{path} is SIMPLE, which holds Basic Elements. Give -3, without -n, -w or -2.")
    if format.upper() not in _SENTENCES:
        raise unknown("input format", format, [*_SENTENCES, "SIMPLE"])
    lines = re.findall(_SENTENCES[format.upper()], read_bytes(path), re.MULTILINE)
    if settings.words:
        lines = list(map(b" ".join, up_to(settings.words, map(_words, lines))))
    elif settings.bytes and to_align:
        last = next((place for place, line in enumerate(lines) if len(line) >= settings.bytes), len(lines))
        lines = [line[: settings.bytes] for line in lines[: last + 1]]
    elif settings.bytes:
        lines = list(up_to(settings.bytes, lines))
    return b"\n".join(lines).decode(errors="replace")


def _stemmed(phrase: bytes, stem: bool | str) -> bytes:
    """The script stems bytes, and Latin-1 has a character for each."""
    if not stem or len(phrase) <= 3:
        return phrase
    return b" ".join(english_stem(word.decode("latin-1"), stem).encode("latin-1") for word in _words(phrase))


def read_elements(path: str, format: str, mode: str, stem: bool | str) -> str:
    """The `head|modifier|relation` lines (Hovy et al. 2005) that count in this mode, each as one word."""
    if format.upper() not in ("SIMPLE", "ISI"):
        raise InputError(f"-3 needs files in the SIMPLE format, but {path} is {format}.")
    content, units = read_bytes(path).lower(), []
    if format.upper() == "ISI" or mode not in _COMPARED_FIELDS or not content:
        return ""
    for number, line in enumerate(content.removesuffix(b"\n").split(b"\n"), 1):
        if len(fields := line.rstrip(b"|").split(b"|")) != 3:
            raise InputError(f"{path}, line {number}: write head|modifier|relation, with nil for none.")
        element = [_stemmed(fields[0], stem), _stemmed(fields[1], stem), fields[2]]
        # H takes elements that lack a modifier. Other modes need one, stemmed or as written, or a relation.
        needed = {"H": element[1], "HM": element[1], "HMR1": fields[1], "HMR": fields[2]}.get(mode)
        if (needed == b"nil") == (mode == "H"):
            units.append("x" + b"|".join(element[: _COMPARED_FIELDS[mode]]).hex())
    return " ".join(units)
