"""Pyramid scores (Nenkova and Passonneau, 2004) from the content units that people found in each text."""

import json
import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tidings.errors import InputError
from tidings.metrics.values import Batch, Values
from tidings.text.decoding import decode

_RECORD = '{"text": "...", "units": ["...", "..."]}'


def pyramid_score(found: Collection[str], references: Sequence[Collection[str]], modified: bool) -> float:
    """The weight of the units found, over the most that so many units can weigh.

    A unit weighs the number of references that hold it. "So many" is the candidate's own count, with the
    units that no reference holds; for the modified score it is the references' mean count, rounded up.
    """
    weights = Counter(unit for units in references for unit in set(units))
    size = math.ceil(weights.total() / len(references)) if modified else len(set(found))
    ideal = sum(weight for _, weight in weights.most_common(size))
    return sum(weights[unit] for unit in set(found)) / ideal if ideal else 0.0


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _annotations(path: str) -> dict[str, set[str]]:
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


def pyramid(batch: Batch, settings: Mapping[str, Any]) -> Values:
    """Texts are looked up in the file of `units`. Without one, each text is a list of units, one a line."""
    references = dict.fromkeys(text for each in batch.references for text in each)
    texts = [*batch.candidates, *references]
    if path := settings["units"]:
        annotations = _annotations(path)
        if missing := next((text for text in texts if _plain(text) not in annotations), None):
            raise InputError(f"{path} has no units for the text {missing[:60]!r}. Add a line {_RECORD}.")
        units = {text: annotations[_plain(text)] for text in texts}
    else:
        units = {text: set(map(_plain, text.splitlines())) - {""} for text in texts}
        listed = {unit for text in batch.candidates for unit in units[text]}
        if listed and all(listed.isdisjoint(units[text]) for text in references):
            raise InputError(
                "pyramid needs people's content units, and no line of a candidate is a line of a reference. "
                "Give each text as its units, one a line, or name a file: pyramid(units=FILE). "
                "For prose, use content or term-pyramid."
            )
    rows = zip(batch.candidates, batch.references, strict=True)
    modified = settings["modified"]
    return Values(
        np.array([pyramid_score(units[own], [units[text] for text in each], modified) for own, each in rows])
    )
