"""The report of `calls`. Open calls come first, and nothing is masked."""

from datetime import datetime

from tidings.documents import iso_time
from tidings.facts.call import Call
from tidings.reports import phrases
from tidings.reports.escapes import web_address
from tidings.reports.layout import Cell, Entry, Report, Section, Table, counted
from tidings.reports.times import in_zone, overview
from tidings.text.units import Quote
from tidings.updates.calls import Calls

_CAUTION = (
    "This register holds private details: give it only to those who answer calls. It was made automatically, "
    "and may miss some. A call is open until a later post is seen to close it."
)
_NONE = "No call for help was found. The search is automatic, and may miss some."
_MOST_IDS = 5
_COLUMNS = (
    *("number", "status", "need", "place", "text", "time", "reposted_at", "author", "id", "url", "posts"),
    *("sources", "closed_text", "closed_time", "closed_author", "closed_id", "closed_url"),
)


def layout(register: Calls) -> Report:
    zone, note = register.zone, _CAUTION if register.calls else _NONE
    numbered = list(enumerate(sorted(register.calls, key=lambda call: call.status != "open"), 1))
    count = sum(call.status == "open" for call in register.calls)
    groups = {"Open": numbered[:count], "Resolved": numbered[count:]}
    sections = [Section(name, (), [_entry(*each, zone) for each in groups[name]]) for name in groups]
    documents = overview(counted(register.input.read, "document"), register.volume, zone)
    return Report(
        f"Calls for help: {register.title}" if register.title else "Calls for help",
        [*(section for section in sections if section.entries), note],
        register.signature,
        data=Table("", _COLUMNS, [_row(*each, zone) for each in numbered]),
        subtitles=[f"{count:,} open, {len(numbered) - count:,} resolved · {documents}"],
        template="calls",
        values={"event": register.title, "groups": groups, "zone": zone, "posts": _posts, "words": phrases},
    )


def _entry(number: int, call: Call, zone: str | None) -> Entry:
    headline = " · ".join(filter(None, [call.place or "Place not found", call.need]))
    remarks = []
    if closing := call.closed_by:
        closer = " · ".join(filter(None, [*phrases.credit(closing, zone), web_address(closing.url)]))
        remarks.append(("Closed by", f"“{closing.text}” ({closer})"))
    credit, link = " · ".join(phrases.credit(call, zone, _posts(call))), web_address(call.url)
    return Entry(number, headline=headline, quote=f"“{call.text}”", credit=credit, link=link, remarks=remarks)


def _posts(call: Call) -> str:
    """The other posts that make the same call."""
    others = [id for id in call.sources if id != call.id]
    more = f" and {len(others) - _MOST_IDS:,} more" * (len(others) > _MOST_IDS)
    return f"{len(others) + 1:,} posts (the others: {', '.join(others[:_MOST_IDS])}{more})" * bool(others)


def _row(number: int, call: Call, zone: str | None) -> list[Cell]:
    def local(time: datetime | None) -> str | None:
        return iso_time(time and in_zone(time, zone))

    closing = call.closed_by or Quote("", "")
    return [
        *(number, call.status, call.need, call.place, call.text, local(call.time), local(call.reposted_at)),
        *(call.author, call.id, call.url, len(call.sources), " ".join(call.sources)),
        *(closing.text, local(closing.time or closing.reposted_at), closing.author, closing.id, closing.url),
    ]
