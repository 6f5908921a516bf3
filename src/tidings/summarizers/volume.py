"""How many documents came when."""

from datetime import datetime

import polars as pl

_MOST_STEPS = 20_000


def volume(times: pl.Series) -> tuple[tuple[datetime, int], ...]:
    """Documents a minute, for the minutes that have any; a long stream is counted by the hour or the day."""
    for step in ("1m", "1h", "1d"):
        counts = times.drop_nulls().dt.truncate(step).alias("time").value_counts()
        if counts.height <= _MOST_STEPS:
            break
    return tuple(counts.sort("time").iter_rows())
