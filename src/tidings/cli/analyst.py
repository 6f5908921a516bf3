"""The analyst's commands: `tidings summarize`, `update`, `timeline`, `calls`, `desk` and `read`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import tidings
from tidings.cli import options
from tidings.cli.options import Inputs, Output, Reading, text_option, with_reading_options
from tidings.cli.output import announce, choose_format, emit, tell_account, write
from tidings.cli.overwrites import check_output

_FORMATS = (*options.PROSE_FORMATS, "docx")
_CATEGORY_HELP = "Cover the aspects of a disaster, attack, health, resources or trial."

Words = Annotated[int, typer.Option(metavar="N", help="The most words that the lines may have.")]
Method = Annotated[str, text_option("SPEC", 'Such as lexrank or "manifold(alpha=0.6)"; see docs/methods.md.')]
Query = Annotated[str | None, text_option("TEXT", "What the lines should be about.")]
Explain = Annotated[bool, typer.Option("--explain", help="Say why each line was chosen.")]
Language = Annotated[list[str] | None, text_option("CODE", "Prefer lines in this language. Repeatable.")]
Title = Annotated[str | None, text_option("TEXT", "The event's name. Default: words from the input.")]
Unmasked = Annotated[bool, typer.Option("--unmasked", help="Show private numbers, addresses and names.")]
Format = Annotated[str | None, typer.Option(help="text, markdown, json, html or docx.")]


@with_reading_options
def summarize(
    inputs: Inputs,
    reading: Reading,
    words: Words = 250,
    method: Method = "brief",
    query: Query = None,
    category: Annotated[str | None, text_option("NAME", _CATEGORY_HELP)] = None,
    after: Annotated[list[Path] | None, text_option("OLD", "What was already read. Repeatable.")] = None,
    explain: Explain = False,
    figures: Annotated[bool, typer.Option("--figures", help="Add the figures to a classic method.")] = False,
    scheduler: Annotated[str | None, text_option("ADDRESS", "Read the files on this Dask cluster.")] = None,
    language: Language = None,
    title: Title = None,
    unmasked: Unmasked = False,
    format: Format = None,
    output: Output = None,
) -> None:
    """Make a short brief of sourced quotes from posts or articles."""
    format = choose_format(format, output, _FORMATS, *inputs, *(after or ()), method, category)
    settings = {"title": title, "languages": language or (), "figures": figures, **reading}
    brief = tidings.summarize(inputs, words, method, query, category, after, explain, scheduler, **settings)
    tell_account(brief.input)
    emit(brief, format, output, unmasked)


@with_reading_options
def update(
    inputs: Inputs,
    reading: Reading,
    state: Annotated[Path, text_option("FILE", "Remembers what was read. The first call makes it.")],
    words: Words = 250,
    method: Method = "brief",
    query: Query = None,
    explain: Explain = False,
    more: Annotated[bool, typer.Option("--more", help="Also choose among what was left out before.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Write nothing when there is nothing new.")] = False,
    language: Language = None,
    title: Title = None,
    unmasked: Unmasked = False,
    format: Format = None,
    output: Output = None,
) -> None:
    """Only what is new or changed since the last call with this state file."""
    chosen = choose_format(format, output, _FORMATS, *inputs, state, method)

    def deliver(news: Any) -> None:
        if news.has_news or news.alerts or news.too_long or not quiet:
            tell_account(news.input)
            emit(news, chosen, output, unmasked)

    settings = {"title": title, "languages": language or (), **reading}
    tidings.update(inputs, state, words, method, query, explain, more, deliver, **settings)


@with_reading_options
def timeline(
    inputs: Inputs,
    reading: Reading,
    every: Annotated[str, text_option("LENGTH", "The period: 30m, 6h, 1d, 1w, 1mo.")] = "1d",
    words: Annotated[int, typer.Option(metavar="N", help="The most words for each period.")] = 100,
    method: Method = "brief",
    query: Query = None,
    explain: Explain = False,
    language: Language = None,
    title: Title = None,
    unmasked: Unmasked = False,
    format: Format = None,
    output: Output = None,
) -> None:
    """One short update for each period that has news."""
    format = choose_format(format, output, _FORMATS, *inputs, method)
    documents = tidings.read(inputs, **reading)
    tell_account(documents.account)  # first, since it says which column gave the times, if any did
    settings = {"title": title, "languages": language or (), **reading}
    periods = tidings.timeline(documents, every, words, method, query, explain, **settings)
    emit(periods, format, output, unmasked)


@with_reading_options
def calls(
    inputs: Inputs,
    reading: Reading,
    title: Title = None,
    format: Annotated[str | None, typer.Option(help="text, markdown, json, html or csv.")] = None,
    output: Output = None,
) -> None:
    """Every call for help, once each, open or resolved. Nothing is masked."""
    format = choose_format(format, output, (*options.PROSE_FORMATS, "csv"), *inputs)
    found = tidings.calls(inputs, title, **reading)
    tell_account(found.input)
    emit(found, format, output)


@with_reading_options
def desk(
    reading: Reading,
    state: Annotated[Path, text_option("FILE", "Keeps the posts and decisions. `update` can share it.")],
    inputs: Annotated[list[Any] | None, options.INPUTS] = None,
    words: Words = 250,
    title: Title = None,
    poll: Annotated[int, typer.Option(metavar="SECONDS", min=5, help="Between visits to each address.")] = 60,
    port: options.Port = 8766,
    host: options.Host = "127.0.0.1",
    token: options.Token = None,
    allow_hosts: options.AllowHosts = None,
) -> None:
    """Follow an event in the browser: check each line, decide, and send the brief."""
    settings: dict[str, Any] = {"words": words, "title": title, "poll": poll, **reading}
    settings |= {"host": host, "token": token, "allow_hosts": allow_hosts or ()}
    tidings.desk(inputs, state, port, ready=announce, on_read=tell_account, **settings)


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
        raise tidings.UsageError(f"`read` writes JSON lines. Name the file {output.with_suffix('.jsonl')}.")
    documents = tidings.read(inputs, **reading)
    tell_account(documents.account)
    write(json_lines(documents), output)
