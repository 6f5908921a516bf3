import random

import pytest

from tidings.facts.numbers import find_numbers

SMALL = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
]
SMALL += ["sixteen", "seventeen", "eighteen", "nineteen"]
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def spell(n):
    if n < 20:
        return SMALL[n]
    if n < 100:
        return TENS[n // 10 - 2] + (f"-{SMALL[n % 10]}" if n % 10 else "")
    size, name = (100, "hundred") if n < 1000 else (1000, "thousand")
    rest = n % size
    return f"{spell(n // size)} {name}" + (f" {'and ' * (rest < 100)}{spell(rest)}" if rest else "")


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *[
            (text, 1200)
            for text in ("1200", "1,200", "1.200", "1 200", "1'200", "1.2k", "twelve hundred", "١٢٠٠")
        ],
        *[
            (text, 1.5e6)
            for text in ("1.5 million", "1,5 million", "1.500.000", "15,00,000", "15 lakh", "1.5mn")
        ],
        *[("one and a half million", 1.5e6), ("half a million", 5e5), ("a quarter of a million", 25e4)],
        *[("5K", 5000), ("a dozen", 12), ("two dozen", 24), ("Twenty Five", 25), ("1.250 million", 1.25e6)],
        *[("7.8", 7.8), ("7,8", 7.8), ("0.125", 0.125), ("1,234.567", 1234.567), ("1.234,5", 1234.5)],
    ],
)
def test_a_number_has_its_value_and_span(written, value):
    (number,) = find_numbers(f"🌊 İ saw {written} people")
    assert (number.value, number.start, number.end, number.vague) == (value, 8, 8 + len(written), False)


def test_vague_numbers_give_the_least_that_they_mean():
    numbers = find_numbers("dozens, hundreds, tens of thousands")
    assert [(number.value, number.vague) for number in numbers] == [(24, True), (200, True), (20_000, True)]


def test_m_is_a_million_only_of_people():
    assert [number.value for number in find_numbers("1.5m people, water 1.5m deep")] == [1.5e6, 1.5]


def test_parts_of_words_and_handles_are_not_numbers():
    assert find_numbers("someone often tends to @user42 on the A12 #flood2025") == []


def test_any_number_is_read_back_however_it_is_written():
    rng = random.Random(0)
    for n in [*range(130), *(rng.randrange(10 ** rng.randint(3, 6)) for _ in range(500))]:
        for written in (
            str(n),
            f"{n:,}",
            f"{n:,}".replace(",", "."),
            f"{n:,}".replace(",", "\u202f"),
            spell(n),
        ):
            assert [number.value for number in find_numbers(f"about {written} homes.")] == [n], written
