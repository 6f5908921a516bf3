"""An outline as its reader gets it: with each line's sources, times in their zone, and details masked."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import TypeVar

from tidings.facts.figure import Claim, Figure
from tidings.privacy.mask import Masker, Passage
from tidings.readers.times import time_zone
from tidings.reports.outline import Outline, Part
from tidings.reports.sources import Source, sources_of
from tidings.reports.time_axis import in_zone
from tidings.summarizers.brief import Line
from tidings.text.units import Quote

AnyQuote = TypeVar("AnyQuote", bound=Quote)


def edition(outline: Outline, unmasked: bool) -> Outline:
    lines = {number: line for part in outline.parts for number, line in part.lines}
    outline = replace(outline, sources={number: sources_of(line) for number, line in lines.items()})
    editor = _Editor(outline, None if unmasked else Masker(_passages(outline)))
    edited = replace(
        outline,
        event=outline.event and editor.label(outline.event),
        query=outline.query and editor.label(outline.query),
        signature=editor.label(outline.signature),
        notes=[editor.label(note) for note in outline.notes],
        comments=[
            replace(each, text=editor.text(each.text), time=in_zone(each.time, editor.zone))
            for each in outline.comments
        ],
        figures=[editor.figure(figure) for figure in outline.figures],
        parts=[editor.part(part) for part in outline.parts],
        sources={
            number: [editor.source(source, lines[number]) for source in sources]
            for number, sources in outline.sources.items()
        },
    )
    return replace(edited, is_masked=editor.has_masked)


def _passages(outline: Outline) -> Iterator[Passage]:
    """Every text that any format shows. What a call replaces, and its other wordings, are calls too."""
    yield from (Passage(comment.text) for comment in outline.comments)
    for part in outline.parts:
        for number, line in part.lines:
            articles = _articles(outline.sources[number])
            for quote in (line, *line.replaces, *outline.sources[number]):
                author = None if quote.id in articles else quote.author
                yield Passage(quote.text, author, line.is_call, line.section)
            for source in outline.sources[number]:
                yield from map(Passage, (source.before, source.after, source.title or ""))
    for figure in (*outline.figures, *(figure for part in outline.parts for figure in part.figures)):
        for claim in (figure.current, *figure.earlier, *figure.conflicts):
            yield from (Passage(quote.text, quote.author) for quote in (claim.quote, *claim.quotes))


def _articles(sources: list[Source]) -> set[str]:
    return {source.id for source in sources if source.is_article}


class _Editor:
    """Gives each piece of an outline as it is shown."""

    def __init__(self, outline: Outline, mask: Masker | None) -> None:
        self.mask, self.zone, self.has_masked = mask, time_zone(outline.zone), False
        # An article may quote a call, but its author is no caller, and it keeps its link.
        self.articles = {id for sources in outline.sources.values() for id in _articles(sources)}

    def part(self, part: Part) -> Part:
        lines = [(number, self.line(line)) for number, line in part.lines]
        figures = [self.figure(figure) for figure in part.figures]
        return replace(part, lines=lines, figures=figures, remark=self.label(part.remark))

    def line(self, line: Line) -> Line:
        return replace(
            self.quote(line),
            replaces=tuple(map(self.quote, line.replaces)),
            title=line.title and self.text(line.title),
            why=line.why and self.label(line.why),
        )

    def source(self, source: Source, line: Line) -> Source:
        """Its text is left out where it would only repeat the line."""
        is_repeat = source.text == line.text and not (source.before or source.after)
        return replace(
            self.quote(source),
            text="" if is_repeat else source.in_context(self.text).text,
            title=source.title and self.text(source.title),
            reposted_by=self.author(source.reposted_by, source),
        )

    def figure(self, figure: Figure) -> Figure:
        return replace(
            figure,
            scope=figure.scope and self.text(figure.scope),
            current=self.claim(figure.current),
            earlier=tuple(map(self.claim, figure.earlier)),
            conflicts=tuple(map(self.claim, figure.conflicts)),
        )

    def claim(self, claim: Claim) -> Claim:
        return replace(claim, quote=self.quote(claim.quote), quotes=tuple(map(self.quote, claim.quotes)))

    def quote(self, quote: AnyQuote) -> AnyQuote:
        shown = replace(quote, text=self.text(quote.text), author=self.author(quote.author, quote))
        if self.mask:
            is_hidden = self.mask.is_call(quote.text) and quote.id not in self.articles
            # A post's id leads to it as surely as its link does.
            if is_hidden or shown.author != quote.author or self.mask.gives_away(quote.url or ""):
                shown, self.has_masked = replace(shown, url=None, id=""), True
            has_email = "@" in quote.id and self.mask.author(quote.id, False) != quote.id
            if has_email or self.mask.gives_away(quote.id):
                shown = replace(shown, id="")
        return replace(shown, time=self.time(quote.time), reposted_at=self.time(quote.reposted_at))

    def time(self, time: datetime | None) -> datetime | None:
        return time and in_zone(time, self.zone)

    def text(self, text: str) -> str:
        return self._noted(text, self.mask.text(text)) if self.mask else text

    def label(self, text: str) -> str:
        return self._noted(text, self.mask.label(text)) if self.mask else text

    def author(self, author: str | None, of: Quote) -> str | None:
        return self._noted(author, self.mask.author(author, bool(of.url))) if self.mask and author else author

    def _noted(self, text: str, shown: str) -> str:
        self.has_masked |= shown != text
        return shown
