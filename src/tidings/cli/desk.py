"""`tidings desk`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import tidings
from tidings.cli import options
from tidings.cli.output import tell, tell_account, write

_INPUTS = typer.Argument(metavar="INPUT", help="Files, folders or addresses.", parser=options.parse_input)
_STATE = options.text_option("FILE", "Keeps the posts, decisions and handovers. `update` can share it.")


@options.with_reading_options
def desk(
    reading: options.Reading,
    state: Annotated[Path, _STATE],
    inputs: Annotated[list[Any] | None, _INPUTS] = None,
    words: Annotated[int, typer.Option(metavar="N", help="The most words of a brief, at first.")] = 250,
    title: options.Title = None,
    poll: Annotated[int, typer.Option(metavar="SECONDS", min=5, help="Between visits to each address.")] = 60,
    port: options.Port = 8766,
    host: options.Host = "127.0.0.1",
    token: options.Token = None,
    allow_hosts: options.AllowHosts = None,
) -> None:
    """Follow an event in the browser: check each line, decide, and send the brief."""
    settings: dict[str, Any] = {"words": words, "title": title, "poll": poll, **reading}
    settings |= {"host": host, "token": token, "allow_hosts": allow_hosts or ()}
    tidings.desk(inputs, state, port, ready=_announce, on_read=tell_account, **settings)


def _announce(address: str) -> None:
    write(f"{address}\n", None)
    tell("Open that address in a browser. Each decision is saved at once; Ctrl-C stops the desk.")


def register(app: typer.Typer) -> None:
    app.command()(desk)
