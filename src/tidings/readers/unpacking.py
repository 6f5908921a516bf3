"""Opening files and archives, within the limits on how far they may expand."""

import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from pathlib import Path, PurePath
from typing import IO, Any

from tidings.errors import InputError
from tidings.readers import limits
from tidings.readers.paths import STANDARD_INPUT, is_litter
from tidings.readers.sources import Source

ZIP = b"PK\x03\x04"
_PACKED = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh\d1AY)|(?P<lzma>\xfd7zXZ)|(?P<zstd>\(\xb5/\xfd|.\*M\x18)"
)
_OFFICE_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml", "[Content_Types].xml"}


def open_sources(file: Path | IO[Any], encoding: str | None = None) -> Iterator[Source]:
    """The file, or each file in it if it is an archive."""
    if file == STANDARD_INPUT and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("Nothing is piped to standard input. Pipe a file in, or name one.")
    name = (
        "standard input" if file == STANDARD_INPUT else str(file if isinstance(file, Path) else "the stream")
    )
    with _explaining(name), _opened(file) as stream:
        yield from _unpacked(Source(name, _chunks(stream, name), encoding), _Budget(name), 0)


@contextmanager
def opened_zip(data: bytes, name: str) -> Iterator[Any]:
    import zipfile

    with _explaining(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        yield archive


def _opened(file: Path | IO[Any]) -> AbstractContextManager[IO[bytes]]:
    if isinstance(file, Path):
        return nullcontext(sys.stdin.buffer) if file == STANDARD_INPUT else file.open("rb")
    content = file.read()
    return io.BytesIO(content.encode("utf-8", "replace") if isinstance(content, str) else content)


@contextmanager
def _explaining(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each decompressor has errors of its own
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Cannot read {name}: {error.strerror}. Check the path.") from error
        raise InputError(f"{name} is damaged or incomplete ({error}). Get a new copy of it.") from error


def _chunks(stream: Any, name: str) -> Iterator[bytes]:
    """Blocks of one size; only the last is shorter."""
    with _explaining(name):
        while chunk := stream.read(limits.BLOCK_BYTES):
            yield chunk


class _Budget:
    """How far a compressed file may expand, given how much of it has been read."""

    def __init__(self, name: str) -> None:
        self.name, self.packed, self.unpacked, self.lines = name, 0, 0, 0

    def check(self, size: int) -> None:
        if size > (limit := max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * self.packed)):
            raise limits.too_large(f"The content of {self.name}", limit, "If you trust it, unpack it first.")
        if self.lines > (limit := max(limits.UNPACKED_LINES, limits.LINES_A_BYTE * self.packed)):
            raise limits.LimitError(
                f"The content of {self.name} has over {limit:,} lines. If you trust it, unpack it first."
            )

    def metered(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """Chunks that expand out of proportion wait, packed small, so that a bomb is never parsed."""
        waiting: list[bytes] = []
        for chunk in chunks:
            self.unpacked += len(chunk)
            self.lines += chunk.count(b"\n") or chunk.count(b"\r")
            self.check(self.unpacked)
            if (
                self.unpacked > limits.UNPACKED_RATIO * self.packed
                or self.lines > limits.LINES_A_BYTE * self.packed
            ):
                waiting.append(zlib.compress(chunk, 1))
            else:
                yield from map(zlib.decompress, waiting)
                waiting.clear()
                yield chunk
        yield from map(zlib.decompress, waiting)


class _Joined(io.RawIOBase):
    """Chunks as a file, for a decompressor to read. What it takes is credited to the budget, if any."""

    def __init__(self, chunks: Iterator[bytes], budget: _Budget | None) -> None:
        self.chunks, self.budget, self.current = chunks, budget, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not (size := self.current.readinto(buffer)):
            self.current = io.BytesIO(next(self.chunks, b""))
            size = self.current.readinto(buffer)
        if self.budget:
            self.budget.packed += size
        return size


def _unpacked(source: Source, budget: _Budget, depth: int) -> Iterator[Source]:
    name = source.name
    if depth > limits.ARCHIVE_DEPTH:
        raise limits.LimitError(f"{name} is packed more than {limits.ARCHIVE_DEPTH} times. Unpack it first.")
    if found := _PACKED.match(source.head):
        stream = _decompressor(str(found.lastgroup), _Joined(source.chunks, None if depth else budget))
        yield from _unpacked(
            Source(name, budget.metered(_chunks(stream, name)), source.encoding), budget, depth + 1
        )
    elif source.head.startswith(ZIP):
        yield from _members(source, budget, depth)
    else:
        yield source


def _decompressor(kind: str, packed: _Joined) -> Any:
    if kind != "zstd":
        return import_module(kind).open(packed)
    zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    return zstd.open(
        packed, options={zstd.DecompressionParameter.window_log_max: 31}
    )  # as Reddit's dumps need


def _members(archive: Source, budget: _Budget, depth: int) -> Iterator[Source]:
    data = archive.data()
    budget.packed += 0 if depth else len(data)
    with opened_zip(data, archive.name) as opened:
        budget.check(budget.unpacked + sum(member.file_size for member in opened.infolist()))
        if "word/document.xml" in opened.namelist():
            raise InputError(f"{archive.name} is a Word document. Save it as plain text.")
        if _OFFICE_PARTS & set(opened.namelist()):
            yield Source(archive.name, iter([data]))
            return
        for member in sorted(opened.infolist(), key=lambda member: member.filename):
            if not member.is_dir() and not any(map(is_litter, PurePath(member.filename).parts)):
                name = f"{archive.name}/{member.filename}"
                chunks = budget.metered(_chunks(opened.open(member), name))
                for source in _unpacked(Source(name, chunks, archive.encoding), budget, depth + 1):
                    source.is_member = True
                    yield source
