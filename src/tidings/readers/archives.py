"""Opening files and archives, within the limits on how far they may expand."""

import io
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from pathlib import Path, PurePath
from typing import IO, Any

from tidings.errors import InputError
from tidings.readers import limits
from tidings.readers.paths import STANDARD_INPUT, is_litter, without_assets
from tidings.readers.sources import Source

ZIP = b"PK\x03\x04"
_PACKED = re.compile(
    rb"(?P<zip>PK\x03\x04)|(?P<gzip>\x1f\x8b)|(?P<bz2>BZh\d1AY)|(?P<lzma>\xfd7zXZ)|(?P<zstd>\(\xb5/\xfd|.\*M\x18)"
)
_OFFICE_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml", "word/document.xml"}


def open_sources(
    file: Path | IO[Any], encoding: str | None = None, name: str = "the stream"
) -> Iterator[Source]:
    """The file, or each file in it if it is an archive."""
    name = str(file) if isinstance(file, Path) else name
    name = "standard input" if file == STANDARD_INPUT else name
    with explaining(name), _opened(file) as stream:
        for source in _unpacked(name, stream, None, 0):
            source.encoding = encoding
            yield source


@contextmanager
def opened_zip(stream: IO[bytes], name: str) -> Iterator[Any]:
    import zipfile

    with explaining(name), zipfile.ZipFile(stream) as archive:
        yield archive


@contextmanager
def explaining(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each library has errors of its own
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Cannot read {name}: {error.strerror}. Check the path.") from error
        raise InputError(f"{name} is damaged or incomplete ({error}). Get a new copy of it.") from error


def _opened(file: Path | IO[Any]) -> AbstractContextManager[IO[bytes]]:
    if file == STANDARD_INPUT and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("Nothing is piped to standard input. Pipe a file in, or name one.")
    if isinstance(file, Path):
        return nullcontext(sys.stdin.buffer) if file == STANDARD_INPUT else file.open("rb")
    content = file.read()
    return io.BytesIO(content.encode("utf-8", "replace") if isinstance(content, str) else content)


def _chunks(stream: IO[bytes], name: str) -> Iterator[bytes]:
    """Blocks of one size; only the last is shorter."""
    with explaining(name):
        while chunk := stream.read(limits.BLOCK_BYTES):
            yield chunk


class _Budget:
    """How far a compressed file may expand, given how much of it has been read."""

    def __init__(self, name: str, packed: Callable[[], int]) -> None:
        self.name, self.packed, self.unpacked, self.lines = name, packed, 0, 0

    def check(self, more: int = 0) -> bool:
        """Refuse content past the limits, and say whether it is in proportion so far."""
        size, lines = limits.UNPACKED_RATIO * self.packed(), limits.LINES_A_BYTE * self.packed()
        remedy = "If you trust it, unpack it first."
        if self.unpacked + more > (limit := max(limits.UNPACKED_BYTES, size)):
            raise limits.too_large(f"The content of {self.name}", limit, remedy)
        if self.lines > (limit := max(limits.UNPACKED_LINES, lines)):
            raise limits.LimitError(f"The content of {self.name} has over {limit:,} lines. {remedy}")
        return self.unpacked <= size and self.lines <= lines

    def metered(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """Chunks that expand out of proportion wait, packed small, so that a bomb is never parsed."""
        waiting: list[bytes] = []
        for chunk in chunks:
            self.unpacked += len(chunk)
            self.lines += chunk.count(b"\n") or chunk.count(b"\r")
            if self.check():
                yield from map(zlib.decompress, waiting)
                waiting.clear()
                yield chunk
            else:
                waiting.append(zlib.compress(chunk, 1))
        yield from map(zlib.decompress, waiting)


def _unpacked(name: str, stream: IO[bytes], budget: _Budget | None, depth: int) -> Iterator[Source]:
    if depth > limits.ARCHIVE_DEPTH:
        raise limits.LimitError(f"{name} is packed more than {limits.ARCHIVE_DEPTH} times. Unpack it first.")
    source = Source(name, budget.metered(_chunks(stream, name)) if budget else _chunks(stream, name))
    if not (found := _PACKED.match(source.head)):
        yield source
        return
    if budget or not stream.seekable():
        stream = io.BytesIO(source.data())
    if found["zip"]:
        size = stream.seek(0, io.SEEK_END)
        yield from _members(name, stream, budget or _Budget(name, lambda: size), depth)
        return
    stream.seek(0)
    content = _decompressed(str(found.lastgroup), stream)
    yield from _unpacked(name, content, budget or _Budget(name, stream.tell), depth + 1)


def _decompressed(kind: str, packed: IO[bytes]) -> Any:
    if kind != "zstd":
        return import_module(kind).open(packed)
    zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    window = {zstd.DecompressionParameter.window_log_max: 31}  # as Reddit's dumps need
    return zstd.open(packed, options=window)


def _members(name: str, stream: IO[bytes], budget: _Budget, depth: int) -> Iterator[Source]:
    with opened_zip(stream, name) as archive:
        budget.check(sum(member.file_size for member in archive.infolist()))
        if _OFFICE_PARTS & set(archive.namelist()):
            stream.seek(0)
            yield Source(name, _chunks(stream, name))
            return
        for member in without_assets(sorted(archive.namelist())):
            if not member.endswith("/") and not any(map(is_litter, PurePath(member).parts)):
                for source in _unpacked(f"{name}/{member}", archive.open(member), budget, depth + 1):
                    source.is_member = True
                    yield source
