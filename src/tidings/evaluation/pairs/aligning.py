"""Pairing the candidates of one file with the references of others."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from tidings.errors import InputError


@dataclass(frozen=True)
class Pairs:
    """The arguments of `score`, or as much of them as one file holds."""

    candidates: list[str]
    references: list[list[str]]
    names: list[str] | None = None
    are_lines: bool = False
    notes: tuple[str, ...] = ()  # which columns were read, and how the rows were paired


class Columns(NamedTuple):
    """A table's columns of candidates and references, where the user names them."""

    candidate: str | None = None
    references: tuple[str, ...] = ()


def _without_blank_ends(sides: list[Pairs]) -> list[Pairs]:
    """Blank lines at the end of a file are no summaries, unless another file has one there."""
    size = max(
        max((row for row, line in enumerate(side.candidates, 1) if line.strip()), default=0)
        if side.are_lines
        else max(len(side.candidates), len(side.references))
        for side in sides
    )
    return [
        Pairs(side.candidates[:size], side.references[:size]) if side.are_lines else side for side in sides
    ]


def _aligned(ours: Pairs, theirs: Pairs, candidates: Path, reference: Path) -> list[list[str]]:
    """The references of each candidate: by id where both files have ids, and otherwise by place."""
    counts = (
        f"{candidates} has {len(ours.candidates):,} summaries and {reference} has {len(theirs.references):,}"
    )
    if ours.names is None or theirs.names is None or ours.names == theirs.names:
        if len(ours.candidates) != len(theirs.references):
            raise InputError(
                f"{counts}. They must match line for line. If each file is one summary, give --whole."
            )
        return theirs.references
    by_id: dict[str, list[str]] = {}
    for name, group in zip(theirs.names, theirs.references, strict=True):
        by_id.setdefault(name, []).extend(group)
    if unmatched := sorted(by_id.keys() ^ set(ours.names)):
        raise InputError(
            f"{counts}. Some ids are in only one, such as {unmatched[0]!r}. Give both the same ids."
        )
    return [by_id[name] for name in ours.names]


def pair_up(sides: list[Pairs], paths: list[Path]) -> Pairs:
    """The first file's candidates, each with its references from all the other files."""
    ours, *others = _without_blank_ends(sides)
    groups = [_aligned(ours, theirs, paths[0], path) for theirs, path in zip(others, paths[1:], strict=True)]
    notes = [note for side in sides for note in side.notes]
    if notes:
        by_id = all(side.names is not None for side in sides)
        notes.append("Paired by id." if by_id else "Paired by order where a file has no id column.")
    references = [[text for group in row for text in group] for row in zip(*groups, strict=True)]
    return replace(ours, references=references, notes=tuple(notes))
