"""Systems' prediction files and their references, as cases to score. No collection is needed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from tidings.errors import InputError, UsageError
from tidings.evaluation.comparison.comparison import ORACLE
from tidings.evaluation.comparison.entrants import named_systems
from tidings.evaluation.comparison.oracle import oracle
from tidings.evaluation.comparison.outcomes import Item, given, lengths
from tidings.evaluation.comparison.protocol import Protocol
from tidings.evaluation.pairs.columns import FileOptions
from tidings.evaluation.pairs.files import PairedTexts, read_pairs
from tidings.metrics import texts as checks
from tidings.metrics.timelines import as_texts
from tidings.text.sentences import sentence_spans


def _is_path(given: Any) -> bool:
    return isinstance(given, str | PathLike)


def _from_files(
    paths: Sequence[Path],
    systems: Any,
    sources: Any,
    reads: set[str],
    options: FileOptions,
    columns: Sequence[str],
) -> Iterator[tuple[str, PairedTexts]]:
    """Each system's rows, in the order of the references. With several columns, each is a system."""
    named = named_systems(systems or paths[:1])
    for name, file in named:
        if not _is_path(file):
            raise UsageError(f"The references are a file, so the system {name} must be a file or folder too.")
        others = [path for path in paths if len(paths) > 1 or path.resolve() != Path(file).resolve()]
        for column in list[str | None](columns) or [None]:
            chosen = replace(options, candidate_column=column)
            pairs = read_pairs(Path(file), others, chosen, sources and Path(sources), reads)
            if len(set(pairs.places)) < len(pairs.places):
                raise InputError(f"{file} has several summaries for one id. Give each system a file.")
            if "timelines" in reads:
                pairs.candidates, pairs.references = as_texts(pairs.candidates), as_texts(pairs.references)
            label = name if len(columns) < 2 else column if len(named) == 1 else f"{name} {column}"
            yield str(label), pairs.in_order_of_references()


def _from_lists(
    references: Any, systems: Any, sources: Any, reads: set[str]
) -> Iterator[tuple[str, PairedTexts]]:
    """Texts in the same order, or dicts with the same ids."""
    ids = list(references) if isinstance(references, Mapping) else None

    def listed(texts: Any, name: str) -> Any:
        if _is_path(texts):
            raise UsageError(f"The references are not a file, so give {name} as a list of texts too.")
        if ids is not None and isinstance(texts, Mapping):
            if lone := texts.keys() ^ set(ids):
                raise InputError(
                    f"{name} and the references differ in their ids, such as {min(map(str, lone))}."
                )
            texts = [texts[id] for id in ids]
        return as_texts(list(texts)) if "timelines" in reads and texts else texts

    references, sources = listed(references, "them"), listed(sources, "the sources")
    for name, summaries in named_systems(systems):
        texts = checks.arrange(listed(summaries, name), references, ids)
        documents = (
            None if sources is None else checks.arrange(texts.candidates, sources, ids, "sources").grouped()
        )
        yield name, PairedTexts(texts.candidates, texts.grouped(), documents, texts.names)


def read_cases(
    references: Any,
    systems: Any,
    sources: Any,
    protocol: Protocol,
    with_oracle: bool,
    options: FileOptions,
    columns: Sequence[str],
    skip_empty: bool,
) -> tuple[list[Item], list[str], list[str]]:
    """The cases, the systems' names, and notes on how the files were read."""
    reads = protocol.reads | {"references"} | ({"sources"} if with_oracle else set())
    files = [Path(references)] if _is_path(references) else references
    if isinstance(files, list) and all(isinstance(each, PathLike) for each in files):
        found = list(_from_files(list(map(Path, files)), systems, sources, reads, options, columns))
    else:
        found = list(_from_lists(references, systems, sources, reads))
    if not found or not found[0][1].candidates:
        raise UsageError("There is nothing to compare. Give the summaries of one system or more.")
    first, notes = found[0][1], [note for _, pairs in found for note in pairs.notes]
    if "sources" in reads and first.sources is None:
        raise UsageError("This needs the documents that were summarized. Give them as sources.")
    for name, pairs in found:
        if pairs.references != first.references:
            raise InputError(
                f"{name} and {found[0][0]} are not paired with the same references. Give both ids."
            )
    texts = checks.arrange(first.candidates, first.references, first.names)
    rows: Sequence[int] = range(len(texts.candidates))
    if skip_empty:
        texts, rows = checks.without_empty_references(texts, "unicode")
        skipped = len(first.candidates) - len(rows)
        notes += [f"Left out for having no reference: {skipped:,} of {len(first.candidates):,} rows."] * bool(
            skipped
        )
    checks.check_references(texts, "unicode")
    cases = []
    budget = None if isinstance(protocol.words, str) else protocol.words
    for row, group in zip(rows, texts.grouped(), strict=True):
        id, documents = (
            str(first.names[row] if first.names else row + 1),
            first.sources[row] if first.sources else (),
        )
        case = Item(id, {str(at): text for at, text in enumerate(group, 1)}, budget, documents)
        if protocol.words == "reference" or (with_oracle and not budget and protocol.measure == "recall"):
            case = replace(case, budget=max(1, round(sum(lengths(group)) / len(group))))
        case.attempts.update(
            (name, given(pairs.candidates[row], case.budget, protocol)) for name, pairs in found
        )
        if with_oracle:
            units = [text[start:end] for text in documents for start, end in sentence_spans(text, "en")]
            case.attempts[ORACLE] = oracle(case, [" ".join(unit.split()) for unit in units], (), protocol)
        cases.append(case)
    return cases, [name for name, _ in found], [" ".join(dict.fromkeys(notes))] * bool(notes)
