"""Times as reports spell them: in English, in any locale."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import accumulate

from tidings.readers.times import time_zone

Volume = Sequence[tuple[datetime, int]]  # how many documents came at each time, in order

DAY = timedelta(days=1)
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_STRAY_SHARE = 0.02


def has_clock(time: datetime) -> bool:
    """Whether it is more than a date, which is stored as midnight."""
    return time.time() != datetime.min.time()


def in_zone(time: datetime, zone: str | None) -> datetime:
    try:
        return time.astimezone(time_zone(zone))
    except OverflowError:  # a placeholder date in year 1 or 9999
        return time


def spell_time(time: datetime, year: bool = True, clock: bool = True) -> str:
    """`14 Mar 2025, 06:05`, with the parts that are wanted."""
    return f"{time.day} {MONTHS[time.month - 1]}" + f" {time.year}" * year + f", {time:%H:%M}" * clock


def when(time: datetime, zone: str | None) -> str:
    """`14 Mar 2025, 06:05 UTC`, or the date alone."""
    time = in_zone(time, zone)
    return spell_span(time, time)


def spell_span(start: datetime, end: datetime) -> str:
    """`14 Mar, 06:05 to 16 Mar 2025, 18:00 UTC`, without saying anything twice. It may be a single time."""
    clock = has_clock(start) or has_clock(end)
    last, zone = spell_time(end, clock=clock), f" {_zone_name(end)}" * clock
    if spell_time(start, clock=clock) == last:
        return last + zone
    if start.date() == end.date():
        return f"{spell_time(start)} to {end:%H:%M}{zone}"
    return f"{spell_time(start, start.year != end.year, clock)} to {last}{zone}"


def spell_period(start: datetime, end: datetime) -> str:
    """A timeline's period, which stops just before `end`."""
    if not has_clock(start) and not has_clock(end):
        return spell_span(start, end - DAY)
    until = f"{end:%H:%M}".replace("00:00", "24:00") if end - start < DAY else spell_time(end)
    return f"{spell_time(start)} to {until} {_zone_name(start)}"


def _zone_name(time: datetime) -> str:
    """`CET`, or `UTC+04` for a zone that has no letters."""
    name = time.tzname() or "UTC"
    return name if name[0].isalpha() else f"UTC{name}"


def bulk_of(volume: Volume) -> tuple[datetime, datetime]:
    """The span of the documents, without a few strays that lie further off than the rest is long."""
    running = list(accumulate(count for _, count in volume))
    strays = max(int(running[-1] * _STRAY_SHARE), running[-1] >= 8)
    first = volume[bisect_left(running, strays + 1)][0]
    last = volume[bisect_left(running, running[-1] - strays)][0]
    reach = max(last - first, DAY)
    near = [time for time, _ in volume if first - time <= reach and time - last <= reach]
    return near[0], near[-1]


def overview(documents: str, volume: Volume, zone: str | None, quoted: Iterable[datetime] = ()) -> str:
    """The line under the title: as of when, and how many documents from when."""
    if not volume:
        return documents
    bulk = bulk_of(volume)
    # A long stream is counted by the hour, so a quote can be later. A date years off is a placeholder.
    times = [*(time for time, _ in volume), *quoted]
    last = max(time for time in times if time - bulk[1] < 365 * DAY)
    start, end = (in_zone(time, zone) for time in bulk)
    if bulk != (volume[0][0], volume[-1][0]):
        documents += f", mostly {spell_span(start, end)}"
    elif start != end:
        documents += f" since {spell_time(start, start.year != end.year, has_clock(start))}"
    place = f" ({zone})" if zone and "/" in zone else ""  # letters alone mislead: PST is Manila's too
    return f"As of {when(last, zone)}{place} · {documents}"
