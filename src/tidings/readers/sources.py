"""Files and archives, as streams of bytes or of text."""

import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from pathlib import Path, PurePath
from typing import IO, Any

from tidings.errors import InputError
from tidings.readers import limits
from tidings.readers.paths import STANDARD_INPUT, is_litter
from tidings.text.decoding import decode

BLOCK_BYTES = 8 * limits.MB
_ZIP = b"PK\x03\x04"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


class Source:
    """One file's content, unpacked. It can be read once: as `blocks`, or whole."""

    def __init__(self, name: str, chunks: Iterator[bytes], encoding: str | None = None) -> None:
        self.name, self.encoding = name, encoding
        self.is_named = name not in ("standard input", "the stream")
        self.is_member = False  # of an archive
        self.head = next(chunks, b"")
        self._chunks = chain([self.head], chunks)

    @property
    def suffix(self) -> str:
        name = self.name.lower()
        return PurePath(PurePath(name).stem if name.endswith((".gz", ".zst", ".bz2", ".xz")) else name).suffix

    def data(self, limit: int = limits.WHOLE_BYTES) -> bytes:
        whole = io.BytesIO()
        for chunk in self._chunks:
            if whole.write(chunk) and whole.tell() > limit:
                raise limits.too_large(self.name, limit)
        return whole.getvalue()

    def text(self, limit: int = limits.WHOLE_BYTES) -> str:
        blocks, size = [], 0
        for block in self.blocks():
            blocks.append(block)
            if (size := size + len(block)) > limit:
                raise limits.too_large(self.name, limit)
        return "".join(blocks)

    def blocks(self) -> Iterator[str]:
        """The text in blocks of whole lines, with `\\n` for every line end."""
        if self.opening:
            yield self.opening
        yield from self._texts

    @cached_property
    def opening(self) -> str:
        """The first block."""
        return next(self._texts, "")

    @cached_property
    def _texts(self) -> Iterator[str]:
        # Where a character takes several bytes, a line end's byte may be part of another character.
        pieces = [self.data()] if b"\0" in self.head[:1000] else self._whole_lines()
        texts = (decode(piece, self.name, self.encoding) for piece in pieces)
        texts = (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text for text in texts)
        return _ahead(texts) if len(self.head) == BLOCK_BYTES else texts

    def _whole_lines(self) -> Iterator[bytes]:
        # A JSON document may be all on one line.
        is_json = self.head[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"[", b"{"))
        limit = limits.WHOLE_BYTES if is_json else limits.RECORD_BYTES
        held: list[bytes] = []
        for chunk in self._chunks:
            end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
            if len(chunk) < BLOCK_BYTES:
                # JSON never ends in the middle of a character, unless the file was cut off there.
                end = len(chunk := chunk.rstrip(bytes(range(128, 256))) if is_json else chunk)
            if end:
                yield b"".join([*held, memoryview(chunk)[:end]])
                held, limit = [], limits.RECORD_BYTES
            held.append(chunk[end:])
            if sum(map(len, held)) > limit:
                raise limits.too_large(f"A line of {self.name}", limit, "Check that it is the right file.")
        if any(held):
            yield b"".join(held)


def _ahead(texts: Iterator[str]) -> Iterator[str]:
    """Unpack and decode the next block while Polars parses this one."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, texts, None)
        while (text := coming.result()) is not None:
            coming = pool.submit(next, texts, None)
            yield text


def open_sources(file: Path | IO[Any], encoding: str | None = None) -> Iterator[Source]:
    """The file, or each file in it if it is an archive."""
    if file == STANDARD_INPUT and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("Nothing is piped to standard input. Pipe a file in, or name one.")
    name = (
        "standard input" if file == STANDARD_INPUT else str(file if isinstance(file, Path) else "the stream")
    )
    with explaining(name), _opened(file) as stream:
        budget = _Budget(name)
        yield from _unpacked(name, _chunks(stream, name, budget.earn), budget, encoding, 0)


@contextmanager
def _opened(file: Path | IO[Any]) -> Iterator[IO[bytes]]:
    if file == STANDARD_INPUT:
        yield sys.stdin.buffer
    elif isinstance(file, Path):
        with file.open("rb") as stream:
            yield stream
    else:
        content = file.read()
        yield io.BytesIO(content.encode("utf-8", "replace") if isinstance(content, str) else content)


@contextmanager
def explaining(name: str, *damage: type[Exception]) -> Iterator[None]:
    caught: tuple[type[Exception], ...] = (OSError, EOFError, zlib.error, *damage)
    try:
        yield
    except InputError:
        raise
    except caught as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Cannot read {name}: {error.strerror}. Check the path.") from error
        raise InputError(f"{name} is damaged or incomplete ({error}). Get a new copy of it.") from error


class _Budget:
    """How far a compressed file may expand, given how much of it has been read."""

    def __init__(self, name: str) -> None:
        self.name, self.packed, self.unpacked = name, 0, 0

    def earn(self, size: int) -> None:
        self.packed += size

    def spend(self, size: int) -> None:
        self.unpacked += size
        if self.unpacked > (limit := max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * self.packed)):
            raise limits.too_large(f"The content of {self.name}", limit, "If you trust it, unpack it first.")


def _chunks(
    stream: Any, name: str, count: Callable[[int], None], *damage: type[Exception]
) -> Iterator[bytes]:
    """Chunks of `BLOCK_BYTES`; only the last is shorter."""
    with explaining(name, *damage):
        while chunk := stream.read(BLOCK_BYTES):
            count(len(chunk))
            yield chunk


class _Joined(io.RawIOBase):
    """Chunks as a file, for a decompressor to read."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self.chunks, self.current = chunks, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self.current.readinto(buffer):
            return size
        self.current = io.BytesIO(next(self.chunks, b""))
        return self.current.readinto(buffer)


def _unpacked(
    name: str, chunks: Iterator[bytes], budget: _Budget, encoding: str | None, depth: int
) -> Iterator[Source]:
    if depth > limits.ARCHIVE_DEPTH:
        raise limits.LimitError(f"{name} is packed more than {limits.ARCHIVE_DEPTH} times. Unpack it first.")
    source = Source(name, chunks, encoding)
    packed = _Joined(source._chunks)
    if source.head.startswith(b"\x1f\x8b"):
        inner = _chunks(gzip.GzipFile(fileobj=packed), name, budget.spend)
    elif source.head.startswith(b"\x28\xb5\x2f\xfd") or source.head[1:4] == b"\x2a\x4d\x18":
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd

        # Reddit's dumps need the largest window.
        stream = zstd.ZstdFile(packed, options={zstd.DecompressionParameter.window_log_max: 31})
        inner = _chunks(stream, name, budget.spend, zstd.ZstdError)
    elif source.head.startswith(_ZIP):
        yield from _members(source, budget, depth)
        return
    else:
        yield source
        return
    yield from _unpacked(name, inner, budget, encoding, depth + 1)


def _members(archive: Source, budget: _Budget, depth: int) -> Iterator[Source]:
    import zipfile

    data = archive.data()
    damage = (zipfile.BadZipFile, ValueError, RuntimeError)  # the last is for a password or an unknown method
    with explaining(archive.name, *damage), zipfile.ZipFile(io.BytesIO(data)) as opened:
        budget.spend(sum(member.file_size for member in opened.infolist()))
        if _WORKBOOK_PARTS & set(opened.namelist()) or "[Content_Types].xml" in opened.namelist():
            yield Source(archive.name, iter([data]))
            return
        for member in sorted(opened.infolist(), key=lambda member: member.filename):
            if not member.is_dir() and not any(map(is_litter, PurePath(member.filename).parts)):
                name = f"{archive.name}/{member.filename}"
                chunks = _chunks(opened.open(member), name, lambda _: None, *damage)
                for source in _unpacked(name, chunks, budget, archive.encoding, depth + 1):
                    source.is_member = True
                    yield source
