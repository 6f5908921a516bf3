"""An audit, one requirement of a good summary after another, with Table 4 of the tweet paper."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace

from tidings.collection.events import UNNAMED
from tidings.gold.audits import Audit, EventAudit
from tidings.gold.readability import FORMULAS, SHORT, TextCounts
from tidings.gold.readability_statistics import FEWEST_EVENTS
from tidings.gold.redundancy import STILL_ALIKE, PostPair
from tidings.reports import charts
from tidings.reports.gold_build import mean_and_deviation, percent
from tidings.reports.layout import Block, Cell, Chart, Estimate, Report, SideBySide, Table, counted

_TABLE_4 = {"Flesch-Kincaid": "FK", "Coleman-Liau": "CL", "Dale-Chall": "DC"}
_EXAMPLES = 5
_APP = "the annotation app (tidings annotate)"


def layout(audit: Audit) -> Report:
    title = f"Audit of the gold summaries: {audit.name}"
    totals, data = audit.totals, _data(title, audit.events)
    named = (replace(event, id=audit.name) if event.id == UNNAMED else event for event in audit.events)
    audit = replace(audit, events=tuple(named))
    opening = f"{counted(totals['gold'], 'gold post')} in {counted(totals['events'], 'event')}."
    if audit.without_summary:
        opening += f" With no summary to audit: {', '.join(audit.without_summary)}."
    if totals["disputed"]:
        opening += f" Disagreements to settle in {_APP}: {totals['disputed']:,}."
    if totals["outdated_rulings"]:
        opening += f" Rulings that all annotators have since gone against: {totals['outdated_rulings']:,}."
    # Each part gives its finding first, and the findings open the report.
    parts = [list(part(audit)) for part in (_redundancy, _coverage, _cohesion, _readability)]
    details = [block for part in parts for block in part[1:]]
    blocks = [opening, *(part[0] for part in parts), _table_4(audit.events), *details]
    return Report(title, blocks, audit.signature, data=data)


def _table_4(events: Sequence[EventAudit]) -> Table:
    def grade(event: EventAudit, text: TextCounts, formula: str) -> Cell:
        value = text.grade(formula)
        return value if event.graded or value is None else Estimate(value, mark="†")

    rows: list[list[Cell]] = [
        [
            e.id,
            *((e.coverage.sub_events, e.coverage.covered) if e.coverage else (None, None)),
            *(grade(e, text, formula) for formula in _TABLE_4 for text in (e.all_text, e.gold_text)),
        ]
        for e in events
    ]
    columns = [f"{short} {text}" for short in _TABLE_4.values() for text in ("all", "gold")]
    note = ", ".join(f"{short} is {name}" for name, short in _TABLE_4.items()) + ". Higher is harder to read."
    if not all(event.graded for event in events):
        note += f" † Under {SHORT} words, or not English: unreliable, and left out of means and tests."
    title = "Coverage and readability (Table 4)"
    return Table(
        title, ["Event", "Sub-events", "Covered", *columns], rows + mean_and_deviation(rows), note, 1
    )


def _pairs(title: str, pairs: Sequence[tuple[str, PostPair]], note: str) -> Iterator[Block]:
    """A few pairs in a table; all of them in the page's folds and in JSON."""
    if not pairs:
        return
    seen: Counter[str] = Counter()
    turns = []  # examples come from each event in turn
    for event, _ in pairs:
        turns.append(seen[event])
        seen[event] += 1
    shown = [pairs[at] for at in sorted(sorted(range(len(pairs)), key=turns.__getitem__)[:_EXAMPLES])]
    rows = [row for id, p in shown for row in ([id, "earlier", p.earlier_text], ["", "later", p.text])]
    more = f" {len(shown)} of {len(pairs):,} are shown; HTML and JSON have them all." * (
        len(pairs) > _EXAMPLES
    )
    yield Table(title, ["Event", "Post", "Text"], rows, note + more)
    if more:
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
    if totals["unjudged_posts"]:
        text += (
            f" Gold posts not yet judged new or already known: {totals['unjudged_posts']:,}. "
            f"Judge them, or import judgments, in {_APP}."
        )
    if totals["orphaned"]:
        text += f" Posts dropped as repeats of a post that was dropped too: {totals['orphaned']:,}."
    yield text
    found = [(event.id, event.redundancy) for event in audit.events]
    yield Table(
        "Redundancy",
        ["Event", "Filtered out", "Judged out", "Unjudged", "Still alike", "Questionable"],
        [
            [id, r.filtered_out, r.judged_out, r.unjudged_posts, len(r.remaining), len(r.questionable)]
            for id, r in found
        ],
    )
    note = f"Their content words overlap by an F1 of {STILL_ALIKE} or more, and no figure was revised."
    yield from _pairs("Still alike", [(id, pair) for id, r in found for pair in r.remaining], note)
    orphaned = [(id, pair) for id, r in found for pair in r.orphaned]
    note = "The later post was judged to repeat the earlier, and neither is in the gold. Judge it again."
    yield from _pairs("Both dropped", orphaned, note)
    removals = [(id, pair) for id, r in found for pair in r.questionable]
    for reason in dict.fromkeys(pair.reason for _, pair in removals):
        pairs = [(id, pair) for id, pair in removals if pair.reason == reason]
        note = f"The filter dropped the later post. Restore it, or confirm its removal, in {_APP}."
        yield from _pairs(f"Questionable removals, {reason}", pairs, note)


def _coverage(audit: Audit) -> Iterator[Block]:
    totals = audit.totals
    found = [(event, event.coverage) for event in audit.events if event.coverage]
    judged = totals["whole"] + totals["partly"] + totals["not_at_all"]
    if not judged:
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
    if totals["unjudged_pairs"]:
        text += f" Pairs still to judge: {totals['unjudged_pairs']:,}."
    if len(found) < len(audit.events):
        text += f" Events with no sub-events yet: {len(audit.events) - len(found):,}."
    yield text
    yield Table(
        "Coverage",
        ["Event", "Whole", "Partly", "Not at all", "Unjudged", "Linked posts", "Unlinked"],
        [
            [e.id, c.whole, c.partly, c.not_at_all, c.unjudged_pairs, len(c.linked), c.unlinked]
            for e, c in found
        ],
    )
    shares = [(f"{e.id} ({c.covered} of {c.sub_events})", 100 * c.covered / c.sub_events) for e, c in found]
    yield Chart("Sub-events covered", charts.bars(sorted(shares, key=lambda row: row[1]), "% of sub-events"))
    missed = [
        (e.id, "\n\n".join(f"{s.date or 'Undated'}: {s.text}" for s in c.missed))
        for e, c in found
        if c.missed
    ]
    if missed:
        yield SideBySide(f"Sub-events that the gold misses: {totals['missed']:,}", missed)


def _cohesion(audit: Audit) -> Iterator[Block]:
    totals = audit.totals
    if not totals["linked"]:
        yield f"Cohesion. It needs posts linked to sub-events: judge coverage in {_APP}."
        return
    order = "No two linked posts are about sub-events of different dates, so there is no order to check."
    pairs = totals["in_order"] + totals["out_of_order"]
    if pairs:
        order = (
            f"Of {counted(pairs, 'pair')} about different dates, {totals['in_order'] / pairs:.0%} are in "
            f"the sub-events' order. Posts that follow one about a later date: {totals['late']:,}."
        )
    yield f"Cohesion. {order} The topic-cohesive subset has {counted(totals['linked'], 'post')}."
    if pairs:
        yield Table(
            "Order",
            ["Event", "Dated posts", "Pairs in order", "Out of order", "Late posts", "Kendall's τ"],
            [[e.id, *astuple(e.cohesion)] for e in audit.events if e.cohesion and e.cohesion.tau is not None],
            "A post is dated by the earliest sub-event that it reports. Events of one date are left out.",
            digits=2,
        )


def _readability(audit: Audit) -> Iterator[Block]:
    graded = [event for event in audit.events if event.graded]
    finding = f"The tests need {FEWEST_EVENTS} events with a gold of at least {SHORT} English words."
    if audit.contrasts:
        first = audit.contrasts[0]
        differing = ", ".join(contrast.formula for contrast in audit.contrasts if contrast.p < 0.05)
        finding = (
            f"Over {first.events} events, the gold's {first.formula} grade is {first.gold:.1f}, and all "
            f"posts' {first.all_posts:.1f}. They differ (t-test, p < 0.05) by {differing or 'no formula'}."
        )
    yield f"Readability, in US school grades. {finding}"
    texts = [
        ([event.id, name + "†" * (text.short or event.language != "en")], text)
        for event in audit.events
        for name, text in (("all", event.all_text), ("gold", event.gold_text))
    ]
    if audit.contrasts:
        yield Table(
            "Is the gold harder to read?",
            ["Formula", "All posts", "Gold", "Events harder", "t", "p", "Paired t", "Paired p"],
            [
                [c.formula, c.all_posts, c.gold, c.gold_harder, c.t, _p(c.p), c.paired_t, _p(c.paired_p)]
                for c in audit.contrasts
            ],
            "Student's two-sample test, as in the paper, then paired by event; two-sided, uncorrected.",
            digits=3,
        )
        r = {(c.first, c.second): c.r for c in audit.correlations}
        names = list(FORMULAS)
        yield Table(
            "Pearson correlations of the formulas",
            ["Formula", *names[:-1]],
            [[row, *(r.get((column, row)) for column in names[:-1])] for row in names[1:]],
            f"Over {audit.correlations[0].texts} texts: each event's posts, and its gold. JSON has p.",
            digits=2,
        )
    if graded:
        grade = FORMULAS["Flesch-Kincaid"]
        gaps = sorted(
            ((e.id, grade(e.gold_text) - grade(e.all_text)) for e in graded), key=lambda row: -row[1]
        )
        yield Chart(
            "How much harder the gold is", charts.bars(gaps, "Flesch-Kincaid grades: gold less all posts", 1)
        )
    yield Table(
        "Grades",
        ["Event", "Text", *FORMULAS],
        [[*label, *map(text.grade, FORMULAS)] for label, text in texts],
        digits=1,
    )
    headings = ["Sentences", "Words", "Syllables", "Letters", "Long", "Complex", "Not DC", "Not Spache"]
    yield Table(
        "The counts behind the grades",
        ["Event", "Text", *headings],
        [[*label, *astuple(text)] for label, text in texts],
        "Long words have three syllables or more; complex ones are also neither names nor compounds. "
        "The last two columns count the words that are not on a list of familiar words.",
    )


def _data(title: str, events: Sequence[EventAudit]) -> Table:
    def row(event: EventAudit) -> dict[str, Cell]:
        cells: dict[str, Cell] = {"event": event.id, "gold": event.gold, "in_tests": event.graded}
        for part in filter(None, (event.redundancy, event.coverage, event.cohesion)):
            cells |= {k: len(v) if isinstance(v, tuple) else v for k, v in vars(part).items()}
        for name, text in (("all", event.all_text), ("gold", event.gold_text)):
            values = vars(text) | {formula: text.grade(formula) for formula in FORMULAS}
            cells |= {f"{name}_{k}".lower().replace("-", "_").replace(" ", "_"): v for k, v in values.items()}
        return cells

    rows = list(map(row, events))
    columns = sorted(map(list, rows), key=len)[-1]
    return Table(title, columns, [[cells.get(column) for column in columns] for cells in rows])
