"""Opening files and archives, within the limits on how far they may expand."""

import io
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path, PurePath
from typing import IO, Any

from tidings.errors import InputError
from tidings.readers import limits
from tidings.readers.input_file import InputFile
from tidings.readers.log import Log
from tidings.readers.paths import STANDARD_INPUT, is_litter, without_assets

ZIP = b"PK\x03\x04"
_PACKED = re.compile(
    rb"(?P<zip>PK\x03\x04)|(?P<gzip>\x1f\x8b)|(?P<bz2>BZh\d1AY)|(?P<lzma>\xfd7zXZ)|(?P<zstd>\(\xb5/\xfd|.\*M\x18)"
)
_OFFICE_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml", "word/document.xml"}


def open_files(path: Path | IO[Any], log: Log, name: str = "the stream") -> Iterator[InputFile]:
    """The file, or each file in it if it is an archive."""
    if path == STANDARD_INPUT:
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("Nothing is piped to standard input. Pipe a file in, or name one.")
        yield from _unpacked("standard input", sys.stdin.buffer, log)
    elif isinstance(path, Path):
        with explained(str(path)), path.open("rb") as stream:
            yield from _unpacked(str(path), stream, log)
    else:
        with explained(name):
            content = path.read()
        data = content.encode("utf-8", "replace") if isinstance(content, str) else content
        yield from _unpacked(name, io.BytesIO(data), log)


@contextmanager
def opened_zip(stream: IO[bytes], name: str) -> Iterator[Any]:
    import zipfile

    with explained(name), zipfile.ZipFile(stream) as archive:
        yield archive


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Turn any library's error about a file into one that says what to do."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Cannot read {name}: {error.strerror}. Check the path.") from error
        raise InputError(f"{name} is damaged or incomplete ({error}). Get a new copy of it.") from error


def _chunks(stream: IO[bytes], name: str) -> Iterator[bytes]:
    """Blocks of one size; only the last is shorter."""
    with explained(name):
        while chunk := stream.read(limits.BLOCK_BYTES):
            yield chunk


class _Expansion:
    """How far a compressed file has expanded. `packed` gives the number of its own bytes read so far."""

    def __init__(self, name: str, packed: Callable[[], int]) -> None:
        self.name, self.packed, self.size, self.lines = name, packed, 0, 0

    def is_in_proportion(self, more: int = 0) -> bool:
        """Whether the content so far is in proportion to the file. Past the limits, it is refused."""
        size, lines = limits.UNPACKED_RATIO * self.packed(), limits.LINES_A_BYTE * self.packed()
        remedy = "If you trust it, unpack it first."
        if self.size + more > (limit := max(limits.UNPACKED_BYTES, size)):
            raise limits.too_large(f"The content of {self.name}", limit, remedy)
        if self.lines > (limit := max(limits.UNPACKED_LINES, lines)):
            raise limits.LimitError(f"The content of {self.name} has over {limit:,} lines. {remedy}")
        return self.size <= size and self.lines <= lines

    def counted(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """The chunks. Those out of proportion are held back, packed again, so that a bomb is never parsed."""
        held: list[bytes] = []
        for chunk in chunks:
            self.size += len(chunk)
            self.lines += chunk.count(b"\n") or chunk.count(b"\r")
            if self.is_in_proportion():
                yield from map(zlib.decompress, held)
                held.clear()
                yield chunk
            else:
                held.append(zlib.compress(chunk, 1))
        yield from map(zlib.decompress, held)


def _unpacked(
    name: str, stream: IO[bytes], log: Log, outer: _Expansion | None = None, depth: int = 0
) -> Iterator[InputFile]:
    if depth > limits.ARCHIVE_DEPTH:
        raise limits.LimitError(f"{name} is packed more than {limits.ARCHIVE_DEPTH} times. Unpack it first.")
    file = InputFile(name, outer.counted(_chunks(stream, name)) if outer else _chunks(stream, name), log)
    if not (packing := _PACKED.match(file.head)):
        yield file
        return
    if outer or not stream.seekable():
        stream = io.BytesIO(file.data)
    if not packing["zip"]:
        stream.seek(0)
        content = _decompressed(str(packing.lastgroup), stream)
        yield from _unpacked(name, content, log, outer or _Expansion(name, stream.tell), depth + 1)
        return
    size = stream.seek(0, io.SEEK_END)
    expansion = outer or _Expansion(name, lambda: size)
    with opened_zip(stream, name) as archive:
        expansion.is_in_proportion(sum(member.file_size for member in archive.infolist()))
        if _OFFICE_PARTS & set(archive.namelist()):  # a workbook or a Word document is one file
            stream.seek(0)
            yield InputFile(name, _chunks(stream, name), log)
            return
        for member in without_assets(sorted(archive.namelist())):
            if not member.endswith("/") and not any(map(is_litter, PurePath(member).parts)):
                for file in _unpacked(f"{name}/{member}", archive.open(member), log, expansion, depth + 1):
                    file.in_archive = True
                    yield file


def _decompressed(module: str, packed: IO[bytes]) -> Any:
    if module != "zstd":
        return import_module(module).open(packed)
    zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    return zstd.open(packed, options={zstd.DecompressionParameter.window_log_max: 31})  # for Reddit's dumps
