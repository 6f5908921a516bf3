"""`tidings update` and `tidings timeline`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tidings.cli.options import Inputs, Reading, read_inputs, with_reading_options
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

if TYPE_CHECKING:
    from tidings.updates.update import Update

Method = Annotated[str, typer.Option(metavar="SPEC", help="The method that chooses the lines.")]
Query = Annotated[str | None, typer.Option(metavar="TEXT", help="Favour what is about this.")]
Explain = Annotated[bool, typer.Option("--explain", help="Say why each line was chosen.")]


@with_reading_options
def update(
    inputs: Inputs,
    reading: Reading,
    state: Annotated[
        Path, typer.Option(metavar="FILE", help="Remembers what was read. The first call makes it.")
    ],
    words: Annotated[int, typer.Option(help="The most words to print.")] = 250,
    method: Method = "brief",
    query: Query = None,
    explain: Explain = False,
    more: Annotated[
        bool, typer.Option("--more", help="Also choose among what earlier calls left out.")
    ] = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Write nothing when there is nothing new.")] = False,
    language: Language = None,
    title: Title = None,
    unmasked: Unmasked = False,
    format: BriefFormat = None,
    output: Output = None,
) -> None:
    """Only what is new or changed since the last call with this state file."""
    import tidings

    chosen = choose_format(format, output, BRIEF_FORMATS)
    check_output(output, [*inputs, state, method])

    def deliver(result: "Update") -> None:
        if result.has_news or result.alerts or result.too_long or not quiet:
            tell_account(result.input)
            emit(result, chosen, output, unmasked)

    tidings.update(
        inputs,
        state,
        words,
        method,
        query,
        explain,
        more,
        deliver,
        title=title,
        languages=language or (),
        **reading,
    )


@with_reading_options
def timeline(
    inputs: Inputs,
    reading: Reading,
    every: Annotated[str, typer.Option(metavar="LENGTH", help="The period: 30m, 6h, 1d, 1w, 1mo.")] = "1d",
    words: Annotated[int, typer.Option(help="The most words for each period.")] = 100,
    method: Method = "brief",
    query: Query = None,
    explain: Explain = False,
    language: Language = None,
    title: Title = None,
    unmasked: Unmasked = False,
    format: BriefFormat = None,
    output: Output = None,
) -> None:
    """One short update for each period that has news."""
    from tidings.updates import timeline as timelines

    chosen, every = choose_format(format, output, BRIEF_FORMATS), timelines.parse_length(every)
    check_output(output, [*inputs, method])
    documents = read_inputs(inputs, reading)
    result = timelines.timeline(
        documents, every, words, method, query, explain, title=title, languages=language or (), **reading
    )
    emit(result, chosen, output, unmasked)


def register(app: typer.Typer) -> None:
    app.command()(update)
    app.command()(timeline)
