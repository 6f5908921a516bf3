"""Comparing without a collection: systems' predictions and their references, as items to score."""

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from statistics import fmean
from typing import Any

from tidings.errors import InputError, UsageError
from tidings.evaluation.comparison.entrants import named_systems
from tidings.evaluation.comparison.oracle import oracle
from tidings.evaluation.comparison.outcomes import ORACLE, Item, lengths, outside_summary
from tidings.evaluation.comparison.protocol import Protocol
from tidings.evaluation.pairs.columns import FileOptions
from tidings.evaluation.pairs.files import PairedTexts, read_pairs
from tidings.metrics.table import needs
from tidings.metrics.texts import arrange, refuse_empty, without_empty
from tidings.metrics.timelines import as_texts
from tidings.text.sentences import sentence_spans

Predictions = tuple[str, PairedTexts]  # a system's name, and its rows in the order of the references


def read_predictions(
    references: Any,
    systems: Any,
    sources: Any,
    columns: Sequence[FileOptions],
    protocol: Protocol,
    with_oracle: bool,
) -> tuple[str, list[Predictions]]:
    """What to call the references, and each system's rows. `columns` has options for each column."""
    reads = needs(protocol.specs) | ({"references", "sources"} if with_oracle else {"references"})
    files = [Path(references)] if isinstance(references, str | PathLike) else references
    if isinstance(files, list) and files and all(isinstance(each, PathLike) for each in files):
        paths = list(map(Path, files))
        return paths[0].name, list(_from_files(paths, systems, sources, reads, columns))
    if "sources" in reads and sources is None:
        raise UsageError("This needs the documents that were summarized. Give them as sources.")
    return "the references", list(_from_lists(references, systems, sources, reads))


def _from_files(
    paths: Sequence[Path], systems: Any, sources: Any, reads: set[str], columns: Sequence[FileOptions]
) -> Iterator[Predictions]:
    """With several columns of candidates, each is a system."""
    named = named_systems(systems or paths[:1])
    for name, file in named:
        if not isinstance(file, str | PathLike):
            raise UsageError(f"The references are a file, so the system {name} must be a file or folder too.")
        others = [path for path in paths if len(paths) > 1 or path.resolve() != Path(file).resolve()]
        for options in columns:
            pairs = read_pairs(Path(file), others, options, sources and Path(sources), reads)
            if len(set(pairs.places)) < len(pairs.places):
                raise InputError(f"{file} has several summaries for one id. Give each system a file.")
            if "timelines" in reads:
                pairs.candidates, pairs.references = as_texts(pairs.candidates), as_texts(pairs.references)
            column = options.candidate_column if len(named) == 1 else f"{name} {options.candidate_column}"
            yield name if len(columns) == 1 else str(column), pairs.in_order_of_references()


def _from_lists(references: Any, systems: Any, sources: Any, reads: set[str]) -> Iterator[Predictions]:
    """From lists of texts in the same order, or dicts with the same ids."""
    ids = list(references) if isinstance(references, Mapping) else None

    def listed(texts: Any, name: str) -> Any:
        if isinstance(texts, str | PathLike):
            raise UsageError(f"The references are not a file, so give {name} as a list of texts too.")
        if ids is not None and isinstance(texts, Mapping):
            if lone := sorted(map(str, texts.keys() ^ set(ids))):
                raise InputError(f"{name} and the references differ in their ids, such as {lone[0]}.")
            texts = [texts[id] for id in ids]
        return as_texts(list(texts)) if "timelines" in reads and texts else texts

    references, sources = listed(references, "them"), listed(sources, "the sources")
    for name, summaries in named_systems(systems):
        yield name, PairedTexts(**vars(arrange(listed(summaries, name), references, sources, ids)))


def prediction_items(
    systems: Mapping[str, PairedTexts], protocol: Protocol, with_oracle: bool, skip_empty: bool
) -> tuple[list[Item], list[str]]:
    """An item for each row, and a note on how the files were read."""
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
        if with_oracle:
            units = [text[start:end] for text in item.sources for start, end in sentence_spans(text, "en")]
            item.outcomes[ORACLE] = oracle(item, [" ".join(unit.split()) for unit in units], (), protocol)
        items.append(item)
    return items, [" ".join(dict.fromkeys(notes))] if notes else []
