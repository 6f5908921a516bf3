import json
import random

import numpy as np
import pytest

from tidings import InputError
from tidings.summarizers.default.model import SHIPPED, load, shipped


def altered(path, **changes):
    with np.load(SHIPPED) as arrays:
        np.savez(path, **(dict(arrays) | changes))
    return path


def test_the_shipped_model_is_small_and_holds_single_stems_only():
    assert SHIPPED.stat().st_size < 5_000_000
    assert not shipped().lexicon.stems.str.contains(r"[\s@#/]").any()


def test_a_saved_model_loads_the_same(tmp_path):
    shipped().save(tmp_path / "mine.model")
    assert load(tmp_path / "mine.model").checksum == shipped().checksum


def test_a_newer_format_is_refused(tmp_path):
    header = np.frombuffer(json.dumps({"format": "tidings-salience", "version": 99}).encode(), np.uint8)
    with pytest.raises(InputError, match="newer Tidings"):
        load(altered(tmp_path / "m.npz", header=header))


@pytest.mark.parametrize(
    "changes",
    [
        {"linear.weights": np.zeros((3, 3))},
        {"urgent.leaves": shipped().urgent.leaves * np.nan},
        {"urgent.features": shipped().urgent.features + 999},
        {"vectors": np.array([{"a": 1}], dtype=object)},
    ],
)
def test_damaged_weights_are_refused(tmp_path, changes):
    with pytest.raises(InputError, match=r"m\.npz"):
        load(altered(tmp_path / "m.npz", **changes))


def test_a_cut_or_garbled_file_is_refused(tmp_path):
    whole, path, generator = SHIPPED.read_bytes(), tmp_path / "m.npz", random.Random(0)
    for _ in range(10):
        at = generator.randrange(len(whole) - 2000)
        for damaged in (whole[:at], whole[:at] + generator.randbytes(500) + whole[at + 500 :]):
            path.write_bytes(damaged)
            with pytest.raises(InputError):
                load(path)
