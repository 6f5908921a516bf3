"""Comparing without a collection: systems' predictions and their references, from files or lists."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from statistics import fmean
from typing import Any

from tidings.errors import InputError
from tidings.evaluation.comparison.entrants import named_systems
from tidings.evaluation.comparison.outcomes import ORACLE, Item, add_scores, lengths, oracle, outside_summary
from tidings.evaluation.comparison.protocol import Protocol
from tidings.evaluation.pairs.columns import FileOptions
from tidings.evaluation.pairs.files import PairedTexts, read_pairs
from tidings.evaluation.pairs.sheet import SummarySheet
from tidings.metrics.table import needs
from tidings.metrics.texts import refuse_empty, without_empty
from tidings.metrics.timelines import as_texts
from tidings.progress import stage
from tidings.text.sentences import sentence_spans


def read_predictions(
    references: Any,
    systems: Any,
    sources: Any,
    columns: Sequence[FileOptions],
    protocol: Protocol,
    with_oracle: bool,
) -> tuple[str, list[tuple[str, PairedTexts]]]:
    """What to call the references, and each system's rows in their order. Each of `columns` is a system."""
    reads = needs(protocol.specs) | ({"references", "sources"} if with_oracle else {"references"})

    def source(given: Any, name: str) -> Path | SummarySheet:
        if isinstance(given, str | PathLike):
            return Path(given)
        if isinstance(references, Mapping) and isinstance(given, list) and len(given) == len(references):
            given = dict(zip(references, given, strict=True))  # a list is in the references' order
        return SummarySheet.of(name, given, "timelines" in reads)

    are_files = isinstance(references, list) and any(isinstance(each, PathLike) for each in references)
    theirs = [source(each, "the references") for each in (references if are_files else [references])]
    paths = [each for each in theirs if isinstance(each, Path)]
    documents = None if sources is None else source(sources, "the sources")
    named, found = named_systems(systems or paths[:1]), []
    for name, given in named:
        ours = source(given, name)
        holds_both = len(paths) == 1 and isinstance(ours, Path) and ours.resolve() == paths[0].resolve()
        for options in columns:
            pairs = read_pairs(ours, [] if holds_both else theirs, options, documents, reads)
            if len(set(pairs.places)) < len(pairs.places):
                raise InputError(f"{name} has several summaries for one id. Give each system a file.")
            if "timelines" in reads:
                pairs.candidates, pairs.references = as_texts(pairs.candidates), as_texts(pairs.references)
            column = options.candidate_column if len(named) == 1 else f"{name} {options.candidate_column}"
            found.append((name if len(columns) == 1 else str(column), pairs.in_order_of_references()))
    return paths[0].name if paths else "the references", found


def score_predictions(
    systems: Mapping[str, PairedTexts], protocol: Protocol, with_oracle: bool, skip_empty: bool
) -> tuple[list[Item], list[str]]:
    """A scored item for each row, and a note on how the files were read."""
    stage("Scoring")
    kept = {name: without_empty(pairs) if skip_empty else pairs for name, pairs in systems.items()}
    (first_name, first), *_ = kept.items()
    for name, pairs in kept.items():
        if pairs.references != first.references:
            raise InputError(f"{name} and {first_name} are paired with different references. Give both ids.")
    notes = [note for pairs in systems.values() for note in pairs.notes]
    refuse_empty(first, first.references, "reference")
    if (size := len(systems[first_name].candidates)) > len(first.candidates):
        notes.append(f"Left out for having no reference: {size - len(first.candidates):,} of {size:,} rows.")
    items, budget = [], protocol.words if isinstance(protocol.words, int) else None
    # With no budget, the extract with the best recall would be the whole source.
    matched = protocol.words == "reference" or (with_oracle and not budget and protocol.measure == "recall")
    for row, group in enumerate(first.references):
        item = Item(
            id=str(first.names[row] if first.names else row + 1),
            references={str(number): text for number, text in enumerate(group, 1)},
            budget=max(1, round(fmean(lengths(group)))) if matched else budget,
            sources=first.sources[row] if first.sources else (),
        )
        for name, pairs in kept.items():
            item.outcomes[name] = outside_summary(pairs.candidates[row], item.budget, protocol)
        items.append(item)
    add_scores(items, protocol)
    for item in items if with_oracle else ():
        units = [text[start:end] for text in item.sources for start, end in sentence_spans(text, "en")]
        item.outcomes[ORACLE] = oracle(item, [" ".join(unit.split()) for unit in units], (), protocol)
    return items, [" ".join(dict.fromkeys(notes))] if notes else []
