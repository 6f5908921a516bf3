"""Rows and JSON records as drafts, by the export that they come from or else by their columns' names."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

import polars as pl

from tidings.errors import InputError
from tidings.readers import usual_columns
from tidings.readers.columns import FAULT, LINE, PLACE, RECORD, changed, listing, matching, normal
from tidings.readers.exports import briefs
from tidings.readers.exports.export import Export
from tidings.readers.exports.table import EXPORTS, OPENERS, READERS
from tidings.readers.json_records import JSON, fields, leaves, sample
from tidings.readers.json_wrappers import contents, unwrapped
from tidings.readers.log import Log
from tidings.readers.workbooks import as_text, stripped

_RECORDS_SEEN, _KEYS_SEEN = 16, 250  # how many records of a batch are looked at in Python
_ENVELOPES_DEEP = 3


class Records:
    """Reads the rows or records of one input."""

    def __init__(self, name: str, log: Log) -> None:
        self.name, self.log = name, log
        self.text_names = usual_columns.TEXT_NAMES | {normal(log.options.text_column or "text")}

    def from_table(self, frame: pl.DataFrame) -> pl.DataFrame:
        named = self._named(frame.columns)
        for export in EXPORTS:
            if export.fits_table(frame.columns):
                spelled = {
                    normal(column): column for column in reversed(frame.columns) if column not in PLACE
                }
                own = {
                    path: stripped(frame, spelled[normal(path)])
                    if normal(path) in spelled and path not in export.lists
                    else pl.lit(None, export.lists.get(path, pl.String))
                    for path in export.paths
                }
                return self._exported(export, frame.with_columns(**own), named)
        chosen = usual_columns.choose(frame.columns, named)
        if "text" not in chosen:
            raise InputError(f"{self.name}: {self._no_text(frame.columns)}.")
        self.log.describe(self.name, f"a table, with {usual_columns.describe(chosen)}{_undated(chosen)}")
        return usual_columns.draft(frame, chosen, self.name)

    def from_json(self, batches: Iterable[pl.DataFrame], depth: int = 0) -> Iterator[pl.DataFrame]:
        for batch in batches:
            drafts = list(self._from_batch(batch, depth))
            if len(drafts) > 1:  # several formats in one file
                yield pl.concat(drafts, how="diagonal_relaxed").sort(LINE, RECORD, maintain_order=True)
            else:
                yield from drafts

    def open(self, value: Any) -> list[Any] | None:
        """The records that a JSON value holds; None if it is one itself."""
        for opener in OPENERS:
            if (inner := opener(value)) is not None:
                return inner
        for description, reader in READERS.items():
            if (rows := reader(value)) is not None:
                self.log.describe(self.name, description)
                self.log.may_be_empty |= reader is briefs.lines
                return [{"#draft": row, "#draft_of": description} for row in rows]
        if any(export.fits_record(value) for export in EXPORTS):
            return None
        inner = contents(value, self.text_names)
        return inner and [{"text": each} if isinstance(each, str) else each for each in inner]

    def _from_batch(self, batch: pl.DataFrame, depth: int) -> Iterator[pl.DataFrame]:
        untried = list(EXPORTS)
        while batch.height:
            seen = sample(batch, _RECORDS_SEEN if batch.height > 2 * _KEYS_SEEN else _KEYS_SEEN)
            export = next((each for each in untried if any(map(each.fits_record, seen))), None)
            if export is None:
                break
            untried.remove(export)
            keys = leaves(seen) if self.log.options.columns else {}
            named = self._named(keys)
            frame = fields(
                batch, {column: keys[column] for column in named.values()} | export.paths, export.lists
            )
            taken = frame.select(export.claims() | pl.col(FAULT).is_not_null()).to_series()
            yield self._exported(export, frame.filter(taken), named)
            batch = batch.filter(~taken)
        if not batch.height:
            return
        if depth < _ENVELOPES_DEEP and any(self.open(value) is not None for value in seen):
            yield from self.from_json(unwrapped(batch, self.open), depth + 1)
        else:
            yield self._plain(batch)

    def _plain(self, batch: pl.DataFrame) -> pl.DataFrame:
        batch = changed(
            batch, pl.col(JSON).str.starts_with('"'), ('{"text":' + pl.col(JSON) + "}").alias(JSON)
        )
        keys = leaves(sample(batch, _KEYS_SEEN))
        if batch.height >= 2 * _KEYS_SEEN:
            keys |= _rare_keys(batch, keys)
        chosen = usual_columns.choose(keys, self._named(keys))
        if "text" not in chosen:
            return fields(batch, {}).with_columns(pl.col(FAULT).fill_null(self._no_text(keys)))
        self.log.describe(self.name, f"records, with {usual_columns.describe(chosen)}{_undated(chosen)}")
        paths = {column: keys[column] for columns in chosen.values() for column in columns}
        return usual_columns.draft(fields(batch, paths), chosen, self.name)

    def _exported(self, export: Export, frame: pl.DataFrame, named: dict[str, str]) -> pl.DataFrame:
        also = usual_columns.describe({field: [column] for field, column in named.items()})
        if export.name:
            self.log.describe(self.name, export.name + f", with {also}" * bool(also))
        columns = export.columns() | {field: as_text(frame, column) for field, column in named.items()}
        return frame.lazy().select(*PLACE, **columns).collect()

    def _named(self, columns: Collection[str]) -> dict[str, str]:
        """Those of the columns that the user named which this input has."""
        named = {}
        for field, name in self.log.options.columns.items():
            if found := [name] if name in columns else matching(columns, [name]):
                named[field] = found[0]
                self.log.unused.pop(field, None)
            else:
                self.log.columns_seen = self.log.columns_seen or f" {self.name} has: {listing(columns)}."
        return named

    def _no_text(self, columns: Collection[str]) -> str:
        sought = f"{name!r}" if (name := self.log.options.text_column) else "of text"
        return (
            f"there is no column {sought} among these: {listing(columns)}. "
            "Head it `text`, or name it with --text-column"
        )


def _undated(chosen: Collection[str]) -> str:
    return "" if "time" in chosen else ", and no time (--time-column names one)"


def _rare_keys(batch: pl.DataFrame, seen: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """The usual names, for fields that a sample of the records lacked, that some other record has."""
    chosen, known = usual_columns.choose(seen, {}), {key for path in seen.values() for key in path}
    sought = [key for field, keys in usual_columns.NAMES.items() if field not in chosen for key in keys]
    found = batch[JSON].str.extract_many([f'"{key}":' for key in sought if key not in known] or ["\0"])
    return {key: (key,) for key in found.explode().drop_nulls().unique().sort().str.strip_chars('":')}
