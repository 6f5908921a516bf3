"""Documents as JSON lines, which `read` takes back unchanged."""

from collections.abc import Iterator

import polars as pl

from tidings.documents import Documents

_ROWS_A_BLOCK = 50_000
# JSON allows these as they are, but a terminal obeys them and some programs end a line at them.
_CONTROLS = (*range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))


def json_lines(documents: Documents) -> Iterator[str]:
    """The lines, in blocks."""
    time = pl.col("time", "reposted_at").dt.to_string("%Y-%m-%dT%H:%M:%S%.6fZ").str.replace(r"\.0{6}", "")
    line = pl.struct(pl.all()).struct.json_encode()
    escaped = line.str.replace_many({chr(code): f"\\u{code:04x}" for code in _CONTROLS})
    for block in documents.table.iter_slices(_ROWS_A_BLOCK):
        yield block.with_columns(time).select(escaped.str.join("\n")).item() + "\n"
