import pytest

from tidings import InputError
from tidings.text.decoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["", "café", "Se necesitan pañales – “£5”\n"])
def test_the_usual_encodings(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["It hadn\x92t rained for a week.", "🌊🌊!!@@##½¾"])
def test_valid_utf_8_is_always_read_as_that(text):
    assert decode(text.encode()) == text


def test_another_encoding_can_be_named_and_bytes_that_fit_none_are_refused():
    text = "Мост закрыт, вода поднимается."
    assert decode(text.encode("cp1251"), encoding="cp1251") == text
    assert decode(text.encode(), encoding="utf-8-sig") == text
    for data in (
        "橋は閉鎖、水位上昇。".encode("shift_jis"),
        text.encode("cp1251"),
        "café ".encode() * 50 + b"\xe9 ",
    ):
        with pytest.raises(InputError, match="--encoding"):
            decode(data)
