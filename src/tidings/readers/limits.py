"""How large an input may be. docs/formats.md states the same figures."""

from collections.abc import Iterator
from contextlib import contextmanager

from tidings.errors import InputError

MB = 1 << 20
BLOCK_BYTES = 8 * MB  # no limit: how much is parsed at a time
RECORD_BYTES = 64 * MB  # one line, row, article, page or feed entry
WHOLE_BYTES = 1024 * MB  # a file that cannot be read a block at a time
UNPACKED_BYTES = 256 * MB  # any compressed file may expand to this,
UNPACKED_RATIO = 100  # or to this many times its size
UNPACKED_LINES = 3_000_000  # and likewise for its lines, each of which costs memory as a record
LINES_A_BYTE = 3
ARCHIVE_DEPTH = 3
COLUMNS = 2_000
SHEET_CELLS = 30_000_000


class LimitError(InputError):
    """An input is past a limit, which stops the reading even inside a folder."""


@contextmanager
def nesting(name: str) -> Iterator[None]:
    """Python's and Polars' parsers both stop at about a thousand levels."""
    try:
        yield
    except RecursionError:
        raise LimitError(f"{name} is nested too deep. Remove that record.") from None


def too_large(what: str, limit: int, remedy: str = "Split it into smaller files.") -> LimitError:
    return LimitError(f"{what} is larger than the limit of {limit // MB:,} MB. {remedy}")
