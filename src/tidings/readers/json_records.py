"""JSON and JSON lines, as batches of records that are still text, and the fields of those records."""

import io
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import islice, pairwise
from typing import Any

import polars as pl

from tidings.errors import InputError
from tidings.readers import limits
from tidings.readers.columns import normal
from tidings.readers.drafts import FAULT, LINE, PLACE, RECORD
from tidings.readers.frames import changed, with_lines
from tidings.readers.input_file import InputFile

JSON = "#json"  # the column of a batch that has each record's text; the others say where it is
_BATCH = pl.Schema({JSON: pl.String(), LINE: pl.Int64(), RECORD: pl.Int64(), FAULT: pl.String()})
_LINES = pl.Schema({JSON: pl.String()})
_IS_OBJECT = pl.col(JSON).str.starts_with("{") & pl.col(JSON).str.ends_with("}")
_OPENING = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:[{\[\]]|"(?:[^"\\\n]|\\.)*+"\s*[,\]]))')
_NEXT_VALUE = re.compile(r"[^\s,]")
_BYTE_ESCAPE = re.compile(r"(\\\\)|\\x(?=[0-9A-Fa-f]{2})")
_LIST_KEYS = "data posts feed statuses tweets messages items results records rows"
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_ENCODER = json.JSONEncoder(default=str, skipkeys=True)
# Every field is read as text, so numbers, which may be too long for Polars, may as well be text.
_TEXT_DECODER = json.JSONDecoder(
    strict=False,
    parse_constant=lambda _: None,
    parse_float=str,
    parse_int=lambda it: it if it[18:] else int(it),
)
_TEXT_ENCODER = json.JSONEncoder(ensure_ascii=False)

Entry = tuple[str, int | None, int | None, str | None]  # a row of a batch
Unpacker = Callable[[Any], list[Any] | None]  # gives the records in a value, or None if it is one itself


def is_json(file: InputFile) -> bool:
    is_named_so = file.suffix in (".json", ".jsonl", ".ndjson")
    return is_named_so or bool(_OPENING.match(file.opening)) or _is_lines(file.first_block)


def _is_lines(block: bytes) -> bool:
    """Whether the first line, or else most of the first lines, are each one object."""
    lines = [line for line in islice(io.BytesIO(block), 20) if line.strip()]
    objects = sum(line.startswith(b"{") and len(line) > 4 for line in lines)
    if len(lines) < 2 or re.match(rb"\s*(?:\[\s*\{|\{\s*\n)", block):
        return False
    return objects * 2 >= len(lines) or isinstance(load(lines[0].decode()), dict)


def json_batches(file: InputFile, unpack: Unpacker) -> Iterator[pl.DataFrame]:
    """The top-level records: each line of JSON lines, or each item of an array."""
    if not _is_lines(file.first_block):
        yield from batches(json_items(file.text(), file.name, unpack))
        return
    line, record = 1, pl.col(JSON)
    for block in file.blocks():
        # A block has no carriage returns, so each line is one cell.
        lines = pl.read_csv(block, has_header=False, separator="\r", quote_char=None, schema=_LINES)
        batch = with_lines(lines, line)
        line += batch.height
        yield changed(batch, ~_IS_OBJECT, record.str.strip_chars(" \t,\ufeff\x1e\x1a")).filter(record != "")


def json_items(text: str, name: str, unpack: Unpacker) -> Iterator[Entry]:
    """The values of a document, or of several joined; an array gives its items."""
    if "\\x" in text:  # Telegram Desktop writes control characters so
        text = _BYTE_ESCAPE.sub(lambda found: found[1] or "\\u00", text)
    end, line, counted, number, in_array = 0, 1, 0, 0, False
    while found := _NEXT_VALUE.search(text, end):
        if found[0] == ("]" if in_array else "["):
            end, in_array, number = found.end(), not in_array, 0
            continue
        start = found.start()
        line, counted, number = line + text.count("\n", counted, start), start, number + 1
        try:
            value, end = _DECODER.raw_decode(text, start)
        except ValueError as error:
            raise InputError(f"{name} is not valid JSON ({error}). Mend it, or export it again.") from None
        if in_array or (records := unpack(value)) is None:
            yield text[start:end].replace("\n", " "), line, number if in_array else None, None
        else:
            yield from entries_of(records, line)
    if in_array:
        raise InputError(f"{name} ends before its JSON array does. Export it again, or close it with ].")


def entries_of(values: list[Any], line: int | None, start: int = 1) -> Iterator[Entry]:
    return ((_ENCODER.encode(value), line, number, None) for number, value in enumerate(values, start))


def batches(entries: Iterable[Entry]) -> Iterator[pl.DataFrame]:
    held, size = [], 0
    for entry in entries:
        held.append(entry)
        if (size := size + len(entry[0])) > limits.BLOCK_BYTES:
            yield pl.DataFrame(held, schema=_BATCH, orient="row")
            held, size = [], 0
    if held:
        yield pl.DataFrame(held, schema=_BATCH, orient="row")


def unpacked(batch: pl.DataFrame, unpack: Unpacker) -> Iterator[Entry]:
    """The records of a batch, with each one that holds others replaced by them."""
    for entry in batch[_BATCH.names()].iter_rows():
        records = unpack(load(entry[0]))
        yield from [entry] if records is None else entries_of(records, entry[1])


def held_records(value: Any, names: Collection[str], depth: int = 0) -> list[Any] | None:
    """The records in a list, a page of results or a table of pandas'.

    None if the value is a record itself, as is an object with a plain value under one of the normal `names`.
    """
    if not isinstance(value, dict) or depth > 2:
        return value if isinstance(value, list) else None

    def has_a_name(record: Any) -> bool:
        return isinstance(record, dict) and any(normal(key) in names for key in record)

    named = [inner for key, inner in value.items() if normal(key) in names]
    if named and (rows := _columns_as_rows(value)) is not None:
        return rows
    match value:
        case {"columns": list(header), "data": list(rows)}:
            return [dict(zip(map(str, header), row, strict=False)) for row in rows if isinstance(row, list)]
    lists = {key: inner for key, inner in value.items() if _has_objects(inner)}
    usual: list[Any] | None = next((lists[key] for key in _LIST_KEYS.split() if key in lists), None)
    if any(not isinstance(inner, list | dict) for inner in named):
        return usual if "message" in value and len(named) == 1 else None  # an API's "ok" is no post
    if usual is not None:
        # Beside `posts` there may be `comments`, but also `users` or `errors`.
        others = (inner for key, inner in lists.items() if inner is not usual and key != "errors")
        return usual + [record for inner in others for record in inner if has_a_name(record)]
    if lists or any(value.get(key) == [] for key in _LIST_KEYS.split()):
        return [record for inner in lists.values() for record in inner]
    if len(value) > 1 and not named and all(map(has_a_name, value.values())):
        return [{"id": key} | record for key, record in value.items()]
    deeper = (held_records(inner, names, depth + 1) for inner in value.values() if isinstance(inner, dict))
    return next(filter(None, deeper), None)


def _has_objects(items: Any) -> bool:
    return isinstance(items, list) and any(isinstance(item, dict) for item in items[:10])


def _columns_as_rows(value: dict[str, Any]) -> list[Any] | None:
    """The rows of `{"text": [...]}`, or of pandas' default `{"text": {"0": ...}}`."""
    columns = list(value.values())
    first = columns[0]
    if all(isinstance(column, dict) and column.keys() == first.keys() for column in columns):
        rows = [{name: column[key] for name, column in value.items()} for key in first]
        return rows if all(key.isdigit() for key in first) else None
    if all(isinstance(column, list) and len(column) == len(first) for column in columns):
        rows = [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
        return None if all(map(_has_objects, columns)) else rows
    return None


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

    def visit(record: Any, keys: tuple[str, ...]) -> None:
        for key, value in record.items() if isinstance(record, dict) else ():
            path, is_object = (*keys, key), isinstance(value, dict) and len(keys) + 1 < depth
            lead[path] = lead.get(path, 0) + (-1 if is_object else value is not None)
            if is_object:
                visit(value, path)

    for record in records:
        visit(record, ())
    paths = [it for it in lead if lead[it] >= 0 and all(lead[it[:size]] < 0 for size in range(1, len(it)))]
    # mongoexport wraps its values in objects.
    return {".".join(path).removesuffix(".$date").removesuffix(".$numberLong"): path for path in paths}


def fields(
    batch: pl.DataFrame, paths: Mapping[str, tuple[str, ...]], lists: Mapping[str, pl.DataType] | None = None
) -> pl.DataFrame:
    """A column for each path, beside the places. Each is of strings, unless `lists` gives it a type."""
    tree: dict[str, Any] = {}
    columns = []
    # The longest first, so that a path to an object that other paths lead into gives that object.
    for name, keys in sorted(paths.items(), key=lambda path: -len(path[1])):
        branch, column = tree, pl.col(keys[0])
        for key, inner in pairwise(keys):
            branch, column = branch.setdefault(key, {}), column.struct.field(inner)
        branch.setdefault(keys[-1], (lists or {}).get(name, pl.String()))
        columns.append(column.alias(name))
    schema = pl.Schema(_struct(tree or {JSON: pl.String()}).to_schema())
    parsed = _by_polars(batch[JSON], schema) if batch[JSON].str.starts_with("{").all() else None
    if parsed is None:
        # Python names the bad records, and mends what only Polars refuses: NaN, or a raw tab in a string.
        records, faults = zip(*map(_mended, batch[JSON]), strict=True)
        batch = batch.with_columns(pl.coalesce(FAULT, pl.Series(faults, dtype=pl.String)))
        if (parsed := _by_polars(pl.Series(records), schema)) is None:
            raise RecursionError  # only nesting that is too deep is left to fail
    return batch.select(PLACE).hstack(parsed.select(columns)) if columns else batch.select(PLACE)


def _struct(tree: dict[str, Any]) -> pl.Struct:
    return pl.Struct({key: _struct(kind) if isinstance(kind, dict) else kind for key, kind in tree.items()})


def _by_polars(records: pl.Series, schema: pl.Schema) -> pl.DataFrame | None:
    lines = records.str.join("\n").cast(pl.Binary).item()
    try:
        return pl.read_ndjson(lines, schema=schema, ignore_errors=True)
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
