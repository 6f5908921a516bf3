"""The news of an edited situation: its lines marked and in the analyst's order, with their notes."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from tidings.summarizers.brief import Line
from tidings.summarizers.default.lines import SECTIONS
from tidings.text.index import Integers
from tidings.updates.edited_situation import EditedSituation
from tidings.updates.given_figures import Figures
from tidings.updates.matched_decisions import MatchedDecisions
from tidings.updates.news import News, Request, news_of

Lines = list[tuple[int | None, Line]]  # each with its statement, if it was on the shortlist

_SECTION_RANKS: dict[str | None, int] = {name: rank for rank, name in enumerate((None, *SECTIONS.values()))}


def edited_news(
    edited: EditedSituation, units: Integers, given: Figures, request: Request, after: int
) -> News:
    """As `news_of`, for a reader who was last told when `after` decisions had been made."""
    matched, decisions = edited.matched, edited.matched.decisions
    struck = (row for row, decision in matched.on_statements("strike") if decision.number > after)
    withdrawn = sorted({row for row in struck if edited.told[row] and matched.barred[row]})
    situation = edited.holding(request.words, withdrawn)
    if muted := [name for name, decision in decisions.accounts.items() if decision.kind == "mute"]:
        every = edited.stream.units
        authors = every.documents.table["author"].gather(every.table["document"].gather(units))
        units = units[~authors.is_in(pl.Series(muted).implode()).fill_null(False).to_numpy()]
    # Many decisions leave all this as it was, and need no new choice of lines.
    arrays = (situation.open, situation.stream.trust, situation.replaced, units)
    key = (
        matched.plain,
        situation.held,
        situation.figures,
        request,
        *(hash(each.tobytes()) for each in arrays),
    )
    news = matched.once(key, lambda: news_of(situation, units, given, request))

    # Only these two keep out-of-date news in front of the reader, who must then be warned.
    stale = [alert for alert in edited.alerts if alert.decision.kind in ("pin", "choose")]
    overtaken = [alert.decision for alert in stale]
    marks: dict[int | None, str] = {
        row: "overtaken" for row, each in matched.kept.items() if each in overtaken
    }
    marks |= {row: "closed" for case, is_closed in matched.cases if is_closed for row in case.rows}
    marks |= dict.fromkeys(withdrawn, "withdrawn")
    verified = matched.on_statements("verify")
    verifiers: dict[int | None, str] = {row: each.author for row, each in verified if row not in withdrawn}
    lines = [
        (row, replace(line, mark=marks.get(row, line.mark), verified_by=verifiers.get(row)))
        for row, line in zip(news.rows, news.lines, strict=True)
    ]
    lines = _moved(lines, matched)
    # A warning is given once: with the post that overtakes, or with the line that is overtaken.
    warnings = (
        alert.text
        for alert in stale
        if matched.plain.open[alert.later] or {*matched.rows(alert.decision.statement)} & {*situation.held}
    )
    pins = {row for row, decision in matched.kept.items() if decision.kind == "pin" and not edited.told[row]}
    unfitting, title = len(pins - {*situation.held}), decisions.last("title")
    return replace(
        news,
        rows=tuple(row for row, _ in lines),
        lines=tuple(line for _, line in lines),
        title=title.subject if title else news.title,
        notes=(*news.notes, *[f"Pinned lines that do not fit in the budget: {unfitting}."] * bool(unfitting)),
        comments=decisions.comments(after),
        alerts=(*warnings, *_on_values(edited, news.figures, given, after)),
    )


def _on_values(edited: EditedSituation, latest: Figures, given: Figures, after: int) -> Iterator[str]:
    """Sentences that say where the analyst, and not the reports, changed a figure."""
    moved = {figure.name for figure in (*latest.changed, *latest.withdrawn)}
    for name, (choice, reports) in edited.overruled.items():
        if name in moved:
            yield f"{choice.author} chose another value than the best supported, {edited.spelled(reports)}."
    had = moved & {figure.name for figure in given.current}
    for each in edited.matched.decisions.values.values():
        if each.kind == "reject" and each.number > after and each.subject in had:
            yield f"{each.author} rejected a value that was reported for {each.subject.replace('_', ' ')}."


def _moved(lines: Lines, matched: MatchedDecisions) -> Lines:
    """Each move puts some lines in one section, and in order among the places that they then hold."""
    for move in (each for each in matched.decisions.of("move", "quote") if each.lines):
        ranks: dict[int | None, int] = {
            row: rank for rank, number in enumerate(move.lines) for row in matched.rows(number)
        }
        lines = [(row, replace(line, section=move.subject) if row in ranks else line) for row, line in lines]
        lines.sort(key=lambda each: _SECTION_RANKS.get(each[1].section, len(SECTIONS) + 1))
        moved = sorted((each for each in lines if each[0] in ranks), key=lambda each: ranks[each[0]])
        lines = [moved.pop(0) if each[0] in ranks else each for each in lines]
    return lines
