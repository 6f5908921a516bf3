"""The options that `score`, `compare` and `meta` share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from tidings.cli.functions import spec_or_function

Metrics = Annotated[
    list[str] | None,
    typer.Option(
        "--metric", metavar="SPEC", help="Such as rouge-2, content, support or my.py:function. Repeatable."
    ),
]
Stemmer = Annotated[
    str | None, typer.Option(metavar="LANGUAGE", help="Stem this language, such as german or de.")
]
Tokens = Annotated[
    str | None,
    typer.Option(help="unicode (default); ascii, as ROUGE-1.5.5; whitespace, as written; or my.py:function."),
]
Sources = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The documents that were summarized, for support.")
]
ReferenceColumns = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="A table's column of references. Repeatable.")
]
SourceColumn = Annotated[str | None, typer.Option(metavar="NAME", help="A table's column of sources.")]
IdColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="The column that pairs the rows; none, to pair by order.")
]
Lists = Annotated[
    str | None, typer.Option(help="What a list in a reference cell is: references, or the sentences of one.")
]
SkipEmpty = Annotated[
    bool, typer.Option("--skip-empty", help="Leave out and count the rows with no reference.")
]


def tokens_or_function(given: str | None) -> str | Callable[..., Any]:
    found = spec_or_function(given or "unicode")
    return found.lower() if isinstance(found, str) else found
