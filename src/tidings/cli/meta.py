"""`tidings meta`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tidings.cli import score_options as shared
from tidings.cli.functions import spec_or_function
from tidings.cli.output import TABLE_FORMATS, Output, TableFormat, check_output, choose_format, emit, tell


def _repeatable(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=f"{help} Repeatable.")


def meta(
    data: Annotated[
        Path,
        typer.Argument(
            metavar="DATA", help="The folder of REALSumm, SummEval, MultiLing or TAC, or a table of your own."
        ),
    ],
    metric: Annotated[
        list[str] | None,
        _repeatable(
            "--metric",
            "SPEC",
            "A metric, or my.py:function. By default, ROUGE-1, 2, SU4 and the three AESOP runs.",
        ),
    ] = None,
    human: Annotated[
        list[str] | None, _repeatable("--human", "NAME", "A human measure; by default, all.")
    ] = None,
    scores: Annotated[
        list[Path] | None,
        _repeatable("--scores", "FILE", "A table of topic, system and outside scores, or an AESOP run."),
    ] = None,
    column: Annotated[
        list[str] | None, _repeatable("--column", "NAME", "A column of outside scores to judge.")
    ] = None,
    part: Annotated[
        list[str] | None,
        _repeatable("--part", "PART", "Of ROUGE, content and be: recall (the default), precision or f."),
    ] = None,
    case: Annotated[
        list[str] | None,
        _repeatable("--case", "CASE", "no-models or all-peers; by default, what the data has."),
    ] = None,
    subset: Annotated[
        list[str] | None, _repeatable("--set", "NAME", "Such as TAC's A or B; by default, each.")
    ] = None,
    language: Annotated[str | None, typer.Option(help="One of MultiLing's languages.")] = None,
    stem: Annotated[
        bool | None,
        typer.Option("--stem/--no-stem", help="For ROUGE. On, but for MultiLing's other languages."),
    ] = None,
    stemmer: shared.Stemmer = None,
    combine: Annotated[
        str | None,
        typer.Option(help="Several references: pooled, mean (SummEval's default), best or best-f."),
    ] = None,
    tokens: shared.Tokens = None,
    sentences: Annotated[
        str | None,
        typer.Option(help="Where they end, for rouge-lsum and rouge-w: auto, lines or a separator."),
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(help="The metric to test the others against; by default, the first.")
    ] = None,
    resamples: Annotated[int, typer.Option(help="For intervals and paired tests; 0 for none.")] = 1000,
    resample: Annotated[str, typer.Option(help="What to resample: both, systems or topics.")] = "both",
    confidence: Annotated[float, typer.Option(help="Of the intervals.")] = 0.95,
    seed: Annotated[int, typer.Option(help="For the resamples.")] = 0,
    test: Annotated[str, typer.Option(help="For pairs of systems: tukey, bonferroni or lsd.")] = "tukey",
    significance: Annotated[float, typer.Option(help="The level of every test.")] = 0.05,
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """Judge metrics against human scores."""
    import tidings

    chosen = choose_format(format, output, TABLE_FORMATS)
    check_output(output, [data, *(scores or ()), *(metric or ())])
    result = tidings.meta(
        data,
        list(map(spec_or_function, metric)) if metric else None,
        human=human,
        columns=column,
        scores=scores,
        parts=part,
        cases=case,
        sets=subset,
        language=language,
        stem=stemmer or stem,
        combine=combine,
        tokens=shared.tokens_or_function(tokens),
        sentences=sentences,
        baseline=baseline,
        resamples=resamples,
        resample=resample,
        confidence=confidence,
        seed=seed,
        test=test,
        significance=significance,
    )
    if chosen == "csv":  # the other formats carry the notes
        for note in result.notes:
            tell(note)
    emit(result, chosen, output)


def register(app: typer.Typer) -> None:
    app.command()(meta)
