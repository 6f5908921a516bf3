"""A comparison as tables of means and tests, interval plots, and the summaries side by side."""

from collections import defaultdict
from collections.abc import Iterator

from tidings.evaluation.arguments import some
from tidings.evaluation.comparison.comparison import Comparison, Standings
from tidings.evaluation.comparison.outcomes import HUMANS, ORACLE, Item
from tidings.reports.charts import interval_plot
from tidings.reports.layout import Block, Cell, Chart, Estimate, Report, SideBySide, Table, counted

_TESTS = {"t": "paired t-test", "permutation": "paired permutation test"}
_CORRECTIONS = {"holm": "Holm's", "bonferroni": "Bonferroni's", "fdr": "Benjamini and Hochberg's"}
_SMALLEST_P = 0.0001
_MOST_ITEMS_SHOWN = 50


def layout(result: Comparison) -> Report:
    blocks: list[Block] = [result.verdict, *(_means(result, part) for part in result.parts)]
    failed = defaultdict(list)
    for system, event, reason in result.failures:
        failed[system, reason].append(event)
    blocks += [f"{system} failed on {some(ids)} ({reason})." for (system, reason), ids in failed.items()]
    blocks += result.notes
    for part in result.parts:
        suffix = f", {part.name} summaries" if len(result.parts) > 1 else ""
        blocks += [_plot(result, part, metric, suffix) for metric in part.metrics]
        if part.tests and len(part.events) > 1:
            blocks += [_tests(result, part, metric, suffix) for metric in part.metrics]
    specs = {name: spec for name, spec in result.systems.items() if "(" in spec}
    if named := [spec if spec.startswith(name) else f"{name} = {spec}" for name, spec in specs.items()]:
        blocks.append(f"Settings: {'; '.join(named)}.")
    shown = result.events[: _MOST_ITEMS_SHOWN if result.unit == "item" else None]
    blocks += [_side_by_side(result, item) for item in shown]
    return Report(f"Comparison on {result.collection}", blocks, result.signature, _csv_table(result))


def _name(result: Comparison, system: str) -> str:
    return f"{system} †" if system in result.trained_on else system


def _ranked(part: Standings, metric: str | None = None) -> list[str]:
    """The systems, best first, on this metric or else the first."""
    return sorted(part.means, key=lambda system: -part.means[system][metric or next(iter(part.metrics))].mean)


def _criterion(result: Comparison) -> str:
    whose = _CORRECTIONS.get(result.protocol.correction)
    correction = f"{whose} correction within each metric" if whose else "no correction"
    return f"p < {result.protocol.level:g} ({_TESTS[result.protocol.test]}, {correction})"


def _estimate(result: Comparison, part: Standings, system: str, metric: str) -> Estimate:
    mean, low, high = part.means[system][metric]
    rivals = {name: means[metric].mean for name, means in part.means.items() if name not in (HUMANS, ORACLE)}
    marks = (
        "▲" if test.difference > 0 else "▼"
        for test in part.tests
        if test.significant and (test.system, test.against, test.metric) == (system, result.baseline, metric)
    )
    interval = (low, high) if len(part.events) > 1 else None
    return Estimate(mean, interval, "".join(marks), system in rivals and mean == max(rivals.values()))


def _means(result: Comparison, part: Standings) -> Table:
    title = f"{part.name.title()} summaries: means" if result.parts[-1].name == "update" else "Means"
    columns = ["System", *map(result.label, part.metrics), "Words"]
    columns += ["Failed"] if any(map(part.failed, part.means)) else []
    rows: list[list[Cell]] = []
    for system in _ranked(part):
        estimates = [_estimate(result, part, system, metric) for metric in part.metrics]
        row: list[Cell] = [_name(result, system), *estimates, round(part.words(system)), part.failed(system)]
        rows.append(row[: len(columns)])
    note = " ".join(_footnotes(result, part))
    return Table(f"{title} over {counted(len(part.events), result.unit)}", columns, rows, note)


def _footnotes(result: Comparison, part: Standings) -> Iterator[str]:
    if len(part.events) > 1:
        yield f"Brackets hold 95% bootstrap intervals over {result.unit}s."
    for metric, count in part.metrics.items():
        if count < len(part.events):
            yield f"{result.label(metric)} is over the {counted(count, 'event')} that it can score."
    for system, seen in result.trained_on.items():
        yield f"† {system} was trained on {len(seen):,} of the events, so its scores are too high."
    if (baseline := result.baseline) and part.tests and len(part.events) > 1:
        yield f"Marks point up or down where a system is above or below {baseline} at {_criterion(result)}."
    for system, spreads in part.spreads.items():
        deviations = ", ".join(f"{spread:.4f}" for spread in spreads.values())
        yield f"{system} is the mean of {result.protocol.draws} draws (standard deviation {deviations})."
    if HUMANS in part.means:
        yield f"{HUMANS}: each reference against the others."
    if ORACLE in part.means:
        yield f"{ORACLE} saw the references: an upper bound for extracts, not a rival."
    if any(map(part.failed, part.means)):
        yield "A failed summary scores 0 and stays in the mean."


def _plot(result: Comparison, part: Standings, metric: str, suffix: str) -> Chart:
    rows = [(_name(result, each), _estimate(result, part, each, metric)) for each in _ranked(part, metric)]
    label, baseline = result.label(metric), result.baseline
    plot = interval_plot(rows, label, 4, part.means[baseline][metric].mean if baseline else None)
    return Chart(label + suffix, plot, f"The dashed line is {baseline}." if baseline else "")


def _tests(result: Comparison, part: Standings, metric: str, suffix: str) -> Table:
    """One metric's tests, with the p-values as they are and as corrected."""
    order, rows = _ranked(part), list[list[Cell]]()
    tests = [test for test in part.tests if test.metric == metric]
    shown = {"p_t": "p (t)", "p_t_corrected": "corrected"}
    shown |= {"p_permutation": "p (permutation)", "p_permutation_corrected": "corrected"}
    if result.protocol.correction == "none" or len(tests) == 1:  # then they would only repeat the others
        shown = {key: heading for key, heading in shown.items() if heading != "corrected"}
    for test in sorted(tests, key=lambda test: order.index(test.system)):
        names = [_name(result, test.system), *([] if result.baseline else [test.against])]
        difference = Estimate(test.difference, mark="*" if test.significant else "")
        p_values = [max(getattr(test, key), _SMALLEST_P) for key in shown]
        rows.append([*names, difference, f"{test.wins}/{test.ties}/{test.losses}", *p_values])
    columns = ["System", *([] if result.baseline else ["Against"]), "Difference", "Win/tie/loss"]
    against = f"against {result.baseline}" if result.baseline else "for every pair"
    note = f"*: {_criterion(result)}. Two-sided; a p-value below {_SMALLEST_P} is shown as {_SMALLEST_P}."
    return Table(f"{result.label(metric)} {against}{suffix}", [*columns, *shown.values()], rows, note)


def _side_by_side(result: Comparison, item: Item) -> SideBySide:
    metric, measure = next(filter(item.has, result.protocol.metrics)), result.protocol.measure
    scores = {name: each.draws(metric, measure)[0] for name, each in item.outcomes.items() if name != HUMANS}
    texts = [(f"Reference {name}", text) for name, text in item.references.items()]
    for name in sorted(scores, key=lambda name: -scores[name]):
        outcome = item.outcomes[name]
        drawn = " (first draw)" if len(outcome.texts) > 1 else ""
        text = f"Failed: {outcome.failure}" if outcome.failure else outcome.texts[0]
        texts.append((f"{name}{drawn} · {result.label(metric)} {scores[name]:.4f}", text))
    title = f"{item.id}: {item.title}" if item.title else item.id
    return SideBySide(f"{title} · {item.budget:,} words" if item.budget else title, texts)


def _csv_table(result: Comparison) -> Table:
    """A row for each system and metric; with every pair tested, for each pair too."""
    columns = ["part", "system", "metric", "measure", "mean", "low", "high", "events", "failed", "words"]
    tested = ["against", "difference", "wins", "ties", "losses", "p_t", "p_t_corrected", "p_permutation"]
    tested += ["p_permutation_corrected", "significant"]
    rows: list[list[Cell]] = []
    for part in result.parts:
        for system in _ranked(part):
            counts = part.failed(system), part.words(system)
            origin = result.systems.get(system), len(result.trained_on.get(system, ()))
            for metric, interval in part.means[system].items():
                means = part.name, system, metric, result.measure(metric), *interval, part.metrics[metric]
                own = (test for test in part.tests if (test.system, test.metric) == (system, metric))
                tests = [[getattr(test, key) for key in tested] for test in own] or [[None] * len(tested)]
                rows += [[*means, *counts, *cells, *origin] for cells in tests]
    return Table("", [*columns, *tested, "spec", "trained_on"], rows)
