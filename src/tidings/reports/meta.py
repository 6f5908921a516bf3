"""The layout of `meta`: for each set, case and human measure, the correlations and discriminative power."""

import math
from collections.abc import Iterator

from tidings.evaluation.meta_evaluation.meta import MetaEvaluation
from tidings.evaluation.meta_evaluation.panels import Judged, Panel, Procedure
from tidings.reports.charts import interval_plot, scatter
from tidings.reports.layout import Block, Cell, Chart, Estimate, Report, Table, counted

_CASES = {"no-models": "No Models", "all-peers": "All Peers"}
_COEFFICIENTS = {"pearson": "Pearson", "spearman": "Spearman", "kendall": "Kendall tau-b"}
_TESTS = {"tukey": "Tukey's HSD", "bonferroni": "Bonferroni's t test", "lsd": "Fisher's LSD"}
_SKIPPED = ("tied by the metric", "tied by people", "with under two summaries")
_MOST_SCATTERS = 8


def layout(result: MetaEvaluation) -> Report:
    has_cases = any(panel.case == "all-peers" for panel in result.panels)
    blocks: list[Block] = [*_method(result, has_cases), *result.notes]
    for panel in result.panels:
        names = (panel.set and f"Set {panel.set}", _CASES[panel.case] if has_cases else "", panel.human)
        blocks += _blocks(panel, ", ".join(filter(None, names)), result.procedure)
    rows = [row for panel in result.panels for row in _csv_rows(panel)]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    data = Table("Correlations", columns, [[row.get(column) for column in columns] for row in rows])
    return Report(f"Metrics against people: {result.name}", blocks, result.signature, data)


def _method(result: MetaEvaluation, has_cases: bool) -> Iterator[str]:
    how = result.procedure
    levels = (
        "System level correlates the systems' means. "
        "Summary level correlates the summaries of each topic, and takes the mean over topics."
    )
    if how.resamples:
        over = "systems and topics" if how.resample == "both" else how.resample
        levels += f" Brackets are {100 * how.confidence:g}% intervals"
        levels += f" from {counted(how.resamples, 'resample')} of the {over}."
    if how.resamples and len(result.panels[0].metrics) > 1:
        levels += f" Marks point up or down where a metric is above or below {how.baseline}"
        levels += f" (paired bootstrap, Holm-corrected, p < {how.significance:g})."
    yield levels
    yield (
        f"Discriminative power counts pairs of systems by {_TESTS[how.test]} at {how.significance:g}: the "
        "metric and people both find the same difference, neither finds one, only the metric does (added), "
        "only people do (lost), or they find opposite ones (contradicted)."
    )
    if has_cases:
        yield (
            "In All Peers, a person is scored against the other references, "
            "and a machine with each left out in turn."
        )


def _estimates(panel: Panel, level: str, coefficient: str, how: Procedure) -> Iterator[Estimate]:
    found = [getattr(judged, level)[coefficient] for judged in panel.metrics.values()]
    best = max((each.value for each in found if not math.isnan(each.value)), default=math.nan)
    for each in found:
        mark = ("▲" if each.difference > 0 else "▼") if each.p < how.significance else ""
        interval = None if math.isnan(each.low + each.value) else (each.low, each.high)
        yield Estimate(each.value, interval, mark, each.value == best)


def _left_out(panel: Panel, judged: Judged, level: str) -> str:
    if level == "system":
        lacking = panel.summaries - judged.summaries
        return f"No score for {counted(lacking, 'summary', 'summaries')}." if lacking else ""
    used, *counts = judged.topics
    skipped = [f"{count:,} {reason}" for count, reason in zip(counts, _SKIPPED, strict=True) if count]
    return f"{counted(used, 'topic')} used; skipped: {', '.join(skipped) or 'none'}."


def _note(panel: Panel, level: str) -> str:
    """What was left out: each distinct sentence once, after the metrics that it is true of, unless all."""
    metrics: dict[str, list[str]] = {}
    for name, judged in panel.metrics.items():
        metrics.setdefault(_left_out(panel, judged, level), []).append(name)
    said = [f"{', '.join(metrics[text])}: {text}" if len(metrics) > 1 else text for text in metrics if text]
    sizes = f"{counted(panel.systems, 'system')}, {counted(panel.topics, 'topic')}."
    return " ".join([sizes, *said] if level == "system" else said)


def _blocks(panel: Panel, title: str, how: Procedure) -> Iterator[Block]:
    for level in ("system", "summary"):
        columns = [_estimates(panel, level, coefficient, how) for coefficient in _COEFFICIENTS]
        rows = list(zip(panel.metrics, *columns, strict=True))
        header = ["Metric", *_COEFFICIENTS.values()]
        yield Table(f"{title}: {level} level", header, rows, _note(panel, level), digits=3)
    yield Chart(f"{title}: intervals", interval_plot([row[:2] for row in rows], "Pearson, summary level"))
    powers: list[list[Cell]] = []
    for name, judged in panel.metrics.items():
        if judged.discrimination:
            f, p, *verdicts = judged.discrimination.values()
            powers.append([name, *verdicts, f, "<0.001" if p < 0.001 else p])
    if powers:
        header = ["Metric", "Both differ", "Neither", "Added", "Lost", "Contradicted", "ANOVA F", "p"]
        yield Table(f"{title}: discriminative power", header, powers, digits=3)
    for count, (name, judged) in enumerate(list(panel.metrics.items())[:_MOST_SCATTERS], 1):
        more = f"The first {count} metrics are drawn." if count == _MOST_SCATTERS < len(panel.metrics) else ""
        points = [(means["metric"], means["human"], system) for system, means in judged.means.items()]
        yield Chart(f"{title}: systems by {name}", scatter(points, name, panel.human), more)


def _csv_rows(panel: Panel) -> Iterator[dict[str, Cell]]:
    """A row for each coefficient. The counts of its metric are repeated on each."""
    for name, judged in panel.metrics.items():
        where = {"set": panel.set, "case": panel.case, "human": panel.human, "metric": name}
        counts = {f"topics_{key}": count for key, count in judged.topics._asdict().items()}
        for key, value in (judged.discrimination or {}).items():
            counts[f"anova_{key}" if key in ("f", "p") else key] = value
        for level in ("system", "summary"):
            for coefficient, found in getattr(judged, level).items():
                figures = {"level": level, "coefficient": coefficient, **found._asdict()}
                yield {**where, **figures, "summaries": judged.summaries, **counts}
