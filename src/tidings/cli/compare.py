"""`tidings compare`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tidings.cli import score_options as shared
from tidings.cli.functions import spec_or_function
from tidings.cli.options import Reading, with_reading_options
from tidings.cli.output import TABLE_FORMATS, Output, TableFormat, check_output, choose_format, emit, tell


def _option(help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


@with_reading_options
def compare(
    reading: Reading,
    collection: Annotated[
        Path | None,
        typer.Argument(help="A collection's folder: our own, TAC, MultiLing, Timeline17 or FairSumm."),
    ] = None,
    references: Annotated[
        list[Path] | None,
        _option("In place of a collection: references, as for score. Repeatable.", metavar="FILE"),
    ] = None,
    method: Annotated[
        list[str] | None,
        _option(
            "A method, my.py:function, oracle, all (the default without --system) or none. Repeatable.",
            metavar="SPEC",
        ),
    ] = None,
    system: Annotated[
        list[str] | None,
        _option(
            "A file or folder of summaries. With a collection, they need its events' ids. Repeatable.",
            metavar="[NAME=]PATH",
        ),
    ] = None,
    metric: shared.Metrics = None,
    protocol: Annotated[
        str | None,
        _option("Start from the settings of score, tac, multiling, posts or tweet-paper.", metavar="NAME"),
    ] = None,
    words: Annotated[
        str | None,
        _option("A number, reference (its length), paper (the tweet paper's rule) or collection (default)."),
    ] = None,
    measure: Annotated[str | None, _option("f (default), recall or precision.")] = None,
    stem: Annotated[bool | None, _option("Stem words before scoring (English).")] = None,
    stemmer: shared.Stemmer = None,
    stopwords: Annotated[bool | None, _option("Leave out stop words before scoring (English).")] = None,
    tokens: shared.Tokens = None,
    sentences: Annotated[
        str | None, _option("Where they end, for rouge-lsum and rouge-w: auto (default) or lines.")
    ] = None,
    strip: Annotated[
        str | None, _option("Remove from both sides: links (default), mentions (and links) or none.")
    ] = None,
    combine: Annotated[
        str | None, _option("Several references: pooled (default), best, best-f or mean.")
    ] = None,
    jackknife: Annotated[
        bool | None, _option("Leave out each reference in turn, and score the references too.")
    ] = None,
    truncate: Annotated[bool | None, _option("Cut other systems' summaries to the budget.")] = None,
    truncate_references: Annotated[
        bool | None, _option("Cut the references to the budget too, as ROUGE's -l does.")
    ] = None,
    fill: Annotated[bool | None, _option("Have brief fill its budget, even when the news runs out.")] = None,
    topics: Annotated[
        str | None,
        _option("Which methods get an event's title and category: focused (default), all or none."),
    ] = None,
    baseline: Annotated[
        str | None,
        _option("Test the others against this. Default: random, or else the first.", metavar="NAME"),
    ] = None,
    all_pairs: Annotated[bool, _option("Test every pair of systems.", "--all-pairs")] = False,
    test: Annotated[str | None, _option("The test behind the marks: permutation (default) or t.")] = None,
    correction: Annotated[str | None, _option("holm (default), bonferroni, fdr or none.")] = None,
    level: Annotated[float | None, _option("The significance level. Default: 0.05.")] = None,
    draws: Annotated[int | None, _option("How many seeds random is averaged over. Default: 50.")] = None,
    resamples: Annotated[int | None, _option("For intervals and permutations. Default: 10000.")] = None,
    seed: Annotated[int | None, _option("For the draws, intervals and permutations. Default: 0.")] = None,
    event: Annotated[
        list[str] | None, _option("Only this event, or those like '*-B'. Repeatable.", metavar="ID")
    ] = None,
    language: Annotated[str | None, _option("Which of MultiLing's languages. Default: english.")] = None,
    entrants: Annotated[
        bool, typer.Option(help="Also score the summaries that the collection holds.")
    ] = True,
    candidate_column: Annotated[
        list[str] | None,
        _option("A table's column of summaries. With several, each is a system.", metavar="NAME"),
    ] = None,
    reference_column: shared.ReferenceColumns = None,
    lists: shared.Lists = None,
    skip_empty: shared.SkipEmpty = False,
    sources: shared.Sources = None,
    source_column: shared.SourceColumn = None,
    workers: Annotated[int | None, _option("Threads. Default: one a core, up to 8.")] = None,
    scheduler: Annotated[
        str | None, _option("Run the events on this Dask scheduler.", metavar="ADDRESS")
    ] = None,
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """Compare systems, on a collection or against references: a table with intervals and significance."""
    settings: dict[str, Any] = dict(locals())
    import tidings

    chosen = choose_format(settings.pop("format"), settings.pop("output"), TABLE_FORMATS)
    check_output(
        output,
        [*(system or ()), *(method or ()), *(metric or ()), *(references or ()), sources, tokens],
        collection,
    )
    for name in ("method", "system", "metric", "event", "candidate_column", "reference_column"):
        if given := settings.pop(name):
            settings[f"{name}s"] = (
                list(map(spec_or_function, given)) if name in ("method", "metric") else given
            )
    settings["references"] = references or None
    settings["stem"] = settings.pop("stemmer") or stem
    settings["tokens"] = tokens and shared.tokens_or_function(tokens)
    if references:
        settings["id_column"] = reading.pop("id_column", None)
    result = tidings.compare(**settings)
    # The other formats show these in the result, where it is read.
    if output or chosen in ("csv", "json", "latex"):
        for note in (result.verdict, *result.notes):
            tell(note)
        if result.failures:
            tell(f"warning: {len(result.failures):,} summaries are missing, empty or failed. Each scored 0.")
    emit(result, chosen, output)


def register(app: typer.Typer) -> None:
    app.command()(compare)
