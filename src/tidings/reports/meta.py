"""The layout of `meta`: for each set, case and human measure, the correlations and discriminative power."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tidings.reports.charts import interval_plot, scatter
from tidings.reports.layout import Block, Cell, Chart, Estimate, Report, Table, counted

if TYPE_CHECKING:
    from tidings.evaluation.meta_evaluation.panels import Correlation, MetaEvaluation, Panel, Procedure

_CASES = {"no-models": "No Models", "all-peers": "All Peers"}
_COEFFICIENTS = {"pearson": "Pearson", "spearman": "Spearman", "kendall": "Kendall tau-b"}
_TESTS = {"tukey": "Tukey's HSD", "bonferroni": "Bonferroni's t test", "lsd": "Fisher's LSD"}
_MOST_SCATTERS = 8
_LEVELS = (
    "System level correlates the systems' means. "
    "Summary level correlates the summaries of each topic, and takes the mean over topics."
)
_POWER = (
    "Discriminative power counts pairs of systems by {} at {:g}: the metric and people both find the same "
    "difference, neither finds one, only the metric does (added), only people do (lost), or they find "
    "opposite ones (contradicted)."
)
_ALL_PEERS = (
    "In All Peers, a person is scored against the other references, and a machine with each left out in turn."
)


def _estimate(found: "Correlation", how: "Procedure", best: float) -> Estimate:
    mark = ("▲" if found.difference > 0 else "▼") if found.p < how.significance else ""
    interval = None if math.isnan(found.low + found.value) else (found.low, found.high)
    return Estimate(found.value, interval, mark, found.value == best)


def _estimates(panel: "Panel", level: str, coefficient: str, how: "Procedure") -> list[Estimate]:
    found = [judged.correlations[level][coefficient] for judged in panel.metrics.values()]
    best = max((each.value for each in found if not math.isnan(each.value)), default=math.nan)
    return [_estimate(each, how, best) for each in found]


def _grouped(sentences: dict[str, str]) -> str:
    """Each distinct sentence once, with the metrics that it is true of."""
    if len(distinct := dict.fromkeys(sentences.values())) == 1:
        return next(iter(distinct))
    named = (
        (", ".join(name for name in sentences if sentences[name] == each), each) for each in distinct if each
    )
    return " ".join(f"{names}: {each}" for names, each in named)


def _left_out(panel: "Panel", level: str) -> str:
    sentences = {}
    for name, judged in panel.metrics.items():
        if level == "system":
            lacking = panel.summaries - judged.summaries
            sentences[name] = f"No score for {counted(lacking, 'summary', 'summaries')}." * bool(lacking)
            continue
        used, *counts = judged.topics
        reasons = ("tied by the metric", "tied by people", "with under two summaries")
        skipped = ", ".join(
            f"{count:,} {reason}" for count, reason in zip(counts, reasons, strict=True) if count
        )
        sentences[name] = f"{counted(used, 'topic')} used; skipped: {skipped or 'none'}."
    return _grouped(sentences)


def _blocks(panel: "Panel", title: str, how: "Procedure") -> Iterator[Block]:
    for level in ("system", "summary"):
        columns = [_estimates(panel, level, coefficient, how) for coefficient in _COEFFICIENTS]
        sizes = f"{counted(panel.systems, 'system')}, {counted(panel.topics, 'topic')}. " * (
            level == "system"
        )
        rows = list(zip(panel.metrics, *columns, strict=True))
        note = (sizes + _left_out(panel, level)).strip()
        yield Table(f"{title}: {level} level", ["Metric", *_COEFFICIENTS.values()], rows, note, 3)
    plot = interval_plot(list(zip(panel.metrics, columns[0], strict=True)), "Pearson, summary level")
    yield Chart(f"{title}: intervals", plot)
    powers: list[list[Cell]] = [
        [name, *each.power.agreement, each.power.f, "<0.001" if each.power.p < 0.001 else each.power.p]
        for name, each in panel.metrics.items()
        if each.power
    ]
    if powers:
        header = ["Metric", "Both differ", "Neither", "Added", "Lost", "Contradicted", "ANOVA F", "p"]
        yield Table(f"{title}: discriminative power", header, powers, digits=3)
    shown = list(panel.metrics.items())[:_MOST_SCATTERS]
    for name, judged in shown:
        more = f"The first {len(shown)} metrics are drawn." * (
            name == shown[-1][0] and len(shown) < len(panel.metrics)
        )
        points = [(x, z, system) for system, (x, z) in judged.means.items()]
        yield Chart(f"{title}: systems by {name}", scatter(points, name, panel.human), more)


def _method(result: "MetaEvaluation") -> Iterator[str]:
    how = result.procedure
    over = "systems and topics" if how.resample == "both" else how.resample
    intervals = (
        f" Brackets are {100 * how.confidence:g}% intervals from {counted(how.resamples, 'resample')} "
        f"of the {over}."
    )
    marks = (
        f" Marks point up or down where a metric is above or below {how.baseline} "
        f"(paired bootstrap, Holm-corrected, p < {how.significance:g})."
    )
    yield _LEVELS + (intervals + marks * (len(result.panels[0].metrics) > 1)) * bool(how.resamples)
    yield _POWER.format(_TESTS[how.test], how.significance)
    if any(panel.case == "all-peers" for panel in result.panels):
        yield _ALL_PEERS


def _data(result: "MetaEvaluation") -> Table:
    """One row a coefficient. The counts of its metric are repeated on each."""
    rows: list[dict[str, Cell]] = []
    for panel in result.panels:
        for name, judged in panel.metrics.items():
            counts = {f"topics_{key}": count for key, count in judged.topics._asdict().items()}
            power = judged.to_dict()["discrimination"] or {}
            counts |= {f"anova_{key}" if key in ("f", "p") else key: value for key, value in power.items()}
            where = {"set": panel.subset, "case": panel.case, "human": panel.human, "metric": name}
            rows += [
                {
                    **where,
                    "level": level,
                    "coefficient": coefficient,
                    **found._asdict(),
                    "summaries": judged.summaries,
                    **counts,
                }
                for level, by_coefficient in judged.correlations.items()
                for coefficient, found in by_coefficient.items()
            ]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    return Table("Correlations", columns, [[row.get(column) for column in columns] for row in rows])


def layout(result: "MetaEvaluation") -> Report:
    blocks: list[Block] = [*_method(result), *result.notes]
    has_cases = any(panel.case == "all-peers" for panel in result.panels)
    for panel in result.panels:
        names = (panel.subset and f"Set {panel.subset}", _CASES[panel.case] * has_cases, panel.human)
        blocks += _blocks(panel, ", ".join(filter(None, names)), result.procedure)
    return Report(f"Metrics against people: {result.name}", blocks, result.signature, _data(result))
