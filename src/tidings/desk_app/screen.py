"""What the desk's screen shows of a snapshot, as JSON. Nothing here is masked: the analyst sees all."""

from collections.abc import Iterator

from tidings.desk_app.search import KINDS_OF_POST
from tidings.desk_app.snapshot import Snapshot, notes_of
from tidings.documents import iso_time
from tidings.reports.escapes import web_address
from tidings.reports.phrases import amount, figure_name, figure_value, withdrawal
from tidings.text.cleaning import words_in
from tidings.text.units import Quote
from tidings.updates.decisions import Decision
from tidings.updates.news import News
from tidings.updates.state import HELD_OVER
from tidings.updates.stored_forms import Json


def screen(snapshot: Snapshot) -> Json:
    analysis, decisions, whole, since = snapshot.analysis, snapshot.decisions, snapshot.whole, snapshot.since
    unread = analysis.unread(decisions)
    return {
        "version": snapshot.version,
        "title": snapshot.title,
        "documents": analysis.documents.height,
        "pending": analysis.documents["is_pending"].sum(),
        "latest": iso_time(analysis.documents["time"].sort(nulls_last=False)[-1]),
        "budget": snapshot.request.words,
        "words": sum(words_in(line.text) for line in whole.lines),
        "figures": list(_figures(snapshot)),
        "lines": _lines(snapshot, whole),
        # A pin from beyond the shortlist shows at once, and takes its place when the analysis has read it.
        "joining": [
            post(analysis.numbered(pin.statement) or {})
            for pin in decisions.of("pin")
            if pin.statement in unread
        ],
        "new": None if snapshot.is_first else _lines(snapshot, since),
        "withdrawn": [withdrawal(figure) for figure in since.figures.withdrawn],
        "calls": list(_calls(snapshot)),
        "alerts": list(_alerts(snapshot)),
        "notes": notes_of(whole),
        "decisions": [
            described(snapshot, each) for each in decisions.standing if each.kind not in ("undo", "withdraw")
        ],
        "handovers": snapshot.handovers,
        "kinds": KINDS_OF_POST,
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
    matched, lines = snapshot.edited.matched, []
    verified = dict(matched.on_statements("verify"))
    overtaken = {alert.decision.number for alert in snapshot.edited.overtaken}
    for row, line in zip(news.rows, news.lines, strict=True):
        row = row or 0  # every unit of an analysis is on its shortlist
        decided = {each.kind: each.number for each in (matched.kept.get(row), verified.get(row)) if each}
        lines.append(
            _quote(line)
            | {name: getattr(line, name) for name in ("section", "mark", "witnesses", "verified_by")}
            | {
                "statement": snapshot.analysis.quoted["first"][row],
                "sources": len(line.sources),
                "replaces": [_quote(quote) for quote in line.replaces[:1]],
                "decided": decided,
                "is_overtaken": bool(overtaken & set(decided.values())),
                "is_held_over": snapshot.analysis.quoted["waiting"][row] == HELD_OVER,
                "is_told": bool(snapshot.analysis.since.told[row]),
            }
        )
    return lines


def _figures(snapshot: Snapshot) -> Iterator[Json]:
    matched = snapshot.edited.matched
    given = {(old.name, old.scope): old for old in snapshot.analysis.batch.given.current}
    for measure, figure in zip(snapshot.edited.measures, snapshot.whole.figures.current, strict=True):
        old = given.get((figure.name, figure.scope))
        verdicts = (matched.on_measure(measure), snapshot.decisions.values.get((measure.name, measure.size)))
        yield {
            **{name: getattr(figure, name) for name in ("scope", "status", "qualifier", "verified_by")},
            "measure": figure.name,
            "name": figure_name(figure),
            "amount": amount(figure.value, figure.unit),
            "size": measure.size,
            "statement": snapshot.analysis.quoted["first"][measure.quoted],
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
    matched, analysis = snapshot.edited.matched, snapshot.analysis
    for (case, _), calls in zip(reversed(matched.cases), reversed(analysis.calls), strict=True):
        for number, call in calls if matched.trust[case.rows].any() else ():
            verdict = matched.on_call(call.sources)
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
    analysis = snapshot.analysis
    for alert in snapshot.edited.alerts:
        later = post(analysis.quoted.row(alert.later, named=True))
        yield {"text": alert.text, "decision": described(snapshot, alert.decision), "later": later}
    for decision in snapshot.decisions.of("pin", "verify"):
        if not analysis.numbered(decision.statement):
            text = f"A post that {decision.author} had checked or pinned was deleted by its author."
            yield {"text": text, "decision": described(snapshot, decision), "later": None}


def described(snapshot: Snapshot, decision: Decision) -> Json:
    """A decision, with the text of the post that it names."""
    row = snapshot.analysis.numbered(decision.statement)
    return vars(decision) | {"text": row and row["text"]}
