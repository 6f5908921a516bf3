"""FairSumm (Dash et al., 2019): sets of tweets, each with three people's extracts."""

from collections.abc import Sequence
from html import unescape
from pathlib import Path

from tidings.collection.events import Collection, Event, documents_of
from tidings.collection.plain_files import read_text
from tidings.errors import InputError

_SUMMARIES = "Test_Summaries"


def marks(path: Path) -> bool:
    return path.name == "input.txt" and (path.parent / _SUMMARIES).is_dir()


def read(folder: Path, files: Sequence[Path]) -> Collection:
    events, notes = [], []
    for source in filter(marks, files):
        # Some signs were garbled before the files were published, and are in no encoding.
        rows, text = [], read_text(source, "utf-8")
        for number, line in enumerate(text.split("\n"), 1):
            if len(fields := line.split("<||>", 2)) == 3:
                rows.append({"id": fields[0], "text": unescape(fields[2]).strip()})
            elif line.strip():
                raise InputError(f"{source}, line {number}: expected id<||>group<||>text.")
        if garbled := sum("\ufffd" in row["text"] for row in rows):
            notes.append(f"{source.parent.name}: {garbled:,} posts have unreadable bytes, shown as \ufffd.")
        extracts = [path for path in files if path.parent == source.parent / _SUMMARIES]
        references = {path.stem: unescape(read_text(path, "utf-8")).strip() for path in extracts}
        events.append(Event(source.parent.name, documents_of(rows, "post"), references, language="en"))
    return Collection("FairSumm", events, path=folder, notes=tuple(notes))
