"""Scores: each metric's means with their intervals, or a row for each candidate."""

from tidings.metrics.scores import Scores
from tidings.reports.layout import Block, Cell, Estimate, Report, Table, counted

_HEADINGS = {"recall": "Recall", "precision": "Precision", "f": "F", "value": "Value"}
_MOST_SENTENCES = 10


def _means(scores: Scores) -> Table:
    several = scores.count > 1
    shown = {
        spec: dict(list(means.items())[:3]) for spec, means in scores.means.items()
    }  # content's value is its recall
    names = [name for name in _HEADINGS if any(name in means for means in shown.values())]
    rows = []
    for spec, means in shown.items():
        cells: dict[str, Cell] = {
            name: Estimate(mean, (low, high) if several else None)
            for name, (mean, low, high) in means.items()
        }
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
    blocks: list[Block] = [f"The sources do not support {counted(len(sentences), 'sentence')}:"] * bool(shown)
    blocks += [
        "Candidate {candidate}: “{sentence}” ({reason}). Nearest: “{nearest}”".format(**each)
        for each in shown
    ]
    return blocks + ["--each lists them all."] * (len(shown) < len(sentences))


def layout(scores: Scores) -> Report:
    table = _candidates(scores) if scores.itemized else _means(scores)
    return Report("Scores", [table, *_unsupported(scores)], scores.signature)
