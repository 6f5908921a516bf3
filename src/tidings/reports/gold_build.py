"""Tables 2 and 3 of the tweet paper, for the collection that was built."""

import statistics
from collections.abc import Sequence
from dataclasses import replace

from tidings.collection.events import PRIORITIES, UNNAMED
from tidings.gold.builds import Build, EventCounts
from tidings.reports.layout import Block, Cell, Report, Table, counted


def percent(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None


def mean_and_deviation(rows: Sequence[Sequence[Cell]]) -> list[list[Cell]]:
    """Two closing rows for a table of two rows or more, over the numbers of each column."""
    if len(rows) < 2:
        return []
    columns = [[cell for cell in each if isinstance(cell, int | float)] for each in zip(*rows, strict=True)]
    return [
        [name, *(float(measure(column)) if column else None for column in columns[1:])]
        for name, measure in (("Mean", statistics.fmean), ("Std", statistics.pstdev))
    ]


def layout(build: Build) -> Report:
    totals, settings = build.totals, build.collection.settings
    types = " or ".join(settings["types"]) or "Any type"
    rule = f"{types}, and {' or '.join(settings['priorities']) or 'any priority'}"
    events = [replace(e, id=build.collection.name) if e.id == UNNAMED else e for e in build.events]
    blocks: list[Block] = [
        f"{counted(totals['posts'], 'assessed post')} in {counted(totals['events'], 'event')}: "
        f"{counted(totals['candidates'], 'candidate')} ({rule}), {totals['filtered']:,} after the filter, "
        f"{totals['gold']:,} gold, in {counted(totals['summaries'], 'event')} with a summary.",
        _labels(events, types),
    ]
    if summarized := [event for event in events if event.candidates]:
        blocks.append(_redundancy(summarized))
    columns = ["event", "posts", "of_type", *map(str.lower, PRIORITIES), "candidates", "filtered", "gold"]
    columns += ["min_characters", "max_characters", "min_words", "max_words"]
    rows = [[e.id, *_label_counts(e), e.filtered, e.gold, *_lengths(e)] for e in build.events]
    title = f"Gold summaries: {build.collection.name}"
    return Report(title, blocks, build.signature, data=Table(title, columns, rows))


def _label_counts(event: EventCounts) -> list[int]:
    return [event.posts, event.of_type, *(event.priorities[name] for name in PRIORITIES), event.candidates]


def _lengths(event: EventCounts) -> list[int | None]:
    return [*(event.characters or (None, None)), *(event.words or (None, None))]


def _labels(events: Sequence[EventCounts], types: str) -> Table:
    counts = [(event.id, _label_counts(event)) for event in events]
    if len(events) > 1:
        counts.append(("Total", [sum(column) for column in zip(*map(_label_counts, events), strict=True)]))
    unknown = sum(event.priorities["Unknown"] for event in events)
    columns = ["Event", "Posts", types, *PRIORITIES, "Candidates", "% of posts"]
    rows = [(name, *cells, percent(cells[-1], cells[0])) for name, cells in counts]
    note = f"Posts with no known priority: {unknown:,}." if unknown else ""
    return Table("Labels and candidates (the tweet paper's Table 2)", columns, rows, note, digits=1)


def _redundancy(events: Sequence[EventCounts]) -> Table:
    rows: list[list[Cell]] = []
    for event in events:
        kept, gold = percent(event.filtered, event.candidates), percent(event.gold, event.filtered)
        rows.append([event.id, event.filtered, kept, event.gold, gold, *_lengths(event)])
    note = "Each percentage is of the stage before. Lengths are of single gold posts, without their links."
    if restored := sum(event.restored for event in events):
        note += f" The gold includes {counted(restored, 'post')} restored after the filter."
    columns = ["Event", "Filtered", "% kept", "Gold", "% gold"]
    columns += ["Min chars", "Max chars", "Min words", "Max words"]
    return Table("After removing redundancy (its Table 3)", columns, rows + mean_and_deviation(rows), note, 1)
