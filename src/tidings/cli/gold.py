"""`tidings gold build`, `audit` and `export`."""

from pathlib import Path
from typing import Annotated

import typer

from tidings.cli.options import Inputs, Reading, with_reading_options
from tidings.cli.output import (
    TABLE_FORMATS,
    Output,
    TableFormat,
    check_output,
    choose_format,
    emit,
    tell,
    tell_account,
)
from tidings.cli.overwrites import check_apart
from tidings.errors import UsageError

CollectionPath = Annotated[Path, typer.Argument(metavar="COLLECTION", help="A collection's folder.")]


def register(app: typer.Typer) -> None:
    gold = typer.Typer(
        help="Build and audit reference summaries.", no_args_is_help=True, rich_markup_mode=None
    )
    for command in (build, audit, export):
        gold.command()(command)
    app.add_typer(gold, name="gold")


@with_reading_options
def build(
    posts: Inputs,
    reading: Reading,
    labels: Annotated[list[Path], typer.Option(help="A file of labels, or a folder of them. Repeatable.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The collection's folder.")],
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="BATCH", help="Leave out a batch or an event. Repeatable.")
    ] = None,
    judgments: Annotated[
        list[Path] | None, typer.Option(help="A file of judgments or sub-events, or a folder. Repeatable.")
    ] = None,
    types: Annotated[
        list[str] | None,
        typer.Option("--type", metavar="NAME", help="A candidate's type, or any. Repeatable. Default: News."),
    ] = None,
    priorities: Annotated[
        list[str] | None,
        typer.Option(
            "--priority", metavar="NAME", help="Its priority, or any. Repeatable. Default: High, Critical."
        ),
    ] = None,
    threshold: Annotated[float, typer.Option(help="The ROUGE-2 F1 at which a post is a repeat.")] = 0.3,
    filtering: Annotated[
        bool, typer.Option("--filter/--no-filter", help="Drop repeats automatically.")
    ] = True,
    rename: Annotated[
        list[str] | None,
        typer.Option(metavar="OLD=NEW", help="Map your own priority or type to ours. Repeatable."),
    ] = None,
    merge_batches: Annotated[bool, typer.Option(help="Take flood2024A and flood2024B as one event.")] = True,
    topics: Annotated[
        Path | None, typer.Option(help="A TREC topics file, for titles and categories.")
    ] = None,
    format: TableFormat = None,
    report: Annotated[Path | None, typer.Option(help="Write the tables to this file.")] = None,
) -> None:
    """Build references from a labelled stream of posts."""
    from tidings.gold import builds

    format = choose_format(format, report, TABLE_FORMATS)
    check_output(report, [*posts, *labels, *(judgments or ()), topics], output)
    check_apart(output, [*posts, *labels, *(judgments or ())])
    if malformed := [pair for pair in rename or () if "=" not in pair]:
        raise UsageError(f"--rename takes OLD=NEW, such as urgent=Critical, not {malformed[0]!r}.")
    built = builds.build(
        posts,
        labels=labels,
        output=output,
        exclude=exclude or (),
        judgments=judgments or (),
        types=types or builds.DEFAULT_TYPES,
        priorities=priorities or builds.DEFAULT_PRIORITIES,
        threshold=threshold if filtering else None,
        rename=dict(pair.rsplit("=", 1) for pair in rename or ()),
        merge_batches=merge_batches,
        topics=topics,
        **reading,
    )
    tell_account(built.account)
    for note in (*built.notes, f"Wrote the collection to {output}."):
        tell(note)
    emit(built, format, report)


def audit(collection: CollectionPath, format: TableFormat = None, output: Output = None) -> None:
    """Check the references for redundancy, coverage, cohesion and readability."""
    from tidings.gold import audits

    format = choose_format(format, output, TABLE_FORMATS)
    check_output(output, collection=collection)
    result = audits.audit(collection)
    for note in result.notes:
        tell(note)
    emit(result, format, output)


def export(
    collection: CollectionPath,
    ids: Annotated[
        Path | None, typer.Option(help="Write ids, labels and stages, with no text, to this .csv or .jsonl.")
    ] = None,
    cohesive: Annotated[
        Path | None, typer.Option(help="Write a collection of the gold posts that are about a sub-event.")
    ] = None,
) -> None:
    """Export ids that can be shared without the posts' text, or the topic-cohesive references."""
    from tidings.gold import exports

    check_output(ids, collection=collection)
    exports.export(collection, ids=ids, cohesive=cohesive)
    tell(f"Wrote {' and '.join(str(path) for path in (ids, cohesive) if path)}.")
