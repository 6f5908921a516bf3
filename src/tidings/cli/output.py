"""Results to standard output or a file; everything else to standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tidings import progress
from tidings.cli.overwrites import check_output as check_output
from tidings.errors import UsageError, unknown
from tidings.files import replacing, write_text
from tidings.reports.escapes import for_terminal

if TYPE_CHECKING:
    from rich.progress import Progress

    from tidings.documents import Account
    from tidings.result import Result

PROSE_FORMATS = ("text", "markdown", "json", "html")
BRIEF_FORMATS = (*PROSE_FORMATS, "docx")
TABLE_FORMATS = (*PROSE_FORMATS, "csv", "latex")
_EXTENSIONS = {".md": "markdown", ".htm": "html", ".tex": "latex"} | {
    f".{name}": name for name in (*TABLE_FORMATS, "docx")
}
_OTHER_PROGRAMS = {
    ".pdf",
    ".doc",
    ".odt",
    ".xls",
    ".xlsx",
    ".ods",
    ".png",
    ".parquet",
    ".gz",
    ".zip",
}

Format = Annotated[str | None, typer.Option("--format", help="text, markdown, json or html.")]
BriefFormat = Annotated[str | None, typer.Option("--format", help="text, markdown, json, html or docx.")]
TableFormat = Annotated[
    str | None, typer.Option("--format", help="text, markdown, json, html, csv or latex.")
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="Write to this file. Its extension implies the format.")
]
Language = Annotated[
    list[str] | None,
    typer.Option(metavar="CODE", help="Prefer lines in this language, such as en. Repeatable."),
]
Title = Annotated[
    str | None, typer.Option(metavar="TEXT", help="The event's name. Default: words from the input.")
]
Unmasked = Annotated[
    bool, typer.Option("--unmasked", help="Show private phone numbers, addresses and callers' names.")
]


class _Bar:
    """One progress bar on standard error, which clears itself before anything is printed."""

    shown: "Progress | None" = None

    def __call__(self, doing: str, done: int, total: int | None) -> None:
        if self.shown is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

            columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
            console = Console(stderr=True)
            self.shown = Progress(*columns, console=console, transient=True, redirect_stdout=False)
            self.shown.start()
        doing = for_terminal(doing)
        if not self.shown.tasks or self.shown.tasks[0].description != doing:
            for task in self.shown.task_ids:
                self.shown.remove_task(task)
            self.shown.add_task(doing, total=total)
        self.shown.update(self.shown.task_ids[0], completed=done)

    def clear(self) -> None:
        if self.shown:
            self.shown.stop()
            self.shown = None


_bar = _Bar()
clear_progress = _bar.clear


@contextmanager
def showing_progress() -> Iterator[None]:
    token = progress.listener.set(_bar if sys.stderr and sys.stderr.isatty() else None)
    try:
        yield
    finally:
        _bar.clear()
        progress.listener.reset(token)


def tell(message: str) -> None:
    """Print a line on standard error."""
    _bar.clear()
    if sys.stderr:  # closed, it is None, and `print` would use standard output
        print(for_terminal(message), file=sys.stderr)


def tell_account(account: "Account") -> None:
    """Say what was read and what was left out."""
    for note in account.notes:
        tell(note)
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in account.reasons.items())
    skipped = f"; skipped {account.skipped:,} ({reasons})" if reasons else ""
    tell(f"Read {account.read:,} document{'s' * (account.read != 1)}{skipped}.")


def choose_format(format: str | None, output: Path | None, formats: tuple[str, ...] = PROSE_FORMATS) -> str:
    """The format asked for, or the one that the file's extension implies. Call it before the work."""
    check_output(output)
    chosen = format.lower() if format else _EXTENSIONS.get(output.suffix.lower() if output else "", "text")
    if not format and output and output.suffix.lower() in _OTHER_PROGRAMS:
        raise UsageError(
            f"Cannot write a {output.suffix} file. Name another, or give --format: {', '.join(formats)}."
        )
    if chosen not in formats:
        raise unknown("format", chosen, formats)
    if chosen == "docx" and str(output or "-") == "-":
        raise UsageError("A Word file cannot go to standard output. Add -o brief.docx.")
    return chosen


def write(text: str, output: Path | None) -> None:
    """Write UTF-8 to the file, or else to standard output. It has arrived when this returns."""
    _bar.clear()
    if output and str(output) != "-":
        write_text(output, text)
        return
    try:
        sys.stdout.buffer.write(text.encode("utf-8", "replace"))
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"Cannot write to standard output: {error.strerror}.") from error


def emit(result: "Result", format: str, output: Path | None, unmasked: bool = False) -> None:
    if format == "docx" and output:
        _bar.clear()
        with replacing(output) as scratch:
            scratch.write_bytes(result.to_docx(unmasked))
    else:
        write(result.render(format, unmasked), output)
