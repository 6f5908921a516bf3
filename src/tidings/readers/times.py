"""Times, however a tool or a person wrote them."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

import polars as pl

from tidings.errors import InputError, UsageError
from tidings.readers.frames import changed, selected

_LOCAL = pl.Datetime("us")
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
_MONTHS = {name[:size]: month for month, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
_FILLER = re.compile(
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|at|of|on|the)\b"
    r"|(?<=\d)(?:st|nd|rd|th)\b|\(.*\)|\[.*\]"
)
# RFC 822's names, and others that have one meaning. IST and BST have several.
_UTC_NAMES = ("z", "ut", "utc", "gmt")
_ZONE_HOURS = dict.fromkeys(_UTC_NAMES, 0) | {"wet": 0, "west": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3}
_ZONE_HOURS |= {"msk": 3, "jst": 9, "kst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13}
_ZONE_HOURS |= {"edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8}
_ZONE_HOURS |= {"brt": -3, "wat": 1, "sast": 2, "eat": 3, "pkt": 5, "wib": 7, "hkt": 8, "sgt": 8, "pht": 8}
_SPREADSHEET_DAYS, _SPREADSHEET_1970 = (20_000, 80_000), 25_569
_YEARS = (1000, 2999)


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
    time_zone(zone)
    if isinstance(values.dtype, pl.Datetime) and values.dtype.time_zone:
        return values.dt.convert_time_zone("UTC").cast(pl.Datetime("us", "UTC"))
    rows = values.to_frame("value").with_columns(row_zone=pl.lit(zones, pl.String))
    if values.dtype in (pl.Datetime, pl.Date):
        rows = rows.with_columns(local=pl.col("value").cast(_LOCAL), zone=pl.lit(None, pl.String))
    else:
        rows = _parsed(rows.cast(pl.String), day_first, where)
    times = rows["local"].dt.replace_time_zone("UTC").alias(values.name)
    may_move = (pl.col("zone") != "utc").fill_null(zone is not None or zones is not None)
    for (written, row_zone), some in rows.with_row_index().filter(may_move).group_by("zone", "row_zone"):
        times.scatter(some["index"], _in_utc(some["local"], _choose_zone(written, row_zone, zone)))
    return times


def time_zone(zone: str | None) -> tzinfo:
    """The zone that a user named, or UTC."""
    if (found := _zone(zone or "utc")) is None:
        raise UsageError(f"Unknown zone {zone!r}. Give one like Europe/Paris or +05:30.")
    return found


def plain_date(text: str) -> date | None:
    """The date, if the text is one and can be read in only one way."""
    readings = set(_readings(text.lower())) - {None}
    return readings.pop() if len(readings) == 1 else None


def _zone(name: str) -> tzinfo | None:
    if found := re.fullmatch(r"(?i)(?:utc|gmt)? ?([+-])([01]?\d):?([0-5]\d)?", name):
        return timezone(timedelta(hours=int(found[2]), minutes=int(found[3] or 0)) * int(found[1] + "1"))
    if name.lower() in _ZONE_HOURS:
        return timezone(timedelta(hours=_ZONE_HOURS[name.lower()]))
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(name)
    return None


def _choose_zone(written: str | None, row_zone: str | None, named: str | None) -> tzinfo | None:
    """The zone of a time, from what follows it, its row's zone and the user's. None if it is not known."""
    # A spreadsheet turns `+0530` into 530.
    row_zone = re.sub(r"^(?=1?\d(?:00|30|45)$)", "+", (row_zone or "").strip().removesuffix(".0"))
    if written and (written in _UTC_NAMES or not written.isalpha()):
        return _zone(written) or (_zone(named) if named else None)
    # Letters may have several meanings: CST is Chicago's, China's and Cuba's.
    users = time_zone(named)
    own_letters = {str(users.tzname(datetime(2025, month, 1))).lower() for month in (1, 7)}
    letters = None if written in own_letters & {"cst", "cdt", "pst"} else written
    fallback = users if named or not (written or row_zone) else None
    return _zone(row_zone) or (_zone(letters) if letters in _ZONE_HOURS else fallback)


def _in_utc(local: pl.Series, zone: tzinfo | None) -> pl.Series:
    if not isinstance(zone, ZoneInfo):
        return (local - zone.utcoffset(None) if zone else local.clear(len(local))).dt.replace_time_zone("UTC")
    # An hour that occurs twice is taken the first time; one that clocks skip is moved on, as they are.
    exact, earlier = (
        (local - shift).dt.replace_time_zone(zone.key, ambiguous="earliest", non_existent="null") + shift
        for shift in (timedelta(0), timedelta(hours=1))
    )
    return exact.fill_null(earlier).dt.convert_time_zone("UTC")


def _parsed(rows: pl.DataFrame, day_first: bool | None, where: str) -> pl.DataFrame:
    """The rows with the `local` time of each value, and the `zone` that it gives. Quick ways come first."""
    value, sample = pl.col("value"), rows["value"].drop_nulls().gather_every(rows["value"].count() // 9 + 1)
    is_unread = pl.col("local").is_null() & value.is_not_null()
    rows = selected(rows, pl.all(), **_in_usual_layout(sample))
    # `2025101406` is a date and an hour if the others are, though it could be seconds since 1970.
    if not all(re.fullmatch(_COMPACT, each) for each in sample):
        rows = changed(rows, is_unread, **_counted(value.str.strip_chars(" '")))
    if rows.filter(is_unread).is_empty():
        return rows
    # Windows writes the zone's long name in the user's language. The row's own zone stands for it.
    rows = changed(rows, pl.col("row_zone").is_not_null(), value.str.replace(r"(:\d\d) \pL{3}\D{3,}$", "$1"))
    spelled = _spelled(rows.filter(is_unread).select(value.unique(maintain_order=True)), day_first, where)
    rows = rows.join(spelled, on="value", how="left", maintain_order="left")
    return changed(rows, is_unread, local=pl.col("local_right"), zone=pl.col("zone_right"))


def _in_usual_layout(sample: pl.Series) -> dict[str, pl.Expr]:
    """The values that are in the layout of most of a sample, if that is ISO 8601's or Twitter's."""
    value, stamps = pl.col("value"), [found for each in sample if (found := _ISO.fullmatch(each))]
    if 2 * len(stamps) > len(sample):
        # Polars is several times as fast where the fraction's length and the zone are spelled out.
        sizes, endings = {len(each[2] or "") for each in stamps}, {each[3] or "" for each in stamps}
        fraction = {0: "", 4: ".%3f", 7: ".%6f"}.get(sizes.pop() if len(sizes) == 1 else -1, "%.f")
        zone = endings.pop() if len(endings) == 1 else "%#z"
        layout = f"%Y-%m-%d{stamps[0][1]}%H:%M:%S{fraction}{zone}"
    elif any(map(_TWITTER.fullmatch, sample)):
        value, layout, zone = value.str.slice(4), "%b %d %H:%M:%S +0000 %Y", "Z"
    else:
        return {"local": pl.lit(None, _LOCAL), "zone": pl.lit(None, pl.String)}
    local = value.str.to_datetime(layout, time_unit="us", strict=False, cache=False).cast(_LOCAL)
    is_valid = local.is_between(datetime(_YEARS[0], 1, 1), datetime(_YEARS[1], 12, 31))
    zone = "utc" if zone in ("Z", "+0000", "+00:00", "%#z") else zone
    return {"local": pl.when(is_valid).then(local), "zone": pl.lit(zone or None, pl.String)}


def _counted(text: pl.Expr) -> dict[str, pl.Expr]:
    """Seconds, milli-, micro- or nanoseconds since 1970, told apart by size; or a spreadsheet's days."""
    # `1.74193E+12` has lost its last digits.
    number = pl.when(~text.str.contains(r"^[0-9.]{1,9}[eE]")).then(text.cast(pl.Float64, strict=False))
    least = {1: 1e8, 1e3: 6e11, 1e6: 6e14, 1e9: 6e17}  # by the number of units in a second
    fits = {units: number.is_between(least[units], 5e9 * units) for units in least}
    micros = pl.coalesce(pl.when(fit).then(number * (1e6 / units)) for units, fit in fits.items())
    seconds = pl.when(number.is_between(*_SPREADSHEET_DAYS)).then((number - _SPREADSHEET_1970) * 86_400)
    local = pl.coalesce(micros, seconds.round() * 1e6).round().cast(pl.Int64).cast(_LOCAL)
    return {"local": local, "zone": pl.when(micros.is_not_null()).then(pl.lit("utc"))}


def _spelled(values: pl.DataFrame, day_first: bool | None, where: str) -> pl.DataFrame:
    """Any other spelling. Polars takes out the clock, and Python reads the few dates that remain."""
    text = pl.col("value").str.to_lowercase().str.replace_all(r"\s\s+|[\s--[ ]]", " ").str.strip_chars(" '")
    text = text.str.replace(_COMPACT, "$1 $2:$3:$4 $5").str.replace(":: ", ":00").str.replace(": ", "")
    parts = values.with_columns(text=text, clock=text.str.extract_groups(_CLOCK)).unnest("clock")
    parts = parts.with_columns(
        pl.col("hour", "minute").cast(pl.Int64).fill_null(0),
        pl.col("second").str.replace(",", ".").cast(pl.Float64).fill_null(0),
        day=pl.coalesce(pl.col("before") + " " + pl.col("after"), "text"),
    )
    examples = parts["day", "value"].unique("day", keep="first", maintain_order=True)
    dates = _dates(dict(examples.rows()), day_first, where)
    hour, half = pl.col("hour"), pl.col("half")
    hours = pl.when(half.is_null() | (hour > 12)).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    seconds = hours * 3600 + pl.col("minute") * 60 + pl.col("second")
    is_valid = (seconds <= 86_400) & (pl.col("minute") < 60) & (pl.col("second") < 61)
    day = pl.col("day").replace_strict(dates, default=None, return_dtype=pl.Date).cast(_LOCAL)
    local = day + pl.duration(microseconds=(seconds * 1e6).round().cast(pl.Int64))
    return parts.select("value", "zone", local=pl.when(is_valid).then(local))


def _dates(examples: dict[str, str], day_first: bool | None, where: str) -> dict[str, date | None]:
    """The date of each spelling, with one order of day and month for all. The examples are for messages."""
    readings = {day: _readings(day) for day in examples}
    if day_first is not None:
        return {day: pair[0 if day_first else 1] for day, pair in readings.items()}
    pairs = [(examples[day], *pair) for day, pair in readings.items()]
    by_day = next((value for value, first, second in pairs if first and not second), None)
    by_month = next((value for value, first, second in pairs if second and not first), None)
    either = next((value for value, first, second in pairs if first and second and first != second), None)
    if either and bool(by_day) == bool(by_month):
        why = f", as the column has both {by_day!r} and {by_month!r}" if by_day else ""
        raise InputError(
            f"{where}: cannot tell whether the day or the month comes first in {either!r}{why}. "
            "Give --day-first or --month-first (in Python, day_first=True or False)."
        )
    return {day: (pair[1] or pair[0]) if by_month else (pair[0] or pair[1]) for day, pair in readings.items()}


def _readings(text: str) -> tuple[date | None, date | None]:
    """A date read with the day first, and with the month first. Most spellings give the same twice."""
    match re.findall(r"[^\W\d_]+|[0-9]+", _FILLER.sub(" ", text)) if len(text) < 80 else []:
        case [digits] if len(digits) == 8:
            only = _date(digits[:4], digits[4:6], digits[6:])
        case [month, day, year] if month in _MONTHS:
            only = _date(year, month, day)
        case [year, month, day] if len(year) == 4:
            only = _date(year, month, day)
        case [day, month, year] if month in _MONTHS:
            only = _date(year, month, day)
        case [first, second, year]:
            return _date(year, second, first), _date(year, first, second)
        case _:
            only = None
    return only, only


def _date(year: str, month: str, day: str) -> date | None:
    with suppress(ValueError, OverflowError):
        number = int(year) + (0 if len(year) != 2 else 2000 if int(year) < 69 else 1900)
        if _YEARS[0] <= number <= _YEARS[1]:
            return date(number, _MONTHS.get(month) or int(month), int(day))
    return None
