from datetime import UTC, datetime

import numpy as np
import polars as pl
import pytest

from tidings.facts.shortlist import shortlist


@pytest.mark.parametrize("kind", [pl.UInt32, pl.Int64, pl.Float64])
def test_the_most_copied_news_is_read_and_copied_chatter_is_not(kind):
    count, rng = 5000, np.random.default_rng(0)
    # Ten texts are much copied: five of faint news, which no other quota wants, and five of chatter.
    news = np.concatenate([[0.01] * 5, [-0.5] * 5, rng.uniform(-1, 1, count - 10)])
    table = pl.DataFrame(
        {
            "news": news,
            "key": np.arange(2**32 - 1, 0, -(2**32 // count))[:count],  # the first rows lose every draw
            "fame": pl.Series([900] * 10 + [1] * (count - 10)).cast(kind),
        }
    ).with_columns(figure=0.0, call=0.0, query=0.0, time=datetime(2020, 1, 1, tzinfo=UTC))
    assert [row for row in shortlist(table, 200) if row < 10] == [0, 1, 2, 3, 4]
