"""One file's content, as bytes or as text."""

import io
from codecs import BOM_UTF8
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import chain
from pathlib import PurePath

import polars as pl

from tidings.readers import limits
from tidings.readers.log import Log

_OPENING_BYTES = 200_000


class InputFile:
    """A file that has been unpacked. Its content can be taken once: as `data`, `text` or `blocks`."""

    def __init__(self, name: str, chunks: Iterator[bytes], log: Log) -> None:
        self.name, self.log, self.encoding = name, log, log.options.encoding
        path = PurePath(name.lower())
        self.suffix = (PurePath(path.stem) if path.suffix in (".gz", ".zst", ".bz2", ".xz") else path).suffix
        short_name = name if "://" in name else PurePath(name).name
        self.id = None if name in ("standard input", "the stream") else short_name  # if it is one article
        self.in_archive = False
        self.head = next(chunks, b"")
        self.is_state = self.head.startswith(b"SQLite format") and self.head[68:72] == b"TIDU"  # see `update`
        self._chunks = chain([self.head], chunks)
        self._blocks = self._as_utf_8()

    @cached_property
    def data(self) -> bytes:
        return self._joined(self._chunks, limits.WHOLE_BYTES)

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
        """The start of the text, by which its format is known."""
        return self.first_block[:_OPENING_BYTES].decode(errors="ignore")

    def prefetched(self, frames: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        """The frames. A large file's next block is parsed while the caller works on this one."""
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
        # In UTF-16 a line end's byte may be part of another character, so such a file is decoded whole.
        named, is_wide = self.encoding, b"\0" in self.head[:1000]
        for data in [self.data] if is_wide else self._whole_lines():
            if is_wide or named not in (None, "utf_8") or not _is_utf_8(data):
                from tidings.text.decoding import decoded

                text, self.encoding = decoded(data, self.name, named)
                data = text.encode()
            yield data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data

    def _whole_lines(self) -> Iterator[bytes]:
        # A JSON document may be all on one line.
        is_json = self.head[:1000].lstrip(BOM_UTF8 + b" \t\r\n").startswith((b"[", b"{"))
        limit = limits.WHOLE_BYTES if is_json else limits.RECORD_BYTES
        held: list[bytes] = []
        for chunk in self._chunks:
            end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
            if len(chunk) < limits.BLOCK_BYTES:  # the last
                # JSON never ends in the middle of a character, unless the file was cut off there.
                end = len(chunk := chunk.rstrip(bytes(range(128, 256))) if is_json else chunk)
            if end:
                yield b"".join([*held, memoryview(chunk)[:end]])
                held, limit = [], limits.RECORD_BYTES
            held.append(chunk[end:])
            if sum(map(len, held)) > limit:
                raise limits.too_large(f"A line of {self.name}", limit, "Check that it is the right file.")
        yield b"".join(held)


def _is_utf_8(data: bytes) -> bool:
    """Whether bytes are UTF-8 without a byte order mark. Polars checks that faster than Python decodes it."""
    try:
        pl.Series([data]).cast(pl.String)
    except pl.exceptions.ComputeError:
        return False
    return not data.startswith(BOM_UTF8)
