import contextlib
import inspect
import pkgutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tidings import UsageError
from tidings.metrics.table import METRICS, resolve


@pytest.mark.parametrize("name", METRICS)
def test_each_row_has_a_function_of_its_parameters_and_is_documented(name):
    function = pkgutil.resolve_name(f"tidings.metrics.{METRICS[name].function}")
    assert list(inspect.signature(function).parameters)[2:] == list(METRICS[name].parameters)
    assert f"`{name}" in (Path(__file__).parents[2] / "docs" / "metrics.md").read_text(encoding="utf-8")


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
