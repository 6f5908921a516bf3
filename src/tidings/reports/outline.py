"""What a brief or a timeline says, before it has a format. Every string here is plain text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import groupby

from tidings.documents import IS_REPOST
from tidings.facts.figure import Claim, Figure
from tidings.readers.times import time_zone
from tidings.reports.layout import counted
from tidings.reports.phrases import amount as amount
from tidings.reports.phrases import capitalized as capitalized
from tidings.reports.phrases import figure_history as figure_history
from tidings.reports.phrases import figure_name as figure_name
from tidings.reports.phrases import figure_value as figure_value
from tidings.reports.phrases import withdrawal as withdrawal
from tidings.reports.sources import Source
from tidings.reports.time_axis import TimeAxis, has_clock, in_zone, spell_span, spell_time, zone_name
from tidings.summarizers.brief import Comment, Line
from tidings.text.units import Quote

Volume = Sequence[tuple[datetime, int]]

CAUTION = "Every line is its source's own words, chosen automatically. Nothing here has been verified."
_EDITED = "Every line is its source's own words. Only what is marked as verified has been checked."
_SHORT = 160  # characters
_STATUSES = {"single-source": "single source", "old": "may be out of date"}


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
    kind: str  # such as "Brief"
    event: str | None
    query: str | None
    documents: str  # how many were read
    figures: Sequence[Figure]
    parts: Sequence[Part]
    notes: Sequence[str]
    signature: str
    volume: Volume
    zone: str | None
    sources: dict[int, list[Source]] = field(default_factory=dict)  # by the number of their line
    comments: Sequence[Comment] = ()
    is_edited: bool = False  # an analyst's decisions shaped it
    is_masked: bool = False  # something in it is hidden

    @property
    def title(self) -> str:
        return f"{self.kind}: {self.event}" if self.event else self.kind

    @property
    def overview(self) -> str:
        times = [line.time or line.reposted_at for part in self.parts for _, line in part.lines]
        return overview(self.documents, self.volume, self.zone, filter(None, times))

    @property
    def question(self) -> str:
        return f"Asked: {self.query}" if self.query else ""

    @property
    def caution(self) -> str:
        masking = " Private details are masked, and calls for help are not linked."
        return (_EDITED if self.is_edited else CAUTION) + masking * self.is_masked

    def number_of(self, quote: Quote) -> int | None:
        """The line that is this quote, if one is."""
        lines = (numbered for part in self.parts for numbered in part.lines)
        return next((at for at, line in lines if (line.id, line.text) == (quote.id, quote.text)), None)


def sections(lines: Iterable[Line]) -> list[Part]:
    """Each run of lines in one section. Lines in none go under `Summary`."""
    runs = groupby(enumerate(replacing_once(lines), 1), key=lambda numbered: numbered[1].section or "summary")
    return [Part(capitalized(section), list(run)) for section, run in runs]


def replacing_once(lines: Iterable[Line]) -> Iterator[Line]:
    """Where several lines replace one statement, only the first quotes it. A short statement comes first."""
    quoted: set[Quote] = set()
    for line in lines:
        replaces = [quote for quote in line.replaces if quote not in quoted]
        quoted.update(replaces)
        yield replace(line, replaces=tuple(sorted(replaces, key=lambda quote: len(quote.text) > _SHORT)))


def overview(documents: str, volume: Volume, zone: str | None, quoted: Iterable[datetime] = ()) -> str:
    """The line under the title: as of when, and how many documents from when."""
    if not volume:
        return documents
    bulk, clocks = TimeAxis.over_bulk(volume), time_zone(zone)
    # A long stream is counted by the hour, so a quote can be later. A date years off is a placeholder.
    times = [*(time for time, _ in volume), *quoted]
    last = max(time for time in times if time - bulk.end < timedelta(days=365))
    start, end = in_zone(bulk.start, clocks), in_zone(bulk.end, clocks)
    if bulk != TimeAxis(volume[0][0], volume[-1][0]):
        documents += f", mostly {spell_span(start, end)}"
    elif start != end:
        documents += f" since {spell_time(start, start.year != end.year, has_clock(start))}"
    place = f" ({zone})" if zone and "/" in zone else ""  # letters alone mislead: PST is Manila's too
    return f"As of {when(in_zone(last, clocks))}{place} · {documents}"


def shortened(text: str) -> str:
    return text if len(text) <= _SHORT else text[:_SHORT].rsplit(" ", 1)[0] + " …"


def when(time: datetime | None) -> str:
    """A time in its zone. Midnight sharp is how a bare date is stored, so it shows as one."""
    return spell_time(time, clock=has_clock(time)) + f" {zone_name(time)}" * has_clock(time) if time else ""


def dated(quote: Quote) -> str:
    return f"reposted {when(quote.reposted_at)}" if quote.reposted_at and not quote.time else when(quote.time)


def credit(quote: Quote, *more: str) -> list[str]:
    """Who said it and when, and its id unless its link holds that."""
    title = quote.title if isinstance(quote, Line | Source) else None
    linked = not quote.id or (quote.url and len(quote.id) > 3 and quote.id in quote.url)
    return list(filter(None, [quote.author, title, dated(quote), *more, "" if linked else f"id {quote.id}"]))


def support(said: Line | Claim) -> str:
    """How many say it; empty where only the quoted source does."""
    if len(said.sources) < 2:
        return ""
    if isinstance(said, Claim):
        return counted(len(said.sources), "independent source")
    reposts = said.documents.select(IS_REPOST.sum()).item() if said.documents.height else 0
    return f"{len(said.sources):,} sources" + f" ({counted(reposts, 'repost')})" * bool(reposts)


def replaced(line: Line) -> str:
    """One earlier statement, and a count of the rest."""
    if not line.replaces:
        return ""
    first, *rest = line.replaces
    return f"“{shortened(first.text)}” ({', '.join(credit(first))})" + f", and {len(rest)} more" * bool(rest)


def line_remarks(line: Line) -> list[tuple[str, str]]:
    """What else there is to say of a line, as labels and texts."""
    remarks = [("Replaces", replaced(line)), ("Covers", ", ".join(line.aspects)), ("Why", line.why or "")]
    remarks += [("Verified by", line.verified_by or "")]
    return [(label, text) for label, text in remarks if text]


def figure_status(figure: Figure) -> str:
    status = _STATUSES.get(figure.status, figure.status)
    return f"{status}, verified by {figure.verified_by}" if figure.verified_by else status


def comment_label(comment: Comment) -> str:
    return f"Note by {comment.author}, {when(comment.time)}, in their own words"


def figure_facts(outline: Outline, figure: Figure) -> list[str]:
    """What follows a figure's value where there is no card to show it."""
    number = outline.number_of(figure.current.quote)
    facts = [figure_status(figure), *figure_history(figure), support(figure.current)]
    return list(filter(None, [*facts, f"see line {number}" if number else ""]))
