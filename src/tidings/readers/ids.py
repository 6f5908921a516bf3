"""Ids: those that a spreadsheet destroyed, and those that we must make up."""

from hashlib import blake2b

import polars as pl

from tidings.documents import POSTED_AT
from tidings.readers.frames import blank_to_null

_MADE_UP = "h-"
# `1.90044E+18`, or more digits before `.0` than a float holds.
_FLOAT = r"^[0-9](?:[.,][0-9]+(?:[eE]\+?[0-9]{2})|[eE]\+[0-9]{2})$|^[0-9]{16,}[.,]0+$"


def tidy_ids(column: pl.Series) -> tuple[pl.Series, pl.Series]:
    """A column of ids without the damaged ones, and which those are."""
    absent = () if column.name == "id" else ("0", "-1", "False", "false", "FALSE")
    ids = column.to_frame().select(blank_to_null(pl.first(), *absent)).to_series()
    damaged = pl.repeat(False, len(ids), eager=True)
    if ids.str.contains(r"""^['=]|^[0-9]+[.,eE]""").any():
        damaged = ids.str.contains(_FLOAT).fill_null(False)
        # The ways of keeping a spreadsheet from reading digits as a number; and pandas' `17.0`.
        ids = ids.str.replace(r"""^(?:'([0-9]+)|="([0-9]+)"|([0-9]+)\.0)$""", "$1$2$3")
    # A spreadsheet keeps 15 digits, and a float 17, and each pads with zeros. One true id in ten
    # thousand ends so too, so the column is judged as a whole.
    long = ids.filter(ids.str.len_bytes() > 16)
    for rounded, least in ((r"^[0-9]{15}0{3,5}$", 1), (r"^[0-9]{17}0{2,3}$", 4)):
        # Zeros further forward show a round number that someone chose.
        count = (~long.filter(long.str.contains(rounded)).str.head(15).str.contains("00000")).sum()
        if count >= least and count > 0.9 * len(long):
            damaged |= ids.str.contains(rounded).fill_null(False)
    return (ids.set(damaged, None) if damaged.any() else ids), damaged


def with_made_up_ids(table: pl.DataFrame) -> pl.DataFrame:
    """An id for each record that has none, from what it says: the same in any file and on any day."""
    if not len(rows := table["id"].is_null().arg_true()):
        return table
    parts = pl.col("text", "author", "reposted_by", "url").fill_null(""), POSTED_AT.dt.epoch().fill_null(0)
    contents = table[rows].select(pl.concat_str(parts, separator="\0").cast(pl.Binary)).to_series().to_list()
    ids = pl.DataFrame({"id": [_MADE_UP + blake2b(each, digest_size=6).hexdigest() for each in contents]})
    return table.with_columns(table["id"].scatter(rows, numbered(ids)))


def is_made_up(ids: pl.Expr) -> pl.Expr:
    return ids.str.contains(rf"^{_MADE_UP}[0-9a-f]{{12}}(?:~[0-9]+)?$")


def numbered(table: pl.DataFrame) -> pl.Series:
    """The column `id`, with `~2`, `~3` and so on in the rows that are the same as an earlier one."""
    names = table.columns
    while len(rows := table.select(~pl.struct(names).is_first_distinct()).to_series().arg_true()):
        suffixed = table[rows].select(pl.format("{}~{}", "id", pl.int_range(2, pl.len() + 2).over(names)))
        table = table.with_columns(table["id"].clone().scatter(rows, suffixed.to_series()))
    return table["id"]
