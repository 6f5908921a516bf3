"""Times as reports spell them, and an axis of time. Everything is in English, in any locale."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from typing import NamedTuple

from tidings.readers.times import time_zone

Volume = Sequence[tuple[datetime, int]]  # how many documents came at each time, in order

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_ROUND_COUNTS = {MINUTE: (1, 2, 5, 10, 15, 30), HOUR: (1, 2, 3, 6, 12), DAY: (1, 2, 4, 7, 14)}
_ROUND_MONTHS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000, 24000, 120000)
_STRAY_SHARE = 0.02
_MOST_BARS = 96


def spell_time(time: datetime, year: bool = True, clock: bool = True) -> str:
    """`14 Mar 2025, 06:05`, with the parts that are wanted."""
    return f"{time.day} {_MONTHS[time.month - 1]}" + f" {time.year}" * year + f", {time:%H:%M}" * clock


def has_clock(time: datetime) -> bool:
    """Whether it is more than a date, which is stored as midnight."""
    return time.time() != datetime.min.time()


def in_zone(time: datetime, zone: str | None) -> datetime:
    try:
        return time.astimezone(time_zone(zone))
    except OverflowError:  # a placeholder date in year 1 or 9999
        return time


def wall_clock(time: datetime, zone: str | None) -> datetime:
    """What clocks show, marked as UTC, so that an axis has its round times in the reader's zone."""
    return in_zone(time, zone).replace(tzinfo=UTC)


def zone_name(time: datetime) -> str:
    """`CET`, or `UTC+04` for a zone that has no letters."""
    name = time.tzname() or "UTC"
    return name if name[0].isalpha() else f"UTC{name}"


def spell_span(start: datetime, end: datetime) -> str:
    """`14 Mar, 06:05 to 16 Mar 2025, 18:00 UTC`, without saying anything twice. It may be a single time."""
    clock = has_clock(start) or has_clock(end)
    last, zone = spell_time(end, clock=clock), f" {zone_name(end)}" * clock
    if spell_time(start, clock=clock) == last:
        return last + zone
    if start.date() == end.date():
        return f"{spell_time(start)} to {end:%H:%M}{zone}"
    return f"{spell_time(start, start.year != end.year, clock)} to {last}{zone}"


def _round_step(span: timedelta, most: int) -> timedelta:
    """The shortest round length that cuts the span into at most `most` pieces."""
    steps = (unit * count for unit, counts in _ROUND_COUNTS.items() for count in counts)
    return next((step for step in steps if span / step <= most), 7 * DAY * (span // (7 * DAY * most) + 1))


class TimeAxis(NamedTuple):
    start: datetime
    end: datetime

    @classmethod
    def over_bulk(cls, volume: Volume) -> "TimeAxis":
        """The span of the documents, without a few strays that lie further off than the rest is long."""
        running = list(accumulate(count for _, count in volume))
        strays = max(int(running[-1] * _STRAY_SHARE), running[-1] >= 8)
        first = volume[bisect_left(running, strays + 1)][0]
        last = volume[bisect_left(running, running[-1] - strays)][0]
        reach = max(last - first, DAY)
        near = [time for time, _ in volume if first - time <= reach and time - last <= reach]
        return cls(near[0], near[-1])

    def share(self, time: datetime) -> float:
        """How far along a time is. One outside the axis is at its edge."""
        span = self.end - self.start
        return min(max((time - self.start) / span, 0), 1) if span else 0.5

    def ticks(self, most: int = 5) -> list[tuple[float, str]]:
        """Round times: each one's share of the axis, and its label."""
        span = self.end - self.start
        if (step := _round_step(span, most)) > 14 * DAY:
            first, last = (time.year * 12 + time.month - 1 for time in (self.start, self.end))
            every = next(count for count in _ROUND_MONTHS if (last - first) / count <= most)
            months = [divmod(month, 12) for month in range(first + 1, last + 1) if month % every == 0]
            labels = {datetime(y, m + 1, 1, tzinfo=UTC): _MONTHS[m] if m else str(y) for y, m in months}
        else:
            lead = (_EPOCH - self.start) % step
            times = [self.start + lead + step * at for at in range((span - lead) // step + 1)] or [self.start]
            labels = {at: f"{at:%H:%M}" if has_clock(at) else spell_time(at, False, False) for at in times}
        return [(self.share(time), text) for time, text in labels.items()]


def histogram(volume: Volume, zone: str | None) -> tuple[Counter[datetime], timedelta]:
    """The bulk of the documents, counted by the start of a bar on the wall clock; and a bar's length."""
    # The bar of a placeholder date, in the year 1 or 9999, would end outside the calendar.
    volume = sorted((wall_clock(time, zone), count) for time, count in volume if 1000 < time.year < 9000)
    start, end = TimeAxis.over_bulk(volume) if volume else (_EPOCH, _EPOCH)
    shortest = MINUTE if any(has_clock(time) for time, _ in volume) else DAY
    step = max(_round_step(end - start, _MOST_BARS), shortest)
    counts: Counter[datetime] = Counter()
    for time, count in volume:
        if start <= time <= end:
            counts[time - (time - _EPOCH) % step] += count
    return counts, step
