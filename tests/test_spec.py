import random

import pytest

from tidings import UsageError
from tidings.spec import Parameter, Spec, signature, spell

PARAMETERS = {
    "alpha": Parameter(0.6, "", low=0, high=1),
    "seed": Parameter(0, ""),
    "stem": Parameter(False, ""),
    "mode": Parameter("max", "", choices=("max", "mean")),
    "model": Parameter(None, ""),
}


def test_defaults_fill_what_is_not_given():
    settings = Spec.parse(" Manifold( alpha = 0.25, STEM=True ) ").resolve(PARAMETERS)
    assert settings == {"alpha": 0.25, "seed": 0, "stem": True, "mode": "max", "model": None}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("m(alfa=1)", "Did you mean alpha"),
        ("m(alpha=2)", "from 0 up to 1"),
        ("m(alpha=nan)", "must be a number"),
        ("m(seed=1.5)", "whole number"),
        ("m(stem=1)", "true or false"),
        ("m(mode=men)", "Did you mean mean"),
        ("m(0.5)", "key=value"),
        ("m(seed=1,seed=2)", "once"),
        ("m(seed=1", "Cannot read"),
    ],
)
def test_a_mistake_is_refused_with_its_remedy(text, message):
    with pytest.raises(UsageError, match=message):
        Spec.parse(text).resolve(PARAMETERS)


def test_spelled_settings_parse_back():
    generator = random.Random(0)
    for _ in range(200):
        path = "a" + "".join(generator.choices("ab/\\ ,()=|'.é", k=8))
        settings = {"alpha": generator.random(), "seed": 3, "stem": True, "mode": "mean", "model": path}
        assert Spec.parse(spell("m", settings)).resolve(PARAMETERS) == settings


def test_a_signature_ends_with_the_version():
    assert signature("brief", words=250, query=None).startswith("brief|words=250|query=none|tidings=")
