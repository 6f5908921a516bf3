"""The `tidings` command. The library is imported only when a command runs, to keep `--help` quick."""

import atexit
import gc
import sys
import warnings
from typing import Annotated

import typer

from tidings import TidingsError, __version__, progress
from tidings.cli import analyst, evaluation, gold
from tidings.cli.interrupts import set_up_ctrl_c
from tidings.cli.output import show_progress, show_status, tell

_COMMANDS = (
    *(analyst.summarize, analyst.update, analyst.timeline, analyst.calls, analyst.desk, analyst.read),
    *(evaluation.score, evaluation.compare, evaluation.meta, gold.annotate, gold.train),
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"tidings {__version__}")
        raise typer.Exit


_Version = Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")]


def build_app(owns_process: bool = False) -> typer.Typer:
    """Every command. The process's own settings are left alone unless `owns_process` is set."""
    app = typer.Typer(
        no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
    )

    @app.callback()
    def start(context: typer.Context, version: _Version = False) -> None:
        """Short briefs of sourced quotes from posts and articles, and tools to judge summaries."""
        if owns_process:
            # Looking for garbage among the libraries' objects, often and again at exit, slows a short run.
            gc.set_threshold(100_000)
            atexit.register(gc.freeze)
            set_up_ctrl_c(context.invoked_subcommand)

    for command in _COMMANDS:
        app.command()(command)
    passing_on = {"allow_extra_args": True, "ignore_unknown_options": True}
    app.command(context_settings=passing_on, add_help_option=False)(evaluation.rouge155)
    group = typer.Typer(help="Build and audit reference summaries.", no_args_is_help=True)
    for command in gold.build, gold.audit, gold.export:
        group.command()(command)
    app.add_typer(group, name="gold")
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run one command, and exit: with 2 for a user's mistake, and quietly on Ctrl-C or a closed pipe."""
    if sys.stdout is None:
        tell("error: Standard output is closed. Send it to a file, or to /dev/null.")
        sys.exit(2)
    app = build_app(owns_process=arguments is None and "--help" not in sys.argv)
    listening = progress.listener.set(show_progress)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: tell(f"warning: {message}")
            app(arguments, prog_name="tidings")
    except TidingsError as error:
        tell(f"error: {error}")
        sys.exit(2)
    finally:
        show_status("")
        progress.listener.reset(listening)
