"""Pyramid scores (Nenkova and Passonneau, 2004) from the content units that people found in each text."""

import json
import math
from collections import Counter
from pathlib import Path

import numpy as np

from tidings.errors import InputError
from tidings.metrics.scores import Values
from tidings.metrics.settings import ScoreSettings
from tidings.metrics.texts import Texts
from tidings.text.decoding import decode

_RECORD = '{"text": "...", "units": ["...", "..."]}'


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _annotations(path: str) -> dict[str, set[str]]:
    """The units of each text in a file of JSON lines."""
    try:
        lines = decode(Path(path).read_bytes()).split("\n")
    except OSError as error:
        raise InputError(f"Cannot read pyramid's units from {path}: {error.strerror}.") from error
    annotations: dict[str, set[str]] = {"": set()}
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line.strip() or '{"text": "", "units": []}')
        except (ValueError, RecursionError):
            record = None
        match record:
            case {"text": str(text), "units": list(listed)}:
                units = {_plain(str(unit)) for unit in listed}
            case _:
                raise InputError(f"{path}, line {number}: write each line as {_RECORD}.")
        if annotations.setdefault(_plain(text), units) != units:
            raise InputError(f"{path}, line {number}: an earlier line gives this text other units. Keep one.")
    return annotations


def _units(texts: Texts, path: str | None) -> dict[str, set[str]]:
    """Each text's units: looked up in the file, or without one, the text's own lines."""
    if path:
        annotations = _annotations(path)
        if missing := [text for text in texts.summaries() if _plain(text) not in annotations]:
            raise InputError(f"{path} has no units for the text {missing[0][:60]!r}. Add a line {_RECORD}.")
        return {text: annotations[_plain(text)] for text in texts.summaries()}
    units = {text: set(map(_plain, text.splitlines())) - {""} for text in set(texts.summaries())}
    listed = {unit for text in texts.candidates for unit in units[text]}
    if listed and all(listed.isdisjoint(units[text]) for group in texts.references for text in group):
        raise InputError(
            "pyramid needs people's content units, and no line of a candidate is a line of a reference. "
            "Give each text as its units, one a line, or name a file: pyramid(units=FILE). "
            "For prose, use content or term-pyramid."
        )
    return units


def pyramid(texts: Texts, _: ScoreSettings, modified: bool, units: str | None) -> Values:
    """The weight of a candidate's units, over the most that so many units can weigh.

    A unit weighs the number of references that hold it. "So many" is the candidate's own count, with the
    units that no reference holds; for the modified score it is the references' mean count, rounded up.
    """
    held, values = _units(texts, units), []
    for candidate, references in zip(texts.candidates, texts.references, strict=True):
        weights = Counter(unit for text in references for unit in held[text])
        size = math.ceil(weights.total() / len(references)) if modified else len(held[candidate])
        ideal = sum(weight for _, weight in weights.most_common(size))
        values.append(sum(weights[unit] for unit in held[candidate]) / (ideal or 1))
    return Values(np.array(values))
