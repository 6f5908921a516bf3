"""Rows and JSON records as drafts, by the export that they come from or else by their columns' names."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import polars as pl

from tidings.errors import InputError
from tidings.readers import usual_columns
from tidings.readers.columns import Header, listing, matching, normal
from tidings.readers.drafts import FAULT, FILE, FLAGS, LINE, PLACE, RECORD, Export, is_true
from tidings.readers.exports.table import exports, table_export
from tidings.readers.frames import as_text, changed, selected, stripped
from tidings.readers.json_records import JSON, batches, fields, held_records, leaves, sample, unpacked
from tidings.readers.log import Log

_RECORDS_SEEN, _KEYS_SEEN = 16, 250  # how many records of a large batch are looked at in Python, and for what
_MOST_WRAPPERS = 3


class RecordReader:
    """Makes drafts of the rows or records of one input."""

    def __init__(self, name: str, log: Log) -> None:
        self.name, self.log = name, log

    def has_text(self, header: Header) -> bool:
        return any(normal(cell) in self.log.text_names for cell in header.cells)

    def from_frame(self, frame: pl.DataFrame) -> pl.DataFrame:
        """A frame with nested columns is read as the JSON that it came from, and any other as a table."""
        is_nested = any(kind in (pl.Struct, pl.List(pl.Struct)) for kind in frame.dtypes)
        if pl.Object in frame.dtypes or not is_nested:
            return self.from_table(frame)
        record = pl.struct(pl.exclude(PLACE).exclude(pl.Binary)).struct.json_encode().alias(JSON)
        return self.from_json(block.select(record, *PLACE) for block in frame.iter_slices(20_000))

    def from_table(self, frame: pl.DataFrame) -> pl.DataFrame:
        named = self._named(frame.columns)
        if export := table_export(frame.columns):
            columns = {path: pl.lit(None, export.lists.get(path, pl.String)) for path in export.paths}
            for path in export.paths.keys() - export.lists.keys():
                if found := matching(frame.columns, [path]):
                    columns[path] = stripped(frame, found[0])
            drafts = self._exported(export, frame.with_columns(**columns), named)
        elif "text" in (chosen := usual_columns.choose(frame.columns, named)):
            drafts = self._usual("a table", frame, chosen)
        else:
            raise InputError(f"{self.name}: {self._no_text(frame.columns)}.")
        return drafts.with_columns(pl.lit(self.name).alias(FILE))

    def from_json(self, records: Iterable[pl.DataFrame], depth: int = 0) -> pl.DataFrame:
        drafts = [pl.DataFrame(schema={LINE: pl.Int64, RECORD: pl.Int64, FAULT: pl.String})]
        for batch in records:
            if len(found := list(self._by_format(batch, depth))) > 1:
                found = [pl.concat(found, how="diagonal_relaxed").sort(LINE, RECORD, maintain_order=True)]
            drafts += found
        return pl.concat(drafts, how="diagonal_relaxed").with_columns(pl.lit(self.name).alias(FILE))

    def unpack(self, value: Any) -> list[Any] | None:
        """The records that a JSON value holds; None if it is one itself."""
        for export in exports():
            if export.unpack and (records := export.unpack(value)) is not None:
                self.log.may_be_empty |= export.may_be_empty
                return records
        if any(export.fits(value) for export in exports()):
            return None
        records = held_records(value, self.log.text_names)
        return records and [{"text": each} if isinstance(each, str) else each for each in records]

    def _by_format(self, batch: pl.DataFrame, depth: int) -> Iterator[pl.DataFrame]:
        """The drafts of each format in a batch. A sample shows an export, which takes all its records."""
        untried = list(exports())
        while batch.height:
            seen = sample(batch, _RECORDS_SEEN if batch.height > 2 * _KEYS_SEEN else _KEYS_SEEN)
            if export := next((each for each in untried if any(map(each.fits, seen))), None):
                untried.remove(export)
                keys = leaves(seen) if self.log.options.columns else {}
                named = self._named(keys)
                paths = {column: keys[column] for column in named.values()} | export.paths
                frame = fields(batch, paths, export.lists)
                marked = (pl.all_horizontal(pl.col(mark.split()).is_not_null()) for mark in export.marks)
                taken = frame.select(pl.any_horizontal(*marked, pl.col(FAULT).is_not_null())).to_series()
                yield self._exported(export, frame.filter(taken), named)
                batch = batch.filter(~taken)
            else:
                is_wrapped = depth < _MOST_WRAPPERS and any(self.unpack(each) is not None for each in seen)
                inner = batches(unpacked(batch, self.unpack))
                yield self.from_json(inner, depth + 1) if is_wrapped else self._other(batch)
                return

    def _other(self, batch: pl.DataFrame) -> pl.DataFrame:
        """The drafts of records from no known export. A bare string is a text."""
        record = pl.col(JSON)
        batch = changed(batch, record.str.starts_with('"'), ('{"text":' + record + "}").alias(JSON))
        keys = leaves(sample(batch, _KEYS_SEEN))
        if batch.height >= 2 * _KEYS_SEEN:
            keys |= _rare_keys(batch, keys)
        if "text" not in (chosen := usual_columns.choose(keys, self._named(keys))):
            return fields(batch, {}).with_columns(pl.col(FAULT).fill_null(self._no_text(keys)))
        paths = {column: keys[column] for columns in chosen.values() for column in columns}
        return self._usual("records", fields(batch, paths), chosen)

    def _usual(self, what: str, frame: pl.DataFrame, chosen: Mapping[str, list[str]]) -> pl.DataFrame:
        undated = "" if "time" in chosen else ", and no time (--time-column names one)"
        self.log.describe(self.name, f"{what}, with {_described(chosen)}{undated}")
        return usual_columns.drafts(frame, chosen, self.name)

    def _exported(self, export: Export, frame: pl.DataFrame, named: dict[str, str]) -> pl.DataFrame:
        also = _described({field: [column] for field, column in named.items()})
        self.log.describe(self.name, export.name + f", with {also}" * bool(also))
        columns = export.columns() | {field: as_text(frame, column) for field, column in named.items()}
        drafts = selected(frame, *PLACE, **columns)
        return drafts.with_columns(is_true(pl.col(it)) for it in FLAGS if drafts.schema.get(it) == pl.String)

    def _named(self, columns: Collection[str]) -> dict[str, str]:
        """Those of the columns that the user named which this input has."""
        named = {}
        for field, name in self.log.options.columns.items():
            if found := [name] if name in columns else matching(columns, [name]):
                named[field] = found[0]
                self.log.unused_columns.pop(field, None)
            else:
                self.log.columns_seen = self.log.columns_seen or f" {self.name} has: {listing(columns)}."
        return named

    def _no_text(self, columns: Collection[str]) -> str:
        sought = repr(name) if (name := self.log.options.text_column) else "of text"
        remedy = "Head it `text`, or name it with --text-column"
        return f"there is no column {sought} among these: {listing(columns)}. {remedy}"


def _described(chosen: Mapping[str, list[str]]) -> str:
    shown = [field for field in ("text", "id", "time", "zone", "author", "url", "title") if field in chosen]
    return ", ".join(f"{field} from {' and '.join(map(repr, chosen[field]))}" for field in shown)


def _rare_keys(batch: pl.DataFrame, seen: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """The usual names, for fields that a sample of the records lacked, that some other record has."""
    chosen, known = usual_columns.choose(seen, {}), {key for path in seen.values() for key in path}
    sought = [key for field, keys in usual_columns.NAMES.items() if field not in chosen for key in keys]
    pattern = "|".join(f'"{key}":' for key in sought if key not in known) or "\0"
    found = batch[JSON].filter(batch[JSON].str.contains(pattern)).str.extract_all(pattern).explode()
    return {key: (key,) for key in found.drop_nulls().unique().sort().str.strip_chars('":')}
