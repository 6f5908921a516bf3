"""An audit, one requirement of a good summary after another, with Table 4 of the tweet paper."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace

from tidings.collection.events import UNNAMED
from tidings.gold.audits import Audit, EventAudit
from tidings.gold.readability import FEWEST_EVENTS, FORMULAS, SHORT
from tidings.gold.redundancy import NAME_ONLY, REVISED_FIGURE, STILL_ALIKE, PostPair
from tidings.reports import charts
from tidings.reports.gold_build import mean_and_deviation, percent
from tidings.reports.layout import Block, Cell, Chart, Estimate, Report, SideBySide, Table, counted

_TABLE_4 = {"Flesch-Kincaid": "FK", "Coleman-Liau": "CL", "Dale-Chall": "DC"}
_EXAMPLES = 5
_APP = "the annotation app (tidings annotate)"


def layout(audit: Audit) -> Report:
    title = f"Audit of the gold summaries: {audit.name}"
    totals, data = audit.totals, _one_row_an_event(title, audit.events)
    named = (replace(event, id=audit.name) if event.id == UNNAMED else event for event in audit.events)
    audit = replace(audit, events=tuple(named))
    opening = f"{counted(totals['gold'], 'gold post')} in {counted(totals['events'], 'event')}."
    if audit.without_summary:
        opening += f" With no summary to audit: {', '.join(audit.without_summary)}."
    opening += _if_any(f"Disagreements to settle in {_APP}", totals["disputed"])
    opening += _if_any("Rulings that all annotators have since gone against", totals["outdated_rulings"])
    # Each part gives its finding first, and the findings open the report.
    parts = [list(part(audit)) for part in (_redundancy, _coverage, _cohesion, _readability)]
    details = [block for part in parts for block in part[1:]]
    blocks = [opening, *(part[0] for part in parts), _table_4(audit.events), *details]
    return Report(title, blocks, audit.signature, data=data)


def _if_any(what: str, count: int, advice: str = "") -> str:
    """A sentence to append, which gives a count unless that is zero."""
    return f" {what}: {count:,}. {advice}".rstrip() if count else ""


def _findings(title: str, events: Sequence[EventAudit], columns: dict[str, str]) -> Table:
    """A table of the events' findings. `columns` gives the heading of each."""
    rows = [[event.id, *map(event.findings.get, columns)] for event in events]
    return Table(title, ["Event", *columns.values()], rows)


def _table_4(events: Sequence[EventAudit]) -> Table:
    rows = []
    for event in events:
        row: list[Cell] = [event.id, event.findings.get("sub_events"), event.findings.get("covered")]
        for grade in (text.grade(name) for name in _TABLE_4 for text in (event.all_text, event.gold_text)):
            row.append(grade if event.graded or grade is None else Estimate(grade, mark="†"))
        rows.append(row)
    columns = [f"{short} {text}" for short in _TABLE_4.values() for text in ("all", "gold")]
    note = ", ".join(f"{short} is {name}" for name, short in _TABLE_4.items()) + ". Higher is harder to read."
    if not all(event.graded for event in events):
        note += f" † Under {SHORT} words, or not English: unreliable, and left out of means and tests."
    columns = ["Event", "Sub-events", "Covered", *columns]
    return Table("Coverage and readability (Table 4)", columns, rows + mean_and_deviation(rows), note, 1)


def _pairs(title: str, pairs: Sequence[tuple[str, PostPair]], note: str) -> Iterator[Block]:
    """A table of a few pairs, spread over the events. The page also has them all, folded away."""
    shown = pairs[:: len(pairs) // _EXAMPLES or 1][:_EXAMPLES]
    rows = [row for id, p in shown for row in ([id, "earlier", p.earlier_text], ["", "later", p.text])]
    if len(pairs) > _EXAMPLES:
        note += f" {_EXAMPLES} of {len(pairs):,} are shown; HTML and JSON have them all."
    if pairs:
        yield Table(title, ["Event", "Post", "Text"], rows, note)
    if len(pairs) > _EXAMPLES:
        texts = [(f"{event}: {p.id}", f"Earlier: {p.earlier_text}\n\nLater: {p.text}") for event, p in pairs]
        yield SideBySide(f"{title}: all {len(pairs):,}", texts)


def _p(value: float) -> Cell:
    return "<0.001" if value < 0.001 else value


def _redundancy(audit: Audit) -> Iterator[Block]:
    totals = audit.totals
    text = (
        f"Redundancy. The filter removed {counted(totals['filtered_out'], 'post')}, and judgments "
        f"{totals['judged_out']:,} more. Gold posts still like an earlier one: {totals['remaining']:,}. "
        f"Questionable removals: {totals['questionable']:,} ({totals['revised_figure']:,} with a revised "
        f"figure, {totals['name_only']:,} with only a name in common)."
    )
    advice = f"Judge them, or import judgments, in {_APP}."
    text += _if_any("Gold posts not yet judged new or already known", totals["unjudged_posts"], advice)
    yield text + _if_any("Posts dropped as repeats of a post that was dropped too", totals["orphaned"])
    columns = {"filtered_out": "Filtered out", "judged_out": "Judged out", "unjudged_posts": "Unjudged"}
    columns |= {"remaining": "Still alike", "questionable": "Questionable"}
    yield _findings("Redundancy", audit.events, columns)
    found = [(event.id, event.redundancy) for event in audit.events]
    note = f"Their content words overlap by an F1 of {STILL_ALIKE} or more, and no figure was revised."
    yield from _pairs("Still alike", [(id, pair) for id, r in found for pair in r.remaining], note)
    note = "The later post was judged to repeat the earlier, and neither is in the gold. Judge it again."
    yield from _pairs("Both dropped", [(id, pair) for id, r in found for pair in r.orphaned], note)
    note = f"The filter dropped the later post. Restore it, or confirm its removal, in {_APP}."
    for reason in (REVISED_FIGURE, NAME_ONLY):
        pairs = [(id, pair) for id, r in found for pair in r.questionable if pair.reason == reason]
        yield from _pairs(f"Questionable removals, {reason}", pairs, note)


def _coverage(audit: Audit) -> Iterator[Block]:
    totals = audit.totals
    found = [(event, event.coverage) for event in audit.events if event.coverage]
    if not totals["whole"] + totals["partly"] + totals["not_at_all"]:
        lack = "No gold post has been judged against the sub-events" if found else "There are no sub-events"
        yield f"Coverage. {lack} yet. List dated sub-events, and judge the gold against them, in {_APP}."
        return
    text = (
        f"Coverage. The gold reports {totals['covered']:,} of {counted(totals['sub_events'], 'sub-event')}. "
        f"Pairs of a post and a sub-event: {totals['whole']:,} whole, {totals['partly']:,} partly, "
        f"{totals['not_at_all']:,} not at all."
    )
    if (unlinked := percent(totals["unlinked"], totals["linked"] + totals["unlinked"])) is not None:
        text += f" Posts linked to no sub-event: {totals['unlinked']:,} ({unlinked:.0f}% of those judged)."
    text += _if_any("Pairs still to judge", totals["unjudged_pairs"])
    yield text + _if_any("Events with no sub-events yet", len(audit.events) - len(found))
    columns = {"whole": "Whole", "partly": "Partly", "not_at_all": "Not at all", "unjudged_pairs": "Unjudged"}
    columns |= {"linked": "Linked posts", "unlinked": "Unlinked"}
    yield _findings("Coverage", [event for event, _ in found], columns)
    shares = [(f"{e.id} ({c.covered} of {c.sub_events})", 100 * c.covered / c.sub_events) for e, c in found]
    yield Chart("Sub-events covered", charts.bars(sorted(shares, key=lambda row: row[1]), "% of sub-events"))
    missed = {e.id: "\n\n".join(f"{s.date or 'Undated'}: {s.text}" for s in c.missed) for e, c in found}
    if texts := [(id, text) for id, text in missed.items() if text]:
        yield SideBySide(f"Sub-events that the gold misses: {totals['missed']:,}", texts)


def _cohesion(audit: Audit) -> Iterator[Block]:
    totals = audit.totals
    if not totals["linked"]:
        yield f"Cohesion. It needs posts linked to sub-events: judge coverage in {_APP}."
        return
    order = "No two linked posts are about sub-events of different dates, so there is no order to check."
    if pairs := totals["in_order"] + totals["out_of_order"]:
        order = (
            f"Of {counted(pairs, 'pair')} about different dates, {totals['in_order'] / pairs:.0%} are in "
            f"the sub-events' order. Posts that follow one about a later date: {totals['late']:,}."
        )
    yield f"Cohesion. {order} The topic-cohesive subset has {counted(totals['linked'], 'post')}."
    if pairs:
        columns = ["Event", "Dated posts", "Pairs in order", "Out of order", "Late posts", "Kendall's τ"]
        rows = [(e.id, *astuple(c)) for e in audit.events if (c := e.cohesion) and c.tau is not None]
        note = "A post is dated by the earliest sub-event that it reports. Events of one date are left out."
        yield Table("Order", columns, rows, note, digits=2)


def _readability(audit: Audit) -> Iterator[Block]:
    finding = f"The tests need {FEWEST_EVENTS} events with a gold of at least {SHORT} English words."
    if audit.contrasts:
        first = audit.contrasts[0]
        differing = ", ".join(contrast.formula for contrast in audit.contrasts if contrast.p < 0.05)
        finding = (
            f"Over {first.events} events, the gold's {first.formula} grade is {first.gold:.1f}, and all "
            f"posts' {first.all_posts:.1f}. They differ (t-test, p < 0.05) by {differing or 'no formula'}."
        )
    yield f"Readability, in US school grades. {finding}"
    if audit.contrasts:
        yield from _statistics(audit)
    grade = FORMULAS["Flesch-Kincaid"]
    if gaps := [(e.id, grade(e.gold_text) - grade(e.all_text)) for e in audit.events if e.graded]:
        gaps.sort(key=lambda row: -row[1])
        chart = charts.bars(gaps, "Flesch-Kincaid grades: gold less all posts", 1)
        yield Chart("How much harder the gold is", chart)
    grades, counts = [], []
    for event in audit.events:
        for name, text in (("all", event.all_text), ("gold", event.gold_text)):
            label = f"{name}†" if text.short or event.language != "en" else name
            grades.append((event.id, label, *map(text.grade, FORMULAS)))
            counts.append((event.id, label, *astuple(text)))
    yield Table("Grades", ["Event", "Text", *FORMULAS], grades, digits=1)
    headings = ["Sentences", "Words", "Syllables", "Letters", "Long", "Complex", "Not DC", "Not Spache"]
    note = (
        "Long words have three syllables or more; complex ones are also neither names nor compounds. "
        "The last two columns count the words that are not on a list of familiar words."
    )
    yield Table("The counts behind the grades", ["Event", "Text", *headings], counts, note)


def _statistics(audit: Audit) -> Iterator[Table]:
    columns = ["Formula", "All posts", "Gold", "Events harder", "t", "p", "Paired t", "Paired p"]
    tests = [
        (c.formula, c.all_posts, c.gold, c.gold_harder, c.t, _p(c.p), c.paired_t, _p(c.paired_p))
        for c in audit.contrasts
    ]
    note = "Student's two-sample test, as in the paper, then paired by event; two-sided, uncorrected."
    yield Table("Is the gold harder to read?", columns, tests, note, digits=3)
    r, names = {(c.first, c.second): c.r for c in audit.correlations}, list(FORMULAS)
    rows = [(row, *(r.get((column, row)) for column in names[:-1])) for row in names[1:]]
    note = f"Over {audit.correlations[0].texts} texts: each event's posts, and its gold. JSON has p."
    yield Table("Pearson correlations of the formulas", ["Formula", *names[:-1]], rows, note, digits=2)


def _one_row_an_event(title: str, events: Sequence[EventAudit]) -> Table:
    """What CSV gives."""
    rows = []
    for event in events:
        row: dict[str, Cell] = {"event": event.id, "gold": event.gold, "in_tests": event.graded}
        row |= event.findings
        for name, text in (("all", event.all_text), ("gold", event.gold_text)):
            values = vars(text) | {formula: text.grade(formula) for formula in FORMULAS}
            row |= {re.sub("[ -]", "_", f"{name}_{key}".lower()): value for key, value in values.items()}
        rows.append(row)
    columns = max(map(list, rows), key=len)
    return Table(title, columns, [[row.get(column) for column in columns] for row in rows])
