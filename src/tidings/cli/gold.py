"""The commands that make and use a labelled collection: `gold`, `annotate` and `train`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import tidings
from tidings.cli import options
from tidings.cli.options import TABLE_FORMATS, Output, TableFormat, text_option
from tidings.cli.output import announce, choose_format, emit, tell, tell_account, write
from tidings.cli.overwrites import check_apart, check_output
from tidings.errors import UsageError

CollectionPath = Annotated[Path, Argument(metavar="COLLECTION", help="A collection's folder.")]
Names = list[str] | None

_TYPE = Option("--type", metavar="NAME", help="A candidate's type, or any. Repeatable. Default: News.")
_PRIORITY = Option("--priority", metavar="NAME", help="The same, for its priority. Default: High, Critical.")
_IMPORT = Option("--import", "--merge", metavar="PATH", help="Add judgments, sub-events or a copy's work.")


@options.with_reading_options
def build(
    posts: options.Inputs,
    reading: options.Reading,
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
    built = tidings.gold.build(
        posts,
        labels,
        output,
        exclude=exclude or (),
        judgments=judgments or (),
        types=types,
        priorities=priorities,
        threshold=threshold if filter else None,
        rename=dict(map(_old_and_new, rename or ())),
        merge_batches=merge_batches,
        topics=topics,
        **reading,
    )
    tell_account(built.account)
    for note in (*built.notes, f"Wrote the collection to {output}."):
        tell(note)
    emit(built, format, report)


def _old_and_new(pair: str) -> tuple[str, str]:
    old, equals, new = pair.rpartition("=")
    if not equals:
        raise UsageError(f"--rename takes OLD=NEW, such as urgent=Critical or Anne=Ann, not {pair!r}.")
    return old, new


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


def annotate(
    collection: CollectionPath,
    port: options.Port = 8765,
    host: options.Host = "127.0.0.1",
    token: options.Token = None,
    allow_hosts: options.AllowHosts = None,
    imports: Annotated[list[Path] | None, _IMPORT] = None,
    preview: Annotated[bool, Option("--preview", help="Only say what the import would change.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Let older answers replace stored ones.")] = False,
    rename: Annotated[str | None, text_option("OLD=NEW", "Rename an annotator, or merge two.")] = None,
    remove: Annotated[str | None, text_option("NAME", "Withdraw an annotator's answers.")] = None,
    undo: Annotated[bool, Option("--undo", help="Take back the last import, renaming or removal.")] = False,
    export: Annotated[Path | None, text_option("FILE", "Write the judgments as .csv or .json.")] = None,
    history: Annotated[bool, Option("--history", help="Export replaced judgments too.")] = False,
    export_paper: Annotated[Path | None, text_option("FOLDER", "Write the tweet paper's four files.")] = None,
    agreement: Annotated[bool, Option("--agreement", help="Report kappa and alpha.")] = False,
    annotator: Annotated[str | None, text_option("NAME", "Whose rows to export, or to import.")] = None,
    event: Annotated[str | None, text_option("ID", "The one event to report, or to import into.")] = None,
    day_first: Annotated[bool | None, options.DAY_FIRST] = None,
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """Judge redundancy and coverage in the browser.

    With --import, --rename, --remove, --undo, --export, --export-paper or --agreement, do that instead.
    """
    jobs: dict[str, object] = {"--import": imports, "--rename": rename, "--remove": remove, "--undo": undo}
    jobs |= {"--export": export, "--export-paper": export_paper, "--agreement": agreement}
    if len(given := [name for name, value in jobs.items() if value]) > 1:
        raise UsageError(f"Give {' and '.join(given)} one at a time.")
    if (preview or overwrite) and not imports:
        raise UsageError("--preview and --overwrite go with --import.")
    check_output(export or output, imports or (), collection)
    library = tidings.annotate
    if imports:
        format = choose_format(format, output)
        how: dict[str, Any] = {"day_first": day_first, "overwrite": overwrite, "preview": preview}
        imported = library.import_judgments(collection, imports, annotator=annotator, event=event, **how)
        emit(imported, format, output)
    elif rename:
        old, new = _old_and_new(rename)
        library.rename_annotator(collection, old, new)
        tell(f"{old}'s answers are now {new}'s. --undo takes this back.")
    elif remove:
        library.remove_annotator(collection, remove)
        tell(f"{remove}'s answers no longer count. --undo takes this back.")
    elif undo:
        tell(library.undo(collection))
    elif export:
        format = choose_format(format or export.suffix[1:] or "csv", export, ("csv", "json"))
        exported = library.export_judgments(collection, annotator=annotator, event=event, history=history)
        emit(exported, format, export)
        tell(f"Rows exported: {len(exported.rows):,}.")
    elif export_paper:
        check_apart(export_paper, [collection / "events"])
        for path in library.export_paper_files(collection, export_paper, event=event):
            write(f"{path}\n", None)
    elif agreement:
        format = choose_format(format, output, TABLE_FORMATS)
        emit(library.agreement(collection, event=event), format, output)
    elif annotator or event or history or format or output:
        raise UsageError("That option goes with --import, --export or --agreement. The app asks your name.")
    else:
        library(collection, port, host=host, token=token, allow_hosts=allow_hosts or (), ready=announce)


def train(
    collection: Annotated[Path, Argument(help="A collection with labels, from `gold build`.")],
    model: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="Where to write the model.")],
    format: TableFormat = None,
) -> None:
    """Fit the salience model on your own labels, and report how well it does."""
    check_output(model, collection=collection)
    chosen = choose_format(format, None, TABLE_FORMATS)
    emit(tidings.train(collection, model), chosen, None)
