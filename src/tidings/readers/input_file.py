"""A file's content, unpacked and decoded, within the limits on how far it may expand."""

import io
import re
import sys
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from itertools import chain
from pathlib import Path, PurePath
from typing import IO, Any, TypeVar

import polars as pl

from tidings.errors import InputError
from tidings.readers import limits
from tidings.readers.log import Log
from tidings.readers.paths import STANDARD_INPUT, is_litter, without_assets

Block = TypeVar("Block")
_OPENING_BYTES = 200_000
# What each kind of compressed file opens with, under the name of the module that unpacks it.
_PACKED = re.compile(
    rb"(?P<zip>PK\x03\x04)|(?P<gzip>\x1f\x8b)|(?P<bz2>BZh\d1AY)|(?P<lzma>\xfd7zXZ)|(?P<zstd>\(\xb5/\xfd|.\*M\x18)"
)
_OFFICE_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml", "word/document.xml"}


class InputFile:
    """A file that has been unpacked. Its content can be taken once: as `data`, `text` or `blocks`."""

    def __init__(self, name: str, chunks: Iterator[bytes], log: Log) -> None:
        self.name, self.log, self.encoding = name, log, log.options.encoding
        self.suffix = PurePath(re.sub(r"\.(?:gz|zst|bz2|xz)$", "", name.lower())).suffix
        short_name = name if "://" in name else PurePath(name).name
        self.id = None if name in ("standard input", "the stream") else short_name  # if it is one article
        self.in_archive = False
        self.head = next(chunks, b"")
        self._chunks = chain([self.head], chunks)
        self._blocks = self._as_utf_8()

    @cached_property
    def data(self) -> bytes:
        return self._joined(self._chunks, limits.WHOLE_BYTES)

    def text(self, limit: int = limits.WHOLE_BYTES) -> str:
        return self._joined(self.blocks(), limit).decode()

    def blocks(self) -> Iterator[bytes]:
        """The text as UTF-8, in blocks of whole lines, with `\\n` for every line end."""
        return filter(None, chain([self.first_block], self.ahead(self._blocks)))

    @cached_property
    def first_block(self) -> bytes:
        return next(self._blocks, b"")

    @cached_property
    def opening(self) -> str:
        """The start of the text, by which its format is known."""
        return self.first_block[:_OPENING_BYTES].decode(errors="ignore")

    def ahead(self, blocks: Iterator[Block]) -> Iterator[Block]:
        """The blocks. Of a large file, a thread makes the next one while the caller works on this one."""
        if len(self.head) < limits.BLOCK_BYTES:
            yield from blocks
            return
        with ThreadPoolExecutor(1) as pool:
            coming = pool.submit(next, blocks, None)
            while (block := coming.result()) is not None:
                coming = pool.submit(next, blocks, None)
                yield block

    def _joined(self, chunks: Iterator[bytes], limit: int) -> bytes:
        whole = io.BytesIO()
        for chunk in chunks:
            if whole.write(chunk) and whole.tell() > limit:
                raise limits.too_large(self.name, limit)
        return whole.getvalue()

    def _as_utf_8(self) -> Iterator[bytes]:
        # In UTF-16 a line end's byte may be part of another character, and JSON may be all on one line.
        named, is_wide = self.encoding, b"\0" in self.head[:1000]
        is_json = self.head[:1000].lstrip(BOM_UTF8 + b" \t\r\n").startswith((b"[", b"{"))
        is_whole = is_wide or b"\n" not in self.head
        for data in [self.data] if is_whole else self._chunks:
            if not is_whole and len(data) - data.rfind(b"\n") > limits.RECORD_BYTES:
                raise limits.too_large(f"A line of {self.name}", limits.RECORD_BYTES)
            if is_json:  # a file that was cut off may end in the middle of a character
                data = data.rstrip(bytes(range(128, 256)))
            if is_wide or named not in (None, "utf_8") or not _is_utf_8(data):
                from tidings.text.decoding import decoded

                text, self.encoding = decoded(data, self.name, named)
                data = text.encode()
            yield data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def _is_utf_8(data: bytes) -> bool:
    """Whether bytes are UTF-8 without a byte order mark. Polars checks that faster than Python decodes it."""
    try:
        pl.Series([data]).cast(pl.String)
    except pl.exceptions.ComputeError:
        return False
    return not data.startswith(BOM_UTF8)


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
        if isinstance(path, io.BytesIO):  # an upload may have been given its file's name
            name = getattr(path, "name", name)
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
    """The content in blocks. Each runs on to the end of its last line, unless that is past the limit."""
    with explained(name):
        while chunk := stream.read(limits.BLOCK_BYTES):
            yield chunk + stream.readline(limits.RECORD_BYTES)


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
        """The chunks. Those out of proportion are held back, so that a bomb is never parsed."""
        held: list[bytes] = []
        for chunk in chunks:
            held.append(chunk)
            self.size += len(chunk)
            self.lines += chunk.count(b"\n") or chunk.count(b"\r")
            if self.is_in_proportion():
                yield from held
                held = []
        yield from held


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
