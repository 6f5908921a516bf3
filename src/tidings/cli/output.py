"""Results to standard output or a file; everything else to standard error."""

import sys
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from tidings.cli.interrupts import raise_on_ctrl_c
from tidings.cli.options import PROSE_FORMATS, TABLE_FORMATS
from tidings.cli.overwrites import check_output
from tidings.errors import UsageError, unknown
from tidings.files import replacing
from tidings.reports.escapes import for_terminal, one_line
from tidings.result import Result

if TYPE_CHECKING:
    from tidings.documents import Account

_EXTENSIONS = {".md": "markdown", ".htm": "html", ".tex": "latex"}
_EXTENSIONS |= {f".{name}": name for name in (*TABLE_FORMATS, "docx")}
_OTHER_PROGRAMS = (".pdf", ".doc", ".odt", ".xls", ".xlsx", ".ods", ".png", ".parquet", ".gz", ".zip")


def show_progress(doing: str, done: int, total: int | None) -> None:
    """What is being done, with a bar where the number of steps is known."""
    bar = f" [{'#' * (20 * done // total):<20}] {done / total:.0%}" if total else " ..."
    show_status(one_line(doing)[:32] + bar)


@lru_cache(maxsize=1)  # so that it is drawn only when it changes
def show_status(line: str) -> None:
    """Overwrite the last line of a terminal. An empty line clears it."""
    if sys.stderr and sys.stderr.isatty():
        print(f"\r{line:<60}\r", end="", file=sys.stderr, flush=True)


def tell(message: str) -> None:
    """Print a line on standard error."""
    show_status("")
    if sys.stderr:  # if it is closed it is None, and `print` would use standard output
        print(for_terminal(message), file=sys.stderr)


def tell_account(account: "Account") -> None:
    """Say what was read and what was left out."""
    for note in account.notes:
        tell(note)
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in account.reasons.items())
    skipped = f"; skipped {account.skipped:,} ({reasons})" if reasons else ""
    tell(f"Read {account.read:,} document{'s' * (account.read != 1)}{skipped}.")


def choose_format(
    format: str | None, output: Path | None, formats: tuple[str, ...] = PROSE_FORMATS, *inputs: object
) -> str:
    """Before the work: check the output, and give the format asked for or implied by its extension."""
    check_output(output, inputs)
    suffix = output.suffix.lower() if output else ""
    if not format and suffix in _OTHER_PROGRAMS:
        remedy = f"Name another, or give --format: {', '.join(formats)}."
        raise UsageError(f"Cannot write a {suffix} file. {remedy}")
    chosen = format.lower() if format else _EXTENSIONS.get(suffix, "text")
    if chosen not in formats:
        raise unknown("format", chosen, formats)
    if chosen == "docx" and str(output or "-") == "-":
        raise UsageError("A Word file cannot go to standard output. Add -o brief.docx.")
    return chosen


def write(content: str | bytes | Iterable[str], output: Path | None) -> None:
    """Write to the file, or else to standard output, with text as UTF-8. All has arrived on return."""
    parts = [content] if isinstance(content, str | bytes) else content
    blocks = (part if isinstance(part, bytes) else part.encode("utf-8", "replace") for part in parts)
    show_status("")
    raise_on_ctrl_c()
    if output and str(output) != "-":
        with replacing(output) as scratch, scratch.open("wb") as file:
            file.writelines(blocks)
        return
    try:
        sys.stdout.buffer.writelines(blocks)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise  # typer then exits quietly
    except OSError as error:
        raise UsageError(f"Cannot write to standard output: {error.strerror}.") from error


def emit(result: Result, format: str, output: Path | None, unmasked: bool = False) -> None:
    """Write a result in the format that `choose_format` gave."""
    write(result.to_docx(unmasked) if format == "docx" else result.render(format, unmasked), output)


def announce(address: str) -> None:
    """Print the address of a web app that is ready."""
    write(f"{address}\n", None)
    tell("Open that address in a browser. Your work is saved as you go; Ctrl-C stops the app.")
