"""Times, however a tool or a person wrote them."""

import re
from collections import Counter
from datetime import date

import polars as pl

from tidings.errors import InputError, UsageError

UTC_TIME = pl.Datetime("us", "UTC")

# The layouts that Polars parses directly. A column is tried with the one that most of a sample fits.
_ISO = r"\d{4}-\d\d-\d\d"
_LAYOUTS = {
    rf"{_ISO}T[\d:]{{8}}Z": "%Y-%m-%dT%H:%M:%SZ",
    rf"{_ISO}T[\d:]{{8}}\.\d{{3}}Z": "%Y-%m-%dT%H:%M:%S%.3fZ",
    rf"{_ISO}T[\d:]{{8}}\.\d{{6}}Z": "%Y-%m-%dT%H:%M:%S%.6fZ",
    rf"{_ISO}T[\d:]{{8}}[\d.]*[+-][\d:]+": "%Y-%m-%dT%H:%M:%S%.f%z",
    rf"{_ISO} [\d:]{{8}}[\d.]*[+-][\d:]+": "%Y-%m-%d %H:%M:%S%.f%z",
    rf"{_ISO}T[\d:]{{8}}\.\d+": "%Y-%m-%dT%H:%M:%S%.f",
    rf"{_ISO}T[\d:]{{8}}": "%Y-%m-%dT%H:%M:%S",
    rf"{_ISO} [\d:]{{8}}": "%Y-%m-%d %H:%M:%S",
    r"\w{3} \w{3} \d\d [\d:]{8} [+-]\d{4} \d{4}": "%a %b %d %H:%M:%S %z %Y",
}
_CLOCK = (
    r"^(?<before>.*?)t?(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})(?::(?<second>[0-9]{2}(?:[.,][0-9]+)?))?"
    r" ?(?:(?<half>[ap])\.? ?m\b\.?)? ?(?<zone>(?:utc|gmt)? ?[+-][0-9]{1,2}(?::?[0-9]{2})?\b|[a-z]{1,4}\b)?"
    r"(?<after>.*)$"
)
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    name[:size]: month for month, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, len(name))
}
_FILLER = re.compile(
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|at|of|on|the)\b"
    r"|(?<=\d)(?:st|nd|rd|th)\b|\(.*\)|\[.*\]"
)
# RFC 822's names, and others that have one meaning. IST and BST have several.
_ZONE_HOURS = {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "cet": 1, "cest": 2, "eet": 2}
_ZONE_HOURS |= {"eest": 3, "msk": 3, "jst": 9, "kst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13}
_ZONE_HOURS |= {"edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8}
_SPREADSHEET_DAYS, _SPREADSHEET_1970 = (20_000, 80_000), 25_569
_YEARS = (1000, 2999)


class DayOrderError(InputError):
    """Only the user can say whether the day or the month comes first."""


def parse_times(
    values: pl.Series, *, day_first: bool | None = None, zone: str | None = None, where: str = "The input"
) -> pl.Series:
    """A column as UTC times; null where a value is empty or is not a time.

    A time that gives no zone is in `zone`, or else in UTC. The order of day and month in `03/04/2025` is
    settled for the whole column, by `day_first` or by any value that allows only one order; failing both,
    the error begins with `where`.
    """
    check_zone(zone)
    if isinstance(values.dtype, pl.Datetime) and values.dtype.time_zone:
        return values.dt.convert_time_zone("UTC").cast(UTC_TIME)
    if values.dtype in (pl.Datetime, pl.Date):
        return pl.select(_in_zone(pl.lit(values).cast(pl.Datetime("us")), zone)).to_series()
    text = values.cast(pl.String)
    times = _in_one_layout(text, zone)
    rest = (times.is_null() & text.is_not_null()).arg_true()
    if len(rest):
        distinct = text.gather(rest).unique(maintain_order=True)
        parsed = _spelled(distinct, day_first, zone, where)
        times = times.fill_null(text.replace_strict(distinct, parsed, default=None, return_dtype=UTC_TIME))
    return times.alias(values.name)


def check_zone(zone: str | None) -> None:
    if zone is None or _offset_minutes(zone.lower()) is not None:
        return
    try:
        pl.Series([0], dtype=pl.Datetime).dt.replace_time_zone(zone or "?")
    except pl.exceptions.PolarsError:
        raise UsageError(f"Unknown zone {zone!r}. Give one like Europe/Paris or +05:30.") from None


def plain_date(text: str) -> date | None:
    """The date, if the text is one and can be read in only one way."""
    readings = set(_readings(text.lower())) - {None}
    return readings.pop() if len(readings) == 1 else None


def _in_zone(local: pl.Expr, zone: str | None) -> pl.Expr:
    minutes = _offset_minutes((zone or "utc").lower())
    if minutes is not None:
        return (local - pl.duration(minutes=minutes)).dt.replace_time_zone("UTC")
    # An hour that occurs twice is taken the first time; one that clocks skip is moved on, as they are.
    exact, earlier = (
        (local - shift).dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null") + shift
        for shift in (pl.duration(hours=0), pl.duration(hours=1))
    )
    return pl.coalesce(exact, earlier).dt.convert_time_zone("UTC")


def _in_one_layout(text: pl.Series, zone: str | None) -> pl.Series:
    some = text.drop_nulls().gather_every(text.count() // 9 + 1)
    fitting = (
        next((each for shape, each in _LAYOUTS.items() if re.fullmatch(shape, value)), None) for value in some
    )
    layout = Counter(fitting).most_common(1)[0][0] if len(some) else None
    value = pl.col("value")
    if layout is None:
        time = _counted(value, zone)
    else:
        time = value.str.to_datetime(layout, time_unit="us", strict=False, cache=False)
        time = pl.when(time.dt.year().is_between(*_YEARS)).then(time)
        if "%z" not in layout:
            time = _in_zone(time, None if layout.endswith("Z") else zone)
    return text.to_frame("value").lazy().select(time).collect().to_series()


def _counted(text: pl.Expr, zone: str | None) -> pl.Expr:
    """Seconds, milli-, micro- or nanoseconds since 1970, told apart by size; or a spreadsheet's days."""
    # `1.74193E+12` has lost its last digits.
    number = pl.when(~text.str.contains(r"^[0-9.]{1,9}[eE]")).then(text.cast(pl.Float64, strict=False))
    micros = pl.coalesce(
        pl.when(number.is_between(1e8 * scale, 5e9 * scale)).then(number * (1e6 / scale))
        for scale in (1, 1e3, 1e6, 1e9)
    )
    seconds = pl.when(number.is_between(*_SPREADSHEET_DAYS)).then((number - _SPREADSHEET_1970) * 86_400)
    local = (seconds.round().cast(pl.Int64) * 1_000_000).cast(pl.Datetime("us"))
    return pl.coalesce(micros.round().cast(pl.Int64).cast(UTC_TIME), _in_zone(local, zone))


def _spelled(values: pl.Series, day_first: bool | None, zone: str | None, where: str) -> pl.Series:
    """Polars takes out the clock; the dates and zones that remain are few, and Python reads each once."""
    text = pl.col("value").str.to_lowercase().str.replace_all(r"\s\s+|[\s--[ ]]", " ").str.strip_chars(" '")
    compact = r"^([12][0-9]{7})t?([0-9]{2})([0-9]{2})([0-9]{2})(z|[+-][0-9:]+)?$"
    parts = (
        values.to_frame("value")
        .with_columns(text=text.str.replace(compact, "$1 $2:$3:$4$5"))
        .with_columns(pl.col("text").str.extract_groups(_CLOCK).struct.unnest())
        .with_columns(
            pl.col("hour", "minute").cast(pl.Int64).fill_null(0),
            pl.col("second").str.replace(",", ".").cast(pl.Float64).fill_null(0),
            day=pl.coalesce(pl.col("before") + " " + pl.col("after"), "text"),
        )
    )
    days = _settle(parts.unique("day", keep="first", maintain_order=True), day_first, where)
    offsets = {name: _offset_minutes(name) for name in parts["zone"].drop_nulls().unique()}
    hour, half = pl.col("hour"), pl.col("half")
    hours = pl.when(half.is_null() | (hour > 12)).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    seconds = hours * 3600 + pl.col("minute") * 60 + pl.col("second")
    valid = (seconds <= 86_400) & (pl.col("minute") < 60) & (pl.col("second") < 61)
    day = pl.col("day").replace_strict(days, default=None, return_dtype=pl.Date).cast(pl.Datetime("us"))
    local = pl.when(valid).then(day + pl.duration(microseconds=(seconds * 1e6).round().cast(pl.Int64)))
    offset = pl.col("zone").replace_strict(offsets, default=None, return_dtype=pl.Int64)
    time = (
        pl.when(pl.col("zone").is_null())
        .then(_in_zone(local, zone))
        .otherwise(_in_zone(local - pl.duration(minutes=offset), None))
    )
    return parts.select(pl.coalesce(time, _counted(pl.col("text"), zone))).to_series()


def _settle(days: pl.DataFrame, day_first: bool | None, where: str) -> dict[str, date | None]:
    """The date of each spelling, with one order of day and month for all."""
    readings = {day: _readings(day) for day in days["day"]}
    if day_first is None:
        pairs = [(value, *readings[day]) for day, value in days.select("day", "value").iter_rows()]
        by_day = next((value for value, first, second in pairs if first and not second), None)
        by_month = next((value for value, first, second in pairs if second and not first), None)
        either = next((value for value, first, second in pairs if first and second and first != second), None)
        if either and bool(by_day) == bool(by_month):
            why = f", as the column has both {by_day!r} and {by_month!r}" if by_day else ""
            raise DayOrderError(
                f"{where}: cannot tell whether the day or the month comes first in {either!r}{why}. "
                "Give --day-first or --month-first (in Python, day_first=True or False)."
            )
        return {
            day: (pair[1] or pair[0]) if by_month else (pair[0] or pair[1]) for day, pair in readings.items()
        }
    return {day: pair[0 if day_first else 1] for day, pair in readings.items()}


def _readings(text: str) -> tuple[date | None, date | None]:
    """A date read with the day first, and with the month first. Most spellings give the same twice."""
    words = re.findall(r"[^\W\d_]+|[0-9]+", _FILLER.sub(" ", text)) if len(text) < 80 else []
    if len(words) == 1 and len(words[0]) == 8:
        words = [words[0][:4], words[0][4:6], words[0][6:]]
    if len(words) != 3:
        return None, None
    first, second, third = words
    if first in _MONTHS:
        only = _date(third, first, second)
    elif len(first) == 4:
        only = _date(first, second, third)
    elif second in _MONTHS:
        only = _date(third, second, first)
    else:
        return _date(third, second, first), _date(third, first, second)
    return only, only


def _date(year: str, month: str, day: str) -> date | None:
    try:
        number = int(year) + (0 if len(year) != 2 else 2000 if int(year) < 69 else 1900)
        found = date(number, _MONTHS.get(month) or int(month), int(day))
    except (ValueError, OverflowError):
        return None
    return found if _YEARS[0] <= number <= _YEARS[1] else None


def _offset_minutes(zone: str) -> int | None:
    if found := re.fullmatch(r"(?:utc|gmt)? ?([+-])([01]?\d):?([0-5]\d)?", zone):
        return (int(found[2]) * 60 + int(found[3] or 0)) * (1 if found[1] == "+" else -1)
    return _ZONE_HOURS[zone] * 60 if zone in _ZONE_HOURS else None
