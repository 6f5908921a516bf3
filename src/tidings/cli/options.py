"""The options that several commands share: for reading, for the output, and for serving a web app."""

import inspect
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

import tidings


def _parse_input(argument: str) -> "Path | tidings.Address":
    """A path or an address, so that an argument is never taken for a post's text."""
    return tidings.Address(argument) if re.match("(?i)https?://", argument) else Path(argument)


def text_option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


_INPUT_HELP = "Files, folders or http(s) addresses; - is standard input."
INPUTS = typer.Argument(metavar="INPUT", help=_INPUT_HELP, parser=_parse_input)
Inputs = Annotated[list[Any], INPUTS]
Reading = dict[str, Any]  # keyword arguments for `tidings.read`

PROSE_FORMATS = ("text", "markdown", "json", "html")
TABLE_FORMATS = (*PROSE_FORMATS, "csv", "latex")
TableFormat = Annotated[str | None, typer.Option(help="text, markdown, json, html, csv or latex.")]
_OUTPUT = typer.Option("--output", "-o", help="Write to this file. Its extension implies the format.")
Output = Annotated[Path | None, _OUTPUT]

Port = Annotated[int, typer.Option(metavar="N", help="0 takes any free port.")]
Host = Annotated[str, text_option("ADDRESS", "Any but loopback needs a token.")]
Token = Annotated[
    str | None, typer.Option(envvar="TIDINGS_TOKEN", help="Default: a new one, where one is needed.")
]
AllowHosts = Annotated[
    list[str] | None, typer.Option("--allow-host", metavar="NAME", help="Another name of this machine.")
]

DAY_FIRST = typer.Option("--day-first/--month-first", help="How to read a date like 03/04/2025.")
_READING_OPTIONS = {
    "strict": (bool, typer.Option("--strict", help="Stop at a bad record; do not skip it.")),
    **{
        f"{name}_column": (str, text_option("NAME", f"The column that holds the {name}."))
        for name in ("text", "id", "time", "author", "url")
    },
    "day_first": (bool, DAY_FIRST),
    "zone": (str, text_option("NAME", "The zone of times that give none, and of a report. Default: UTC.")),
    "sheet": (str, text_option("NAME", "The one sheet of a workbook to read.")),
    "encoding": (str, text_option("NAME", "An encoding other than UTF-8, UTF-16 and Windows-1252.")),
    "kind": (str, text_option("post|article", "Keep every text whole, or split every text into sentences.")),
    "include_private": (bool, typer.Option("--include-private", help="Also read private and direct posts.")),
}


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the reading options. Those that were set reach it as its `reading` parameter."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in _READING_OPTIONS}
        command(**arguments, reading={name: value for name, value in given.items() if value is not None})

    # typer finds a command's options in its signature.
    parameters = [each for each in inspect.signature(command).parameters.values() if each.name != "reading"]
    for name, (kind, option) in _READING_OPTIONS.items():
        parameter = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
        parameters.append(parameter.replace(annotation=Annotated[kind | None, option]))
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
