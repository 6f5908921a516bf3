import json
import random
from pathlib import Path

import numpy as np
import pytest

import tidings
from tidings import InputError
from tidings.summarizers.priority.event_features import priority
from tidings.summarizers.priority.model import FEATURES, load
from tidings.text.units import Units

RELEASED = Path(__file__).with_name("format-1.model")  # trained by 0.1.0 on the example. Never change it.
EXAMPLE = Path(__file__).parents[3] / "examples" / "flood.csv"


def altered(path, **changes):
    with np.load(RELEASED) as arrays:
        np.savez(path, **(dict(arrays) | changes))
    return path


def test_a_model_of_the_first_release_gives_the_odds_that_it_gave_then():
    units = Units.of(tidings.read(EXAMPLE))
    factors = priority(units, np.arange(len(units)), load(RELEASED))
    odds = 2 * np.arctanh(factors[:6] - 1)
    assert odds == pytest.approx([0.3675, -0.5686, -0.0696, -0.5406, 0.4282, -0.4091], abs=1e-3)
    assert (
        tidings.summarize(EXAMPLE, method=f"brief(model={RELEASED})").text != tidings.summarize(EXAMPLE).text
    )


def test_a_file_names_its_features(tmp_path):
    load(RELEASED).save(tmp_path / "mine.model")
    with np.load(tmp_path / "mine.model") as arrays:
        header = json.loads(arrays["header"].tobytes())
    assert tuple(header["features"]) == FEATURES
    other = np.frombuffer(json.dumps(header | {"features": ["colour"]}).encode(), np.uint8)
    with pytest.raises(InputError, match="other features"):
        load(altered(tmp_path / "m.npz", header=other))


def test_a_saved_model_loads_the_same(tmp_path):
    load(RELEASED).save(tmp_path / "mine.model")
    assert load(tmp_path / "mine.model").checksum == load(RELEASED).checksum


def test_a_newer_format_is_refused(tmp_path):
    header = np.frombuffer(json.dumps({"format": "tidings-salience", "version": 99}).encode(), np.uint8)
    with pytest.raises(InputError, match="newer Tidings"):
        load(altered(tmp_path / "m.npz", header=header))


@pytest.mark.parametrize(
    "changes",
    [
        {"linear.weights": np.zeros((3, 3))},
        {"urgent.leaves": load(RELEASED).urgent.leaves * np.nan},
        {"urgent.features": load(RELEASED).urgent.features + 999},
        {"vectors": np.array([{"a": 1}], dtype=object)},
    ],
)
def test_damaged_weights_are_refused(tmp_path, changes):
    with pytest.raises(InputError, match=r"m\.npz"):
        load(altered(tmp_path / "m.npz", **changes))


def test_a_cut_or_garbled_file_is_refused(tmp_path):
    whole, path, generator = RELEASED.read_bytes(), tmp_path / "m.npz", random.Random(0)
    for _ in range(10):
        at = generator.randrange(len(whole) - 2000)
        for damaged in (whole[:at], whole[:at] + generator.randbytes(500) + whole[at + 500 :]):
            path.write_bytes(damaged)
            with pytest.raises(InputError):
                load(path)
