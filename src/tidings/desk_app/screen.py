"""What the desk's screen shows of a snapshot. Nothing here is masked: the analyst sees all."""

from collections.abc import Iterator

from tidings.desk_app.search import KINDS_OF_POST
from tidings.desk_app.snapshot import Snapshot, notes_of
from tidings.facts.call import Call
from tidings.reports.escapes import web_address
from tidings.reports.phrases import amount, figure_name, figure_value, support, withdrawal
from tidings.summarizers.brief import Line
from tidings.updates.decisions import Decision
from tidings.updates.news import News
from tidings.updates.state import HELD_OVER
from tidings.updates.stored_forms import Json


def screen(snapshot: Snapshot) -> Json:
    analysis, decisions, whole, since = snapshot.analysis, snapshot.decisions, snapshot.whole, snapshot.since
    # A pin from beyond the shortlist shows at once, and takes its place when the analysis has read it.
    joining = analysis.unread(decisions) & {pin.statement or 0 for pin in decisions.of("pin")}
    made = (each for each in decisions.standing if each.kind not in ("undo", "withdraw"))
    return {
        "version": snapshot.version,
        "title": snapshot.title,
        "documents": analysis.documents.height,
        "pending": analysis.documents["is_pending"].sum(),
        "latest": analysis.documents["time"].max(),
        "budget": snapshot.request.words,
        "words": whole.update.words,
        "figures": list(_figures(snapshot)),
        "lines": list(_lines(snapshot, whole)),
        "joining": [post(analysis.numbered(number) or {}) for number in sorted(joining)],
        "new": None if snapshot.is_first else list(_lines(snapshot, since)),
        "withdrawn": [withdrawal(figure) for figure in since.update.withdrawn],
        "calls": list(_calls(snapshot)),
        "alerts": list(_alerts(snapshot)),
        "notes": notes_of(whole.update),
        "decisions": [described(snapshot, each) for each in made],
        "withdrawals": [described(snapshot, each) for each in decisions.of("withdraw")],
        "handovers": snapshot.handovers,
        "kinds": KINDS_OF_POST,
    }


def post(row: Json) -> Json:
    """One of the state's rows. Its `statement` is what a decision on its words names."""
    return row | {"statement": row["first"], "url": web_address(row["url"]), "map": web_address(row["map"])}


def _quote(quote: Line | Call, statement: int) -> Json:
    own = {name: value for name, value in vars(quote).items() if name != "documents"}
    return own | {"statement": statement, "url": web_address(quote.url), "sources": len(quote.sources)}


def _lines(snapshot: Snapshot, news: News) -> Iterator[Json]:
    analysis, edited = snapshot.analysis, snapshot.edited
    verified, overtaken = edited.on_statements("verify"), [alert.decision for alert in snapshot.alerts]
    for row, line in zip(news.rows, news.update.lines, strict=True):
        row = row or 0  # every unit of an analysis is on its shortlist
        yield _quote(line, analysis.quoted["first"][row]) | {
            "support": support(line),
            "pin": edited.kept[row].number if row in edited.pins else None,
            "verified": [decision for own, decision in verified if own == row],
            "is_overtaken": edited.kept.get(row) in overtaken,
            "is_held_over": analysis.quoted["waiting"][row] == HELD_OVER,
            "is_told": bool(analysis.since.told[row]),
        }


def _figures(snapshot: Snapshot) -> Iterator[Json]:
    edited, given = snapshot.edited, {(old.name, old.scope): old for old in snapshot.analysis.batch.given}
    for measure, figure in zip(edited.measures, edited.figures, strict=True):
        old, claims = given.get((figure.name, figure.scope)), (*figure.earlier, figure.current)
        choice = None if figure.scope else snapshot.decisions.values.get((measure.name, measure.size))
        yield {
            **{name: getattr(figure, name) for name in ("scope", "status", "qualifier", "verified_by")},
            "measure": figure.name,
            "name": figure_name(figure),
            "amount": amount(figure.value, figure.unit),
            "size": measure.size,
            "statement": snapshot.analysis.quoted["first"][measure.quoted],
            "history": [(each.quote.time or each.quote.reposted_at, each.value) for each in claims],
            "conflicts": [amount(claim.value) for claim in figure.conflicts],
            "sources": len(figure.current.sources),
            "was": figure_value(old) if old and old.value != figure.value else None,
            "is_new": not snapshot.is_first and (not old or old.value != figure.value),
            "quoted": {"id": figure.current.quote.id, "text": figure.current.quote.text},
            "choice": choice and choice.number,
            "verified": edited.on_measure(measure, "verify"),
        }


def _calls(snapshot: Snapshot) -> Iterator[Json]:
    """The latest first, without those of muted accounts."""
    edited, firsts = snapshot.edited, snapshot.analysis.quoted["first"]
    for plain, case in zip(reversed(edited.plain.cases), reversed(edited.cases), strict=True):
        for call in edited.calls_in(plain) if edited.trust[case.rows].any() else ():
            row = next(row for row in case.rows if edited.stream.statements.texts[row] == call.text)
            verdict, closing = edited.on_call(call), call.closed_by if case.closed_by is not None else None
            yield _quote(call, firsts[row]) | {
                "is_open": verdict.kind == "reopen" if verdict else not closing,
                "closed_by": verdict.author if verdict else closing and (closing.author or "a later post"),
            }


def _alerts(snapshot: Snapshot) -> Iterator[Json]:
    for alert in snapshot.alerts:
        later = post(snapshot.analysis.quoted.row(alert.later, named=True))
        yield {"text": alert.text, "decision": described(snapshot, alert.decision), "later": later}
    for decision in snapshot.decisions.of("pin", "verify"):
        if not snapshot.analysis.numbered(decision.statement):
            text = f"A post that {decision.author} had checked or pinned was deleted by its author."
            yield {"text": text, "decision": described(snapshot, decision), "later": None}


def described(snapshot: Snapshot, decision: Decision) -> Json:
    """A decision, with the text of the post that it names, and any decision that it has `taken_back`."""
    row, log = snapshot.analysis.numbered(decision.statement), snapshot.decisions.log
    taken_back = log[int(decision.value or 0) - 1] if decision.kind == "withdraw" else None
    more = {"text": row and row["text"], "taken_back": taken_back and described(snapshot, taken_back)}
    return vars(decision) | more
