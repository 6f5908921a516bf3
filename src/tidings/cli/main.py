"""The `tidings` command. Commands import the library inside their functions, to keep `--help` quick."""

import os
import sys
import warnings
from importlib import import_module
from typing import Annotated

import typer

from tidings.cli.interrupts import INTERRUPTED, enforce_ctrl_c
from tidings.cli.output import showing_progress, tell
from tidings.cli.streams import reserve_standard_output
from tidings.errors import TidingsError
from tidings.version import __version__

# Each module has a `register(app)`. This is the order of `--help`.
COMMAND_MODULES = (
    "summarize",
    "updates",
    "calls",
    "desk",
    "read",
    "score",
    "compare",
    "meta",
    "gold",
    "annotate",
    "train",
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"tidings {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Short briefs of sourced quotes from posts and articles, and tools to prove how good a summary is."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for module in COMMAND_MODULES:
        import_module(f"tidings.cli.{module}").register(app)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run one command, and exit: 2 for a user's mistake, and quietly on Ctrl-C or a closed pipe."""
    if sys.stdout is None:
        tell("error: Standard output is closed. Send it to a file, or to /dev/null.")
        sys.exit(2)
    if arguments is None:  # the process is ours
        enforce_ctrl_c()
        reserve_standard_output()
    try:
        with warnings.catch_warnings(), showing_progress():
            warnings.showwarning = lambda message, *_, **__: tell(f"warning: {message}")
            build_app()(arguments, prog_name="tidings")
    except TidingsError as error:
        tell(f"error: {error}")
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
