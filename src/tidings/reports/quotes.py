"""The report of a brief, an update or a timeline."""

from dataclasses import replace
from hashlib import sha256
from typing import Any

from tidings.facts.figure import Figure
from tidings.reports import phrases, time_charts
from tidings.reports.escapes import web_address
from tidings.reports.layout import Entry, Report, Section, counted
from tidings.reports.masked_outline import masked
from tidings.reports.outline import MOST_SOURCES, NumberedLine, outline_of
from tidings.reports.times import overview

_AUTOMATIC = "Every line is its source's own words, chosen automatically. Nothing here has been verified."
_EDITED = "Every line is its source's own words. Only what is marked as verified has been checked."
_MASKED = " Private details are masked, and calls for help are not linked."


def layout(result: Any, unmasked: bool, with_caution: bool = False) -> Report:
    """Text and Markdown end with the caution only if something is masked; a page always does."""
    whole = outline_of(result)
    outline = whole if unmasked else masked(whole)
    zone, lines, is_masked = result.zone, outline.lines, outline != whole
    caution = (_EDITED if getattr(result, "is_edited", False) else _AUTOMATIC) + _MASKED * is_masked
    sections = [Section("", outline.alerts)]
    sections += [Section(phrases.comment_label(each, zone), [each.text]) for each in outline.comments]
    if figures := [_figure(figure, lines, zone) for figure in outline.figures]:
        sections.append(Section("Latest figures", (), figures))
    for group in outline.groups:
        entries = [_figure(figure, lines, zone) for figure in group.figures]
        entries += [_line(line, zone) for line in group.lines]
        sections.append(Section(group.heading, [group.remark], entries))
    sections.append(Section("", [*outline.notes, caution if is_masked or with_caution else ""]))

    title = result.report.capitalize() + (f": {outline.event}" if outline.event else "")
    new = f"{result.new:,} new of " if result.report == "update" else ""
    times = filter(None, (line.time or line.reposted_at for line in lines))
    subtitles = [overview(new + counted(result.input.read, "document"), result.volume, zone, times)]
    subtitles += [f"Asked: {outline.query}"] if outline.query else []
    # One notebook may show several briefs, so each has anchors of its own.
    digest = sha256(repr((outline.signature, [line.id for line in lines])).encode()).hexdigest()
    values = {"outline": outline, "kind": result.report.capitalize(), "zone": zone, "volume": result.volume}
    values |= {"caution": caution, "anchor": f"t{digest[:6]}", "most_sources": MOST_SOURCES}
    values |= {"words": phrases, "charts": time_charts}
    return Report(title, sections, outline.signature, subtitles=subtitles, template="quotes", values=values)


def _line(line: NumberedLine, zone: str | None) -> Entry:
    remarks = phrases.line_remarks(line)
    if line.replaces:
        first, *rest = line.replaces
        replaced = f"“{phrases.shortened(first.text)}” ({', '.join(phrases.credit(first, zone))})"
        remarks.insert(0, ("Replaces", replaced + f", and {len(rest)} more" * bool(rest)))
    mark = f"{phrases.capitalized(line.prefix)}:" if line.prefix else ""
    credit, link = " · ".join(phrases.credit(line, zone, phrases.support(line))), web_address(line.url)
    return Entry(line.number, mark=mark, text=line.text, credit=credit, link=link, remarks=remarks)


def _figure(figure: Figure, lines: list[NumberedLine], zone: str | None) -> Entry:
    """It points to the line that states it, or else it has its own quote."""
    quote, headline = figure.current.quote, f"{phrases.figure_name(figure)}: {phrases.figure_value(figure)}"
    facts = [phrases.figure_status(figure), *phrases.figure_history(figure), phrases.support(figure.current)]
    text = "".join(f" · {fact}" for fact in facts if fact)
    entry = Entry(headline=headline, text=text, is_doubtful=figure.status != "firm")
    for line in lines:
        if (line.id, line.text) == (quote.id, quote.text):
            return replace(entry, text=f"{text} · see line {line.number}")
    credit = " · ".join(phrases.credit(quote, zone))
    return replace(entry, quote=f"“{quote.text}”", credit=credit, link=web_address(quote.url))
