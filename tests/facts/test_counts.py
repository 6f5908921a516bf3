import pytest

from tidings.facts.statement import Statement


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Police say 2 people have died and 5 are missing.", {"dead": 2, "missing": 5}),
        ("Quake kills 39 injures 155", {"dead": 39, "injured": 155}),
        ("3 killed 40 injured in blast", {"dead": 3, "injured": 40}),
        ("Two gunmen killed 12 people", {"dead": 12}),
        ("Woman killed, 3 hurt in shooting", {"injured": 3}),
        ("Deaths: 9 Injured: 39+ Missing: 33", {"dead": 9, "injured": 39, "missing": 33}),
        ("The death toll from the 6.1 magnitude quake rose from 9 to 12", {"dead": 12, "magnitude": 6.1}),
        ("35 people, including 10 firefighters, were killed", {"dead": 35}),
        ("At least 14 dead, including 3 children", {"dead": 14}),
        ("The storm has claimed 23 lives", {"dead": 23}),
        ("The flood left 12 people dead and 300 homeless", {"dead": 12, "displaced": 300}),
        ("Floods force 75,000 from Harrowmere homes", {"evacuated": 75_000}),
        ("Storm knocks out power to 1.2 million customers", {"without_power": 1.2e6}),
        ("More than 400,000 homes and businesses are without power", {"without_power": 4e5}),
        ("90 homes damaged and 40 homes destroyed", {"homes_destroyed": 40}),
        (
            "Fire: 87,284 acres, 45% contained, 191 homes lost",
            {"area_burned": 87_284, "containment": 45, "homes_destroyed": 191},
        ),
        ("Calder fire now at 15,000 acres with 5% containment", {"area_burned": 15_000, "containment": 5}),
        ("M7.1 quake hits Tarn", {"magnitude": 7.1}),
        ("Quake downgraded from 7.9 to 7.6", {"magnitude": 7.6}),
        ("Ya son 28 muertos y 5 heridos", {"dead": 28, "injured": 5}),
        ("El balance sube a 33 el número de muertos", {"dead": 33}),
        ("The toll could reach 10,000", {}),
        ("Were 12 people killed?", {}),
        ("Reports that 200 died are false", {}),
        ("Death toll rises by 3", {}),
        ("Two more people died", {}),
        ("Flood kills 300 cattle", {}),
        ("8-year-old killed, man, 45, missing", {}),
        ("Call toll-free 855-424-5347", {}),
        ("19,000 homes damaged or destroyed", {}),
        ("A farm of 400 acres is for sale", {}),
        ("Power restored to 5,000 customers", {}),
        ("12 communities evacuated", {}),
        ("9,000,000,000 dead", {}),
    ],
)
def test_counts(text, expected):
    assert {count.measure: count.value for count in Statement(text).counts} == expected
