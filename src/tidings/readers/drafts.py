"""What a format makes of a record: a draft, which is a document before it is checked, cleaned and merged."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import polars as pl

from tidings.documents import SCHEMA
from tidings.errors import unknown

# What a format can say about a record. It gives times as text, which `checks` reads.
DRAFT = SCHEMA | {
    "posted": pl.String(),  # the record's own text, where `text` is that of the post that it repeats
    "written": SCHEMA["time"],  # the original's time: a draft's `time` is the record's own
    "received": SCHEMA["time"],  # a server's time for the record, in case the writer's clock is wrong
    "edited": SCHEMA["time"],  # of several versions, the last is kept
    "zone": pl.String(),  # of this record's times, where they give none
    "key": pl.String(),  # records with the same key are the same post
    "link": pl.String(),  # a `url` that is built from an id, and so is dropped if the id is damaged
    "deletes": pl.String(),  # the id of a post, on the same platform, that this record withdraws
    "skip": pl.String(),  # why the record is no document
    "private": pl.Boolean(),
    "capped": pl.Boolean(),  # this export cuts a long post without a sign
    "clean": pl.Boolean(),  # it was read before, so its text must not be decoded again
    "excerpt": pl.Boolean(),  # a line of a brief, which keeps the id of its document
}
FLAGS = [name for name, kind in DRAFT.items() if kind == pl.Boolean]
KINDS = ("post", "article")

# Columns that say where a record is, for messages: RECORD counts those on one line, and FAULT says why it
# cannot be read.
FILE, LINE, RECORD, FAULT = "#file", "#line", "#record", "#fault"
PLACE = (LINE, RECORD, FAULT)

# Why a record is left out, as the account words it after a number.
BAD = "unreadable"
DELETED = "deleted"
PRIVATE = "private"
DUPLICATE = "repeated"
NO_TEXT = "without text"
NOT_A_POST = "not posts"
ORPHAN = "reposts of absent posts"

Row = dict[str, Any]  # one draft that is made in Python; any column may be absent
Columns = dict[str, pl.Expr | str]  # drafts that are made in Polars: each field's path, or an expression
Drafts = pl.DataFrame | list[Row]


@dataclass(frozen=True, eq=False)
class Export:
    """A format of records. A path is a record's keys joined by dots, or by slashes where keys have dots."""

    name: str  # as the account gives it
    marks: list[str]  # a record is this export's if it has all the space-separated paths of one mark
    columns: Callable[[], Columns]  # each path is a column of strings; only those named here are parsed
    lists: Mapping[str, pl.DataType] = field(default_factory=dict)  # the type of each path that is a list
    tabular: bool = False  # whether it also comes as a table, with the paths for its header
    unpack: Callable[[Any], list[Any] | None] | None = None  # the records in a page; None for other JSON
    may_be_empty: bool = False  # whether a page with no records is a normal input

    @cached_property
    def paths(self) -> dict[str, tuple[str, ...]]:
        """The keys of each path that is needed."""
        columns = self.columns()
        for name in columns.keys() - DRAFT.keys():
            raise unknown(f"field of {self.name}", name, DRAFT)
        used = pl.struct(columns.values()).meta.root_names()
        return {path: _keys(path) for path in (*" ".join(self.marks).split(), *self.lists, *used) if path}

    def fits(self, record: Any) -> bool:
        return any(all(_has(record, path) for path in mark.split()) for mark in self.marks)


@cache
def _keys(path: str) -> tuple[str, ...]:
    return tuple(path.split("/" if "/" in path else "."))


def _has(value: Any, path: str) -> bool:
    for key in _keys(path):
        value = value.get(key) if isinstance(value, dict) else None
    return value is not None


def in_python(name: str, rows: Callable[[Any], list[Row] | None], may_be_empty: bool = False) -> Export:
    """An export whose drafts a function makes from a whole JSON value. It gives None for other JSON."""
    mark = "#" + name.replace(" ", "_")

    def unpack(value: Any) -> list[Any] | None:
        found = rows(value)
        return found and [{mark: True, "#draft": row} for row in found]

    columns: Columns = {column: f"#draft.{column}" for column in DRAFT}
    return Export(name, [mark], columns.copy, unpack=unpack, may_be_empty=may_be_empty)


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
