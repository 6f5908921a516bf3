import random
from datetime import UTC, datetime, timedelta, timezone

import polars as pl
import pytest

from tidings import InputError, UsageError
from tidings.readers.times import parse_times

TIME = datetime(2025, 3, 14, 6, 5, tzinfo=UTC)
LAYOUTS = [
    "%Y-%m-%dT%H:%M:%S%z",
    "%Y-%m-%d %H:%M:%S",
    "%a %b %d %H:%M:%S %z %Y",
    "%a, %d %b %Y %H:%M:%S %z",
    "%d %b %Y %H:%M:%S",
    "%B %d, %Y at %I:%M:%S %p",
    "%d/%m/%Y %H:%M:%S",
    "%m/%d/%y %I:%M:%S %p",
    "%d.%m.%Y, %H:%M:%S",
    "%Y/%m/%d %H:%M:%S UTC",
    "%Y%m%dT%H%M%SZ",
]


def parsed(*values, **options):
    return parse_times(pl.Series(values), **options).to_list()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_random_times_come_back(layout):
    chance = random.Random(0)
    times = [TIME + timedelta(seconds=chance.randrange(-(10**8), 10**8)) for _ in range(200)]
    zone = timezone(timedelta(minutes=-330 if "%z" in layout else 0))
    assert parsed(*(time.astimezone(zone).strftime(layout) for time in times)) == times


def test_spellings_may_be_mixed():
    spellings = ["1741932300", "1741932300000", "1741932300.0", "45730.2534722222", " 2025-03-14T06:05Z"]
    spellings += ["14-Mar-25 1:05 a.m. EST", "Friday 14th March 2025 07:05 GMT+1", "6:05 AM · Mar 14, 2025"]
    assert parsed(*spellings) == [TIME] * len(spellings)


def test_what_is_not_a_time_is_null():
    values = [
        "soon",
        "",
        "2025",
        "7",
        "1.74193E+12",
        "2025-02-30",
        "2025-03-14 25:00",
        "2025-03-14 06:05 XYZ",
        "06:05",
    ]
    assert parsed(*values) == [None] * len(values)


def test_day_order_is_settled_for_the_whole_column():
    assert [time.month for time in parsed("03/04/2025", "14/04/2025")] == [4, 4]
    assert [time.month for time in parsed("03/04/2025", "03/14/2025")] == [3, 3]
    assert parsed("03/04/2025", day_first=False)[0].month == 3
    for unsettled in (["03/04/2025"], ["03/04/2025", "14/03/2025", "03/14/2025"]):
        with pytest.raises(InputError, match=r"'03/04/2025'.*--day-first"):
            parsed(*unsettled)


def test_a_zone_applies_only_to_times_that_give_none():
    values = "2025-03-14 07:05:00", "2025-03-14T06:05:00Z", "1741932300", "14 Mar 2025 7:05"
    assert parsed(*values, zone="Europe/Paris") == parsed(*values, zone="+01:00") == [TIME] * 4
    assert parsed("2025-03-30 02:30:00", zone="Europe/Paris") == [datetime(2025, 3, 30, 1, 30, tzinfo=UTC)]
    with pytest.raises(UsageError, match="Europe/Paris"):
        parsed("2025-03-14", zone="Paris")


@pytest.mark.parametrize("compact", ["202503140600", "20250314060000", "2025031406", "20250314_0600"])
def test_digits_that_spell_a_date_are_not_a_count_of_seconds(compact):
    assert parsed(compact) == [TIME.replace(minute=0)]


def test_a_zones_letters():
    assert parsed("2025-03-14 14:05 CST", zone="Asia/Shanghai") == parsed("2025-03-14 00:05 CST") == [TIME]
    assert parsed("2025-03-14 11:35 IST", "2025-03-14 06:05 GMT", zone="Asia/Kolkata") == [TIME] * 2
    assert (
        parsed("2025-03-14T07:05:00+01:00", "2025-03-14T08:05:00+02:00", "2025-03-14T06:05:00Z") == [TIME] * 3
    )
