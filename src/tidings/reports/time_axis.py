"""Times as reports spell them, and an axis of time. Everything is in English, in any locale."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import accumulate

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_ROUND_STEPS = (
    *(MINUTE * count for count in (1, 2, 5, 10, 15, 30)),
    *(HOUR * count for count in (1, 2, 3, 6, 12)),
    *(DAY * count for count in (1, 2, 4, 7, 14)),
)
_ROUND_MONTHS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000, 24000, 120000)
_STRAY_SHARE = 0.02


def spell_time(time: datetime, year: bool = True, clock: bool = True) -> str:
    """`14 Mar 2025, 06:05`, with the parts that are wanted."""
    return f"{time.day} {_MONTHS[time.month - 1]}" + f" {time.year}" * year + f", {time:%H:%M}" * clock


def has_clock(time: datetime) -> bool:
    """Whether it is more than a date, which is stored as midnight."""
    return time.time() != datetime.min.time()


def in_zone(time: datetime, zone: tzinfo) -> datetime:
    try:
        return time.astimezone(zone)
    except OverflowError:  # a placeholder date in year 1 or 9999
        return time


def wall_clock(time: datetime) -> datetime:
    """What clocks show, marked as UTC: an axis then has its round times where the reader's day has them."""
    return time.replace(tzinfo=UTC)


def zone_name(time: datetime) -> str:
    """`CET`, or `UTC+04` for a zone that has no letters."""
    name = time.tzname() or "UTC"
    return name if name[0].isalpha() else f"UTC{name}"


def spell_span(start: datetime, end: datetime) -> str:
    """`14 Mar, 06:05 to 16 Mar 2025, 18:00 UTC`, without saying anything twice."""
    clock = has_clock(start) or has_clock(end)
    last, zone = spell_time(end, clock=clock), f" {zone_name(end)}" * clock
    if spell_time(start, clock=clock) == last:
        return last + zone
    if start.date() == end.date():
        return f"{spell_time(start)} to {end:%H:%M}{zone}"
    return f"{spell_time(start, start.year != end.year, clock)} to {last}{zone}"


def spell_length(length: timedelta) -> str:
    """`hour`, `15 minutes`, `2 days`."""
    unit, name = next(
        pair for pair in ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute")) if not length % pair[0]
    )
    return name if length == unit else f"{length // unit:,} {name}s"


def round_step(span: timedelta, most: int) -> timedelta:
    """The shortest round length that cuts the span into at most `most` pieces."""
    weeks = 7 * DAY * (span // (7 * DAY * most) + 1)
    return next((step for step in _ROUND_STEPS if span / step <= most), weeks)


@dataclass(frozen=True)
class TimeAxis:
    start: datetime
    end: datetime

    @classmethod
    def over_bulk(cls, volume: Sequence[tuple[datetime, int]]) -> "TimeAxis":
        """The span of sorted counts, without a few strays that lie further off than the rest is long."""
        running = list(accumulate(count for _, count in volume))
        strays = max(int(running[-1] * _STRAY_SHARE), running[-1] >= 8)
        first = volume[bisect_left(running, strays + 1)][0]
        last = volume[bisect_left(running, running[-1] - strays)][0]
        reach = max(last - first, DAY)
        near = [time for time, _ in volume if first - time <= reach and time - last <= reach]
        return cls(near[0], near[-1])

    def __contains__(self, time: datetime) -> bool:
        return self.start <= time <= self.end

    def share(self, time: datetime) -> float:
        """How far along a time is. One outside the axis is at its edge."""
        span = self.end - self.start
        return min(max((time - self.start) / span, 0), 1) if span else 0.5

    def ticks(self, most: int = 5) -> list[tuple[float, str]]:
        """Round times: each one's share of the axis, and its label."""
        span = self.end - self.start
        if span > _ROUND_STEPS[-1] * most:
            return self._month_ticks(most)
        step = round_step(span, most)
        lead = (EPOCH - self.start) % step
        times = [self.start + lead + step * at for at in range((span - lead) // step + 1)] or [self.start]
        return [
            (self.share(time), f"{time:%H:%M}" if has_clock(time) else spell_time(time, False, False))
            for time in times
        ]

    def _month_ticks(self, most: int) -> list[tuple[float, str]]:
        first, last = (time.year * 12 + time.month - 1 for time in (self.start, self.end))
        step = next(step for step in _ROUND_MONTHS if (last - first) / step <= most)
        months = [month for month in range(first + 1, last + 1) if month % step == 0]
        times = [datetime(month // 12, month % 12 + 1, 1, tzinfo=UTC) for month in months]
        return [
            (self.share(time), _MONTHS[time.month - 1] if time.month > 1 else str(time.year))
            for time in times
        ]
