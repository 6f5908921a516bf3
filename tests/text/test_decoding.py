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


@pytest.mark.parametrize(
    "word", ["Zürich", "it’s", "Łeba", "5 °C", "мост", "橋は", "🌊", "çà", "był", "Việt", "\ufeff"]
)
def test_a_short_file_in_two_encodings_is_refused(word):
    with pytest.raises(InputError, match="--encoding"):
        decode(f"id,text\n1,The road by {word} is shut\n".encode() + "2,The café is open\n".encode("cp1252"))


def test_a_few_words_of_another_alphabet_are_not_taken_for_western():
    with pytest.raises(InputError, match="--encoding"):
        decode(b"1,The road is shut\n" * 200 + "2,Мост закрыт\n".encode("cp1251"))


@pytest.mark.parametrize("text", ["„groß“", "«\xa0fermé\xa0»", "CAFÉ…", "SÃO JOÃO", "“PÅ”", "inundações"])
def test_western_text_that_looks_like_utf_8_in_part(text):
    assert decode(f"é {text}".encode("cp1252")) == f"é {text}"
