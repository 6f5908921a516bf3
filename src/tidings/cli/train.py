"""`tidings train`."""

from pathlib import Path
from typing import Annotated

import typer

import tidings
from tidings.cli.output import TABLE_FORMATS, TableFormat, check_output, choose_format, emit


def train(
    collection: Annotated[Path, typer.Argument(help="A collection with labels, from `gold build`.")],
    model: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="Where to write the model.")],
    format: TableFormat = None,
) -> None:
    """Fit the salience model on your own labels, and report how well it does."""
    check_output(model, collection=collection)
    chosen = choose_format(format, None, TABLE_FORMATS)
    emit(tidings.train(collection, model), chosen, None)


def register(app: typer.Typer) -> None:
    app.command()(train)
