"""Scores: each metric's means with their intervals, or a row for each candidate."""

from tidings.metrics.scores import Scores
from tidings.reports.layout import Cell, Estimate, Report, Table

_HEADINGS = {"recall": "Recall", "precision": "Precision", "f": "F", "value": "Value"}


def _means(scores: Scores) -> Table:
    several = scores.count > 1
    names = [name for name in _HEADINGS if any(name in means for means in scores.means.values())]
    rows = []
    for spec, means in scores.means.items():
        cells: dict[str, Cell] = {
            name: Estimate(mean, (low, high) if several else None)
            for name, (mean, low, high) in means.items()
        }
        rows.append([spec, *map(cells.get, names)])
    note = f"Means of {scores.count:,} candidates, with 95% bootstrap intervals." if several else ""
    return Table("", ["Metric", *map(_HEADINGS.__getitem__, names)], rows, note)


def _candidates(scores: Scores) -> Table:
    columns = {
        spec if name == "value" else f"{spec} {name}": values.tolist()
        for spec, found in scores.items()
        for name, values in found.columns().items()
    }
    return Table("", ["Candidate", *columns], list(zip(scores.labels, *columns.values(), strict=True)))


def layout(scores: Scores) -> Report:
    return Report("Scores", [_candidates(scores) if scores.itemized else _means(scores)], scores.signature)
