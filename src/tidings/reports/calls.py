"""The register of calls for help, in each format. Open calls come first, and nothing is masked."""

from dataclasses import replace
from typing import Any, TypeVar

from tidings.documents import iso_time
from tidings.facts.call import Call
from tidings.readers.times import time_zone
from tidings.reports import outline as words
from tidings.reports.escapes import for_markdown, one_line
from tidings.reports.formats import spreadsheet
from tidings.reports.formats.terminal import heading, wrap
from tidings.reports.layout import Cell, Report, Table, counted
from tidings.reports.prose import markdown_credit, text_credit
from tidings.reports.time_axis import in_zone
from tidings.text.units import Quote
from tidings.updates.calls import Calls

FORMATS = ("text", "markdown", "html", "notebook", "csv")
CAUTION = (
    "This register holds private details: give it only to those who answer calls. It was made automatically, "
    "and may miss some. A call is open until a later post is seen to close it."
)
_MOST_IDS = 5
_COLUMNS = (
    *("number", "status", "need", "place", "text", "time", "reposted_at", "author", "id", "url", "posts"),
    *("sources", "closed_text", "closed_time", "closed_author", "closed_id", "closed_url"),
)

AnyQuote = TypeVar("AnyQuote", bound=Quote)


def text(register: Calls) -> str:
    blocks = [f"{heading(_title(register), '=')}\n{wrap(_overview(register))}"]
    digits = len(str(len(register.calls)))
    margin = " " * (digits + 2)
    for name, calls in _groups(register):
        entries = []
        for number, call in calls:
            rows = [wrap(_headline(call), f"{number:>{digits}}. "), wrap(f"“{call.text}”", margin)]
            rows.append(wrap(text_credit(call, _posts(call)), f"{margin}— "))
            if closing := call.closed_by:
                rows.append(wrap(f"“{closing.text}” ({text_credit(closing, '')})", f"{margin}Closed by: "))
            entries.append("\n".join(rows))
        blocks.append(heading(name, "-") + "\n" + "\n\n".join(entries))
    return "\n\n".join([*blocks, wrap(_note(register)), one_line(register.signature)]) + "\n"


def markdown(register: Calls) -> str:
    blocks = [f"# {for_markdown(_title(register))}", for_markdown(_overview(register))]
    for name, calls in _groups(register):
        blocks.append(f"## {name}")
        for number, call in calls:
            rows = [f"{number}. **{for_markdown(_headline(call))}**", f"“{for_markdown(call.text)}”"]
            rows.append(markdown_credit(call, _posts(call)))
            if closing := call.closed_by:
                rows.append(f"*Closed by:* “{for_markdown(closing.text)}” {markdown_credit(closing, '')}")
            blocks.append(f"  \n{' ' * (len(str(number)) + 2)}".join(rows))
    return "\n\n".join([*blocks, _note(register), for_markdown(register.signature)]) + "\n"


def html(register: Calls) -> str:
    from tidings.reports.formats.page import page

    return page(_title(register), "calls", **_values(register))


def notebook(register: Calls) -> str:
    from tidings.reports.formats.page import fragment

    return fragment("calls", **_values(register))


def csv(register: Calls) -> str:
    rows = [_row(number, call) for _, calls in _groups(register) for number, call in calls]
    return spreadsheet.csv(Report("", [Table("", _COLUMNS, rows)]))


def _row(number: int, call: Call) -> list[Cell]:
    row: list[Cell] = [number, call.status, call.need, call.place, call.text, iso_time(call.time)]
    row += [iso_time(call.reposted_at), call.author, call.id, call.url, len(call.sources)]
    closing = call.closed_by or Quote("", "")
    closed_at = iso_time(closing.time or closing.reposted_at)
    return [*row, " ".join(call.sources), closing.text, closed_at, closing.author, closing.id, closing.url]


def _values(register: Calls) -> dict[str, Any]:
    return {
        "register": register,
        "overview": _overview(register),
        "groups": _groups(register),
        "note": _note(register),
        "posts": _posts,
        "words": words,
    }


def _groups(register: Calls) -> list[tuple[str, list[tuple[int, Call]]]]:
    """The open calls and the resolved ones, numbered throughout, with times in the register's zone."""
    zone = time_zone(register.zone)

    def local(quote: AnyQuote) -> AnyQuote:
        time, reposted_at = (time and in_zone(time, zone) for time in (quote.time, quote.reposted_at))
        return replace(quote, time=time, reposted_at=reposted_at)

    groups: dict[str, list[tuple[int, Call]]] = {}
    for number, call in enumerate(sorted(register.calls, key=lambda call: call.status != "open"), 1):
        shown = replace(local(call), closed_by=call.closed_by and local(call.closed_by))
        groups.setdefault(words.capitalized(call.status), []).append((number, shown))
    return list(groups.items())


def _title(register: Calls) -> str:
    return f"Calls for help: {register.title}" if register.title else "Calls for help"


def _overview(register: Calls) -> str:
    closed = sum(call.status != "open" for call in register.calls)
    documents = words.overview(counted(register.input.read, "document"), register.volume, register.zone)
    return f"{len(register.calls) - closed:,} open, {closed:,} resolved · {documents}"


def _note(register: Calls) -> str:
    return (
        CAUTION
        if register.calls
        else "No call for help was found. The search is automatic, and may miss some."
    )


def _headline(call: Call) -> str:
    return " · ".join(filter(None, [call.place or "Place not found", call.need]))


def _posts(call: Call) -> str:
    """The other posts that make the same call."""
    others = [id for id in call.sources if id != call.id]
    more = f" and {len(others) - _MOST_IDS:,} more" * (len(others) > _MOST_IDS)
    return f"{len(others) + 1:,} posts (the others: {', '.join(others[:_MOST_IDS])}{more})" * bool(others)
