"""The options that `score`, `compare` and `meta` share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from tidings.cli.functions import spec_or_function
from tidings.cli.options import text_option

_METRIC = "Such as rouge-2, content, support or my.py:function. Repeatable."
_TOKENS = "unicode (default); ascii, as ROUGE-1.5.5; whitespace, as written; or my.py:function."
_LISTS = "What a list in a reference cell is: references, or the sentences of one."

Metrics = Annotated[list[str] | None, typer.Option("--metric", metavar="SPEC", help=_METRIC)]
Stemmer = Annotated[str | None, text_option("LANGUAGE", "Stem this language, such as german or de.")]
Tokens = Annotated[str | None, typer.Option(help=_TOKENS)]
Sources = Annotated[Path | None, text_option("FILE", "The documents that were summarized, for support.")]
ReferenceColumns = Annotated[list[str] | None, text_option("NAME", "A column of references. Repeatable.")]
SourceColumn = Annotated[str | None, text_option("NAME", "A table's column of sources.")]
IdColumn = Annotated[str | None, text_option("NAME", "The column that pairs the rows; none pairs by order.")]
Lists = Annotated[str | None, typer.Option(help=_LISTS)]
SkipEmpty = Annotated[bool, typer.Option("--skip-empty", help="Leave out and count rows with no reference.")]


def tokens_or_function(given: str | None) -> str | Callable[..., Any]:
    found = spec_or_function(given or "unicode")
    return found.lower() if isinstance(found, str) else found
