"""An export in JSON or in a table: how to know its records, and where in them each field is."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import polars as pl

from tidings.readers.columns import normal
from tidings.readers.schema import DRAFT, FLAGS, Row

Columns = dict[str, pl.Expr]


@dataclass(frozen=True, eq=False)
class Export:
    """A format of records. A path is a record's keys joined by dots, or by slashes where keys have dots."""

    name: str  # as the account gives it
    marks: tuple[str, ...]  # a record is this export's if it has all the space-separated paths of one mark
    # A draft's columns (see `schema`; and `checks` for `link`, `zone` and `received`), as expressions in
    # which each path is a column of strings. Only the paths that they name are parsed.
    columns: Callable[[], Columns]
    lists: Mapping[str, pl.DataType] = field(default_factory=dict)  # the type of each path that is a list
    tabular: bool = False  # whether it also comes as a table, with the paths for its header
    unpack: Callable[[Any], list[Any] | None] | None = None  # the records in a page; None for other JSON
    may_be_empty: bool = False  # whether a page with no records is a normal input

    @cached_property
    def paths(self) -> dict[str, tuple[str, ...]]:
        """The keys of each path that is needed."""
        used = [name for column in self.columns().values() for name in column.meta.root_names()]
        return {path: _keys(path) for path in (*" ".join(self.marks).split(), *self.lists, *used) if path}

    @cached_property
    def _top_keys(self) -> list[set[str]]:
        return [{_keys(path)[0] for path in mark.split()} for mark in self.marks]

    def fits_record(self, record: Any) -> bool:
        return isinstance(record, dict) and any(
            keys <= record.keys() and all(_value_at(record, path) is not None for path in mark.split())
            for mark, keys in zip(self.marks, self._top_keys, strict=True)
        )

    def fits_table(self, columns: Collection[str]) -> bool:
        present = set(map(normal, columns)) if self.tabular else set()
        return any(present.issuperset(map(normal, mark.split())) for mark in self.marks)

    def has_marks(self) -> pl.Expr:
        """Which parsed records are this export's."""
        return pl.any_horizontal(pl.all_horizontal(pl.col(mark.split()).is_not_null()) for mark in self.marks)


def _keys(path: str) -> tuple[str, ...]:
    return tuple(path.split("/" if "/" in path else "."))


def _value_at(value: Any, path: str) -> Any:
    for key in _keys(path):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def in_python(name: str, rows: Callable[[Any], list[Row] | None], may_be_empty: bool = False) -> Export:
    """An export whose drafts a function makes from a whole JSON value. It gives None for other JSON."""
    mark = f"#{normal(name)}"

    def unpack(value: Any) -> list[Any] | None:
        found = rows(value)
        return found and [{mark: True, "#draft": row} for row in found]

    def columns() -> Columns:
        given = {column: pl.col(f"#draft.{column}") for column in DRAFT}
        return given | {flag: is_true(given[flag]) for flag in FLAGS}

    return Export(name, (mark,), columns, unpack=unpack, may_be_empty=may_be_empty)


def first(prefix: str, *paths: str) -> pl.Expr:
    """The first of these paths, under a prefix, that has a value."""
    return pl.coalesce(prefix + path for path in paths)


def objects(*strings: str, **nested: pl.DataType) -> pl.List:
    """The type of a list of objects."""
    return pl.List(pl.Struct(dict.fromkeys(strings, pl.String()) | nested))


def reason(condition: pl.Expr, why: str) -> pl.Expr:
    """Why a record is left out, where the condition holds."""
    return pl.when(condition).then(pl.lit(why))


def is_true(flag: pl.Expr) -> pl.Expr:
    return flag.is_in(["true", "True", "TRUE", "yes", "1"]).fill_null(False)


def on_platform(platform: str, id: pl.Expr) -> Columns:
    """The columns of a post whose id is unique on its platform."""
    return {"id": id, "platform": pl.lit(platform), "key": f"{platform} " + id}
