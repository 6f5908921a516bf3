"""Candidates and their references, from files of lines, tables or folders."""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from tidings.collection.plain_files import file_text, plain_text, summary_text, visible
from tidings.errors import InputError
from tidings.evaluation.pairs.aligning import Columns, Pairs, pair_up

_TABLE_NAME = re.compile(
    r"\.(jsonl?|ndjson|[ct]sv|xlsx?|ods|parquet)(\.(gz|bz2|xz|zst|zip))?$", re.IGNORECASE
)
_UNNAMED = Columns()


def _read_text(path: Path) -> str:
    return plain_text(sys.stdin.buffer.read(), "Standard input") if str(path) == "-" else file_text(path)


def _read_summary(path: Path) -> str:
    return _read_text(path) if str(path) == "-" else summary_text(path)


def _from_folders(candidates: Path, references: Sequence[Path]) -> Pairs:
    """`a.txt` goes with `a.txt`, `a.1.txt`, `a.B.md`, or the files of a folder `a`."""
    files = visible(candidates)
    stems = [file.stem for file in files]
    rows = {stem: row for row, stem in enumerate(stems)}
    if len(rows) < len(files):
        rows = {}
    rows |= {file.name: row for row, file in enumerate(files)}
    groups: list[list[Path]] = [[] for _ in files]
    for folder in references:
        if not folder.is_dir():
            raise InputError(f"Cannot read the folder {folder}. With a folder of candidates, name folders.")
        entries, strays, served = visible(folder), [], set()
        for entry in entries:
            name = entry.name
            while name and name not in rows:
                name = name.rpartition(".")[0]
            if name:
                groups[rows[name]] += visible(entry) if entry.is_dir() else [entry]
                served.add(rows[name])
            else:
                strays.append(entry)
        if unmatched := [file for row, file in enumerate(files) if row not in served] + strays:
            raise InputError(
                f"{candidates} has {len(files):,} files and {folder} has {len(entries):,}. "
                f"{len(unmatched):,} have no match by name, such as {unmatched[0]}. "
                "For a.txt, name the references a.txt, or a.1.txt, a.2.txt and so on."
            )
    texts = [list(map(summary_text, group)) for group in groups]
    return Pairs(list(map(summary_text, files)), texts, [file.name for file in files])


def _is_json(text: str) -> bool:
    """Whatever the file's name: records, or a JSON list or string on every line."""
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        return True
    try:
        lines = text.rstrip().split("\n")
        return all(line[:1] in ('"', "[") and isinstance(json.loads(line), str | list) for line in lines)
    except (ValueError, RecursionError):
        return False


def read_side(path: Path, role: str, named: Columns = _UNNAMED) -> Pairs:
    """One file's texts. The `role` is candidate, reference or both."""
    is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson")
    text = None if _TABLE_NAME.search(path.name) and not is_json else _read_text(path)
    if text is None or is_json or _is_json(text):
        from tidings.evaluation.pairs.tables import read_columns

        return read_columns(path, role, text, named)
    if role == "both":
        raise InputError(f"Name the references after {path}, or give one table with both columns.")
    lines = text.removesuffix("\n").split("\n") if text else []
    return Pairs(lines, [[line] for line in lines], are_lines=True)


def read_pairs(
    candidates: Path, references: Sequence[Path], whole: bool = False, named: Columns = _UNNAMED
) -> Pairs:
    """With `whole`, each file is one summary. Without references, one table holds both sides."""
    if list(map(str, [candidates, *references])).count("-") > 1:
        raise InputError("Standard input can be read only once. Name the other files.")
    if candidates.is_dir():
        if not references:
            raise InputError(f"Name the folder of references after {candidates}.")
        return _from_folders(candidates, references)
    if whole:
        return Pairs([_read_summary(candidates)], [list(map(_read_summary, references))], [str(candidates)])
    if not references:
        return read_side(candidates, "both", named)
    sides = [read_side(path, "reference", named) for path in references]
    return pair_up([read_side(candidates, "candidate", named), *sides], [candidates, *references])
