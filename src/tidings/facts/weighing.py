"""Which of the values reported for one thing is the current one.

Neither the last, the largest nor the most repeated will do. A toll grows, so a lower value is stale if it was
around before the higher one; if it is new, and takes over from the higher one, it is a correction.
"""

from tidings.facts.count import CUMULATIVE, SAME_SHOCK
from tidings.facts.values import Value, middle

LEAP = 3  # the ratio past which two values are not two estimates of one thing
_WILD = 10  # the ratio past which a rise needs a source, and a fall cannot be a correction
_CROWD = 5  # witnesses for each of a value's own, who go on giving other values
_CLOSE = 1.25  # the ratio within which a rise is no surprise
_FEW = 5  # a rise from less than this is measured from this


def current_value(values: list[Value]) -> Value:
    """The value that stands, of values in order of first report."""
    measure = values[0].count.measure
    if measure == "magnitude":
        return _main_shock(values)
    return _highest_standing(values) if measure in CUMULATIVE else _newest_standing(values)


def _highest_standing(values: list[Value]) -> Value:
    # A bare "no casualties" may be said of any later scare, and undoes no toll that is plainly the event's.
    if any(map(_names_hazard, values)):
        values = [value for value in values if value.size or value.count.revised or _names_hazard(value)]
    ranked = sorted(values, key=lambda value: -value.size)
    for at, value in enumerate(ranked[:-1]):
        lower = ranked[at + 1 :]
        corrected = any(_corrects(other, value, crowded=len(values) > _FEW) for other in lower)
        if not (corrected or _is_foreign(value, lower) or _is_unconfirmed(value, lower)):
            return value
    return ranked[-1]


def _names_hazard(value: Value) -> bool:
    return any(r.count.setting.hazards and not (r.count.setting.further or r.casual) for r in value.reports)


def _corrects(lower: Value, value: Value, crowded: bool) -> bool:
    """Whether a lower value has taken over from a higher one."""
    rivals, own, since = lower.support(), value.support(), value.support(lower.first)
    if lower.size * _WILD < value.size and own > 1:
        return False
    for report in lower.reports:
        if report.count.revised and (report.rank > value.first or not lower.current):
            return value.support(report.rank) <= _CROWD * lower.support(report.rank)
    if (
        lower.first < value.first
        or not lower.current
        or lower.size * LEAP < value.size
        or rivals <= 2 * since
    ):
        return False
    if value.is_guess and not lower.is_guess and lower.attributed and rivals > 1 and not since:
        return True  # a count has come after a guess, which nobody gives any more
    if rivals * LEAP < own:
        return False
    if not crowded and (lower.authors & value.authors or (lower.attributed and own == 1)):
        return True
    # Among many values a lower one is mostly a laggard's, and "more than" denies no higher one.
    return rivals >= (2 if own == 1 else LEAP) and lower.count.qualifier != "more than"


def _is_foreign(value: Value, lower: list[Value]) -> bool:
    """The toll of something else stays put while this event's climbs beneath it."""
    climbing = [v for v in lower if v.first > value.first and v.current and v.support() > 1]
    if len(climbing) < 2 or climbing[0].first < climbing[-1].first or 2 * climbing[-1].size > value.size:
        return False
    return sum(other.support() for other in climbing) > value.support(climbing[0].first) + value.support() / 2


def _is_unconfirmed(value: Value, lower: list[Value]) -> bool:
    """Whether a value has too few witnesses for how far it stands above the others."""
    settled = next((other for other in lower if other.support() > 1 or other.trusted), None)
    leap = value.size / max((settled or lower[0]).size, _FEW)
    # Lone reports of 13 and of 14 bear each other out.
    steps = lower[: lower.index(settled)] if settled else lower[:-1]
    own = value.support() + sum(other.size * _CLOSE >= value.size for other in steps)
    against = sum(other.support(value.first) for other in lower if other.current)
    if settled and not (value.current or settled.current) and leap > _CLOSE:
        against = settled.support()  # with no clock, any of them may have come later
    if own == 1 and value.reports[0].casual:
        return leap > LEAP or not all(other.reports[0].casual for other in lower)
    if value.authors & lower[0].authors and not against and leap < _WILD**3:
        return False  # whoever gave the last value gives the next
    if own == 1 and leap > _WILD**2 and (settled or value.count.measure in ("dead", "injured")):
        return True
    if settled is None:
        return False
    if leap > _WILD and not value.trusted:
        return own < LEAP or against >= own
    if leap > LEAP:
        lonely = own == 1 and not value.attributed and settled.support() >= LEAP
        return lonely or against >= (LEAP if own == 1 else _CROWD * own)
    if own == 1 and not value.trusted and settled.support() >= _CROWD and leap > (_CLOSE if against else 1.5):
        return True
    # A modest rise from a source outlives many stale reposts.
    return against >= _CROWD * own * (1 + (leap <= _CLOSE) + 2 * value.trusted)


def _newest_standing(values: list[Value]) -> Value:
    """For what may rise or fall: the newest value that the others have not outlasted."""
    firmest = max(reversed(values), key=lambda value: (value.support(), value.trusted))
    for value in reversed(values):
        crowd = (_CROWD if value.trusted else LEAP) * value.support()
        outlasted = any(other.support(value.first) >= crowd for other in values if other is not value)
        stray = value.support() == 1 and not value.trusted and (firmest.trusted or firmest.support() >= LEAP)
        far = value.size > _WILD * max(other.size for other in values if other is firmest or other.trusted)
        tiny = value.size * _WILD**2 < firmest.size
        if not (outlasted or (stray and (far or tiny or value.reports[0].casual))):
            return value
    return firmest


def _main_shock(values: list[Value]) -> Value:
    """The magnitude that prevails among the estimates of the strongest well-reported shock."""
    most = max(value.support() for value in values)
    strongest = max(value.size for value in values if 2 * value.support() >= most)
    estimates = [value for value in values if abs(value.size - strongest) <= SAME_SHOCK]
    since = middle(estimates)

    def standing(value: Value) -> tuple[int, int]:
        corrections = sum(witness.count.revised for witness in value.witnesses)
        return value.support(since) + LEAP * corrections, value.first

    return max(estimates, key=standing)
