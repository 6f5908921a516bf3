"""The latest figures of an event, each with its quote, its sources, its earlier values and open conflicts."""

from collections.abc import Iterator

from tidings.facts.figure import Claim, Figure
from tidings.facts.ledger import ledger_of
from tidings.facts.screening import may_hold_figure
from tidings.facts.stream import Stream
from tidings.facts.topic import WHOLE, Topic
from tidings.facts.values import Report, Value
from tidings.facts.verdict import Verdict
from tidings.facts.weighing import LEAP
from tidings.text.units import Units

__all__ = ["NAMES", "latest_figures", "may_hold_figure"]

NAMES = (
    *("dead", "injured", "missing", "evacuated", "displaced"),
    *("homes_destroyed", "without_power", "area_burned", "containment", "magnitude"),
)
_MOST_PARTS = 3
_MOST_EARLIER = 20
_MOST_CONFLICTS = 3
_NO_PASSING_REMARK = 20  # a smaller count is as often of some incident as of the event
_GRAVE = 100_000  # a larger one needs more than one unsourced word


def latest_figures(units: Units, earlier: Units | None = None) -> tuple[Figure, ...]:
    """The best-supported current value of each measure: the whole event's, then those of its parts.

    What the reader has read, `earlier`, is weighed together with `units`.
    """
    ledger = ledger_of(units, earlier)
    figures = []
    for name in NAMES:
        verdicts = {
            scope: verdict for (measure, scope), verdict in ledger.verdicts.items() if measure == name
        }
        figures += [_figure(*shown, ledger.stream) for shown in _worth_showing(verdicts, ledger.topic)]
    return tuple(figures)


def _worth_showing(verdicts: dict[str, Verdict], topic: Topic) -> Iterator[tuple[Verdict, str | None]]:
    verdicts = {scope: verdict for scope, verdict in verdicts.items() if _is_evidence(verdict, topic)}
    whole = verdicts.pop(WHOLE, None)
    parts = sorted(verdicts.values(), key=lambda part: (-part.current.support(), -part.current.size))
    if whole:
        # Five officers dead are five dead at the least, whatever a stale post says of everyone.
        groups = [part for part in parts if verdicts.get(part.current.count.group.removesuffix("s")) is part]
        firmer = [
            part for part in groups if part.current.support() >= max(2 - topic.small, whole.current.support())
        ]
        whole = None if any(part.current.size > whole.current.size for part in firmer) else whole
    if whole:
        yield whole, None
        parts = [part for part in parts if _is_part(part.current, whole.current, topic)]
    elif not topic.small:
        parts = [part for part in parts if part.current.support() > 2 - _names_event(part.current, topic)]
    yield from [(part, scope) for part in parts if (scope := _scope(part.current))][:_MOST_PARTS]


def _is_evidence(verdict: Verdict, topic: Topic) -> bool:
    """Whether a value is firm enough to show. In a long stream, one passing remark is not."""
    value, count = verdict.current, verdict.current.count
    if count.vague or not (count.value or verdict.earlier):
        return False
    if value.support() > 1:
        return True
    # Among thousands of texts, any lone count has smaller ones before it. It must go on from them.
    onward = verdict.earlier and not (topic.large and value.size > LEAP * max(verdict.earlier[-1].size, 1))
    if onward or (value.attributed and topic.small):
        return True
    if value.reports[0].casual or (count.hedged and not value.attributed):
        return topic.small and not count.hedged and count.value < _NO_PASSING_REMARK
    if topic.small:
        return True
    if count.measure == "area_burned" and count.size < _NO_PASSING_REMARK:
        return False
    if topic.large:
        sourced = value.attributed and count.value >= _GRAVE
        return count.total or sourced or (bool(count.setting.hazards) and _names_event(value, topic))
    named = bool(count.setting.hazards) or _names_event(value, topic)
    return named or count.total or value.trusted or _NO_PASSING_REMARK <= count.value < _GRAVE


def _names_event(value: Value, topic: Topic) -> bool:
    return any(topic.owns(name) for report in value.reports for name in report.count.setting.names)


def _is_part(part: Value, whole: Value, topic: Topic) -> bool:
    count = part.count
    if (
        count.measure == "magnitude"
        or count.group == "bodies"
        or (part.size >= whole.size and count.measure != "containment")
    ):
        return False
    if topic.small:
        return bool(count.setting.place or count.group) or count.measure in ("area_burned", "containment")
    return bool(count.setting.place) and not count.group and part.support() > 1


def _scope(value: Value) -> str:
    """The place that a value counts, and the group of people if it is not everyone."""
    setting, group = value.count.setting, value.count.group
    return " in ".join(filter(None, [group, setting.place or ("" if group else setting.title)]))


def _figure(verdict: Verdict, scope: str | None, stream: Stream) -> Figure:
    quoted = verdict.current.best_first()[0]
    count = quoted.count

    def claim(value: Value, report: Report) -> Claim:
        others = [
            w for w in value.witnesses if w.wording != report.wording and w.author != (report.author or "")
        ]
        ids = stream.table["id"].gather([other.entry for other in (report, *others)])
        amount = report.count.value
        if report.count.unit != count.unit and count.size:
            amount = float(f"{value.size * count.value / count.size:.3g}")
        return Claim(amount, stream.quote(report.entry), tuple(dict.fromkeys(ids)))

    conflicts = sorted(verdict.conflicts, key=lambda value: -value.support())[:_MOST_CONFLICTS]
    return Figure(
        count.measure,
        claim(verdict.current, quoted),
        count.unit,
        count.qualifier,
        scope,
        earlier=tuple(claim(value, value.reports[0]) for value in verdict.earlier[-_MOST_EARLIER:]),
        conflicts=tuple(claim(value, value.reports[0]) for value in conflicts),
    )
