"""The report of a brief, an update or a timeline."""

from dataclasses import replace
from hashlib import sha256
from typing import Any

from tidings.facts.figure import Figure
from tidings.reports import phrases, time_charts
from tidings.reports.escapes import web_address
from tidings.reports.excerpts import MOST_SOURCES
from tidings.reports.layout import Entry, Report, Section
from tidings.reports.masked_outline import masked
from tidings.reports.outline import NumberedLine, Outline, of_brief, of_timeline, of_update

_OUTLINES: dict[str, Any] = {"brief": of_brief, "update": of_update, "timeline": of_timeline}
_AUTOMATIC = "Every line is its source's own words, chosen automatically. Nothing here has been verified."
_EDITED = "Every line is its source's own words. Only what is marked as verified has been checked."
_MASKED = " Private details are masked, and calls for help are not linked."


def layout(result: Any, unmasked: bool, with_caution: bool = False) -> Report:
    """Text and Markdown end with the caution only if something is masked; a page always does."""
    whole: Outline = _OUTLINES[result.report](result)
    outline = whole if unmasked else masked(whole)
    is_masked = outline != whole
    caution = (_EDITED if outline.is_edited else _AUTOMATIC) + _MASKED * is_masked
    sections = [Section("", outline.alerts)]
    sections += [Section(phrases.comment_label(each, outline.zone), [each.text]) for each in outline.comments]
    if outline.figures:
        sections.append(Section("Latest figures", (), [_figure(each, outline) for each in outline.figures]))
    for group in outline.groups:
        entries = [_figure(figure, outline) for figure in group.figures]
        entries += [_line(each, outline.zone) for each in group.lines]
        sections.append(Section(group.heading, [group.remark], entries))
    sections.append(Section("", [*outline.notes, caution if is_masked or with_caution else ""]))
    title = f"{outline.kind}: {outline.event}" if outline.event else outline.kind
    subtitles = [outline.overview, f"Asked: {outline.query}" if outline.query else ""]
    # One notebook may show several briefs, so each has anchors of its own.
    digest = sha256(repr((outline.signature, [each.line.id for each in outline.lines])).encode()).hexdigest()
    values: dict[str, object] = {"outline": outline, "zone": outline.zone, "caution": caution}
    values |= {"anchor": f"t{digest[:6]}", "most_sources": MOST_SOURCES}
    values |= {"words": phrases, "charts": time_charts}
    return Report(title, sections, outline.signature, subtitles=subtitles, template="quotes", values=values)


def _line(numbered: NumberedLine, zone: str | None) -> Entry:
    line, remarks = numbered.line, phrases.line_remarks(numbered.line)
    if line.replaces:
        first, *rest = line.replaces
        replaced = f"“{phrases.shortened(first.text)}” ({', '.join(phrases.credit(first, zone))})"
        remarks.insert(0, ("Replaces", replaced + f", and {len(rest)} more" * bool(rest)))
    mark = f"{phrases.capitalized(line.prefix)}:" if line.prefix else ""
    credit, link = " · ".join(phrases.credit(line, zone, phrases.support(line))), web_address(line.url)
    return Entry(numbered.number, mark=mark, text=line.text, credit=credit, link=link, remarks=remarks)


def _figure(figure: Figure, outline: Outline) -> Entry:
    """It points to the line that states it, or else it has its own quote."""
    quote, headline = figure.current.quote, f"{phrases.figure_name(figure)}: {phrases.figure_value(figure)}"
    facts = [phrases.figure_status(figure), *phrases.figure_history(figure), phrases.support(figure.current)]
    text = "".join(f" · {fact}" for fact in facts if fact)
    entry = Entry(headline=headline, text=text, is_doubtful=figure.status != "firm")
    for each in outline.lines:
        if (each.line.id, each.line.text) == (quote.id, quote.text):
            return replace(entry, text=f"{text} · see line {each.number}")
    credit = " · ".join(phrases.credit(quote, outline.zone))
    return replace(entry, quote=f"“{quote.text}”", credit=credit, link=web_address(quote.url))
