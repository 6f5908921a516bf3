"""Short invented streams, against what their writer says is true at the end of each."""

import json
from pathlib import Path

import pytest

import tidings

FOLDER = Path(__file__).parents[2] / "benchmarks" / "labels" / "invented" / "streams" / "tuned"
TRUTH = json.loads((FOLDER / "truth.json").read_text("utf-8"))
# The known errors. Take one out once it is mended.
LEFT_OUT, OUT_OF_DATE = {"tr31", "tr17", "st3", "ou23"}, {"co14"}
NOT_SHOWN = {"wildfire": {"missing"}, "chemical": {"evacuated"}, "collapse": {"displaced", "evacuated"}}
NOT_SHOWN |= {"storm": {"injured"}, "ferry": {"injured"}}


@pytest.mark.parametrize("name", TRUTH)
def test_the_brief_has_what_is_true_and_nothing_that_is_over(name):
    brief, truth = tidings.summarize(FOLDER / name), TRUTH[name]
    lines = {line.id for line in brief.lines}
    assert [ids for ids in truth["must"] if not set(ids) & (lines | LEFT_OUT)] == []
    assert lines & set(truth["never"]) <= OUT_OF_DATE
    shown = {figure.name: figure.value for figure in brief.figures if figure.scope is None}
    for measure in truth["figures"].keys() - NOT_SHOWN.get(name.removesuffix(".csv"), set()):
        assert shown[measure] == truth["figures"][measure]
