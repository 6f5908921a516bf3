"""A file's content, as a stream of bytes or of text."""

import io
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from pathlib import PurePath

from tidings.readers import limits
from tidings.text.decoding import decoded


class Source:
    """One file's content, unpacked. It can be read once: as `blocks`, or whole."""

    def __init__(self, name: str, chunks: Iterator[bytes], encoding: str | None = None) -> None:
        self.name, self.encoding = name, encoding
        self.is_named = name not in ("standard input", "the stream")
        self.is_member = False  # of an archive
        self.is_legacy = False  # it is not Unicode, and was taken for Windows-1252
        self.head = next(chunks, b"")
        self.chunks = chain([self.head], chunks)

    @property
    def suffix(self) -> str:
        name = self.name.lower()
        return PurePath(PurePath(name).stem if name.endswith((".gz", ".zst", ".bz2", ".xz")) else name).suffix

    def data(self, limit: int = limits.WHOLE_BYTES) -> bytes:
        return self._joined(self.chunks, limit)

    def text(self, limit: int = limits.WHOLE_BYTES) -> str:
        return self._joined(self.blocks(), limit).decode()

    def blocks(self) -> Iterator[bytes]:
        """The text as UTF-8, in blocks of whole lines, with `\\n` for every line end."""
        if self._first:
            yield self._first
        yield from self._texts

    @cached_property
    def opening(self) -> str:
        """The start of the text."""
        return self._first[: limits.BLOCK_BYTES].decode(errors="ignore")

    @cached_property
    def _first(self) -> bytes:
        return next(self._texts, b"")

    @cached_property
    def _texts(self) -> Iterator[bytes]:
        # Where a character takes several bytes, a line end's byte may be part of another character.
        pieces = [self.data()] if b"\0" in self.head[:1000] else self._whole_lines()
        texts = map(self._as_utf_8, pieces)
        return _ahead(texts) if len(self.head) == limits.BLOCK_BYTES else texts

    def _joined(self, chunks: Iterator[bytes], limit: int) -> bytes:
        whole = io.BytesIO()
        for chunk in chunks:
            if whole.write(chunk) and whole.tell() > limit:
                raise limits.too_large(self.name, limit)
        return whole.getvalue()

    def _as_utf_8(self, piece: bytes) -> bytes:
        text, encoding = decoded(piece, self.name, self.encoding)
        self.is_legacy |= encoding == "cp1252" and not self.encoding
        data = piece.removeprefix(BOM_UTF8) if encoding == "utf_8" else text.encode(errors="replace")
        return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data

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


def _ahead(texts: Iterator[bytes]) -> Iterator[bytes]:
    """Unpack and decode the next block while Polars parses this one."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, texts, None)
        while (text := coming.result()) is not None:
            coming = pool.submit(next, texts, None)
            yield text
