"""The report of `train`."""

from tidings.reports.layout import Cell, Estimate, Report, Table, counted
from tidings.stats.intervals import Interval
from tidings.training.train import Training


def layout(training: Training) -> Report:
    def cell(interval: Interval | None) -> Cell:
        return Estimate(interval.mean, (interval.low, interval.high)) if interval else None

    models = {"yours, cross-validated": training.trained, "shipped": training.shipped}
    rows = [
        [model, *(cell(figures.get(name)) for name in training.trained)]
        for model, figures in models.items()
        if figures
    ]
    note = (
        "Means over events, with 95% intervals. Urgent and irrelevant are shares of the labelled lines of a "
        "250-word brief. ROUGE-2 is the stemmed F against the references, at their length."
    )
    summary = (
        f"Fitted on {counted(training.posts, 'distinct post')} ({training.urgent_posts:,} urgent) of "
        f'{counted(training.events, "event")}. Use it with: --method "brief(model={training.path})"'
    )
    table = Table("Briefs of unseen events", ["model", *training.trained], rows, note, digits=3)
    return Report("Salience model", [summary, table, *training.notes], training.signature)
