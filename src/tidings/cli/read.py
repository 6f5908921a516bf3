"""`tidings read`."""

from pathlib import Path
from typing import Annotated

import typer

from tidings.cli.options import Inputs, Reading, read_inputs, with_reading_options
from tidings.cli.output import check_output, write
from tidings.errors import UsageError
from tidings.files import replacing


def register(app: typer.Typer) -> None:
    @app.command()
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
            raise UsageError(f"`read` writes JSON lines. Name the file {output.with_suffix('.jsonl')}.")
        blocks = json_lines(read_inputs(inputs, reading))
        if output and str(output) != "-":
            with replacing(output) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
                file.writelines(blocks)
        else:
            for block in blocks:
                write(block, None)
