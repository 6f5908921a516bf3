"""JSON values that hold records: a page of results, a list, or a table turned on its side."""

from collections.abc import Collection, Iterator
from typing import Any

import polars as pl

from tidings.readers.columns import LINE, RECORD, normal
from tidings.readers.json_records import JSON, Entry, Opener, batches, entries_of, load

_USUAL_KEYS = (
    "data",
    "posts",
    "feed",
    "statuses",
    "tweets",
    "messages",
    "items",
    "results",
    "records",
    "rows",
)


def contents(value: Any, names: Collection[str], depth: int = 0) -> list[Any] | None:
    """The records in a value; None if it is one itself, as is an object with one of the `names`."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or depth > 2:
        return None
    named = [inner for key, inner in value.items() if normal(key) in names]
    if named and (rows := _columns_as_rows(value)) is not None:
        return rows
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        rows = [row for row in value["data"] if isinstance(row, list)]
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in rows]
    lists = {key: inner for key, inner in value.items() if isinstance(inner, list) and _has_objects(inner)}
    usual = next((lists[key] for key in _USUAL_KEYS if key in lists), None)
    if any(not isinstance(inner, list | dict) for inner in named):
        return usual if "message" in value and len(named) == 1 else None  # an API's "ok" is no post
    if usual is not None:
        # Beside `posts` there may be `comments`, but also `users` or `errors`.
        others = (inner for key, inner in lists.items() if inner is not usual and key != "errors")
        return usual + [each for inner in others for each in inner if _names_one(each, names)]
    if lists:
        return [record for inner in lists.values() for record in inner]
    if any(value.get(key) == [] for key in _USUAL_KEYS):
        return []
    objects = [inner for inner in value.values() if isinstance(inner, dict)]
    if len(objects) == len(value) > 1 and not named and all(_names_one(each, names) for each in objects):
        return [{"id": key} | inner for key, inner in value.items()]
    return next(filter(None, (contents(inner, names, depth + 1) for inner in objects)), None)


def _names_one(record: Any, names: Collection[str]) -> bool:
    return isinstance(record, dict) and any(normal(key) in names for key in record)


def _has_objects(items: list[Any]) -> bool:
    return any(isinstance(item, dict) for item in items[:10])


def _columns_as_rows(value: dict[str, Any]) -> list[Any] | None:
    """`{"text": [...]}`, or pandas' default `{"text": {"0": ...}}`."""
    columns = list(value.values())
    first = columns[0]
    if all(isinstance(column, dict) and column.keys() == first.keys() for column in columns):
        rows = [{name: column[key] for name, column in value.items()} for key in first]
        return rows if all(key.isdigit() for key in first) else None
    if all(isinstance(column, list) and len(column) == len(first) for column in columns):
        rows = [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
        return None if all(map(_has_objects, columns)) else rows
    return None


def unwrapped(batch: pl.DataFrame, opener: Opener) -> Iterator[pl.DataFrame]:
    """The batch with each record that holds others replaced by them."""

    def entries() -> Iterator[Entry]:
        for record, line, number in batch.select(JSON, LINE, RECORD).iter_rows():
            if (inner := opener(load(record))) is None:
                yield record, line, number, None
            else:
                yield from entries_of(inner, line)

    return batches(entries())
