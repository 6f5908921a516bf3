from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from tidings.documents import Documents
from tidings.text.units import Units

START = datetime(2025, 3, 14, tzinfo=UTC)


@pytest.fixture
def stream():
    """Units of posts an hour apart, each by another author. A dict overrides a post's fields."""

    def build(*posts, hour=0, timed=True, **fields):
        rows = []
        for at, post in enumerate(posts, hour):
            row = {"id": f"p{at}", "author": f"a{at}", "hour": at, **fields}
            row |= post if isinstance(post, dict) else {"text": post}
            rows.append(row | {"time": START + timedelta(hours=row["hour"]) if timed else None})
        return Units.of(Documents.of(pl.DataFrame(rows)))

    return build
