"""What a reader of the table must know to trust it."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tidings.evaluation.comparison.comparison import ORACLE, EventResult, Standings
from tidings.evaluation.comparison.entrants import Entrant
from tidings.evaluation.comparison.protocol import Protocol
from tidings.metrics.scorer import WHOLE_L
from tidings.metrics.texts import has_several_lines

_NAMED = 8
_TOO_LONG = 1.02  # ways of counting words differ by about this much
_MUCH_NOT_ASCII = 0.05
_NUMBER = re.compile(r"\d(?:[\d,.]*\d)?")


def some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more


def notices(
    events: Sequence[EventResult], entrants: Sequence[Entrant], protocol: Protocol, unit: str
) -> Iterator[str]:
    long = [
        f"{entrant.name} ({count:,})"
        for entrant in entrants
        if not entrant.spec
        and (
            count := sum(
                event.outcomes[entrant.name].words > (event.budget or math.inf) * _TOO_LONG
                for event in events
            )
        )
    ]
    if long and not (protocol.truncate or protocol.truncate_references):
        yield f"Some summaries over their budget were scored whole: {some(long)}. --truncate cuts them."
    if protocol.jackknife and (lone := [event.id for event in events if len(event.references) < 2]):
        yield f"Not jackknifed, for having one reference: {some(lone)}."
    references = [text for event in events for text in event.references.values()]
    letters = "".join(filter(str.isalpha, "".join(references))) if protocol.tokens == "ascii" else ""
    if sum(not letter.isascii() for letter in letters) > _MUCH_NOT_ASCII * len(letters):
        yield "ASCII tokens drop much of these references, so the scores mislead. Use --tokens unicode."
    summaries = [one.text for event in events for name, one in event.outcomes.items() if name != ORACLE]
    metrics = set(map(str.lower, protocol.metrics))
    if "rouge-l" in metrics and "rouge-lsum" not in metrics and has_several_lines(references + summaries):
        yield WHOLE_L
    if len(events) == 1:
        yield f"One {unit} gives no interval and no test."
    yield from _method_notes(events, unit)


def powerless(parts: Sequence[Standings], protocol: Protocol, unit: str) -> Iterator[str]:
    """With few events or many tests, even a win on every event cannot be significant."""
    for part in parts:
        size = len(part.events)
        family = len(part.tests) // len(part.metrics) if protocol.correction in ("holm", "bonferroni") else 1
        smallest = family * max(2.0 ** (1 - size), 1 / (protocol.resamples + 1))
        if protocol.test == "permutation" and part.tests and size > 1 and smallest >= protocol.level:
            yield (
                f"No difference can be marked: with {size:,} {unit}s, the smallest permutation p here is "
                f"{min(smallest, 1):.3g}. Use more {unit}s or resamples, fewer systems, or --test t."
            )


def _method_notes(events: Sequence[EventResult], unit: str) -> Iterator[str]:
    """The methods' own notes, once for all that differ only in their numbers."""
    kinds: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
    for event in events:
        for system, outcome in event.outcomes.items():
            for note in outcome.notes:
                kinds[_NUMBER.sub("", note)].append((system, event.id, note))
    for found in kinds.values():
        systems, ids, notes = (list(dict.fromkeys(column)) for column in zip(*found, strict=True))
        where = (
            f"{unit} {ids[0]}"
            if len(ids) == 1
            else f"{len(ids):,} {unit}s" + f", such as {ids[0]}" * (len(notes) > 1)
        )
        yield f"{some(systems)}, on {where}: {notes[0]}"
