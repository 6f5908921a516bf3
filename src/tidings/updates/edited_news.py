"""The news of an edited situation: its lines marked and in the analyst's order, with notes and alerts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tidings.facts.measures import Measure
from tidings.facts.situation import SURE
from tidings.facts.statements import Statements
from tidings.summarizers.brief import Line
from tidings.summarizers.default.lines import SECTIONS
from tidings.text.index import Integers
from tidings.updates.decisions import Decision
from tidings.updates.edited_situation import EditedSituation
from tidings.updates.news import Figures, News, Request, Update, news_of

Lines = list[tuple[int | None, Line]]  # each with its statement, if it was on the shortlist

_SECTION_RANKS: dict[str | None, int] = {name: rank for rank, name in enumerate((None, *SECTIONS.values()))}
_DENIES = 0.5  # the likeness from which a denial is taken to be of a statement


@dataclass(frozen=True)
class Alert:
    """A decision that a later statement goes against."""

    decision: Decision
    later: int
    text: str  # it quotes no post, so it needs no masking
    is_cleared: bool  # the analyst has seen that statement


def edited_news(edited: EditedSituation, units: Integers, given: Figures, request: Request) -> News:
    """As `news_of`, with what the analyst has added."""
    decisions, every = edited.decisions, edited.stream.units
    if muted := [name for name, decision in decisions.accounts.items() if decision.kind == "mute"]:
        authors = every.documents.table["author"].gather(every.table["document"].gather(units))
        units = units[~authors.is_in(muted).fill_null(False).to_numpy()]
    # Many decisions leave all this as it was, and need no new choice of lines.
    arrays = [hash(each.tobytes()) for each in (edited.open, edited.stream.trust, edited.replaced, units)]
    key = (edited.plain, edited.held, edited.figures, request, *arrays)
    news = edited.once(key, lambda: news_of(edited, units, given, request))

    # Only these two keep out-of-date news in front of the reader, who must then be warned.
    stale = [
        each for each in alerts(edited) if each.decision.kind in ("pin", "choose") and not each.is_cleared
    ]
    lines = _moved(_marked(news, edited, [alert.decision for alert in stale]), edited)
    # A warning is given once: with the post that overtakes, or with the line that is overtaken.
    warnings = (
        alert.text
        for alert in stale
        if edited.plain.open[alert.later] or {*edited.rows(alert.decision.statement)} & {*edited.held}
    )
    notes, title = news.update.notes, decisions.last("title")
    if unfitting := sum(not edited.told[row] and row not in edited.held for row in edited.pins):
        notes += (f"Pinned lines that do not fit in the budget: {unfitting}.",)
    update = replace(
        news.update,
        lines=tuple(line for _, line in lines),
        title=title.subject if title else news.update.title,
        notes=notes,
        comments=decisions.comments(),
        alerts=(*warnings, *_on_values(edited, news.update, given)),
    )
    return replace(news, update=update, rows=[row for row, _ in lines])


def _marked(news: News, edited: EditedSituation, overtaken: list[Decision]) -> Lines:
    marks: dict[int | None, str] = {
        row: "overtaken" for row, each in edited.kept.items() if each in overtaken
    }
    marks |= dict.fromkeys(edited.closed, "closed") | dict.fromkeys(edited.retracted, "withdrawn")
    verified = edited.on_statements("verify")
    verifiers: dict[int | None, str] = {
        row: each.author for row, each in verified if row not in edited.retracted
    }
    return [
        (row, replace(line, mark=marks.get(row, line.mark), verified_by=verifiers.get(row)))
        for row, line in zip(news.rows, news.update.lines, strict=True)
    ]


def _moved(lines: Lines, edited: EditedSituation) -> Lines:
    """Each move puts some lines in one section, and in order among the places that they then hold."""
    for move in (each for each in edited.decisions.of("move", "quote") if each.lines):
        ranks: dict[int | None, int] = {
            row: at for at, each in enumerate(move.lines) for row in edited.rows(each)
        }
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
    had = moved & {figure.name for figure in given}
    for each in edited.decisions.values.values():
        if each.kind == "reject" and each.number > edited.decisions.sent and each.subject in had:
            yield f"{each.author} rejected a value that was reported for {each.subject.replace('_', ' ')}."


def alerts(edited: EditedSituation) -> Iterator[Alert]:
    """One for each kept line, and each chosen or verified value, that later news overtakes."""
    cleared = {each.value: each.latest for each in edited.decisions.of("keep")}

    def is_after(row: int, number: int) -> bool:
        """Whether a statement came into the state after its row of this number."""
        document = edited.stream.document[row]
        return bool(document >= len(edited.numbers) or edited.numbers[document] > number)

    def alert(decision: Decision, later: int, opening: str) -> Alert:
        did = {"pin": "pinned", "verify": "verified"}.get(decision.kind, "chose")
        is_cleared = not is_after(later, cleared.get(decision.number, 0))
        return Alert(decision, later, f"{opening} that {decision.author} {did}.", is_cleared)

    for row, decision in edited.kept.items():
        later = edited.successor(row) if edited.replaced[row] >= SURE else None
        denied_by = (each for each in denials(edited.stream.statements, row) if each > row)
        if later := later or next((each for each in denied_by if not edited.barred[each]), None):
            yield alert(decision, later, "A later post overtakes a line")
    # Only the latest decision on a measure counts: verifying its new value settles the matter.
    last = {each.subject: each for each in edited.decisions.of("choose", "verify") if each.is_on_figure}
    for name, decision in last.items():
        if (measure := edited.reported.get(name)) and measure.size != decision.value:
            # The analyst has already overruled whatever the state held at the time.
            rows = measure.rows[measure.sizes == measure.size].tolist()
            if newer := [row for row in rows if is_after(row, decision.latest)]:
                later = measure.quoted if measure.quoted in newer else newer[0]
                yield alert(decision, later, f"The reports now give {_spelled(measure)}, not the value")


def denials(said: Statements, row: int) -> list[int]:
    """The statements that deny this one. The situation looks for none of a call, which may be a rumour."""
    denies, is_alike = said["denial"] > 0.5, said.vectors @ said.vectors[row] > _DENIES
    return [] if denies[row] else np.flatnonzero(denies & is_alike).tolist()


def _spelled(measure: Measure) -> str:
    """A measure's value in words, such as "300 acres for area burned"."""
    figure = measure.figure()
    return f"{figure.value:,.12g} {figure.unit}".strip() + f" for {figure.name.replace('_', ' ')}"
