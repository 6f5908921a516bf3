import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tidings.text.trimming import before_fragment, trimmed


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("@ann @bo The bridge is shut. #flood #Tarn via @TarnNews", "The bridge is shut."),
        ("The bridge is shut tonight (via @TarnNews)", "The bridge is shut tonight"),
        ("Shelter open at the school. More info here:", "Shelter open at the school."),
        ("Strong quake hits #Tarn #quake #news 🙏", "Strong quake hits #Tarn"),
        ("Five dead in #Upper #Tarn #flood", "Five dead in #Upper #Tarn"),
        ("@TarnPolice say the bridge is shut", None),
        ("@TarnPolice: the bridge is shut", None),
        ("The dam has burst, they say. #fake", None),
        ("Is the bridge shut tonight?", None),
        ("@ann Yes #flood", None),
    ],
)
def test_what_is_trimmed_takes_no_meaning_with_it(text, kept):
    assert text[slice(*trimmed(text))] == (kept or text)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Tarn flood toll rises to six: TARN (Wire) - Police said on...", "Tarn flood toll rises to six"),
        ("The bridge is shut to all cars. Engineers will look at it wh…", "The bridge is shut to all cars."),
        ("People are being moved by Gov. Ash to the...", None),
        ("Update: Two dead. More soon.", None),
    ],
)
def test_a_fragment_goes(text, kept):
    assert text[: before_fragment(text)] == (kept or text)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["@a", "#b", "via", "The", "dam", "in", ":", "-", ".", "…", "🌊", "(", ""]),
        max_size=12,
    ).map(" ".join)
)
def test_any_text_gives_one_span_with_every_plain_word(text):
    start, end = trimmed(text)
    assert 0 <= start <= end <= len(text)
    assert text[start:end].count("dam") == text.count("dam")
