"""`tidings annotate`."""

from pathlib import Path
from typing import Annotated

import typer

from tidings.cli.options import AllowHosts, Host, Port, Token
from tidings.cli.output import (
    TABLE_FORMATS,
    Output,
    TableFormat,
    check_output,
    choose_format,
    emit,
    tell,
    write,
)
from tidings.cli.overwrites import check_apart
from tidings.errors import UsageError


def annotate(
    collection: Annotated[
        Path, typer.Argument(metavar="COLLECTION", help="A folder that `gold build` made.")
    ],
    port: Port = 8765,
    host: Host = "127.0.0.1",
    token: Token = None,
    allow_hosts: AllowHosts = None,
    imports: Annotated[
        list[Path] | None,
        typer.Option(
            "--import", "--merge", metavar="PATH", help="Add judgments, sub-events or another copy's work."
        ),
    ] = None,
    preview: Annotated[
        bool, typer.Option("--preview", help="Only say what the import would change.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Import answers that are older than the stored ones too.")
    ] = False,
    rename: Annotated[
        str | None, typer.Option(metavar="OLD=NEW", help="Rename an annotator, or merge one into another.")
    ] = None,
    remove: Annotated[
        str | None, typer.Option(metavar="NAME", help="Withdraw an annotator's answers.")
    ] = None,
    undo: Annotated[
        bool, typer.Option("--undo", help="Take back the last import, renaming or removal.")
    ] = False,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the judgments as .csv or .json.")
    ] = None,
    history: Annotated[bool, typer.Option("--history", help="Export replaced judgments too.")] = False,
    export_paper: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Write the settled judgments as the tweet paper's files."),
    ] = None,
    agreement: Annotated[bool, typer.Option("--agreement", help="Report kappa and alpha.")] = False,
    annotator: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Whose rows to export, or whose the unnamed imported rows are."),
    ] = None,
    event: Annotated[
        str | None,
        typer.Option(metavar="ID", help="The one event to report, or that of imported rows with none."),
    ] = None,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How to read a date like 03/04/2025.")
    ] = None,
    format: TableFormat = None,
    output: Output = None,
) -> None:
    """Judge redundancy and coverage in the browser.

    With --import, --rename, --remove, --undo, --export, --export-paper or --agreement, do that instead.
    """
    from tidings import annotate as library

    jobs: dict[str, object] = {"--import": imports, "--rename": rename, "--remove": remove, "--undo": undo}
    jobs |= {"--export": export, "--export-paper": export_paper, "--agreement": agreement}
    if len(given := [name for name, value in jobs.items() if value]) > 1:
        raise UsageError(f"Give {' and '.join(given)} one at a time.")
    if (preview or overwrite) and not imports:
        raise UsageError("--preview and --overwrite go with --import.")
    check_output(export or output, imports or (), collection)
    if export_paper:
        check_apart(export_paper, [collection / "events"])
    if imports:
        chosen = choose_format(format, output)
        imported = library.import_judgments(
            collection,
            imports,
            annotator=annotator,
            event=event,
            day_first=day_first,
            overwrite=overwrite,
            preview=preview,
        )
        emit(imported, chosen, output)
    elif rename:
        old, equals, new = rename.partition("=")
        if not equals:
            raise UsageError(f"--rename takes OLD=NEW, such as 'Ann (1)=Ann', not {rename!r}.")
        library.rename_annotator(collection, old, new)
        tell(f"{old}'s answers are now {new}'s. --undo takes this back.")
    elif remove:
        library.remove_annotator(collection, remove)
        tell(f"{remove}'s answers no longer count. --undo takes this back.")
    elif undo:
        tell(library.undo(collection))
    elif export:
        chosen = choose_format(format or export.suffix[1:] or "csv", export, ("csv", "json"))
        exported = library.export_judgments(collection, annotator=annotator, event=event, history=history)
        emit(exported, chosen, export)
        tell(f"Rows exported: {len(exported.rows):,}.")
    elif export_paper:
        write(
            "".join(
                f"{path}\n" for path in library.export_paper_files(collection, export_paper, event=event)
            ),
            None,
        )
    elif agreement:
        chosen = choose_format(format, output, TABLE_FORMATS)
        emit(library.agreement(collection, event=event), chosen, output)
    elif annotator or event or history or format or output:
        raise UsageError(
            "That option goes with --import, --export or --agreement. The app asks for your name."
        )
    else:
        library(collection, port, host=host, token=token, allow_hosts=allow_hosts or (), ready=_announce)


def _announce(address: str) -> None:
    write(f"{address}\n", None)
    tell("Open that address in a browser. Each judgment is saved at once; Ctrl-C stops the app.")


def register(app: typer.Typer) -> None:
    app.command()(annotate)
