"""The news of an edited situation: its lines marked and in the analyst's order, with notes and alerts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tidings.facts.measures import Measure
from tidings.facts.situation import SURE, Situation
from tidings.summarizers.brief import Line
from tidings.summarizers.default.lines import SECTIONS
from tidings.text.index import Integers
from tidings.updates.decisions import Decision, authors_of
from tidings.updates.edited_situation import EditedSituation
from tidings.updates.news import Figures, News, Request, Update, news_of

Lines = list[tuple[int | None, Line]]  # each with its statement, if it was on the shortlist

_SECTION_RANKS: dict[str | None, int] = {name: rank for rank, name in enumerate((None, *SECTIONS.values()))}
_DONE = {"pin": "pinned", "verify": "verified", "reject": "rejected", "close": "closed"}
_MOST_SUPPRESSED = 200  # statements that wait for a decision to be taken back
_DENIES = 0.5  # the likeness from which a denial is taken to be of a call


@dataclass(frozen=True)
class Alert:
    """A decision that a later statement goes against."""

    decision: Decision
    later: int
    text: str  # it quotes no post, so it needs no masking


def edited_news(edited: EditedSituation, units: Integers, given: Figures, request: Request) -> News:
    """As `news_of`, with what the analyst has added."""
    decisions, every = edited.decisions, edited.stream.units
    if muted := [name for name, decision in decisions.accounts.items() if decision.kind == "mute"]:
        authors = every.documents.table["author"].gather(every.table["document"].gather(units))
        units = units[~authors.is_in(muted).fill_null(False).to_numpy()]
    units = units[~np.isin(units, edited.stream.unit[edited.suppressed])]
    # Many decisions leave all this as it was, and need no new choice of lines.
    arrays = [hash(each.tobytes()) for each in (edited.open, edited.stream.trust, edited.replaced, units)]
    key = (edited.plain, edited.held, edited.figures, request, *arrays)
    news = edited.once(key, lambda: news_of(edited, units, given, request))

    overtaken = list(alerts(edited))
    lines = _moved(_marked(news, edited, [alert.decision for alert in overtaken]), edited)
    rows = [row for row, _ in lines]
    notes, title = news.update.notes, decisions.last("title")
    if unfitting := sum(not edited.told[row] and row not in edited.held for row in edited.pins):
        notes += (f"Pinned lines that do not fit in the budget: {unfitting}.",)
    update = replace(
        news.update,
        lines=tuple(line for _, line in lines),
        title=title.subject if title else news.update.title,
        notes=notes,
        comments=decisions.comments(),
        alerts=(*_warnings(overtaken, edited, rows), *_on_values(edited, news.update, given)),
    )
    # A statement that raised an alert does not wait, or it would raise it in every update.
    suppressed = np.setdiff1d(np.flatnonzero(edited.suppressed), [alert.later for alert in overtaken])
    waiting = [*news.waiting, *suppressed[-_MOST_SUPPRESSED:].tolist()]
    return replace(news, update=update, rows=rows, waiting=waiting)


def _warnings(overtaken: list[Alert], edited: EditedSituation, rows: list[int | None]) -> Iterator[str]:
    """Each is given once: with the post that overtakes, or with the line that is overtaken."""
    for alert in overtaken:
        own = edited.rows(alert.decision.statement)
        # What is only verified gives way by itself, so the reader is not left with it.
        stays = alert.decision.kind in ("pin", "choose", "reject", "close")
        if (stays and edited.plain.open[alert.later]) or {*own} & {*rows}:
            numbers = [f"line {at}" for at, row in enumerate(rows, 1) if row in (*own, alert.later)]
            yield alert.text + f" See {' and '.join(numbers)}." * bool(numbers)


def _marked(news: News, edited: EditedSituation, overtaken: list[Decision]) -> Lines:
    marks: dict[int | None, str] = {row: "overtaken" for row in edited.kept if edited.kept[row] in overtaken}
    marks |= dict.fromkeys(edited.closed, "closed")
    marks |= dict.fromkeys(edited.retracted, "withdrawn")
    verified, lines = edited.on_statements("verify"), []
    for row, line in zip(news.rows, news.update.lines, strict=True):
        verified_by = authors_of(each for own, each in verified if own == row and row not in edited.retracted)
        lines.append((row, replace(line, mark=marks.get(row, line.mark), verified_by=verified_by)))
    return lines


def _moved(lines: Lines, edited: EditedSituation) -> Lines:
    """Each move puts some lines in one section, and in order among the places that they then hold."""
    for move in (each for each in edited.decisions.of("move", "quote") if each.lines):
        ranks: dict[int | None, int] = {}
        for rank, number in enumerate(move.lines):
            ranks |= dict.fromkeys(edited.rows(number), rank)
        lines = [(row, replace(line, section=move.subject) if row in ranks else line) for row, line in lines]
        lines.sort(key=lambda each: _SECTION_RANKS.get(each[1].section, len(SECTIONS) + 1))
        moved = sorted((each for each in lines if each[0] in ranks), key=lambda each: ranks[each[0]])
        lines = [moved.pop(0) if each[0] in ranks else each for each in lines]
    return lines


def _on_values(edited: EditedSituation, update: Update, given: Figures) -> Iterator[str]:
    """Sentences that say where the analyst, and not the reports, changed a figure."""
    moved = {figure.name for figure in (*update.changed, *update.withdrawn)}
    for name, choice in edited.overruled.items():
        if name in moved:
            best = _spelled(edited.reported[name])
            yield f"{choice.author} chose another value than the best supported, {best}."
    for measure in edited.measures:
        if {*measure.stating.tolist()} & {*edited.retracted}:
            yield f"A line is withdrawn, but its figure stands: {_spelled(measure)}."
    had = moved & {figure.name for figure in given}
    for each in edited.decisions.values.values():
        if each.kind == "reject" and each.number > edited.decisions.sent and each.subject in had:
            yield f"{each.author} rejected a value that was reported for {each.subject.replace('_', ' ')}."


def alerts(edited: EditedSituation) -> Iterator[Alert]:
    """The decisions that later news goes against, unless the analyst has seen that and cleared the alert."""
    seen = {each.value: each.latest for each in edited.decisions.of("keep")}
    for alert in (*_on_lines(edited), *_on_figures(edited)):
        if edited.is_after(alert.later, seen.get(alert.decision.number, 0)):
            yield alert


def _on_lines(edited: EditedSituation) -> Iterator[Alert]:
    for row, decision in edited.renewed.items():
        yield Alert(decision, row, f"A call for help that {_did(decision)} has been made again, and is open.")
    for row, decision in edited.kept.items():
        # A new figure is the surest sign. A denial is the least sure, so one that the analyst had is none.
        later = [each.quoted for each in edited.measures if (each.outdated[each.rows == row] >= SURE).any()]
        successor = edited.successor(row) if edited.replaced[row] >= SURE else None
        for each in filter(None, (successor, *denials(edited, row))):
            is_denial = edited.stream.statements["denial"][each] > 0.5
            if edited.trust[each] and (not is_denial or edited.is_after(each, decision.latest)):
                later.append(each)
        if later:
            yield Alert(decision, later[0], f"A later post overtakes a line that {_did(decision)}.")


def _on_figures(edited: EditedSituation) -> Iterator[Alert]:
    # Only the latest choice or check of a measure counts: verifying its new value settles the matter.
    last = {each.subject: each for each in edited.decisions.of("choose", "verify") if each.is_on_figure}
    chosen = ((each, edited.reported[name]) for name, each in last.items() if name in edited.reported)
    cases = [(each, measure, "not the value") for each, measure in chosen if measure.size != each.value]
    for measure in edited.measures_under() if edited.decisions.values else ():
        decision = edited.decisions.values.get((measure.name, measure.size))
        if decision and decision.kind == "reject" and not measure.scope:
            cases.append((decision, measure, "a value"))
    for decision, measure, words in cases:
        # The analyst has already overruled whatever the state held at the time.
        rows = measure.rows[measure.sizes == measure.size].tolist()
        if newer := [row for row in rows if edited.is_after(row, decision.latest)]:
            text = f"The reports now give {_spelled(measure)}, {words} that {_did(decision)}."
            yield Alert(decision, measure.quoted if measure.quoted in newer else newer[0], text)


def denials(situation: Situation, row: int) -> list[int]:
    """The later statements that deny a call for help. The situation seeks none, but it may be a rumour."""
    said = situation.stream.statements
    if not situation.is_call[row]:
        return []
    denies = (said["denial"] > 0.5) & (said.vectors @ said.vectors[row] > _DENIES)
    return [each for each in np.flatnonzero(denies).tolist() if each > row]


def _did(decision: Decision) -> str:
    return f"{decision.author} {_DONE.get(decision.kind, 'chose')}"


def _spelled(measure: Measure) -> str:
    """A measure's value in words, such as "300 acres for area burned"."""
    figure = measure.figure()
    return f"{figure.value:,.12g} {figure.unit}".strip() + f" for {figure.name.replace('_', ' ')}"
