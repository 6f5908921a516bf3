"""`tidings desk`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tidings.cli.options import AllowHosts, Host, Port, Reading, Token, parse_input, with_reading_options
from tidings.cli.output import Title, tell, tell_account, write


@with_reading_options
def desk(
    reading: Reading,
    state: Annotated[
        Path,
        typer.Option(metavar="FILE", help="Keeps the posts, decisions and handovers. `update` can share it."),
    ],
    inputs: Annotated[
        list[Any] | None,
        typer.Argument(
            metavar="[INPUT]...", help="Files, folders or addresses to follow.", parser=parse_input
        ),
    ] = None,
    words: Annotated[
        int, typer.Option(help="The most words of a brief, until it is changed on the page.")
    ] = 250,
    title: Title = None,
    poll: Annotated[int, typer.Option(metavar="SECONDS", min=5, help="Between visits to each address.")] = 60,
    port: Port = 8766,
    host: Host = "127.0.0.1",
    token: Token = None,
    allow_hosts: AllowHosts = None,
) -> None:
    """Follow an event in the browser: check each line, decide, and send the brief."""
    from tidings.desk_app import server

    server.desk(
        inputs,
        state,
        port,
        ready=_announce,
        on_read=tell_account,
        words=words,
        title=title,
        poll=poll,
        host=host,
        token=token,
        allow_hosts=allow_hosts or (),
        **reading,
    )


def _announce(address: str) -> None:
    write(f"{address}\n", None)
    tell("Open that address in a browser. Each decision is saved at once; Ctrl-C stops the desk.")


def register(app: typer.Typer) -> None:
    app.command()(desk)
