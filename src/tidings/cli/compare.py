"""`tidings compare`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tidings.cli.output import TABLE_FORMATS, Output, TableFormat, check_output, choose_format, emit, tell


def _option(help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


def compare(
    collection: Annotated[
        Path, typer.Argument(help="A collection's folder: our own, TAC, MultiLing, Timeline17 or FairSumm.")
    ],
    method: Annotated[
        list[str] | None,
        _option(
            "A method to run, or all or none. Repeatable. Default: all, unless --system is given.",
            metavar="SPEC",
        ),
    ] = None,
    system: Annotated[
        list[str] | None,
        _option(
            "A folder of summaries named for their events, or a table of id and summary. Repeatable.",
            metavar="[NAME=]DIR",
        ),
    ] = None,
    metric: Annotated[
        list[str] | None, _option("Repeatable. Default: rouge-1, rouge-2, rouge-su4.", metavar="SPEC")
    ] = None,
    protocol: Annotated[
        str | None,
        _option("Start from the settings of tac, multiling, posts or tweet-paper.", metavar="NAME"),
    ] = None,
    words: Annotated[
        str | None,
        _option("A number, reference (its length), paper (the tweet paper's rule) or collection (default)."),
    ] = None,
    measure: Annotated[str | None, _option("f (default), recall or precision.")] = None,
    stem: Annotated[bool | None, _option("Stem words before scoring (English).")] = None,
    stopwords: Annotated[bool | None, _option("Leave out stop words before scoring (English).")] = None,
    tokens: Annotated[str | None, _option("unicode (default), ascii or whitespace.")] = None,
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
    workers: Annotated[int | None, _option("Threads. Default: one a core, up to 8.")] = None,
    scheduler: Annotated[
        str | None, _option("Run the events on this Dask scheduler.", metavar="ADDRESS")
    ] = None,
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """Run and score methods on a collection: a table with intervals and significance."""
    settings: dict[str, Any] = dict(locals())
    from tidings.evaluation import comparison

    chosen = choose_format(settings.pop("format"), settings.pop("output"), TABLE_FORMATS)
    check_output(output, [*(system or ()), *(method or ()), *(metric or ())], collection)
    for name in ("method", "system", "metric", "event"):
        if given := settings.pop(name):
            settings[f"{name}s"] = given
    result = comparison.compare(**settings)
    # The other formats show these in the result, where it is read.
    if output or chosen in ("csv", "json", "latex"):
        for note in result.notes:
            tell(note)
        if result.failures:
            tell(f"warning: {len(result.failures):,} summaries are missing, empty or failed. Each scored 0.")
    emit(result, chosen, output)


def register(app: typer.Typer) -> None:
    app.command()(compare)
