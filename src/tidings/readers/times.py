"""Times, however a tool or a person wrote them."""

import re
from datetime import date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

import polars as pl

from tidings.errors import InputError, UsageError

UTC_TIME = pl.Datetime("us", "UTC")

# The layouts that Polars parses directly: ISO 8601's, and Twitter's.
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ])[\d:]{8}(\.\d+)?(Z|[+-]\d\d:?\d\d)?")
_TWITTER = re.compile(r"\w{3} \w{3} \d\d [\d:]{8} \+0000 \d{4}")
_CLOCK = (
    r"^(?<before>.*?)t?(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})(?::(?<second>[0-9]{2}(?:[.,][0-9]+)?))?"
    r" ?(?:(?<half>[ap])\.? ?m\b\.?)? ?(?<zone>(?:utc|gmt)? ?[+-][0-9]{1,2}(?::?[0-9]{2})?\b|[a-z]{1,4}\b)?"
    r"(?<after>.*)$"
)
_COMPACT = (
    r"^((?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9])[t_ -]?([0-2][0-9])([0-5][0-9])?([0-5][0-9])?"
    r"(z|[+-][0-9:]+)?$"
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
_ZONE_HOURS |= {"brt": -3, "wat": 1, "sast": 2, "eat": 3, "pkt": 5, "wib": 7, "hkt": 8, "sgt": 8, "pht": 8}
_SPREADSHEET_DAYS, _SPREADSHEET_1970 = (20_000, 80_000), 25_569
_YEARS = (1000, 2999)


class DayOrderError(InputError):
    """Only the user can say whether the day or the month comes first."""


def parse_times(
    values: pl.Series,
    *,
    day_first: bool | None = None,
    zone: str | None = None,
    zones: pl.Series | None = None,
    where: str = "The input",
) -> pl.Series:
    """A column as UTC times; null where a value is empty or is not a time.

    A time that gives no zone is in the one that `zones` has for its row, or else in `zone`, or else in UTC.
    The order of day and month in `03/04/2025` is settled for the whole column, by `day_first` or by any
    value that allows only one order; failing both, the error begins with `where`.
    """
    check_zone(zone)
    if zones is not None and zones.count():
        return _in_own_zones(values, zones, day_first, zone, where)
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


def _in_own_zones(
    values: pl.Series, zones: pl.Series, day_first: bool | None, zone: str | None, where: str
) -> pl.Series:
    if values.dtype == pl.String:
        # The row's zone is surer than a name after a time: CST is Chicago's and China's, and Windows
        # writes one in the user's language, like `India Standard Time`.
        unnamed = values.str.replace(r"(\d) (?:[A-Z]{2,3}T|WIB|WITA)$|(:\d\d) \pL\D{5,}$", "$1$2")
        matters = values.str.contains(r"(?:GMT|UTC)$|(?i:\d [ap]\.? ?m\b)")
        values = unnamed.zip_with(zones.is_not_null() & ~matters, values)
    # The times that give no zone are those that move with the one that is assumed.
    in_utc, shifted = (
        parse_times(values, day_first=day_first, zone=each, where=where) for each in ("UTC", "+1")
    )
    # A spreadsheet turns `+0530` into 530.
    zones = (
        zones.str.strip_chars()
        .str.replace(r"^(-?)(1?\d(?:00|30|45))(?:\.0)?$", "+$1$2")
        .str.replace(r"^\+-", "-")
    )
    local = pl.DataFrame({"time": in_utc.dt.replace_time_zone(None), "zone": zones})
    times = in_utc.clone()
    for (own,), rows in local.with_row_index().filter(in_utc != shifted).group_by("zone"):
        known = own if own and _is_zone(own) else zone
        # A zone that is not known leaves the time unknown, unless the user has named one.
        time = (
            _in_zone(pl.col("time"), known) if known or not own else pl.repeat(None, pl.len(), dtype=UTC_TIME)
        )
        times.scatter(rows["index"], rows.select(time).to_series())
    return times


def check_zone(zone: str | None) -> None:
    if zone is not None and not _is_zone(zone):
        raise UsageError(f"Unknown zone {zone!r}. Give one like Europe/Paris or +05:30.")


def _is_zone(zone: str) -> bool:
    try:
        return _offset_minutes(zone.lower()) is not None or bool(ZoneInfo(zone))
    except (KeyError, ValueError, OSError):
        return False


def time_zone(zone: str | None) -> tzinfo:
    """A zone that `check_zone` accepts, for Python's own times."""
    minutes = _offset_minutes((zone or "utc").lower())
    return ZoneInfo(str(zone)) if minutes is None else timezone(timedelta(minutes=minutes))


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
    """The values that are in the layout of most of a sample; or else those that are numbers."""
    some, value = text.drop_nulls().gather_every(text.count() // 9 + 1), pl.col("value")
    stamps = [found for each in some if (found := _ISO.fullmatch(each))]
    if 2 * len(stamps) > len(some):
        # Polars is several times as fast where the fraction's length and the zone are spelled out.
        sizes, endings = {len(each[2] or "") for each in stamps}, {each[3] or "" for each in stamps}
        fraction = {0: "", 4: ".%3f", 7: ".%6f"}.get(sizes.pop() if len(sizes) == 1 else -1, "%.f")
        ending = endings.pop() if len(endings) == 1 else "%#z"
        layout, zone = f"%Y-%m-%d{stamps[0][1]}%H:%M:%S{fraction}{ending}", ending or zone
    elif any(map(_TWITTER.fullmatch, some)):
        value, layout, zone = value.str.slice(4), "%b %d %H:%M:%S +0000 %Y", "UTC"
    else:
        # `2025101406` is a date and an hour if the others are, though it could be seconds since 1970.
        is_count = not len(some) or not all(re.fullmatch(_COMPACT, each) for each in some)
        return text.to_frame("value").select(_counted(pl.when(is_count).then(value), zone)).to_series()
    time = value.str.to_datetime(layout, time_unit="us", strict=False, cache=False)
    time = pl.when(time.dt.year().is_between(*_YEARS)).then(time if "z" in layout else _in_zone(time, zone))
    return text.to_frame("value").lazy().select(time).collect().to_series()


def _counted(text: pl.Expr, zone: str | None) -> pl.Expr:
    """Seconds, milli-, micro- or nanoseconds since 1970, told apart by size; or a spreadsheet's days."""
    # `1.74193E+12` has lost its last digits.
    number = pl.when(~text.str.contains(r"^[0-9.]{1,9}[eE]")).then(text.cast(pl.Float64, strict=False))
    micros = pl.coalesce(
        pl.when(number.is_between((1e8 if scale == 1 else 6e8) * scale, 5e9 * scale)).then(
            number * (1e6 / scale)
        )
        for scale in (1, 1e3, 1e6, 1e9)
    )
    seconds = pl.when(number.is_between(*_SPREADSHEET_DAYS)).then((number - _SPREADSHEET_1970) * 86_400)
    local = (seconds.round().cast(pl.Int64) * 1_000_000).cast(pl.Datetime("us"))
    return pl.coalesce(micros.round().cast(pl.Int64).cast(UTC_TIME), _in_zone(local, zone))


def _spelled(values: pl.Series, day_first: bool | None, zone: str | None, where: str) -> pl.Series:
    """Polars takes out the clock; the dates and zones that remain are few, and Python reads each once."""
    text = pl.col("value").str.to_lowercase().str.replace_all(r"\s\s+|[\s--[ ]]", " ").str.strip_chars(" '")
    parts = (
        values.to_frame("value")
        .with_columns(
            text=text.str.replace(_COMPACT, "$1 $2:$3:$4 $5").str.replace(":: ", ":00").str.replace(": ", "")
        )
        .with_columns(pl.col("text").str.extract_groups(_CLOCK).struct.unnest())
        .with_columns(
            pl.col("hour", "minute").cast(pl.Int64).fill_null(0),
            pl.col("second").str.replace(",", ".").cast(pl.Float64).fill_null(0),
            day=pl.coalesce(pl.col("before") + " " + pl.col("after"), "text"),
        )
    )
    days = _settle(parts.unique("day", keep="first", maintain_order=True), day_first, where)
    offsets = {name: _offset_minutes(name) for name in parts["zone"].drop_nulls().unique()}
    if zone:  # letters that we do not know, or that are this zone's own, stand for it
        offsets |= dict.fromkeys(_zone_letters(zone))
    hour, half = pl.col("hour"), pl.col("half")
    hours = pl.when(half.is_null() | (hour > 12)).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    seconds = hours * 3600 + pl.col("minute") * 60 + pl.col("second")
    valid = (seconds <= 86_400) & (pl.col("minute") < 60) & (pl.col("second") < 61)
    day = pl.col("day").replace_strict(days, default=None, return_dtype=pl.Date).cast(pl.Datetime("us"))
    local = pl.when(valid).then(day + pl.duration(microseconds=(seconds * 1e6).round().cast(pl.Int64)))
    offset = pl.col("zone").replace_strict(offsets, default=None, return_dtype=pl.Int64)
    time = (
        pl.when(pl.col("zone").is_null() | (offset.is_null() & bool(zone)))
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


def _zone_letters(zone: str) -> set[str]:
    if _offset_minutes(zone.lower()) is not None:
        return set()
    names = {str(ZoneInfo(zone).tzname(datetime(2025, month, 1))).lower() for month in (1, 7)}
    return names & {"cst", "cdt", "pst"}  # also China's, Cuba's and the Philippines'


def _offset_minutes(zone: str) -> int | None:
    if found := re.fullmatch(r"(?:utc|gmt)? ?([+-])([01]?\d):?([0-5]\d)?", zone):
        return (int(found[2]) * 60 + int(found[3] or 0)) * (1 if found[1] == "+" else -1)
    return _ZONE_HOURS[zone] * 60 if zone in _ZONE_HOURS else None
