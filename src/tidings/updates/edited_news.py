"""The news of an edited situation: its lines marked and in the analyst's order, with their notes."""

from dataclasses import replace

import polars as pl

from tidings.summarizers.brief import Line
from tidings.summarizers.default.lines import SECTIONS
from tidings.text.index import Integers
from tidings.updates.edited_situation import EditedSituation
from tidings.updates.given_figures import Figures
from tidings.updates.news import News, Request, news_of
from tidings.updates.rulings import Rulings

_SECTION_RANKS: dict[str | None, int] = {name: rank for rank, name in enumerate((None, *SECTIONS.values()))}


def edited_news(
    edited: EditedSituation,
    units: Integers,
    given: Figures,
    request: Request,
    after: int,
    is_sketch: bool = False,
) -> News:
    """As `news_of`, for a reader who was last told when `after` decisions had been made."""
    situation, rulings, decisions = edited.holding(request.words), edited.rulings, edited.rulings.decisions
    if muted := [name for name, decision in decisions.accounts.items() if decision.kind == "mute"]:
        every = edited.stream.units
        authors = every.documents.table["author"].gather(every.table["document"].gather(units))
        units = units[~authors.is_in(pl.Series(muted).implode()).fill_null(False).to_numpy()]
    # Many decisions leave all this as it was, and need no new choice of lines.
    arrays = (situation.open, situation.stream.trust, situation.replaced, units)
    digest = hash(tuple(each.tobytes() for each in arrays))
    key = (rulings.plain, situation.held, situation.figures, request, is_sketch, digest)
    news = rulings.once(key, lambda: news_of(situation, units, given, request, is_sketch=is_sketch))
    lines, title = _arranged(list(zip(news.rows, news.lines, strict=True)), rulings), decisions.last("title")
    # Only these two keep out-of-date news in front of the reader, who must then be warned.
    stale = [alert for alert in edited.alerts() if alert[0].kind in ("pin", "choose")]
    overtaken = {row for row, decision in rulings.kept.items() if any(decision is each[0] for each in stale)}
    pins = {row for row, decision in rulings.kept.items() if decision.kind == "pin" and not edited.told[row]}
    unfitting = len(pins - {*situation.held})
    return replace(
        news,
        rows=tuple(row for row, _ in lines),
        lines=tuple(replace(line, mark="overtaken") if row in overtaken else line for row, line in lines),
        title=title.subject if title else news.title,
        notes=(*news.notes, *[f"Pinned lines that do not fit in the budget: {unfitting}."] * bool(unfitting)),
        comments=decisions.comments(after),
        # Each is given once: with the post that overtakes, or with the line that is overtaken.
        alerts=tuple(
            sentence
            for decision, later, sentence in stale
            if rulings.plain.open[later] or {*rulings.rows(decision.statement)} & {*situation.held}
        ),
    )


def _arranged(lines: list[tuple[int | None, Line]], rulings: Rulings) -> list[tuple[int | None, Line]]:
    """Each move puts some lines in one section, and in order among the places that they then hold."""
    verifiers: dict[int | None, str] = {row: each.author for row, each in rulings.on_statements("verify")}
    lines = [(row, replace(line, verified_by=verifiers.get(row))) for row, line in lines]
    for move in (each for each in rulings.decisions.of("move", "quote") if each.lines):
        ranks: dict[int | None, int] = {
            row: rank for rank, number in enumerate(move.lines) for row in rulings.rows(number)
        }
        lines = [(row, replace(line, section=move.subject) if row in ranks else line) for row, line in lines]
        lines.sort(key=lambda each: _SECTION_RANKS.get(each[1].section, len(SECTIONS) + 1))
        moved = sorted((each for each in lines if each[0] in ranks), key=lambda each: ranks[each[0]])
        lines = [moved.pop(0) if each[0] in ranks else each for each in lines]
    return lines
