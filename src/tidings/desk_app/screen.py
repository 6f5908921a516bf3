"""What the desk's screen shows of a snapshot, as JSON. Nothing here is masked: the analyst sees all."""

from collections.abc import Iterator
from typing import Any

from tidings.desk_app.search import SORTS
from tidings.desk_app.snapshot import Snapshot
from tidings.documents import iso_time
from tidings.reports.escapes import web_address
from tidings.reports.phrases import amount, figure_name, figure_value, withdrawal
from tidings.text.cleaning import words_in
from tidings.text.units import Quote
from tidings.updates.decisions import Decision
from tidings.updates.news import News

Json = dict[str, Any]


def screen(snapshot: Snapshot) -> Json:
    board, decisions, whole, since = snapshot.board, snapshot.decisions, snapshot.whole, snapshot.since
    unread = board.lacks(decisions)
    return {
        "title": snapshot.title,
        "documents": board.documents.height,
        "pending": board.documents["is_pending"].sum(),
        "latest": iso_time(board.documents["time"].sort(nulls_last=False)[-1]),
        "budget": snapshot.request.words,
        "words": sum(words_in(line.text) for line in whole.lines),
        "figures": list(_figures(snapshot)),
        "lines": _lines(snapshot, whole),
        # A pin from beyond the shortlist shows at once, and takes its place when the board has read it.
        "joining": [
            post(board.numbered(pin.statement) or {})
            for pin in decisions.of("pin")
            if pin.statement in unread
        ],
        "new": None if snapshot.is_first else _lines(snapshot, since),
        "withdrawn": [withdrawal(figure) for figure in since.figures.withdrawn],
        "calls": list(_calls(snapshot)),
        "alerts": list(_alerts(snapshot)),
        "notes": [note for note in whole.notes if "`" not in note],  # the rest point to commands
        "decisions": [
            described(snapshot, each) for each in decisions.standing if each.kind not in ("undo", "withdraw")
        ],
        "handovers": snapshot.handovers,
        "kinds": SORTS,
    }


def post(row: Json) -> Json:
    """One of the state's rows. Its `statement` is what a decision on its words names."""
    times = {name: iso_time(row[name]) for name in ("time", "reposted_at")}
    links = {name: web_address(row[name]) for name in ("url", "map")}
    credits = {name: row[name] for name in ("number", "text", "author", "reposted_by", "title")}
    is_repost = bool(row["repost_of"] or row["reposted_by"])
    return {"statement": row["first"], "is_repost": is_repost, **credits, **times, **links}


def _quote(quote: Quote) -> Json:
    return Quote.to_dict(quote) | {"url": web_address(quote.url)}


def _lines(snapshot: Snapshot, news: News) -> list[Json]:
    rulings, lines = snapshot.edited.rulings, []
    verified = dict(rulings.on_statements("verify"))
    overtaken = {each.number for each, _ in snapshot.edited.overtaken}
    for row, line in zip(news.rows, news.lines, strict=True):
        row = row or 0  # every unit of a board is on its shortlist
        decided = {each.kind: each.number for each in (rulings.kept.get(row), verified.get(row)) if each}
        lines.append(
            _quote(line)
            | {name: getattr(line, name) for name in ("section", "mark", "witnesses", "verified_by")}
            | {
                "statement": snapshot.board.quoted["first"][row],
                "replaces": [_quote(quote) for quote in line.replaces[:1]],
                "decided": decided,
                "is_overtaken": bool(overtaken & set(decided.values())),
                "is_held_over": snapshot.board.quoted["waiting"][row] == 1,
                "is_told": bool(snapshot.board.since.told[row]),
            }
        )
    return lines


def _figures(snapshot: Snapshot) -> Iterator[Json]:
    rulings, given = (
        snapshot.edited.rulings,
        {(old.name, old.scope): old for old in snapshot.board.step.given.current},
    )
    for measure, figure in zip(snapshot.edited.measures, snapshot.whole.figures.current, strict=True):
        old = given.get((figure.name, figure.scope))
        verdicts = (rulings.on_measure(measure), snapshot.decisions.values.get((measure.name, measure.size)))
        yield {
            **{name: getattr(figure, name) for name in ("scope", "status", "qualifier", "verified_by")},
            "measure": figure.name,
            "name": figure_name(figure),
            "amount": amount(figure.value, figure.unit),
            "size": measure.size,
            "statement": snapshot.board.quoted["first"][measure.quoted],
            "history": [
                (iso_time(each.quote.time or each.quote.reposted_at), each.value)
                for each in (*figure.earlier, figure.current)
            ],
            "conflicts": [amount(claim.value) for claim in figure.conflicts],
            "sources": len(figure.current.sources),
            "was": figure_value(old) if old and old.value != figure.value else None,
            "is_new": not snapshot.is_first and (not old or old.value != figure.value),
            "decided": {each.kind: each.number for each in verdicts if each},
        }


def _calls(snapshot: Snapshot) -> Iterator[Json]:
    """The latest first, without those of muted accounts."""
    rulings, board = snapshot.edited.rulings, snapshot.board
    for (case, _), calls in zip(reversed(rulings.cases), reversed(board.calls), strict=True):
        for number, call in calls if rulings.trust[case.rows].any() else ():
            verdict = rulings.on_call(call.sources)
            closing = call.closed_by if case.closed_by is not None else None
            yield _quote(call) | {
                "statement": number,
                "place": call.place,
                "need": call.need,
                "sources": len(call.sources),
                "is_open": verdict.kind == "reopen" if verdict else not closing,
                "closed_by": verdict.author if verdict else closing and (closing.author or "a later post"),
            }


def _alerts(snapshot: Snapshot) -> Iterator[Json]:
    board = snapshot.board
    for decision, later, text in snapshot.edited.alerts():
        newer = post(board.quoted.row(later, named=True))
        yield {"text": text, "decision": described(snapshot, decision), "later": newer}
    for decision in snapshot.decisions.of("pin", "verify"):
        if not board.numbered(decision.statement):
            text = f"A post that {decision.author} had checked or pinned was deleted by its author."
            yield {"text": text, "decision": described(snapshot, decision), "later": None}


def described(snapshot: Snapshot, decision: Decision) -> Json:
    row = snapshot.board.numbered(decision.statement)
    return vars(decision) | {"text": row and row["text"]}
