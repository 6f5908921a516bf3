"""JSON and JSON lines, as batches of records that are still text, and the fields of those records."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Any

import polars as pl

from tidings.errors import InputError
from tidings.readers import limits
from tidings.readers.columns import FAULT, LINE, PLACE, RECORD, placed
from tidings.readers.sources import Source

JSON = "#json"
_BATCH = pl.Schema({JSON: pl.String(), LINE: pl.Int64(), RECORD: pl.Int64(), FAULT: pl.String()})
_OPENING = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[{\[\]]|"(?:[^"\\\n]|\\.)*+"\s*[,\]]))')
_BETWEEN = re.compile(r"[\s,]*")
_PYTHON_ROWS, _PARTS = 128, 16
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_ENCODER = json.JSONEncoder(default=str, skipkeys=True)

Entry = tuple[str, int | None, int | None, str | None]  # a row of a batch
Opener = Callable[[Any], list[Any] | None]  # gives the records in a value, or None if it is one itself


def is_json(source: Source) -> bool:
    opening = source.opening[:100_000]
    return (
        source.suffix in (".json", ".jsonl", ".ndjson") or bool(_OPENING.match(opening)) or _is_lines(opening)
    )


def _is_lines(opening: str) -> bool:
    """Whether the first line, or else most of the first lines, are each one object."""
    lines = [line for line in opening.split("\n", 20)[:20] if line.strip()]
    objects = sum(line.startswith("{") and len(line) > 3 for line in lines)
    if len(lines) < 2 or re.match(r"\s*(?:\[\s*\{|\{\s*\n)", opening):
        return False
    return objects * 2 >= len(lines) or isinstance(load(lines[0]), dict)


def json_batches(source: Source, opener: Opener) -> Iterator[pl.DataFrame]:
    """The top-level records: each line of JSON lines, or each item of an array."""
    if not _is_lines(source.opening):
        for batch in batches(_items(source.text(), source.name, opener)):
            yield _within_limits(batch, source.name)
        return
    line = 1
    for block in source.blocks():
        lines = pl.read_lines(block, name=JSON)
        batch = placed(lines, pl.int_range(pl.len()) + line).with_columns(
            pl.col(JSON).str.strip_chars(" \t,\ufeff\x1e\x1a")
        )
        line += lines.height
        yield _within_limits(batch.filter(pl.col(JSON) != ""), source.name)


def _within_limits(batch: pl.DataFrame, name: str) -> pl.DataFrame:
    record = pl.col(JSON)
    long = batch.filter(record.str.len_bytes() > 2 * limits.NESTING)
    opened = record.str.count_matches("{", literal=True) + record.str.count_matches("[", literal=True)
    bare = record.str.replace_all(r'"(?:[^"\\]|\\.)*"|[^\[\]{}"]+', "").str.replace_many(
        ["{", "}"], ["[", "]"]
    )
    for brackets, line in long.filter(opened > limits.NESTING).select(bare, LINE).iter_rows():
        if any(depth > limits.NESTING for depth in accumulate(1 if mark == "[" else -1 for mark in brackets)):
            raise _too_deep(f"{name}, line {line}")
    return batch


def _too_deep(place: str) -> limits.LimitError:
    return limits.LimitError(f"{place}: JSON is nested more than {limits.NESTING} deep. Remove that record.")


def _items(text: str, name: str, opener: Opener) -> Iterator[Entry]:
    """The values of a document, or of several joined; an array gives its items."""
    at, line, counted, number, in_array = 0, 1, 0, 0, False
    while (at := _BETWEEN.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        if text[at] == ("]" if in_array else "["):
            at, in_array = at + 1, not in_array
            continue
        line, counted, number = line + text.count("\n", counted, at), at, number + 1
        try:
            value, end = _DECODER.raw_decode(text, at)
            inner = None if in_array else opener(value)
        except RecursionError:
            raise _too_deep(f"{name}, line {line}") from None
        except ValueError as error:
            place = (
                f"line {error.lineno}, column {error.colno}"
                if isinstance(error, json.JSONDecodeError)
                else f"line {line}"
            )
            reason = (
                getattr(error, "msg", "a number is too long").removesuffix(" at").removesuffix(" starting")
            )
            raise InputError(
                f"{name}, {place}: not valid JSON ({reason}). Mend it, or export it again."
            ) from None
        if inner is None:
            yield text[at:end].replace("\n", " "), line, number if in_array else None, None
        else:
            yield from entries_of(inner, line)
        at = end
    if in_array:
        raise InputError(f"{name} ends before its JSON array does. Export it again, or close it with ].")


def entries_of(values: list[Any], line: int | None) -> Iterator[Entry]:
    return ((dump(value), line, number, None) for number, value in enumerate(values, 1))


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


def dump(value: Any) -> str:
    try:
        return _ENCODER.encode(value)
    except (RecursionError, ValueError):
        raise _too_deep("A record") from None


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
    is_object = pl.col(JSON).str.starts_with("{") & pl.col(JSON).str.ends_with("}")
    schema = pl.Schema(_struct(tree or {JSON: pl.String()}).to_schema())
    parsed = _parse(batch.select(pl.when(is_object).then(JSON).otherwise(pl.lit("{}"))).to_series(), schema)
    places = batch.select(PLACE)
    if len(odd := batch.select(~is_object).to_series().arg_true()):
        faults = pl.Series(FAULT, [None] * batch.height, pl.String)
        places = places.with_columns(faults.scatter(odd, [_fault(record) for record in batch[JSON][odd]]))
    places = places.with_columns(pl.coalesce(FAULT, parsed[FAULT]))
    return places.hstack(parsed.select(columns)) if columns else places


def _struct(tree: dict[str, Any]) -> pl.Struct:
    return pl.Struct({key: _struct(kind) if isinstance(kind, dict) else kind for key, kind in tree.items()})


def _fault(record: str) -> str | None:
    try:
        return None if isinstance(_DECODER.decode(record), dict) else "it is not a JSON object"
    except ValueError as error:
        return f"it is not valid JSON, at column {getattr(error, 'colno', 1)}"


def _parse(records: pl.Series, schema: pl.Schema) -> pl.DataFrame:
    """Polars refuses a batch for one bad record, so the batch is narrowed down to a few for Python."""
    try:
        data = records.str.join("\n").cast(pl.Binary).item()
        frame = pl.read_ndjson(data, schema=schema, ignore_errors=True)
        return frame.with_columns(pl.lit(None, pl.String).alias(FAULT))
    except pl.exceptions.PolarsError:
        if len(records) == 1 and (value := load(records[0])) is not None and dump(value) == records[0]:
            return _parse(pl.Series(["{}"]), schema).with_columns(pl.lit("it is not valid JSON").alias(FAULT))
    if len(records) <= _PYTHON_ROWS:
        # Python takes what Polars does not: NaN, and a raw tab in a string.
        values = [load(record) for record in records]
        mended = pl.Series([dump(value or {}) for value in values])
        if not mended.equals(records):
            faults = [
                _fault(record) if value is None else None
                for record, value in zip(records, values, strict=True)
            ]
            return _parse(mended, schema).with_columns(pl.coalesce(FAULT, pl.Series(faults, dtype=pl.String)))
    size = -(-len(records) // _PARTS)
    return pl.concat(_parse(records.slice(start, size), schema) for start in range(0, len(records), size))
