"""`tidings annotate`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option, Typer

import tidings
from tidings.cli.gold import CollectionPath
from tidings.cli.options import AllowHosts, Host, Port, Token, text_option
from tidings.cli.output import TABLE_FORMATS, Output, TableFormat, choose_format, emit, tell, write
from tidings.cli.overwrites import check_apart, check_output
from tidings.errors import UsageError

_IMPORT = Option("--import", "--merge", metavar="PATH", help="Add judgments, sub-events or a copy's work.")
_DAY_FIRST = Option("--day-first/--month-first", help="How to read a date like 03/04/2025.")


def annotate(
    collection: CollectionPath,
    port: Port = 8765,
    host: Host = "127.0.0.1",
    token: Token = None,
    allow_hosts: AllowHosts = None,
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
    day_first: Annotated[bool | None, _DAY_FIRST] = None,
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
        options: dict[str, Any] = {"day_first": day_first, "overwrite": overwrite, "preview": preview}
        imported = library.import_judgments(collection, imports, annotator=annotator, event=event, **options)
        emit(imported, format, output)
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
        library(collection, port, host=host, token=token, allow_hosts=allow_hosts or (), ready=_announce)


def _announce(address: str) -> None:
    write(f"{address}\n", None)
    tell("Open that address in a browser. Each judgment is saved at once; Ctrl-C stops the app.")


def register(app: Typer) -> None:
    app.command()(annotate)
