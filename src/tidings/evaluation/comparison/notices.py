"""What a reader of the table must know to trust it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tidings.evaluation.comparison.comparison import Comparison
from tidings.evaluation.comparison.entrants import Entrant
from tidings.evaluation.comparison.outcomes import ORACLE
from tidings.metrics.rouge.pitfalls import WHOLE_L, has_several_lines

_MOST_NAMED = 8
_TOO_LONG = 1.02  # ways of counting words differ by about this much
_MUCH_NOT_ASCII = 0.05
_NUMBER = re.compile(r"\d(?:[\d,.]*\d)?")


def some(names: Sequence[str]) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def notices(result: Comparison, entrants: Mapping[str, Entrant]) -> Iterator[str]:
    items, protocol, unit = result.events, result.protocol, result.unit
    for system, seen in result.trained_on.items():
        yield (
            f"The model of {system} was trained on {len(seen):,} of these events ({some(seen)}). "
            "Its scores here are too high: do not report them."
        )
    outsiders = [name for name, entrant in entrants.items() if not isinstance(entrant, str)]
    limits = {item: item.budget * _TOO_LONG for item in items if item.budget}
    long = Counter(name for name in outsiders for item in limits if item.outcomes[name].words > limits[item])
    if long and not (protocol.truncate or protocol.truncate_references):
        named = some([f"{name} ({count:,})" for name, count in long.items()])
        yield f"Some summaries over their budget were scored whole: {named}. --truncate cuts them."
    if protocol.jackknife and (lone := [item.id for item in items if len(item.references) < 2]):
        yield f"Not jackknifed, for having one reference: {some(lone)}."
    references = [text for item in items for text in item.references.values()]
    letters = "".join(filter(str.isalpha, "".join(references))) if protocol.tokens == "ascii" else ""
    if sum(not letter.isascii() for letter in letters) > _MUCH_NOT_ASCII * len(letters):
        yield "ASCII tokens drop much of these references, so the scores mislead. Use --tokens unicode."
    summaries = [each.texts[0] for item in items for name, each in item.outcomes.items() if name != ORACLE]
    metrics = set(map(str.lower, protocol.metrics))
    if "rouge-l" in metrics and "rouge-lsum" not in metrics and has_several_lines(references + summaries):
        yield WHOLE_L
    if len(items) == 1:
        yield f"One {unit} gives no interval and no test."
    yield from _systems_notes(result)
    for part in result.parts:  # with few items or many tests, even a win on every item is not significant
        size = len(part.events)
        family = len(part.tests) // len(part.metrics) if protocol.correction in ("holm", "bonferroni") else 1
        smallest = family * max(2.0 ** (1 - size), 1 / (protocol.resamples + 1))
        if protocol.test == "permutation" and part.tests and size > 1 and smallest >= protocol.level:
            yield (
                f"No difference can be marked: with {size:,} {unit}s, the smallest permutation p here is "
                f"{min(smallest, 1):.3g}. Use more {unit}s or resamples, fewer systems, or --test t."
            )


def _systems_notes(result: Comparison) -> Iterator[str]:
    """The notes on single summaries, once for all that differ only in their numbers."""
    kinds = defaultdict(list)
    for item in result.events:
        for system, outcome in item.outcomes.items():
            for note in outcome.notes:
                kinds[_NUMBER.sub("", note)].append((system, item.id, note))
    for found in kinds.values():
        systems, ids, notes = (list(dict.fromkeys(column)) for column in zip(*found, strict=True))
        if len(ids) > 1:
            where = f", on {len(ids):,} {result.unit}s" + (f", such as {ids[0]}" if len(notes) > 1 else "")
        else:
            where = f", on {result.unit} {ids[0]}" if len(result.events) > 1 else ""
        yield f"{some(systems)}{where}: {notes[0]}"
