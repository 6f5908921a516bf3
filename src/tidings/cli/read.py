"""`tidings read`."""

from pathlib import Path
from typing import Annotated

import typer

import tidings
from tidings.cli.options import Inputs, Reading, with_reading_options
from tidings.cli.output import check_output, tell_account, write_bytes


@with_reading_options
def read(
    inputs: Inputs,
    reading: Reading,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file.")] = None,
) -> None:
    """Print the documents as JSON lines, as they were understood."""
    from tidings.readers.json_lines import json_lines

    check_output(output, inputs)
    if output and output.suffix.lower() in (".csv", ".xlsx", ".parquet", ".gz"):
        raise tidings.UsageError(f"`read` writes JSON lines. Name the file {output.with_suffix('.jsonl')}.")
    documents = tidings.read(inputs, **reading)
    tell_account(documents.account)
    write_bytes((block.encode() for block in json_lines(documents)), output)


def register(app: typer.Typer) -> None:
    app.command()(read)
