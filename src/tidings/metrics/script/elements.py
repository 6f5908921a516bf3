"""Basic Elements (Hovy et al. 2005) from SIMPLE files: a `head|modifier|relation` on each line."""

from collections.abc import Callable

from tidings.errors import InputError
from tidings.metrics.rouge.stems import english_stem
from tidings.metrics.script.configuration import read_bytes
from tidings.metrics.script.summaries import split_fields

_NIL = b"nil"
# How many fields of an element are compared, and which elements count, given the fields as they are
# compared and as they were written.
_MODES: dict[str, tuple[int, Callable[[list[bytes], list[bytes]], bool]]] = {
    "H": (1, lambda element, _: element[1] == _NIL),
    "HM": (2, lambda element, _: element[1] != _NIL),
    "HMR": (3, lambda element, _: element[2] != _NIL),
    "HM1": (2, lambda *_: True),
    "HMR1": (3, lambda _, written: written[1] != _NIL),
    "HMR2": (3, lambda *_: True),
}


def _stem_words(phrase: bytes, stem: bool | str) -> bytes:
    """The script stems bytes, and Latin-1 has a character for each."""
    if not stem or len(phrase) <= 3:
        return phrase
    return " ".join(english_stem(word.decode("latin-1"), stem) for word in split_fields(phrase)).encode(
        "latin-1"
    )


def read_elements(path: str, format: str, mode: str, stem: bool | str) -> str:
    """The elements that count in this mode, each spelled as one word."""
    if format.upper() not in ("SIMPLE", "ISI"):
        raise InputError(f"-3 needs files in the SIMPLE format, but {path} is {format}.")
    content = read_bytes(path).lower()
    if format.upper() == "ISI" or mode not in _MODES or not content:
        return ""
    compared, counts = _MODES[mode]
    units = []
    for number, line in enumerate(content.removesuffix(b"\n").split(b"\n"), 1):
        fields = line.rstrip(b"|").split(b"|")
        if len(fields) != 3:
            raise InputError(f"{path}, line {number}: write head|modifier|relation, with nil for none.")
        element = [_stem_words(fields[0], stem), _stem_words(fields[1], stem), fields[2]]
        if counts(element, fields):
            units.append("x" + b"|".join(element[:compared]).hex())
    return " ".join(units)
