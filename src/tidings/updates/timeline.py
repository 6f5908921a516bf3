"""`timeline`: one short update a period, each made from nothing later than its own end."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, ClassVar
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from tidings import progress
from tidings.documents import POSTED_AT, Account, Documents, iso_time
from tidings.errors import InputError, UsageError
from tidings.facts.figure import Figure
from tidings.facts.situation import Situation
from tidings.privacy.mask import with_masked
from tidings.readers.reader import read
from tidings.readers.times import time_zone
from tidings.result import Result
from tidings.summarizers.brief import Line
from tidings.summarizers.default.lines import title_of
from tidings.summarizers.pipeline import language_codes
from tidings.summarizers.volume import volume
from tidings.text.index import Integers
from tidings.text.units import Units
from tidings.updates.news import Request
from tidings.updates.replay import read_by_period, replay

MOST_PERIODS = 5000
# Of a day, so many units are read for each word of the budget. A shorter period has less news to find.
_READ_A_WORD, _FEWEST_READ = 2, 50
_UNITS = {
    "m": "m|mins?|minutes?",
    "h": "h|hrs?|hours?|hourly",
    "d": "d|days?|daily",
    "w": "w|weeks?|weekly",
    "mo": "mo|months?|monthly",
}


@dataclass(frozen=True)
class Period:
    """What was new from `start` until just before `end`."""

    start: datetime
    end: datetime
    documents: int
    lines: tuple[Line, ...]
    figures: tuple[Figure, ...]  # those that changed, as they stood at the end
    withdrawn: tuple[Figure, ...] = ()  # given before, and no longer supported

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    def to_dict(self) -> dict[str, Any]:
        return {
            "start": iso_time(self.start.astimezone(UTC)),
            "end": iso_time(self.end.astimezone(UTC)),
            "documents": self.documents,
            "words": len(self.text.split()),
            "lines": [line.to_dict() for line in self.lines],
            "figures": [figure.to_dict() for figure in self.figures],
            "withdrawn": [figure.to_dict() for figure in self.withdrawn],
        }


@dataclass(frozen=True)
class Timeline(Result):
    """The periods that had news, and the figures at the end of the last."""

    report: ClassVar[str] = "timeline"

    signature: str
    periods: tuple[Period, ...]
    figures: tuple[Figure, ...]
    input: Account
    quiet: int = 0  # periods that had documents but no news
    undated: int = 0  # documents that were left out for having no time
    query: str | None = None
    volume: tuple[tuple[datetime, int], ...] = field(default=(), repr=False)
    title: str | None = None  # names the event
    zone: str | None = None  # in which days begin and reports show times; None for UTC

    def to_dict(self) -> dict[str, Any]:
        timeline = {
            "signature": self.signature,
            "title": self.title,
            "periods": [period.to_dict() for period in self.periods],
            "figures": [figure.to_dict() for figure in self.figures],
            "quiet": self.quiet,
            "undated": self.undated,
            "input": self.input.to_dict(),
        }
        return with_masked(timeline)


def timeline(
    source: Any,
    every: str | timedelta = "1d",
    words: int = 100,
    method: str = "brief",
    query: str | None = None,
    explain: bool = False,
    title: str | None = None,
    languages: str | Sequence[str] = (),
    **reading: Any,
) -> Timeline:
    """An update of at most `words` words for each period that has news.

    `every` is a length such as `30m`, `6h`, `1d`, `1w` or `1mo`. `reading` holds the options of `read`;
    days begin at midnight in its `zone`, or else in UTC.
    """
    request = Request(words, method, query, explain, language_codes(languages), lines_only=True)
    every, zone = parse_length(every), reading.get("zone")
    documents = read(source, **reading)
    dated = documents.table.filter(POSTED_AT.is_not_null())
    if dated.is_empty():
        raise InputError(
            "A timeline needs times, and no document has one. Name their column with --time-column, or "
            "run `tidings summarize`, which needs none."
        )
    numbers, spans = _cut(dated, every, zone)
    units, counts = Units.of(Documents.of(dated)), np.bincount(numbers).tolist()
    periods, figures = [], tuple[Figure, ...]()
    if len(units):
        days = (spans[0][1] - spans[0][0]) / timedelta(days=1)
        stream = read_by_period(
            units, numbers, max(int(_READ_A_WORD * words * days**0.5), _FEWEST_READ), query
        )
        for at, news in progress.track(replay(stream, numbers, request), "Summarizing periods", len(spans)):
            (start, end), figures = spans[at], news.figures
            lines = tuple(sorted(news.lines, key=lambda line: line.time or line.reposted_at or start))
            if news.has_news:
                periods.append(Period(start, end, counts[at], lines, news.changed, news.withdrawn))
        everything = np.ones(len(stream), dtype=bool)
        title = title or title_of(Situation(stream, everything, ~everything))
    return Timeline(
        signature=request.signature(every=every, zone=zone or "UTC"),
        periods=tuple(periods),
        figures=figures,
        input=documents.account,
        quiet=len(spans) - len(periods),
        undated=len(documents) - dated.height,
        query=query,
        volume=volume(documents.table.select(POSTED_AT).to_series()),
        title=title,
        zone=zone,
    )


def parse_length(every: str | timedelta) -> str:
    """A period's length, as Polars spells it."""
    text = f"{every / timedelta(minutes=1):.10g}m" if isinstance(every, timedelta) else str(every)
    for unit, spellings in _UNITS.items():
        if match := re.fullmatch(rf"([1-9][0-9]{{0,4}})? *(?:{spellings})", text.strip().lower()):
            return f"{match[1] or 1}{unit}"
    raise UsageError(
        f"Cannot read the period {every!r}. Write a whole number and a unit: 30m, 6h, 1d, 1w or 1mo."
    )


def _cut(
    dated: pl.DataFrame, every: str, zone: str | None
) -> tuple[Integers, list[tuple[datetime, datetime]]]:
    """Each document's period, and the start and end of each period that has any, in time order."""
    clocks = time_zone(zone)
    if isinstance(clocks, ZoneInfo):
        local = POSTED_AT.dt.convert_time_zone(clocks.key)
    else:
        local = POSTED_AT + clocks.utcoffset(None)  # Polars has no zone for an offset such as +05:30
    starts = dated.select(local.dt.replace_time_zone(None).dt.truncate(every)).to_series()
    firsts = starts.unique().sort()
    if (count := len(firsts)) > MOST_PERIODS:
        raise UsageError(
            f"Periods of {every} would make {count:,} updates; the most is {MOST_PERIODS:,}. Raise --every."
        )
    spans = zip(firsts, firsts.dt.offset_by(every), strict=True)
    numbers = (starts.rank("dense").cast(pl.Int64) - 1).to_numpy()
    return numbers, [(start.replace(tzinfo=clocks), end.replace(tzinfo=clocks)) for start, end in spans]
