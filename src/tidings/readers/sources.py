"""A file's content, as a stream of bytes or of text."""

import io
from codecs import BOM_UTF8
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import chain
from pathlib import PurePath

import polars as pl

from tidings.readers import limits
from tidings.text.decoding import decoded

_OPENING_BYTES = 200_000


class Source:
    """One file's content, unpacked. It can be read once: as `blocks`, or whole."""

    def __init__(self, name: str, chunks: Iterator[bytes], encoding: str | None = None) -> None:
        self.name, self.encoding = name, encoding
        self.is_member = False  # of an archive
        self.head = next(chunks, b"")
        self.chunks = chain([self.head], chunks)
        self._blocks = self._as_utf_8()

    @property
    def file_name(self) -> str | None:
        if "://" in self.name:
            return self.name
        return None if self.name in ("standard input", "the stream") else PurePath(self.name).name

    @cached_property
    def suffix(self) -> str:
        name = self.name.lower()
        return PurePath(PurePath(name).stem if name.endswith((".gz", ".zst", ".bz2", ".xz")) else name).suffix

    def data(self, limit: int = limits.WHOLE_BYTES) -> bytes:
        return self._joined(self.chunks, limit)

    def text(self, limit: int = limits.WHOLE_BYTES) -> str:
        return self._joined(self.blocks(), limit).decode()

    def blocks(self) -> Iterator[bytes]:
        """The text as UTF-8, in blocks of whole lines, with `\\n` for every line end."""
        return filter(None, chain([self.first_block], self._blocks))

    @cached_property
    def first_block(self) -> bytes:
        return next(self._blocks, b"")

    @cached_property
    def opening(self) -> str:
        """The start of the text."""
        return self.first_block[:_OPENING_BYTES].decode(errors="ignore")

    def ahead(self, frames: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        """Parse a large file's next block while the caller works on this one."""
        if len(self.head) < limits.BLOCK_BYTES:
            yield from frames
            return
        with ThreadPoolExecutor(1) as pool:
            coming = pool.submit(next, frames, None)
            while (frame := coming.result()) is not None:
                coming = pool.submit(next, frames, None)
                yield frame

    def _joined(self, chunks: Iterator[bytes], limit: int) -> bytes:
        whole = io.BytesIO()
        for chunk in chunks:
            if whole.write(chunk) and whole.tell() > limit:
                raise limits.too_large(self.name, limit)
        return whole.getvalue()

    def _as_utf_8(self) -> Iterator[bytes]:
        # Where a character takes several bytes, a line end's byte may be part of another character.
        named, is_wide = self.encoding, b"\0" in self.head[:1000]
        for data in [self.data()] if is_wide else self._whole_lines():
            if is_wide or named not in (None, "utf_8") or not _is_bare_utf_8(data):
                text, self.encoding = decoded(data, self.name, named)
                data = text.encode()
            yield data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data

    def _whole_lines(self) -> Iterator[bytes]:
        # A JSON document may be all on one line.
        is_json = self.head[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"[", b"{"))
        limit = limits.WHOLE_BYTES if is_json else limits.RECORD_BYTES
        held: list[bytes] = []
        for chunk in self.chunks:
            end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
            if len(chunk) < limits.BLOCK_BYTES:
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


def _is_bare_utf_8(data: bytes) -> bool:
    """Polars checks it five times as fast as Python decodes it."""
    try:
        pl.Series([data]).cast(pl.String)
    except pl.exceptions.ComputeError:
        return False
    return not data.startswith(BOM_UTF8)
