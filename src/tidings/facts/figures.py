"""The latest figures of an event, each with its quote, its sources, its earlier values and open conflicts."""

from tidings.facts.figure import Figure
from tidings.facts.situation import Situation
from tidings.text.units import Units


def latest_figures(units: Units, earlier: Units | None = None) -> tuple[Figure, ...]:
    """The best-supported current value of each measure: the whole event's, then those of its places.

    What the reader has read, `earlier`, is weighed together with `units`.
    """
    return Situation.of(units, earlier).figures if len(units) or earlier else ()
