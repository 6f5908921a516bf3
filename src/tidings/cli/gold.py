"""`tidings gold build`, `audit` and `export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import tidings
from tidings.cli.options import Inputs, Reading, text_option, with_reading_options
from tidings.cli.output import TABLE_FORMATS, Output, TableFormat, choose_format, emit, tell, tell_account
from tidings.cli.overwrites import check_apart, check_output
from tidings.errors import UsageError

CollectionPath = Annotated[Path, Argument(metavar="COLLECTION", help="A collection's folder.")]
Names = list[str] | None

_TYPE = Option("--type", metavar="NAME", help="A candidate's type, or any. Repeatable. Default: News.")
_PRIORITY = Option("--priority", metavar="NAME", help="The same, for its priority. Default: High, Critical.")


def register(app: Typer) -> None:
    gold = Typer(help="Build and audit reference summaries.", no_args_is_help=True, rich_markup_mode=None)
    for command in (build, audit, export):
        gold.command()(command)
    app.add_typer(gold, name="gold")


@with_reading_options
def build(
    posts: Inputs,
    reading: Reading,
    labels: Annotated[list[Path], Option(help="A file of labels, or a folder of them. Repeatable.")],
    output: Annotated[Path, Option("--output", "-o", help="The collection's folder.")],
    exclude: Annotated[Names, text_option("BATCH", "Leave out a batch or an event. Repeatable.")] = None,
    judgments: Annotated[list[Path] | None, Option(help="Judgments or sub-events. Repeatable.")] = None,
    types: Annotated[Names, _TYPE] = None,
    priorities: Annotated[Names, _PRIORITY] = None,
    threshold: Annotated[float, Option(help="The ROUGE-2 F1 at which a post is a repeat.")] = 0.3,
    filter: Annotated[bool, Option(help="Drop repeats automatically.")] = True,
    rename: Annotated[Names, text_option("OLD=NEW", "Map your priority or type to ours. Repeatable.")] = None,
    merge_batches: Annotated[bool, Option(help="Take flood2024A and flood2024B as one event.")] = True,
    topics: Annotated[Path | None, Option(help="A TREC topics file, for titles and categories.")] = None,
    format: TableFormat = None,
    report: Annotated[Path | None, Option(help="Write the tables to this file.")] = None,
) -> None:
    """Build references from a labelled stream of posts."""
    format, inputs = choose_format(format, report, TABLE_FORMATS), [*posts, *labels, *(judgments or ())]
    check_output(report, [*inputs, topics], output)
    check_apart(output, inputs)
    if malformed := [pair for pair in rename or () if "=" not in pair]:
        raise UsageError(f"--rename takes OLD=NEW, such as urgent=Critical, not {malformed[0]!r}.")
    built = tidings.gold.build(
        posts,
        labels,
        output,
        exclude=exclude or (),
        judgments=judgments or (),
        types=types,
        priorities=priorities,
        threshold=threshold if filter else None,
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
    format = choose_format(format, output, TABLE_FORMATS)
    check_output(output, collection=collection)
    result = tidings.gold.audit(collection)
    for note in result.notes:
        tell(note)
    emit(result, format, output)


def export(
    collection: CollectionPath,
    ids: Annotated[Path | None, Option(help="A .csv or .jsonl for ids, labels and stages.")] = None,
    cohesive: Annotated[Path | None, Option(help="A collection for the posts about a sub-event.")] = None,
) -> None:
    """Export ids that can be shared without the posts' text, or the topic-cohesive references."""
    check_output(ids, collection=collection)
    tidings.gold.export(collection, ids=ids, cohesive=cohesive)
    tell(f"Wrote {' and '.join(str(path) for path in (ids, cohesive) if path)}.")
