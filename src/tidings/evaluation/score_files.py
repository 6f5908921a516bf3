"""Candidates and their references, from files of lines, tables or folders."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from tidings.errors import InputError
from tidings.evaluation.score_pairs import Pairs, pair_up
from tidings.text.decoding import decode

_TABLE_NAME = re.compile(
    r"\.(jsonl?|ndjson|[ct]sv|xlsx?|ods|parquet)(\.(gz|bz2|xz|zst|zip))?$", re.IGNORECASE
)
_LITTER = {"thumbs.db", "desktop.ini", "__macosx"}
_LINE_BREAK = re.compile(r"\r*\n")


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
                f"{candidates} has {len(files):,} files and {folder} has {len(entries):,}. "
                f"{len(unmatched):,} have no match by name, such as {unmatched[0]}. "
                "For a.txt, name the references a.txt, or a.1.txt, a.2.txt and so on."
            )
    texts = [list(map(_read_text, group)) for group in groups]
    return Pairs(list(map(_read_text, files)), texts, [file.name for file in files])


def _read_side(path: Path, role: str) -> Pairs:
    """One file's texts. As `role` says, they are candidates, references, or both."""
    is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson")
    text = None if _TABLE_NAME.search(path.name) and not is_json else _read_text(path)
    if text is None or is_json or text.lstrip().startswith('{"'):
        from tidings.evaluation.score_tables import read_columns

        return read_columns(path, role, text)
    if role == "both":
        raise InputError(f"Name the references after {path}, or give one table with both columns.")
    lines = text.removesuffix("\n").split("\n") if text else []
    return Pairs(lines, [[line] for line in lines], are_lines=True)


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
    sides = [_read_side(candidates, "candidate"), *(_read_side(path, "reference") for path in references)]
    return pair_up(sides, [candidates, *references])
