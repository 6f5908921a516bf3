"""`tidings score`, `rouge155`, `compare` and `meta`. Parameters are named as the Python functions' are."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

import tidings
from tidings.cli.functions import spec_or_function
from tidings.cli.options import TABLE_FORMATS, Output, Reading, TableFormat, text_option, with_reading_options
from tidings.cli.output import choose_format, emit, tell, write
from tidings.cli.overwrites import check_output
from tidings.errors import InputError


def _option(help: str, metavar: str | None = None, default: object = None) -> Any:
    return typer.Option(default, help=help, metavar=metavar)


def _many(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=f"{help} Repeatable.")


_CANDIDATES = "A file with a summary on each line, JSON lines or another table, or a folder."
_REFERENCES = "Likewise; one or more. Leave out if the candidates' table has a reference column."
_COMBINE = "Several references: pooled, best, best-f, mean, jackknife or jackknife-best."
_SENTENCES = "Where sentences end, for rouge-lsum and rouge-w: lines, auto, or a separator."
_TOKENS = "unicode (default); ascii, as ROUGE-1.5.5; whitespace, as written; or my.py:function."
_LISTS = "What a list in a reference cell is: references, or the sentences of one."

Names = list[str] | None
Paths = list[Path] | None
Metrics = Annotated[Names, _many("--metric", "SPEC", "Such as rouge-2, content, support or my.py:function.")]
Stemmer = Annotated[str | None, text_option("LANGUAGE", "Stem this language, such as german or de.")]
Tokens = Annotated[str | None, typer.Option(help=_TOKENS)]
Sources = Annotated[Path | None, text_option("FILE", "The documents that were summarized, for support.")]
ReferenceColumns = Annotated[Names, _many("--reference-column", "NAME", "A column of references.")]
SourceColumn = Annotated[str | None, text_option("NAME", "A table's column of sources.")]
Lists = Annotated[str | None, typer.Option(help=_LISTS)]
SkipEmpty = Annotated[bool, typer.Option("--skip-empty", help="Leave out and count rows with no reference.")]


def _arguments(given: dict[str, Any]) -> dict[str, Any]:
    """The Python function's arguments, from the options that were given, with the user's functions loaded."""
    found = {name: value for name, value in given.items() if value is not None}
    for name in found.keys() & {"methods", "metrics"}:
        found[name] = list(map(spec_or_function, found[name]))
    if "tokens" in found:
        tokens = spec_or_function(found["tokens"])
        found["tokens"] = tokens.lower() if isinstance(tokens, str) else tokens
    if "stemmer" in found:
        found["stem"] = found.pop("stemmer")
    return {name: value for name, value in found.items() if name not in ("format", "output")}


def score(
    candidates: Annotated[Path, typer.Argument(metavar="CANDIDATES", help=_CANDIDATES)],
    references: Annotated[Paths, typer.Argument(metavar="REFERENCES", help=_REFERENCES)] = None,
    metrics: Metrics = None,
    stem: bool = _option("Stem English words as ROUGE-1.5.5 does.", default=False),
    stemmer: Stemmer = None,
    exceptions: bool = _option("When stemming, look up irregular forms first.", default=True),
    stopwords: Annotated[bool, typer.Option("--stopwords", help="Leave out English stop words.")] = False,
    tokens: Tokens = None,
    words: int | None = _option("Cut every summary to this many words."),
    bytes: int | None = _option("Cut every summary to this many bytes."),
    sentences: str = _option(_SENTENCES, default="lines"),
    combine: str = _option(_COMBINE, default="pooled"),
    alpha: float = _option("The weight of precision in F.", default=0.5),
    seed: int = _option("For the bootstrap intervals.", default=0),
    whole: Annotated[bool, typer.Option("--whole", help="Each file is one summary.")] = False,
    candidate_column: str | None = _option("A table's column of candidates.", "NAME"),
    reference_columns: ReferenceColumns = None,
    id_column: str | None = _option("The column that pairs the rows; none pairs by order.", "NAME"),
    lists: Lists = None,
    skip_empty: SkipEmpty = False,
    sources: Sources = None,
    source_column: SourceColumn = None,
    each: Annotated[bool, typer.Option("--each", help="A row for each candidate, not the means.")] = False,
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """Score summaries against references: by rouge-1, rouge-2 and rouge-l, unless --metric is given."""
    arguments = _arguments(locals())
    from tidings.evaluation.pairs.columns import FileOptions
    from tidings.evaluation.pairs.files import read_pairs
    from tidings.metrics.scorer import DEFAULT_METRICS
    from tidings.metrics.table import by_name, needs

    files = [candidates, *(references or ())]
    chosen = choose_format(format, output, TABLE_FORMATS, *files, *(metrics or ()), sources, tokens)
    given = {name: arguments.pop(name) for name in FileOptions.__annotations__ if name in arguments}
    reads = needs(by_name(arguments.get("metrics", DEFAULT_METRICS)))
    pairs = read_pairs(candidates, files[1:], FileOptions(**given), sources, reads)
    for note in pairs.notes:
        tell(note)
    del arguments["each"], arguments["exceptions"]
    arguments |= {"stem": stemmer or (stem and (exceptions or "porter")), "combine": combine.lower()}
    arguments |= {
        side: getattr(pairs, side) or None for side in ("candidates", "references", "sources", "names")
    }
    try:
        scores = tidings.score(**arguments)
    except InputError as error:
        raise InputError(f"{', '.join(map(str, files))}: {error}") from error
    emit(replace(scores, itemized=each), chosen, output)


def rouge155(context: typer.Context) -> None:
    """Take ROUGE-1.5.5's flags and files, and print what it prints."""
    write(tidings.rouge155(context.args), None)


@with_reading_options
def compare(
    reading: Reading,
    collection: Annotated[Path | None, typer.Argument(help="A collection's folder, ours or public.")] = None,
    references: Annotated[Paths, _many("--references", "FILE", "In place of a collection.")] = None,
    methods: Annotated[
        Names, _many("--method", "SPEC", "A method, my.py:function, oracle, none, or (without --system) all.")
    ] = None,
    systems: Annotated[Names, _many("--system", "[NAME=]PATH", "A file or folder of summaries.")] = None,
    metrics: Metrics = None,
    protocol: str | None = _option("Start from score, tac, multiling, posts or tweet-paper.", "NAME"),
    words: str | None = _option("The budget: a number, collection (default), reference or paper."),
    measure: str | None = _option("f (default), recall or precision."),
    stem: bool | None = _option("Stem words before scoring (English)."),
    stemmer: Stemmer = None,
    stopwords: bool | None = _option("Leave out stop words before scoring (English)."),
    tokens: Tokens = None,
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
    reference_columns: ReferenceColumns = None,
    lists: Lists = None,
    skip_empty: SkipEmpty = False,
    sources: Sources = None,
    source_column: SourceColumn = None,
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
    metrics: Metrics = None,
    human: Annotated[Names, _many("--human", "NAME", "A human measure; by default, all.")] = None,
    scores: Annotated[Paths, _many("--scores", "FILE", "A table of outside scores, or an AESOP run.")] = None,
    columns: Annotated[Names, _many("--column", "NAME", "A column of outside scores to judge.")] = None,
    parts: Annotated[Names, _many("--part", "PART", "recall (the default), precision or f.")] = None,
    cases: Annotated[Names, _many("--case", "CASE", "no-models or all-peers; by default, each.")] = None,
    sets: Annotated[Names, _many("--set", "NAME", "Such as TAC's A or B; by default, each.")] = None,
    language: str | None = _option("One of MultiLing's languages. Default: english."),
    stem: bool | None = _option("For ROUGE. On, except for MultiLing's other languages."),
    stemmer: Stemmer = None,
    combine: str | None = _option("Several references: pooled, mean (SummEval's default), best or best-f."),
    tokens: Tokens = None,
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
    chosen = choose_format(format, output, TABLE_FORMATS, data, *(scores or ()), *(metrics or ()), tokens)
    result = tidings.meta(**arguments)
    if output or chosen == "csv":  # otherwise the user sees these in the result
        for note in result.notes:
            tell(note)
    emit(result, chosen, output)
