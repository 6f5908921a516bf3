"""A file or a folder that the desk watches: what has been added to it since the last look."""

import io
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from tidings.documents import Documents
from tidings.errors import InputError
from tidings.readers.paths import list_files
from tidings.readers.reader import read

_QUIET = 30  # seconds without a write, after which a table's last line is taken to be whole


def _stamp(file: Path) -> tuple[int, int, bool]:
    """Its size and time, and whether it is whole. Half a table's last row could give "1" for "120 dead"."""
    status, is_whole = file.stat(), True
    is_growing = status.st_size and 0 <= time.time() - status.st_mtime < _QUIET
    if is_growing and file.suffix.lower() in (".csv", ".tsv"):
        with file.open("rb") as opened:
            opened.seek(status.st_size - 1)
            is_whole = opened.read(1) in (b"\n", b"\r", b"\0")  # the last as in UTF-16
    return status.st_size, status.st_mtime_ns, is_whole


@dataclass
class WatchedPath:
    path: Path
    state: Path
    reading: Mapping[str, Any]
    unreadable: dict[Path, str] = field(default_factory=dict)
    _stamps: Mapping[Path, object] = field(default_factory=dict)  # of each file, when it was last read

    def changes(self) -> Iterator[Documents]:
        """The documents of the files that are new or have changed. One that cannot be read stops no other."""
        stamps = {file: _stamp(file) for file in self._files()}
        changed = {file: stamp[-1] for file, stamp in stamps.items() if self._stamps.get(file) != stamp}
        unchanged = stamps.keys() - changed
        self.unreadable = {file: why for file, why in self.unreadable.items() if file in unchanged}
        yield from self._read([file for file, is_whole in changed.items() if is_whole])
        for file in (file for file, is_whole in changed.items() if not is_whole):
            # Its first row may not be there yet. If it stays unreadable, that is reported once it is quiet.
            with suppress(InputError):
                yield read_bytes(file.name, file.read_bytes().rpartition(b"\n")[0] + b"\n", self.reading)
        self._stamps = stamps

    def _files(self) -> list[Path]:
        if self.path.is_dir() and all(each.name.startswith(".") for each in self.path.iterdir()):
            return []
        # The state may lie in the folder, and merely closing it would drop this process's locks on it.
        own = (state := self.state.resolve(), state.with_name(f"{state.name}-journal"))
        return [file for file in list_files([self.path]) if file.resolve() not in own]

    def _read(self, files: list[Path]) -> Iterator[Documents]:
        """Read files together, which is quickest. After a failure, halve them until the bad one is alone."""
        try:
            yield from [read(files, **self.reading)] if files else ()
        except InputError as error:
            if len(files) == 1:
                self.unreadable[files[0]] = str(error)
                return
            yield from self._read(files[: len(files) // 2])
            yield from self._read(files[len(files) // 2 :])


def read_bytes(name: str, content: bytes, reading: Mapping[str, Any]) -> Documents:
    file = io.BytesIO(content)
    file.name = PurePath(name).name or "file"  # its extension helps to tell its format
    return read(file, **reading)
