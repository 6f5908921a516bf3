"""Polars and pandas frames."""

from typing import Any

import polars as pl


def is_frame(value: Any) -> bool:
    return isinstance(value, pl.DataFrame | pl.LazyFrame | pl.Series) or hasattr(value, "iloc")
