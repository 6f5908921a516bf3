"""JSON and JSON lines, as batches of records that are still text, and the fields of those records."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import polars as pl

from tidings.errors import InputError
from tidings.readers import limits
from tidings.readers.columns import FAULT, LINE, PLACE, RECORD, changed, placed
from tidings.readers.sources import Source

JSON = "#json"
_IS_OBJECT = pl.col(JSON).str.starts_with("{") & pl.col(JSON).str.ends_with("}")
_BATCH = pl.Schema({JSON: pl.String(), LINE: pl.Int64(), RECORD: pl.Int64(), FAULT: pl.String()})
_OPENING = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[{\[\]]|"(?:[^"\\\n]|\\.)*+"\s*[,\]]))')
_BETWEEN = re.compile(r"[\s,]*")
_BYTE_ESCAPE = re.compile(r"(\\\\)|\\x(?=[0-9A-Fa-f]{2})")
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
# Every field is read as text, so a number too long for Polars may as well be text.
_TEXT_DECODER = json.JSONDecoder(
    strict=False,
    parse_constant=lambda _: None,
    parse_float=str,
    parse_int=lambda it: it if it[18:] else int(it),
)
_TEXT_ENCODER = json.JSONEncoder(ensure_ascii=False)
dump = json.JSONEncoder(default=str, skipkeys=True).encode

Entry = tuple[str, int | None, int | None, str | None]  # a row of a batch
Opener = Callable[[Any], list[Any] | None]  # gives the records in a value, or None if it is one itself


def is_json(source: Source) -> bool:
    is_named_so = source.suffix in (".json", ".jsonl", ".ndjson")
    return is_named_so or bool(_OPENING.match(source.opening)) or _is_lines(source.first_block)


def _is_lines(block: bytes) -> bool:
    """Whether the first line, or else most of the first lines, are each one object."""
    lines = [line for line in islice(io.BytesIO(block), 20) if line.strip()]
    objects = sum(line.startswith(b"{") and len(line) > 4 for line in lines)
    if len(lines) < 2 or re.match(rb"\s*(?:\[\s*\{|\{\s*\n)", block):
        return False
    return objects * 2 >= len(lines) or isinstance(load(lines[0].decode()), dict)


def json_batches(source: Source, opener: Opener) -> Iterator[pl.DataFrame]:
    """The top-level records: each line of JSON lines, or each item of an array."""
    if not _is_lines(source.first_block):
        yield from batches(json_items(source.text(), source.name, opener))
        return
    line, record = 1, pl.col(JSON)
    for block in source.blocks():
        batch = placed(pl.read_lines(block, name=JSON), pl.int_range(pl.len()) + line)
        line += batch.height
        yield changed(batch, ~_IS_OBJECT, record.str.strip_chars(" \t,\ufeff\x1e\x1a")).filter(record != "")


def json_items(text: str, name: str, opener: Opener) -> Iterator[Entry]:
    """The values of a document, or of several joined; an array gives its items."""
    if "\\x" in text:  # Telegram Desktop writes control characters so
        text = _BYTE_ESCAPE.sub(lambda found: found[1] or "\\u00", text)
    at, line, counted, number, in_array = 0, 1, 0, 0, False
    while (at := _BETWEEN.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        if text[at] == ("]" if in_array else "["):
            at, in_array, number = at + 1, not in_array, 0
            continue
        line, counted, number = line + text.count("\n", counted, at), at, number + 1
        try:
            value, end = _DECODER.raw_decode(text, at)
        except ValueError as error:
            raise InputError(f"{name} is not valid JSON ({error}). Mend it, or export it again.") from None
        if in_array or (inner := opener(value)) is None:
            yield text[at:end].replace("\n", " "), line, number if in_array else None, None
        else:
            yield from entries_of(inner, line)
        at = end
    if in_array:
        raise InputError(f"{name} ends before its JSON array does. Export it again, or close it with ].")


def entries_of(values: list[Any], line: int | None, start: int = 1) -> Iterator[Entry]:
    return ((dump(value), line, number, None) for number, value in enumerate(values, start))


def batch_of(frame: pl.DataFrame) -> pl.DataFrame:
    """The rows of a frame as records."""
    return frame.select(
        pl.struct(pl.selectors.exclude(*PLACE, pl.Binary)).struct.json_encode().alias(JSON), *PLACE
    )


def batches(entries: Iterable[Entry]) -> Iterator[pl.DataFrame]:
    held, size = [], 0
    for entry in entries:
        held.append(entry)
        if (size := size + len(entry[0])) > limits.BLOCK_BYTES:
            yield pl.DataFrame(held, schema=_BATCH, orient="row")
            held, size = [], 0
    if held:
        yield pl.DataFrame(held, schema=_BATCH, orient="row")


def load(record: str) -> Any:
    """A record's value; None where it is not valid."""
    try:
        return _DECODER.decode(record)
    except ValueError:
        return None


def sample(batch: pl.DataFrame, size: int) -> list[Any]:
    """The values of about `size` records, spread over the batch."""
    return [load(record) for record in batch[JSON].gather_every(max(batch.height // size, 1))]


def leaves(records: Iterable[Any], depth: int = 3) -> dict[str, tuple[str, ...]]:
    """The keys that lead to each value of these records, by their dotted name.

    Where a key holds an object in some records and a value in others, the commoner wins.
    """
    lead: dict[tuple[str, ...], int] = {}  # how many more values than objects

    def visit(record: dict[str, Any], keys: tuple[str, ...]) -> None:
        for key, value in record.items():
            path, is_object = (*keys, key), isinstance(value, dict) and len(keys) + 1 < depth
            lead[path] = lead.get(path, 0) + (-1 if is_object else value is not None)
            if is_object:
                visit(value, path)

    for record in records:
        if isinstance(record, dict):
            visit(record, ())
    return {
        ".".join(path)
        .removesuffix(".$date")
        .removesuffix(".$numberLong"): path  # as mongoexport wraps values
        for path in lead
        if lead[path] >= 0 and all(lead[path[:size]] < 0 for size in range(1, len(path)))
    }


def fields(
    batch: pl.DataFrame, paths: Mapping[str, tuple[str, ...]], lists: Mapping[str, pl.DataType] | None = None
) -> pl.DataFrame:
    """A column for each path, beside the places. Each is of strings, unless `lists` gives it a type."""
    tree: dict[str, Any] = {}
    columns = []
    for name, keys in sorted(paths.items(), key=lambda path: path[0] not in (lists or {})):
        branch, column = tree, pl.col(keys[0])
        for key in keys[:-1]:
            branch = branch.setdefault(key, {}) if isinstance(branch.get(key, {}), dict) else {}
        branch.setdefault(keys[-1], (lists or {}).get(name, pl.String()))
        for key in keys[1:]:
            column = column.struct.field(key)
        columns.append(column.alias(name))
    schema = pl.Schema(_struct(tree or {JSON: pl.String()}).to_schema())
    parsed = _by_polars(batch[JSON], schema) if batch.select(_IS_OBJECT.all()).item() else None
    if parsed is None:
        # Python names the bad records, and mends what only Polars refuses: NaN, or a raw tab in a string.
        records, faults = zip(*map(_mended, batch[JSON]), strict=True)
        batch = batch.with_columns(pl.coalesce(FAULT, pl.Series(faults, dtype=pl.String)))
        if (parsed := _by_polars(pl.Series(records), schema)) is None:
            raise RecursionError  # all else has been mended
    return batch.select(PLACE).hstack(parsed.select(columns)) if columns else batch.select(PLACE)


def _struct(tree: dict[str, Any]) -> pl.Struct:
    return pl.Struct({key: _struct(kind) if isinstance(kind, dict) else kind for key, kind in tree.items()})


def _by_polars(records: pl.Series, schema: pl.Schema) -> pl.DataFrame | None:
    records.to_frame().write_csv(lines := io.BytesIO(), include_header=False, quote_style="never")
    try:
        return pl.read_ndjson(lines.getvalue(), schema=schema, ignore_errors=True)
    except pl.exceptions.PolarsError:
        return None


def _mended(record: str) -> tuple[str, str | None]:
    """The record as Polars takes it, and its fault."""
    try:
        value = _TEXT_DECODER.decode(record)
    except json.JSONDecodeError as error:
        return "{}", f"it is not valid JSON, at column {error.colno}"
    if not isinstance(value, dict):
        return "{}", "it is not a JSON object"
    return _TEXT_ENCODER.encode(value).encode(errors="replace").decode(), None
