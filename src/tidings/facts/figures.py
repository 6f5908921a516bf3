"""The latest figures of an event, each with its quote, its sources, its earlier values and open conflicts."""

from tidings.facts.figure import Claim, Figure
from tidings.facts.ledger import Ledger, ledger_of
from tidings.facts.screening import may_hold_figure
from tidings.facts.series import Report, Value, Verdict
from tidings.text.units import Units

__all__ = ["NAMES", "latest_figures", "may_hold_figure"]

NAMES = (
    *("dead", "injured", "missing", "evacuated", "displaced"),
    *("homes_destroyed", "without_power", "area_burned", "containment", "magnitude"),
)
_MOST_PARTS = 3
_MOST_EARLIER = 20
_MOST_CONFLICTS = 3


def latest_figures(units: Units, earlier: Units | None = None) -> tuple[Figure, ...]:
    """The best-supported current value of each measure, the whole event's first and then those of its parts.

    What the reader has read, `earlier`, is weighed together with `units`.
    """
    ledger = ledger_of(units, earlier)
    figures = []
    for name in NAMES:
        verdicts = {
            scope: v
            for (measure, scope), v in ledger.verdicts.items()
            if measure == name and _is_evidence(v, ledger)
        }
        whole = verdicts.pop("", None)
        if whole:
            figures.append(_figure(ledger, whole, None))
        parts = sorted(verdicts.values(), key=lambda part: (-part.current.support(), -part.current.size))
        parts = [part for part in parts if _is_part(part, whole, ledger)]
        figures += [_figure(ledger, part, _scope(part.current)) for part in parts[:_MOST_PARTS]]
    return tuple(figures)


def _is_evidence(verdict: Verdict, ledger: Ledger) -> bool:
    """In a long stream one passing remark is no figure."""
    value = verdict.current
    count, first = value.count, value.reports[0]
    if not count.value or count.vague or (count.hedged and not first.attributed and value.support() < 2):
        return False
    if ledger.topic is None or ledger.topic.small or value.support() > 1 or verdict.earlier:
        return True
    return (
        first.attributed
        or count.total
        or bool(count.hazards)
        or any(map(ledger.topic.owns, count.names))
        or count.value >= 20
    )


def _is_part(part: Verdict, whole: Verdict | None, ledger: Ledger) -> bool:
    value = part.current
    if value.count.measure == "magnitude" and whole or not _scope(value):
        return False
    if whole and value.size >= whole.current.size and value.count.measure != "containment":
        return False
    small = ledger.topic is not None and ledger.topic.small
    return small or value.support() >= (2 if whole else 3)


def _scope(value: Value) -> str:
    count = value.count
    place = count.place or " ".join(sorted(count.names)).title() * (not count.group)
    return ", ".join(filter(None, [count.group, place]))


def _figure(ledger: Ledger, verdict: Verdict, scope: str | None) -> Figure:
    quoted = _best(verdict.current, ledger).count
    scale = quoted.size / quoted.value

    def claim(value: Value, report: Report) -> Claim:
        ids = ledger.stream.table["id"].gather(
            [r.entry for r in (report, *value.witnesses) if r is report or (r.witness != report.witness)]
        )
        converted = (
            report.count.value if report.count.unit == quoted.unit else float(f"{value.size / scale:.3g}")
        )
        return Claim(converted, ledger.stream.quote(report.entry), tuple(dict.fromkeys(ids)))

    conflicts = sorted(verdict.conflicts, key=lambda value: -value.support())[:_MOST_CONFLICTS]
    return Figure(
        quoted.measure,
        claim(verdict.current, _best(verdict.current, ledger)),
        quoted.unit,
        quoted.qualifier,
        scope,
        earlier=tuple(claim(value, value.reports[0]) for value in verdict.earlier[-_MOST_EARLIER:]),
        conflicts=tuple(claim(value, value.reports[0]) for value in conflicts),
    )


def _best(value: Value, ledger: Ledger) -> Report:
    """The report to quote: one of the first witnesses to the exact value, naming a source if any does."""
    exact = [report for report in value.witnesses if report.count.size == value.size][:3]
    return max(exact, key=lambda report: report.attributed)
