import contextlib
import inspect
import pkgutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tidings import UsageError, score
from tidings.errors import MissingExtraError
from tidings.metrics.table import METRICS, resolve


@pytest.mark.parametrize("name", METRICS)
def test_each_row_has_a_function_of_its_parameters_and_is_documented(name):
    function = pkgutil.resolve_name(f"tidings.metrics.{METRICS[name].function}")
    assert list(inspect.signature(function).parameters)[2:] == list(METRICS[name].parameters)
    assert f"`{name}" in (Path(__file__).parents[2] / "docs" / "metrics.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.model] * (name in ("content", "support"))) for name in METRICS],
)
def test_each_row_gives_each_candidate_a_finite_score_and_a_copy_more_than_nothing(name):
    text = "2025-03-01 The old dam burst."
    references = [[text, f"{text}\nTwo roads are shut."]] * 2
    try:
        scores = score([text, ""], references, name, sources=[text] * 2, warn=False)
    except MissingExtraError as error:
        pytest.skip(str(error))
    for copy, nothing in scores[name].columns().values():
        assert np.isfinite([copy, nothing]).all() and copy > nothing


NAMES = st.sampled_from([*METRICS, "rouge-w"]) | st.text("0129lsumw*N", max_size=4).map("rouge-{}".format)
KEYS = st.sampled_from(["weight", "n", "best", "match", "bigrams", "units", "r1"])
VALUES = st.sampled_from(["1", "1.5", "nan", "true", "none", "by-date", '"a, b"']) | st.text(max_size=3)
SPECS = NAMES | st.builds("{}({}={})".format, NAMES, KEYS, VALUES) | st.text()


@settings(derandomize=True, deadline=None, max_examples=400)
@given(SPECS)
def test_a_spec_is_refused_or_means_what_its_signature_says(spec):
    metric = None
    with contextlib.suppress(UsageError):
        metric = resolve(spec)
    assert metric is None or resolve(metric.spelled) == metric
