"""What a reader of the table must know to trust it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tidings.evaluation.comparison.entrants import Entrant
from tidings.evaluation.comparison.protocol import Protocol
from tidings.evaluation.comparison.result import EventResult, Part
from tidings.summarizers.default.model import trained_on

_NAMED = 8
_TOO_LONG = 1.02  # ways of counting words differ by about this much
_MUCH_NOT_ASCII = 0.05
_NUMBER = re.compile(r"\d(?:[\d,.]*\d)?")


def some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more


def notices(events: Sequence[EventResult], entrants: Sequence[Entrant], protocol: Protocol) -> Iterator[str]:
    seen = [event.id for event in events if trained_on(event.id)]
    for entrant in entrants:
        if (
            seen
            and re.match(r"brief\b", entrant.signature)
            and not re.search(r"model=(?!none)", entrant.signature)
        ):
            yield (
                f"The model of {entrant.name} was trained on {len(seen):,} of these events ({some(seen)}). "
                "Its scores here are too high: do not report them."
            )
    long = [
        f"{entrant.name} ({count:,})"
        for entrant in entrants
        if not entrant.spec
        and (count := sum(event.outcomes[entrant.name].words > event.budget * _TOO_LONG for event in events))
    ]
    if long and not protocol.truncate:
        yield f"Some summaries over their budget were scored whole: {some(long)}. --truncate cuts them."
    if protocol.jackknife and (lone := [event.id for event in events if len(event.references) < 2]):
        yield f"Not jackknifed, for having one reference: {some(lone)}."
    letters = [
        sign for event in events for text in event.references.values() for sign in text if sign.isalpha()
    ]
    if protocol.tokens == "ascii" and sum(not sign.isascii() for sign in letters) > _MUCH_NOT_ASCII * len(
        letters
    ):
        yield "ASCII tokens drop much of these references, so the scores mislead. Use --tokens unicode."
    if len(events) == 1:
        yield "One event gives no interval and no test."
    yield from _method_notes(events)


def powerless(parts: Sequence[Part], protocol: Protocol) -> Iterator[str]:
    """With few events or many tests, even a win on every event cannot be significant."""
    for part in parts:
        size = len(part.events)
        family = (
            len(part.tests) // len(protocol.metrics) if protocol.correction in ("holm", "bonferroni") else 1
        )
        smallest = family * max(2.0 ** (1 - size), 1 / (protocol.resamples + 1))
        if protocol.test == "permutation" and part.tests and size > 1 and smallest >= protocol.level:
            yield (
                f"No difference can be marked: with {size:,} events, the smallest permutation p here is "
                f"{min(smallest, 1):.3g}. Use more events or resamples, fewer systems, or --test t."
            )


def _method_notes(events: Sequence[EventResult]) -> Iterator[str]:
    """The methods' own notes, once for all that differ only in their numbers."""
    kinds: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
    for event in events:
        for system, outcome in event.outcomes.items():
            for note in outcome.notes:
                kinds[_NUMBER.sub("", note)].append((system, event.id, note))
    for found in kinds.values():
        systems, ids, notes = (list(dict.fromkeys(column)) for column in zip(*found, strict=True))
        where = ids[0] if len(ids) == 1 else f"{len(ids):,} events" + f", such as {ids[0]}" * (len(notes) > 1)
        yield f"{some(systems)}, on {where}: {notes[0]}"
