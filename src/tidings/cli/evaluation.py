"""`tidings compare` and `tidings meta`. Their parameters are named as the Python functions' are."""

from pathlib import Path
from typing import Annotated, Any

import typer

import tidings
from tidings.cli import score_options as shared
from tidings.cli.functions import spec_or_function
from tidings.cli.options import Reading, with_reading_options
from tidings.cli.output import TABLE_FORMATS, Output, TableFormat, check_output, choose_format, emit, tell

Names = list[str] | None
Paths = list[Path] | None


def _option(help: str, metavar: str | None = None, default: object = None) -> Any:
    return typer.Option(default, help=help, metavar=metavar)


def _many(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=f"{help} Repeatable.")


def _arguments(given: dict[str, Any]) -> dict[str, Any]:
    """The Python function's arguments, from the command's, with the user's functions loaded."""
    arguments = {name: value for name, value in given.items() if name not in ("format", "output", "stemmer")}
    for name in arguments.keys() & {"methods", "metrics"}:
        arguments[name] = list(map(spec_or_function, given[name])) if given[name] else None
    if tokens := arguments.pop("tokens"):
        arguments["tokens"] = shared.tokens_or_function(tokens)
    return arguments | {"stem": given["stemmer"] or given["stem"]}


@with_reading_options
def compare(
    reading: Reading,
    collection: Annotated[Path | None, typer.Argument(help="A collection's folder, ours or public.")] = None,
    references: Annotated[Paths, _many("--references", "FILE", "In place of a collection.")] = None,
    methods: Annotated[
        Names, _many("--method", "SPEC", "A method, my.py:function, oracle, none, or (without --system) all.")
    ] = None,
    systems: Annotated[Names, _many("--system", "[NAME=]PATH", "A file or folder of summaries.")] = None,
    metrics: shared.Metrics = None,
    protocol: str | None = _option("Start from score, tac, multiling, posts or tweet-paper.", "NAME"),
    words: str | None = _option("The budget: a number, collection (default), reference or paper."),
    measure: str | None = _option("f (default), recall or precision."),
    stem: bool | None = _option("Stem words before scoring (English)."),
    stemmer: shared.Stemmer = None,
    stopwords: bool | None = _option("Leave out stop words before scoring (English)."),
    tokens: shared.Tokens = None,
    sentences: str | None = _option("Where they end, for rouge-lsum and rouge-w: auto (default) or lines."),
    strip: str | None = _option("Remove from both sides: links (default), mentions (and links) or none."),
    combine: str | None = _option("Several references: pooled (default), best, best-f or mean."),
    jackknife: bool | None = _option("Leave out each reference in turn, and score the references too."),
    truncate: bool | None = _option("Cut other systems' summaries to the budget."),
    truncate_references: bool | None = _option("Cut the references to the budget too, as ROUGE's -l does."),
    fill: bool | None = _option("Have brief fill its budget, even when the news runs out."),
    topics: str | None = _option("Which methods get the title and category: focused (default), all or none."),
    baseline: str | None = _option("Test the others against this. Default: random, or the first.", "NAME"),
    all_pairs: Annotated[bool, typer.Option("--all-pairs", help="Test every pair of systems.")] = False,
    test: str | None = _option("The test behind the marks: permutation (default) or t."),
    correction: str | None = _option("holm (default), bonferroni, fdr or none."),
    level: float | None = _option("The significance level. Default: 0.05."),
    draws: int | None = _option("How many seeds random is averaged over. Default: 50."),
    resamples: int | None = _option("For intervals and permutations. Default: 10000."),
    seed: int | None = _option("For the draws, intervals and permutations. Default: 0."),
    events: Annotated[Names, _many("--event", "ID", "Only this event, or those like '*-B'.")] = None,
    language: str | None = _option("One of MultiLing's languages. Default: english."),
    entrants: bool = _option("Also score the summaries that the collection holds.", default=True),
    candidate_columns: Annotated[Names, _many("--candidate-column", "NAME", "A system's column.")] = None,
    reference_column: shared.ReferenceColumns = None,
    lists: shared.Lists = None,
    skip_empty: shared.SkipEmpty = False,
    sources: shared.Sources = None,
    source_column: shared.SourceColumn = None,
    workers: int | None = _option("Threads. Default: one a core, up to 8."),
    scheduler: str | None = _option("Run the events on this Dask scheduler.", "ADDRESS"),
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """Compare systems, on a collection or against references: a table with intervals and significance."""
    arguments = _arguments(locals())
    chosen = choose_format(format, output, TABLE_FORMATS)
    inputs = [*(systems or ()), *(methods or ()), *(metrics or ()), *(references or ()), sources, tokens]
    check_output(output, inputs, collection)
    arguments["reference_columns"] = arguments.pop("reference_column")
    if references:  # then --id-column pairs the rows, and is no option for reading documents
        arguments["id_column"] = reading.pop("id_column", None)
    result = tidings.compare(**arguments)
    if output or chosen in ("csv", "json", "latex"):  # otherwise the user sees these in the result
        for note in (result.verdict, *result.notes):
            tell(note)
        if result.failures:
            tell(f"warning: {len(result.failures):,} summaries are missing, empty or failed. Each scored 0.")
    emit(result, chosen, output)


def meta(
    data: Annotated[Path, typer.Argument(help="A table, or REALSumm, SummEval, MultiLing or TAC's folder.")],
    metrics: shared.Metrics = None,
    human: Annotated[Names, _many("--human", "NAME", "A human measure; by default, all.")] = None,
    scores: Annotated[Paths, _many("--scores", "FILE", "A table of outside scores, or an AESOP run.")] = None,
    columns: Annotated[Names, _many("--column", "NAME", "A column of outside scores to judge.")] = None,
    parts: Annotated[Names, _many("--part", "PART", "recall (the default), precision or f.")] = None,
    cases: Annotated[Names, _many("--case", "CASE", "no-models or all-peers; by default, each.")] = None,
    sets: Annotated[Names, _many("--set", "NAME", "Such as TAC's A or B; by default, each.")] = None,
    language: str | None = _option("One of MultiLing's languages. Default: english."),
    stem: bool | None = _option("For ROUGE. On, except for MultiLing's other languages."),
    stemmer: shared.Stemmer = None,
    combine: str | None = _option("Several references: pooled, mean (SummEval's default), best or best-f."),
    tokens: shared.Tokens = None,
    sentences: str | None = _option("Where they end, for rouge-lsum and -w: auto, lines or a separator."),
    baseline: str | None = _option("The metric to test the others against. Default: the first.", "NAME"),
    resamples: int = _option("For intervals and paired tests; 0 for none.", default=1000),
    resample: str = _option("What to resample: both, systems or topics.", default="both"),
    confidence: float = _option("Of the intervals.", default=0.95),
    seed: int = _option("For the resamples.", default=0),
    test: str = _option("For pairs of systems: tukey, bonferroni or lsd.", default="tukey"),
    significance: float = _option("The level of every test.", default=0.05),
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """Judge metrics against human scores: by default ROUGE-1, 2 and SU4, and the three AESOP runs."""
    arguments = _arguments(locals())
    chosen = choose_format(format, output, TABLE_FORMATS)
    check_output(output, [data, *(scores or ()), *(metrics or ()), tokens])
    result = tidings.meta(**arguments)
    if output or chosen == "csv":  # otherwise the user sees these in the result
        for note in result.notes:
            tell(note)
    emit(result, chosen, output)


def register(app: typer.Typer) -> None:
    app.command()(compare)
    app.command()(meta)
