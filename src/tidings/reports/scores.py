"""Scores: each metric's means with their intervals, or a row for each candidate."""

from tidings.metrics.scores import Scores
from tidings.reports.layout import Block, Cell, Estimate, Report, Table, counted

_HEADINGS = {"recall": "Recall", "precision": "Precision", "f": "F", "value": "Value"}
_MOST_SENTENCES = 10


def _means(scores: Scores) -> Table:
    several = scores.count > 1
    # A fourth part is the `value` of `content`, which repeats its recall.
    shown = {spec: dict(list(means.items())[:3]) for spec, means in scores.means.items()}
    names = [name for name in _HEADINGS if any(name in means for means in shown.values())]
    rows: list[list[Cell]] = []
    for spec, means in shown.items():
        cells = {name: Estimate(each.mean, each[1:] if several else None) for name, each in means.items()}
        rows.append([spec, *map(cells.get, names)])
    note = f"Means of {scores.count:,} candidates, with 95% bootstrap intervals." if several else ""
    if scores.skipped:
        note = f"{note} Left out as empty: {counted(scores.skipped, 'row')}.".strip()
    return Table("", ["Metric", *map(_HEADINGS.__getitem__, names)], rows, note)


def _candidates(scores: Scores) -> Table:
    columns = {
        spec if name == "value" else f"{spec} {name}": values.tolist()
        for spec, found in scores.items()
        for name, values in found.columns().items()
    }
    return Table("", ["Candidate", *columns], list(zip(scores.labels, *columns.values(), strict=True)))


def _unsupported(scores: Scores) -> list[Block]:
    sentences = sorted(scores.unsupported, key=lambda each: each["support"])
    shown = sentences if scores.itemized else sentences[:_MOST_SENTENCES]
    if not sentences:
        return []
    line = "Candidate {candidate}: “{sentence}” ({reason}). Nearest: “{nearest}”"
    heading = f"The sources do not support {counted(len(sentences), 'sentence')}:"
    ending = ["--each lists them all."] if len(shown) < len(sentences) else []
    return [heading, *map(line.format_map, shown), *ending]


def layout(scores: Scores) -> Report:
    table = _candidates(scores) if scores.itemized else _means(scores)
    return Report("Scores", [table, *_unsupported(scores)], scores.signature)
