"""Properties of reading prediction files. tests/cli/test_score.py has the layouts and the refusals."""

import contextlib
import csv
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tidings import TidingsError
from tidings.evaluation.pairs.columns import FileOptions
from tidings.evaluation.pairs.files import read_pairs

pytestmark = pytest.mark.filterwarnings("ignore::tidings.TidingsWarning")
QUICK = settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
ORDERS = st.permutations(range(4))
SUFFIXES = st.sampled_from([".jsonl", ".json", ".csv"])


def written(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
        else:
            file.write(json.dumps(rows) if path.suffix == ".json" else "\n".join(map(json.dumps, rows)))
    return path


@QUICK
@given(
    orders=st.tuples(ORDERS, ORDERS),
    suffixes=st.tuples(SUFFIXES, SUFFIXES),
    key=st.sampled_from(["id", "doc_id", "custom_id", "url"]),
    id=st.sampled_from(["{}", "00{}", "row-{}"]),
)
def test_rows_are_paired_by_their_ids_in_any_order_and_format(orders, suffixes, key, id, tmp_path):
    ours, theirs = (
        written(
            tmp_path / f"{column}{suffix}", [{key: id.format(row), column: f"text {row}"} for row in order]
        )
        for column, suffix, order in zip(("prediction", "gold"), suffixes, orders, strict=True)
    )
    pairs = read_pairs(ours, [theirs], FileOptions())
    assert [[text] for text in pairs.candidates] == pairs.references
    assert pairs.in_order_of_references().candidates == [f"text {row}" for row in orders[1]]


KEYS = st.sampled_from(["id", "text", "prediction", "references", "role", "content", "choices", "", "line"])
VALUES = st.recursive(
    st.none() | st.integers(0, 2) | st.sampled_from(["", "a", "the dam held", "['a', 'b']", "assistant"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)
LINES = VALUES.map(json.dumps) | st.sampled_from(
    ["H-0\t-1\ta", "T-1\tb", "7\ta", "a@@ b", "id,text", "", "["]
)
FILES = st.tuples(st.sampled_from([".txt", ".jsonl", ".json", ".csv"]), st.lists(LINES, max_size=3))


@QUICK
@given(files=st.lists(FILES, min_size=1, max_size=2))
def test_any_files_give_texts_or_a_clear_error(files, tmp_path):
    paths = [tmp_path / f"{number}{suffix}" for number, (suffix, _) in enumerate(files)]
    for path, (_, lines) in zip(paths, files, strict=True):
        path.write_text("\n".join(lines), encoding="utf-8")
    with contextlib.suppress(TidingsError):
        pairs = read_pairs(paths[0], paths[1:], FileOptions())
        assert len(pairs.candidates) == len(pairs.references)
        assert all(isinstance(text, str) for text in pairs.summaries())
