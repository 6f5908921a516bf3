"""`tidings summarize`."""

from pathlib import Path
from typing import Annotated

import typer

from tidings.cli.options import Inputs, Reading, with_reading_options
from tidings.cli.output import (
    BRIEF_FORMATS,
    BriefFormat,
    Language,
    Output,
    Title,
    Unmasked,
    check_output,
    choose_format,
    emit,
    tell_account,
)


@with_reading_options
def summarize(
    inputs: Inputs,
    reading: Reading,
    words: Annotated[int, typer.Option(metavar="N", help="The most words that the lines may have.")] = 250,
    method: Annotated[
        str,
        typer.Option(metavar="SPEC", help='Such as lexrank or "manifold(alpha=0.6)"; see docs/methods.md.'),
    ] = "brief",
    query: Annotated[str | None, typer.Option(metavar="TEXT", help="What the brief should be about.")] = None,
    category: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Cover the aspects of a disaster, attack, health, resources or trial."
        ),
    ] = None,
    after: Annotated[
        list[Path] | None, typer.Option(metavar="OLD", help="What the reader has already read. Repeatable.")
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Say why each line was chosen.")] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Let this Dask scheduler's workers read the files.")
    ] = None,
    language: Language = None,
    title: Title = None,
    unmasked: Unmasked = False,
    format: BriefFormat = None,
    output: Output = None,
) -> None:
    """Make a short brief of sourced quotes from posts or articles."""
    from tidings.summarizers.pipeline import summarize

    chosen = choose_format(format, output, BRIEF_FORMATS)
    check_output(output, [*inputs, *(after or ()), method, category])
    brief = summarize(
        inputs,
        words,
        method,
        query,
        category,
        after or None,
        explain,
        scheduler,
        title=title,
        languages=language or (),
        **reading,
    )
    tell_account(brief.input)
    emit(brief, chosen, output, unmasked)


def register(app: typer.Typer) -> None:
    app.command()(summarize)
