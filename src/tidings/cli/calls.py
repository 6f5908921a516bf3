"""`tidings calls`."""

from typing import Annotated

import typer

from tidings.cli.options import Inputs, Reading, with_reading_options
from tidings.cli.output import PROSE_FORMATS, Output, Title, check_output, choose_format, emit, tell_account


@with_reading_options
def calls(
    inputs: Inputs,
    reading: Reading,
    title: Title = None,
    format: Annotated[str | None, typer.Option("--format", help="text, markdown, json, html or csv.")] = None,
    output: Output = None,
) -> None:
    """Every call for help, once each, open or resolved. Nothing is masked."""
    import tidings

    chosen = choose_format(format, output, (*PROSE_FORMATS, "csv"))
    check_output(output, inputs)
    result = tidings.calls(inputs, title, **reading)
    tell_account(result.input)
    emit(result, chosen, output)


def register(app: typer.Typer) -> None:
    app.command()(calls)
