"""The options of every command that serves a web app."""

from typing import Annotated

import typer

Port = Annotated[int, typer.Option(metavar="N", help="0 takes any free port.")]
Host = Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token.")]
Token = Annotated[
    str | None, typer.Option(envvar="TIDINGS_TOKEN", help="Default: a new one, where one is needed.")
]
AllowHosts = Annotated[
    list[str] | None, typer.Option("--allow-host", metavar="NAME", help="Another name of this machine.")
]
