"""What must not change a situation: the order of the rows, reposts, and how the stream is sliced."""

import random
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tidings

POSTS = list(tidings.read(Path(__file__).parents[2] / "examples" / "flood.csv"))
seeded = settings(derandomize=True, deadline=None, max_examples=3)


def histories(result):
    whole = (figure for figure in result.figures if figure.scope is None)
    return {figure.name: [claim.value for claim in (*figure.earlier, figure.current)] for figure in whole}


@pytest.fixture(scope="module")
def brief():
    return tidings.summarize(POSTS)


@seeded
@given(st.integers(0, 1000))
def test_row_order(brief, seed):
    shuffled = tidings.summarize(random.Random(seed).sample(POSTS, len(POSTS)))
    assert (shuffled.text, histories(shuffled)) == (brief.text, histories(brief))


@seeded
@given(st.lists(st.sampled_from(POSTS), min_size=5, max_size=20))
def test_late_reposts(brief, originals):
    late = {"reposted_by": "someone", "reposted_at": "2025-10-09T18:00:00Z"}
    reposts = [post | late | {"id": f"r{at}", "repost_of": post["id"]} for at, post in enumerate(originals)]
    assert histories(tidings.summarize(POSTS + reposts)) == histories(brief)


@seeded
@given(st.sets(st.integers(1, len(POSTS) - 1), min_size=1, max_size=3))
def test_slices(brief, cuts):
    with tempfile.TemporaryDirectory() as folder:
        updates = [tidings.update(POSTS[:end], Path(folder, "state")) for end in (*sorted(cuts), None)]
    assert histories(updates[-1]) == histories(brief) == histories(tidings.timeline(POSTS, "6h"))
