"""The options of every command that reads posts or articles.

@app.command()
@with_reading_options
def summarize(inputs: Inputs, reading: Reading, words: int = 250) -> None:
    documents = read_inputs(inputs, reading)
"""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tidings.cli.output import tell_account
from tidings.live.address import Address

if TYPE_CHECKING:
    from tidings.documents import Documents


def parse_input(argument: str) -> Path | Address:
    """A path or an address, so that an argument is never taken for a post's text."""
    return Address(argument) if argument.lower().startswith(("http://", "https://")) else Path(argument)


Inputs = Annotated[
    list[Any],
    typer.Argument(
        metavar="INPUT...",
        help="Files, folders or http(s) addresses; - is standard input.",
        parser=parse_input,
    ),
]
Reading = dict[str, Any]  # keyword arguments for `tidings.read`


def _text(flag: str, metavar: str, help: str) -> Any:
    return Annotated[str | None, typer.Option(flag, metavar=metavar, help=help)]


_OPTIONS = {
    "strict": Annotated[bool | None, typer.Option("--strict", help="Stop at a bad record; do not skip it.")],
    **{
        f"{name}_column": _text(f"--{name}-column", "NAME", f"The column that holds the {name}.")
        for name in ("text", "id", "time", "author", "url")
    },
    "day_first": Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How to read a date like 03/04/2025.")
    ],
    "zone": _text("--zone", "ZONE", "The zone of times that give none, like Europe/Paris. Default: UTC."),
    "sheet": _text("--sheet", "NAME", "The one sheet of a workbook to read."),
    "encoding": _text("--encoding", "NAME", "An encoding other than UTF-8, UTF-16 and Windows-1252."),
    "kind": _text("--kind", "post|article", "Keep every text whole, or split every text into sentences."),
    "include_private": Annotated[
        bool | None, typer.Option("--include-private", help="Also read private and direct posts.")
    ],
}


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the reading options. Those that were set reach it as its `reading` parameter."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in _OPTIONS}
        command(**arguments, reading={name: value for name, value in given.items() if value is not None})

    own = [each for each in inspect.signature(command).parameters.values() if each.name != "reading"]
    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in _OPTIONS.items()
    ]
    run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in (*own, *shared)}
    return run


def read_inputs(inputs: list[Path | Address], reading: Reading) -> "Documents":
    """Read, and give the account on standard error."""
    from tidings.readers.reader import read

    documents = read(inputs, **reading)
    tell_account(documents.account)
    return documents


Port = Annotated[int, typer.Option(metavar="N", help="0 takes any free port.")]
Host = Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token.")]
Token = Annotated[
    str | None, typer.Option(envvar="TIDINGS_TOKEN", help="Default: a new one, where one is needed.")
]
AllowHosts = Annotated[
    list[str] | None, typer.Option("--allow-host", metavar="NAME", help="Another name of this machine.")
]
