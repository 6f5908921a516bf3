"""Ushahidi's CSV of reports, from version 2 and from the later Platform."""

import polars as pl

from tidings.readers.drafts import Columns, Export


def _columns() -> Columns:
    title, status = pl.coalesce("incident_title", "title"), pl.coalesce("approved", "post_status")
    return {
        "id": pl.coalesce("#", "serial", "post_id"),
        "text": pl.coalesce("description", "unstructured_description", title),
        "title": title,
        "time": pl.coalesce("incident_date", "post_date_utc", "created_utc"),
        "zone": pl.when(pl.col("incident_date").is_null()).then(pl.lit("UTC")),
        "private": status.str.to_lowercase().is_in(["no", "draft"]),  # no one has cleared it for the public
    }


_MARKS = ["incident_title incident_date", "description incident_date", "post_status created_utc"]
EXPORTS = (Export("Ushahidi", _MARKS, _columns, tabular=True),)
