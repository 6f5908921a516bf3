"""Date F1, and ROUGE for timelines (Martschat and Markert, 2017)."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from tidings.errors import InputError, UsageError
from tidings.metrics.rouge.counts import Variant, count
from tidings.metrics.scores import Overlap
from tidings.metrics.settings import ScoreSettings
from tidings.metrics.texts import Texts

Days = dict[date, str]
HitsAndTotals = tuple[float, float, float, float]  # recall's hits and total, then precision's

MOST_DAYS = 2000  # every day of one timeline is compared with every day of the other
_LINE_START = r"(?m)^[ \t#*•\[(-]*(?:\d{1,3}[.)] [ *]*)?"  # with any mark of a list or a heading
_DATE = re.compile(_LINE_START + r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:T[\d:.+Z-]+| \d\d:\d\d[\d:.+Z-]*)?")
_OTHER_DATE = re.compile(_LINE_START + r"(\d\d?[-/.]\d\d?[-/.]\d{4})")
_DAY, _MONTH = r"\d\d?(?:st|nd|rd|th|\.)?", r"[^\W\d_]{3,9}\.?"
_DATE_IN_WORDS = re.compile(  # as a heading: a sentence may also begin with a date
    rf"{_LINE_START}((?:{_DAY} {_MONTH}|{_MONTH} {_DAY}),? \d{{4}})[ *\])]*(?:[:–—-]|$)"
)
_FORM = "Begin each day with a date such as 2011-02-21, at the start of a line."


def _entries(timeline: Any) -> Iterator[tuple[Any, Any]]:
    """Each date with its text, or its list of sentences."""
    if hasattr(timeline, "periods"):
        timeline = timeline.to_dict()
    if isinstance(timeline, Mapping) and "periods" in timeline:
        # A period starts at midnight in the timeline's zone, which in UTC may be the day before.
        zone = re.search(r"\|zone=([\w/+-]+)\|", timeline.get("signature", ""))
        for period in timeline["periods"]:
            start = datetime.fromisoformat(period["start"]).astimezone(ZoneInfo(zone[1] if zone else "UTC"))
            yield start.date(), [line["text"] for line in period["lines"]]
    elif isinstance(timeline, Mapping):
        yield from timeline.items()
    else:
        yield from ((each["date"], each["text"]) if isinstance(each, Mapping) else each for each in timeline)


def _as_text(timeline: Any) -> str:
    """A timeline as text with dated lines: from that, a result of `timeline`, days by date, or their JSON."""
    try:
        timeline = json.loads(timeline) if isinstance(timeline, str) else timeline
    except (ValueError, RecursionError):
        return str(timeline)
    try:
        entries = _entries(timeline)
        days = [(str(day), text if isinstance(text, str) else " ".join(text)) for day, text in entries]
    except (TypeError, ValueError, LookupError) as error:
        raise InputError(f"{timeline!r:.60} is no timeline. Give texts by date: {{date: text}}.") from error
    if undated := [day for day, _ in days if not _DATE.fullmatch(day.strip())]:
        raise InputError(f"In a timeline, {undated[0][:40]!r} is no date such as 2011-02-21.")
    return "\n".join(" ".join([day.strip(), *text.split()]) for day, text in days)


def as_texts(given: Any) -> Any:
    """One timeline, or lists of them, with each as text."""
    if not isinstance(given, list | tuple):
        return None if given is None else _as_text(given)
    first = given[0] if given else None
    is_entry = (isinstance(first, Mapping) and "date" in first) or isinstance(first, tuple)
    return _as_text(given) if is_entry else list(map(as_texts, given))


def _days(text: str, label: str) -> Days:
    """Each date with its text, in order. The parts of one date are joined, and a title is left out."""
    if other := _OTHER_DATE.search(text):
        raise InputError(f"A timeline at {label} has {other[1]}, whose day and month may be swapped. {_FORM}")
    if other := _DATE_IN_WORDS.search(text):
        raise InputError(f"A timeline at {label} has a day under {other[1]}. {_FORM}")
    parts = _DATE.split(text)
    if len(parts) == 1 and text.strip():
        raise InputError(f"A timeline at {label} has no dates. {_FORM}")
    days: Days = {}
    for first in range(1, len(parts), 4):
        try:
            day = date(*map(int, parts[first : first + 3]))
        except ValueError as error:
            raise InputError(f"A timeline at {label} has a wrong date: {error}.") from error
        days[day] = f"{days.get(day, '')} {parts[first + 3]}"
    if len(days) > MOST_DAYS:
        raise InputError(f"A timeline at {label} has {len(days):,} dates. The limit is {MOST_DAYS:,}.")
    return {day: days[day] for day in sorted(days) if any(map(str.isalnum, days[day]))}


def _pooled(texts: Texts, settings: ScoreSettings, tally: Callable[[Days, Days], HitsAndTotals]) -> Overlap:
    """The counts are summed over the references, as ROUGE's are."""
    if settings.combine != "pooled":
        raise UsageError("Timeline metrics pool their references. Leave out combine, or score each in turn.")
    sums = np.zeros((len(texts.candidates), 4))
    for row, references in enumerate(texts.references):
        ours, *theirs = (_days(text, texts.place(row)) for text in (texts.candidates[row], *references))
        sums[row] = np.sum([tally(ours, each) for each in theirs], axis=0)
    recall, precision = (sums[:, ::2] / np.maximum(sums[:, 1::2], 1)).T
    return Overlap.of(recall, precision, settings.alpha)


def date_f1(texts: Texts, settings: ScoreSettings) -> Overlap:
    """The dates that two timelines share."""

    def count_dates(ours: Days, theirs: Days) -> HitsAndTotals:
        shared = len(ours.keys() & theirs.keys())
        return shared, len(theirs), shared, len(ours)

    return _pooled(texts, settings, count_dates)


def timeline_rouge(texts: Texts, settings: ScoreSettings, n: int, match: str) -> Overlap:
    """A day's shared n-grams count 1 / (1 + the days between it and the day that it is matched with)."""
    from scipy.optimize import linear_sum_assignment

    def count_days(ours: Days, theirs: Days) -> HitsAndTotals:
        if match == "concatenated":
            ours, theirs = ({date.min: " ".join(days.values())} for days in (ours, theirs))
        ours, theirs = ours or {date.min: ""}, theirs or {date.min: ""}
        # Each is a matrix of our days by their days: for n-grams, and for single words.
        every_pair = Texts(list(ours.values()), [list(theirs.values())] * len(ours))
        units = count(every_pair, [Variant("n", n), Variant("n", 1)], settings).units
        by_day = units.swapaxes(1, 2).reshape(6, len(ours), len(theirs))
        hits, our_sizes, their_sizes, shared_words, our_words, their_words = by_day
        nearness = 1 / (1 + np.array([[abs((one - other).days) for other in theirs] for one in ours]))
        costs, earned = 1 - nearness, nearness * hits
        if match != "by-date":
            costs *= 1 - 2 * shared_words / np.maximum(our_words + their_words, 1)  # 1 - ROUGE-1 F
        if match == "same-date":
            recalled = precise = hits[nearness == 1].sum()
        elif match == "aligned":
            recalled = earned[costs.argmin(axis=0), range(len(theirs))].sum()
            precise = earned[range(len(ours)), costs.argmin(axis=1)].sum()
        else:
            recalled = precise = earned[linear_sum_assignment(costs)].sum()
        return recalled, their_sizes[0].sum(), precise, our_sizes[:, 0].sum()

    return _pooled(texts, settings, count_days)
