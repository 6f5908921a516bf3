"""An export: how to know its records, and where in them each field is."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import polars as pl

from tidings.readers.columns import normal
from tidings.readers.schema import DRAFT

Columns = dict[str, pl.Expr]


@dataclass(frozen=True, eq=False)
class Export:
    """A path is a JSON record's keys joined by dots, or by slashes where the keys have dots of their own.

    `marks` are sets of paths: a record that has all of any one set belongs to this export. `columns` gives
    a draft's columns (see `drafts.DRAFT`, and `checks` for `link`, `zone` and `received`) as expressions over
    paths, and only those paths are parsed. They are strings, but for those that `lists` gives a type.
    A `tabular` export also comes as a table.
    """

    name: str
    marks: tuple[str, ...]  # each is a set of paths, with spaces between
    columns: Callable[[], Columns]
    lists: Mapping[str, pl.DataType] = field(default_factory=dict)
    tabular: bool = False

    @cached_property
    def paths(self) -> dict[str, tuple[str, ...]]:
        used = [name for column in self.columns().values() for name in column.meta.root_names()]
        return {path: _keys(path) for path in (*" ".join(self.marks).split(), *self.lists, *used) if path}

    def fits_record(self, record: Any) -> bool:
        if not isinstance(record, dict):
            return False
        return any(
            firsts <= record.keys() and all(self._has(record, path) for path in mark)
            for mark, firsts in self._marks
        )

    @cached_property
    def _marks(self) -> list[tuple[list[str], set[str]]]:
        """Each mark's paths, and the keys that they begin with."""
        return [(mark.split(), {_keys(path)[0] for path in mark.split()}) for mark in self.marks]

    def fits_table(self, columns: Collection[str]) -> bool:
        present = set(map(normal, columns)) if self.tabular else set()
        return any(all(normal(path) in present for path in mark.split()) for mark in self.marks)

    def claims(self) -> pl.Expr:
        """Which parsed records have the marks."""
        return pl.any_horizontal(pl.all_horizontal(pl.col(mark.split()).is_not_null()) for mark in self.marks)

    def _has(self, value: Any, path: str) -> bool:
        for key in _keys(path):
            if not isinstance(value, dict) or (value := value.get(key)) is None:
                return False
        return isinstance(value, list) or path not in self.lists


def _keys(path: str) -> tuple[str, ...]:
    return tuple(path.split("/" if "/" in path else "."))


def first(prefix: str, *paths: str) -> pl.Expr:
    """The first of these paths, under a prefix, that has a value."""
    return pl.coalesce(prefix + path for path in paths)


def objects(*strings: str, **nested: pl.DataType) -> pl.List:
    """The type of a list of objects."""
    return pl.List(pl.Struct(dict.fromkeys(strings, pl.String()) | nested))


def reason(condition: pl.Expr, why: str) -> pl.Expr:
    return pl.when(condition).then(pl.lit(why))


def is_true(flag: pl.Expr) -> pl.Expr:
    return flag.is_in(["true", "True", "TRUE", "yes", "1"]).fill_null(False)


def on_platform(platform: str, id: pl.Expr) -> Columns:
    """The columns of a post whose id is unique on its platform."""
    return {"id": id, "platform": pl.lit(platform), "key": f"{platform} " + id}


def _row_columns() -> Columns:
    columns = {name: pl.col(f"#draft.{name}") for name in DRAFT}
    return columns | {name: is_true(columns[name]) for name, kind in DRAFT.items() if kind == pl.Boolean}


# Drafts that were made in Python, and that travel with the other records of a JSON file.
ROWS = Export("", ("#draft_of",), _row_columns)
