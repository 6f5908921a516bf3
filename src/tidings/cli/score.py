"""`tidings score` and `tidings rouge155`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

import tidings
from tidings.cli import score_options as shared
from tidings.cli.functions import spec_or_function
from tidings.cli.options import text_option
from tidings.cli.output import TABLE_FORMATS, Output, TableFormat, choose_format, emit, tell, write
from tidings.cli.overwrites import check_output
from tidings.errors import InputError

_CANDIDATES = "A file with a summary on each line, JSON lines or another table, or a folder."
_REFERENCES = "Likewise; one or more. Leave out if the candidates' table has a reference column."
_SENTENCES = "Where sentences end, for rouge-lsum and rouge-w: lines, auto, or a separator."
_COMBINE = "Several references: pooled, best, best-f, mean, jackknife or jackknife-best."


def score(
    candidates: Annotated[Path, typer.Argument(metavar="CANDIDATES", help=_CANDIDATES)],
    references: Annotated[list[Path] | None, typer.Argument(metavar="REFERENCES", help=_REFERENCES)] = None,
    metric: shared.Metrics = None,
    stem: Annotated[bool, typer.Option(help="Stem English words as ROUGE-1.5.5 does.")] = False,
    stemmer: shared.Stemmer = None,
    exceptions: Annotated[bool, typer.Option(help="When stemming, look up irregular forms first.")] = True,
    stopwords: Annotated[bool, typer.Option("--stopwords", help="Leave out English stop words.")] = False,
    tokens: shared.Tokens = None,
    words: Annotated[int | None, typer.Option(help="Cut every summary to this many words.")] = None,
    size: Annotated[int | None, typer.Option("--bytes", help="Cut every summary to this many bytes.")] = None,
    sentences: Annotated[str, typer.Option(help=_SENTENCES)] = "lines",
    combine: Annotated[str, typer.Option(help=_COMBINE)] = "pooled",
    alpha: Annotated[float, typer.Option(help="The weight of precision in F.")] = 0.5,
    seed: Annotated[int, typer.Option(help="For the bootstrap intervals.")] = 0,
    whole: Annotated[bool, typer.Option("--whole", help="Each file is one summary.")] = False,
    candidate_column: Annotated[str | None, text_option("NAME", "A table's column of candidates.")] = None,
    reference_column: shared.ReferenceColumns = None,
    id_column: shared.IdColumn = None,
    lists: shared.Lists = None,
    skip_empty: shared.SkipEmpty = False,
    sources: shared.Sources = None,
    source_column: shared.SourceColumn = None,
    each: Annotated[bool, typer.Option("--each", help="A row for each candidate, not the means.")] = False,
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """Score summaries against references: by rouge-1, rouge-2 and rouge-l, unless --metric is given."""
    from tidings.evaluation.pairs.columns import FileOptions
    from tidings.evaluation.pairs.files import read_pairs
    from tidings.metrics import scorer
    from tidings.metrics.table import by_name, needs

    check_output(output, [candidates, *(references or ()), *(metric or ()), sources, tokens])
    chosen = choose_format(format, output, TABLE_FORMATS)
    metrics = by_name(map(spec_or_function, metric or scorer.DEFAULT_METRICS))
    options = FileOptions(candidate_column, reference_column or (), source_column, id_column, lists, whole)
    pairs = read_pairs(candidates, references or [], options, sources, needs(metrics))
    for note in pairs.notes:
        tell(note)
    try:
        scores = scorer.score(
            pairs.candidates,
            pairs.references or None,
            metrics,
            sources=pairs.sources or None,
            skip_empty=skip_empty,
            stem=stemmer or (stem and (exceptions or "porter")),
            stopwords=stopwords,
            tokens=shared.tokens_or_function(tokens),
            words=words,
            bytes=size,
            sentences=sentences,
            combine=combine.lower(),
            alpha=alpha,
            names=pairs.names or None,
            seed=seed,
        )
    except InputError as error:
        raise InputError(f"{', '.join(map(str, [candidates, *(references or ())]))}: {error}") from error
    emit(replace(scores, itemized=each), chosen, output)


def rouge155(context: typer.Context) -> None:
    """Take ROUGE-1.5.5's flags and files, and print what it prints."""
    write(tidings.rouge155(context.args), None)


def register(app: typer.Typer) -> None:
    app.command()(score)
    passing_on = {"allow_extra_args": True, "ignore_unknown_options": True}
    app.command(context_settings=passing_on, add_help_option=False)(rouge155)
