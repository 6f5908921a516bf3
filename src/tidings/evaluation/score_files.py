"""Candidates and their references, from files of lines, tables or folders."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tidings.errors import InputError
from tidings.text.decoding import decode

_TABLE_SUFFIXES = {".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx", ".ods", ".parquet"}
_LITTER = {"thumbs.db", "desktop.ini", "__macosx"}
_LINE_BREAK = re.compile(r"\r*\n")


@dataclass(frozen=True)
class Pairs:
    """The arguments of `score`."""

    candidates: list[str]
    references: list[list[str]]
    names: list[str] | None = None
    sources: list[str] | None = None


def _read_text(path: Path) -> str:
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    text = decode(data, str(path)).removeprefix("\ufeff")
    return _LINE_BREAK.sub("\n", text) if "\n" in text else text.replace("\r", "\n")


def _listed(folder: Path) -> list[Path]:
    try:
        return sorted(
            path for path in folder.iterdir() if path.name[0] != "." and path.name.lower() not in _LITTER
        )
    except OSError as error:
        raise InputError(f"Cannot read the folder {folder}: {error.strerror}. Check the path.") from error


def _from_folders(candidates: Path, references: Sequence[Path]) -> Pairs:
    """`a.txt` goes with `a.txt`, `a.1.txt`, `a.B.md`, or the files of a folder `a`."""
    files = _listed(candidates)
    stems = [file.stem for file in files]
    rows = {stem: row for row, stem in enumerate(stems)}
    if len(rows) < len(files):
        rows = {}
    rows |= {file.name: row for row, file in enumerate(files)}
    groups: list[list[Path]] = [[] for _ in files]
    for folder in references:
        entries, strays, served = _listed(folder), [], set()
        for entry in entries:
            name = entry.name
            while name and name not in rows:
                name = name.rpartition(".")[0]
            if name:
                groups[rows[name]] += _listed(entry) if entry.is_dir() else [entry]
                served.add(rows[name])
            else:
                strays.append(entry)
        if unmatched := [file for row, file in enumerate(files) if row not in served] + strays:
            raise InputError(
                f"{candidates} has {len(files):,} files and {folder} has {len(entries):,}; {len(unmatched):,} "
                f"have no match by name, such as {unmatched[0]}. For a.txt, name the references a.txt, or "
                "a.1.txt, a.2.txt and so on."
            )
    texts = [list(map(_read_text, group)) for group in groups]
    return Pairs(list(map(_read_text, files)), texts, [file.name for file in files])


def _read_side(path: Path, role: str) -> Pairs:
    """One file's texts. As `role` says, they are candidates, references, or both."""
    lines = None
    if not _TABLE_SUFFIXES.intersection(
        suffix.lower() for suffix in path.suffixes[-2:] if path.suffix != ".txt"
    ):
        text = _read_text(path)
        lines = text.removesuffix("\n").split("\n") if text else []
        if not text.lstrip().startswith('{"'):
            if role == "both":
                raise InputError(f"Name the references after {path}, or give one table with both columns.")
            return Pairs(lines, [[line] for line in lines])
    from tidings.evaluation.score_tables import read_columns

    return Pairs(*read_columns(path, role, lines))


def _aligned(ours: Pairs, theirs: Pairs, candidates: Path, reference: Path) -> list[list[str]]:
    """The references of each candidate: by id where both files have ids, and otherwise by place."""
    counts = (
        f"{candidates} has {len(ours.candidates):,} summaries and {reference} has {len(theirs.references):,}"
    )
    if ours.names is None or theirs.names is None:
        if len(ours.candidates) != len(theirs.references):
            raise InputError(
                f"{counts}. They must match line for line. If each file is one summary, give --whole."
            )
        return theirs.references
    if ours.names == theirs.names:
        return theirs.references
    by_id: dict[str, list[str]] = {}
    for name, group in zip(theirs.names, theirs.references, strict=True):
        by_id.setdefault(name, []).extend(group)
    if unmatched := sorted(by_id.keys() ^ set(ours.names)):
        raise InputError(
            f"{counts}; {len(unmatched):,} ids are in only one, such as {unmatched[0]!r}. Match them."
        )
    return [by_id[name] for name in ours.names]


def _drop_blank_ends(sides: list[Pairs]) -> None:
    """Blank lines at the end of a file are no summaries, unless another file has text there."""
    filled = [row for side in sides for row, text in enumerate(side.candidates, 1) if text.strip()]
    for side in sides:
        if side.names is None and len(side.candidates) == len(side.references):
            del side.candidates[max(filled, default=0) :], side.references[max(filled, default=0) :]


def read_pairs(candidates: Path, references: Sequence[Path], whole: bool = False) -> Pairs:
    """With `whole`, each file is one summary. Without references, one table holds both sides."""
    if list(map(str, [candidates, *references])).count("-") > 1:
        raise InputError("Standard input can be read only once. Name the other files.")
    if candidates.is_dir():
        if not references:
            raise InputError(f"Name the folder of references after {candidates}.")
        return _from_folders(candidates, references)
    if whole:
        return Pairs([_read_text(candidates)], [list(map(_read_text, references))], [str(candidates)])
    if not references:
        return _read_side(candidates, "both")
    ours, *others = sides = [
        _read_side(candidates, "candidate"),
        *(_read_side(path, "reference") for path in references),
    ]
    _drop_blank_ends(sides)
    groups = [
        _aligned(ours, theirs, candidates, path) for theirs, path in zip(others, references, strict=True)
    ]
    joined = [[text for group in row for text in group] for row in zip(*groups, strict=True)]
    return Pairs(ours.candidates, joined, ours.names, ours.sources)
