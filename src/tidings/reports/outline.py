"""What a brief or a timeline says, before it has a format. Every string here is plain text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby

from tidings.documents import IS_REPOST
from tidings.facts.figure import Claim, Figure
from tidings.reports.layout import counted
from tidings.reports.time_axis import TimeAxis, has_clock, spell_span, spell_time
from tidings.summarizers.brief import Line
from tidings.text.units import Quote

Volume = Sequence[tuple[datetime, int]]

_MOST_VALUES = 3
_MOST_REPLACED = 2


@dataclass(frozen=True)
class Part:
    """Figures and numbered lines under one heading: a brief's section, or a timeline's period."""

    heading: str
    lines: Sequence[tuple[int, Line]]
    figures: Sequence[Figure] = ()
    remark: str = ""
    time: datetime | None = None  # of a period, which the chart then marks instead of its lines


@dataclass(frozen=True)
class Outline:
    title: str
    overview: str
    figures: Sequence[Figure]
    parts: Sequence[Part]
    notes: Sequence[str]
    signature: str
    volume: Volume

    def number_of(self, quote: Quote) -> int | None:
        """The line that is this quote, if one is."""
        lines = (numbered for part in self.parts for numbered in part.lines)
        return next((at for at, line in lines if (line.id, line.text) == (quote.id, quote.text)), None)


def sections(lines: Iterable[Line]) -> list[Part]:
    """Each run of lines in one section. Lines in none go under `Summary`."""
    runs = groupby(enumerate(replacing_once(lines), 1), key=lambda numbered: numbered[1].section or "summary")
    return [Part(capitalized(section), list(run)) for section, run in runs]


def replacing_once(lines: Iterable[Line]) -> Iterator[Line]:
    """Where several lines replace one statement, only the first quotes it."""
    quoted: set[Quote] = set()
    for line in lines:
        replaces = tuple(quote for quote in line.replaces[:_MOST_REPLACED] if quote not in quoted)
        quoted.update(replaces)
        yield replace(line, replaces=replaces)


def overview(documents: str, volume: Volume, *more: str | None) -> str:
    """The line under the title: how many documents, and from when."""
    if volume:
        axis = TimeAxis.over_bulk(volume)
        mostly = "mostly " * (axis != TimeAxis(volume[0][0], volume[-1][0]))
        documents += f", {mostly}{spell_span(axis.start, axis.end)}"
    return " · ".join(filter(None, [documents, *more]))


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def when(time: datetime | None) -> str:
    """A time in UTC. Midnight sharp is how a bare date is stored, so it shows as one."""
    return spell_time(time, clock=has_clock(time)) + " UTC" * has_clock(time) if time else ""


def credit(quote: Quote, *more: str) -> list[str]:
    """Who said it and when, and its id unless its link holds that."""
    title = quote.title if isinstance(quote, Line) else None
    linked = quote.url and len(quote.id) > 3 and quote.id in quote.url
    return list(
        filter(None, [quote.author, title, when(quote.time), *more, "" if linked else f"id {quote.id}"])
    )


def support(said: Line | Claim) -> str:
    """How many say it; empty where only the quoted source does."""
    if len(said.sources) < 2:
        return ""
    if isinstance(said, Claim):
        return counted(len(said.sources), "independent source")
    reposts = said.documents.select(IS_REPOST.sum()).item() if said.documents.height else 0
    return f"{len(said.sources):,} sources" + f" ({counted(reposts, 'repost')})" * bool(reposts)


def line_remarks(line: Line) -> list[tuple[str, str]]:
    """What else there is to say of a line, as labels and texts."""
    remarks = [("Replaces", f"“{quote.text}” ({', '.join(credit(quote))})") for quote in line.replaces]
    remarks += [("Covers", ", ".join(line.aspects)), ("Why", line.why or "")]
    return [(label, text) for label, text in remarks if text]


def figure_name(figure: Figure) -> str:
    return capitalized(figure.name.replace("_", " ")) + (f" ({figure.scope})" if figure.scope else "")


def amount(value: float, unit: str = "") -> str:
    return f"{value:,.12g}{unit if unit == '%' else ' ' + unit}".rstrip()


def figure_value(figure: Figure) -> str:
    return f"{figure.qualifier} {amount(figure.value, figure.unit)}".strip()


def figure_history(figure: Figure) -> list[str]:
    """Its last few earlier values, and those that are still disputed."""
    earlier = [amount(claim.value) for claim in figure.earlier]
    earlier = ["…"] * (len(earlier) > _MOST_VALUES) + earlier[-_MOST_VALUES:]
    rivals = [amount(claim.value) for claim in figure.conflicts[:_MOST_VALUES]]
    phrases = ("earlier", " → ".join(earlier)), ("also reported", " or ".join(rivals))
    return [f"{label} {values}" for label, values in phrases if values]


def withdrawal(figure: Figure) -> str:
    return f"{figure_name(figure)}: {figure_value(figure)} is no longer well supported, nor is another value."
