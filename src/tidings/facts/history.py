"""Which value of a measure is current, and which came before it: the cheapest path through its reports.

A path names the true value at each report. It pays for every report that disagrees with it, and for every
change of value. Viterbi's algorithm finds the cheapest, so one function weighs witnesses, authorities,
recency, scope and corrections.
"""

from dataclasses import dataclass

import numpy as np

from tidings.facts.claims import Records
from tidings.facts.heads import MAY_FALL
from tidings.text.index import Floats, Integers

CREDIBLE = 0.2  # the weight from which a report counts as a witness
_FAINT = 0.03  # a report that weighs less cannot make its value the true one


@dataclass(frozen=True)
class Costs:
    """In units of one plain report of the whole event."""

    first: float = 0.42  # of having a value at all
    first_among_many: float = 0.29  # and more, for each factor of e in the stream's news
    rise: float = 0.19
    leap: float = 0.7  # for each factor of e past a doubling
    fall: float = 1.7  # of a toll, unless a report corrects it
    slight_fall: float = 0.8  # less, the closer the two values are
    correction: float = 0.19  # any change, where the report corrects another
    change: float = 0.3  # of a measure that may fall
    revision: float = 0.87  # of a magnitude
    # A report that disagrees costs 1, as does any report while the path has no value yet, except:
    stale: float = 0.12  # a value from before the true one
    stale_but_close: float = 0.4  # and more, the closer the two are
    stale_but_late: float = 0.4  # and more, once everyone should have heard
    lower: float = 0.7  # a new, lower toll, which may be a part's
    rounded: float = 0.06  # "over 700", of 714
    aftershock: float = 0.4
    denial: float = 3.5  # it calls the true value false
    fading: float = 0.35  # the k-th report of a value weighs k to the minus this
    hours_to_spread: float = 20.0


COSTS = Costs()


@dataclass(frozen=True, eq=False)
class ValuePath:
    values: Floats  # the distinct sizes, rising
    path: Integers  # at each report, the place in `values` of the true one, or -1 for none
    costs: Floats  # of the cheapest path that ends on each value; last, of one that ends on none


def weigh(measure: str, reports: Records, news: float, doubts: dict[float, float]) -> ValuePath:
    """The cheapest path through one measure's reports, which are in time order (see `witnesses.REPORT`).

    `news` counts the stream's printable statements. `doubts` adds to the cost of ending on some values.
    """
    values, said = np.unique(reports["size"], return_inverse=True)
    by_report, by_change = disagreement(measure, reports), changes(measure, values)
    first = COSTS.first + COSTS.first_among_many * np.log(max(news / 15, 1))

    # What it costs to turn to each report's value, from each value and last from none.
    turns = np.minimum(by_change.T[said], np.where(reports["corrects"], COSTS.correction, np.inf)[:, None])
    turns = np.column_stack([turns, np.full(len(said), first)])
    turns[reports["weight"] <= _FAINT] = np.inf

    costs, came_from = np.append(np.full(len(values), np.inf), 0), said.copy()
    for at, value in enumerate(said.tolist()):
        entries = costs + turns[at]
        if entries[source := entries.argmin()] < costs[value]:
            costs[value], came_from[at] = entries[source], source
        costs += by_report[at]
    costs[:-1] += [doubts.get(value, 0) for value in values.tolist()]
    path, state = np.zeros(len(said), dtype=np.int64), int(costs.argmin())
    for at in reversed(range(len(said))):
        path[at] = state
        state = int(came_from[at]) if state == said[at] else state
    return ValuePath(values, np.where(path == len(values), -1, path), costs)


def disagreement(measure: str, reports: Records) -> Floats:
    """Reports by values, and last by no value: what each report costs while that value is the true one."""
    values, firsts, said = np.unique(reports["size"], return_index=True, return_inverse=True)
    so_far = np.cumsum(reports["weight"][:, None] * (reports["size"][:, None] == values), axis=0)
    fading = 0 if measure == "magnitude" else COSTS.fading
    weights = reports["weight"] / np.maximum(so_far[np.arange(len(said)), said], 1) ** fading
    credible = np.flatnonzero(reports["weight"] >= CREDIBLE)[::-1]
    firsts[said[credible]] = credible
    costs = weights[:, None] * _of_plain_report(measure, reports, values, firsts, said)
    costs += COSTS.denial * reports["denial"][:, None] * (reports["size"][:, None] == values)
    return np.column_stack([costs, weights])


def _of_plain_report(
    measure: str, reports: Records, values: Floats, firsts: Integers, said: Integers
) -> Floats:
    """Reports by values: what a report of weight 1 costs while each value is the true one."""
    sizes = reports["size"][:, None]
    if measure == "magnitude":
        return np.where(sizes == values, 0, np.where(sizes < values - 0.5, COSTS.aftershock, 1))
    nearness = (np.minimum(sizes, values) + 1) / (np.maximum(sizes, values) + 1)
    since = np.clip((reports["hours"][:, None] - reports["hours"][firsts]) / COSTS.hours_to_spread, 0, 1)
    stale = np.minimum(COSTS.stale + COSTS.stale_but_close * nearness**2 + COSTS.stale_but_late * since, 1)
    is_old = firsts[said][:, None] < firsts
    if measure in MAY_FALL:
        costs = np.where(is_old, stale, 1)
    else:
        costs = np.where(sizes > values, 1, np.where(is_old, stale, COSTS.lower))
    is_fair = (reports["lowest"][:, None] <= values) & (values <= reports["highest"][:, None])
    return np.where(sizes == values, 0, np.where(is_fair, COSTS.rounded, costs))


def changes(measure: str, values: Floats) -> Floats:
    """What it costs to go from each value, a row, to each other."""
    if measure == "magnitude":
        return np.full((len(values), len(values)), COSTS.revision)
    growth = np.log((values + 3) / (values[:, None] + 3))
    leap = COSTS.leap * np.maximum(growth - np.log(2), 0)
    if measure in MAY_FALL:
        return np.asarray(COSTS.change + leap)
    fall = (
        COSTS.fall - COSTS.slight_fall * np.exp(2 * np.minimum(growth, 0)) + np.where(values == 0, np.inf, 0)
    )
    return np.asarray(np.where(growth >= 0, COSTS.rise + leap, fall))
