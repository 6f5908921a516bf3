"""A comparison as tables of means and tests, interval plots, and the summaries side by side."""

from collections import defaultdict
from collections.abc import Iterator

from tidings.evaluation.comparison.comparison import HUMANS, ORACLE, Comparison, EventResult, Standings
from tidings.evaluation.comparison.notices import some
from tidings.reports.charts import interval_plot
from tidings.reports.layout import Block, Cell, Chart, Estimate, Report, SideBySide, Table, counted

_TESTS = {"t": "paired t-test", "permutation": "paired permutation test"}
_CORRECTIONS = {
    "holm": "Holm's correction within each metric",
    "bonferroni": "Bonferroni's correction within each metric",
    "fdr": "Benjamini and Hochberg's correction within each metric",
    "none": "no correction",
}
_SMALLEST_P = 0.0001
_MOST_ITEMS_SHOWN = 50
_TRAINED = "†"


def layout(result: Comparison) -> Report:
    blocks: list[Block] = [result.verdict]
    for part in result.parts:
        heading = f"{part.name.title()} summaries: m" if result.parts[-1].name == "update" else "M"
        blocks.append(_means(result, part, f"{heading}eans over {counted(len(part.events), result.unit)}"))
    blocks += [*_failures(result), *result.notes]
    for part in result.parts:
        suffix = f", {part.name} summaries" if len(result.parts) > 1 else ""
        blocks += _plots(result, part, suffix)
        if len(part.events) > 1:
            blocks += _tests(result, part, suffix)
    specs = [spec if spec.startswith(name) else f"{name} = {spec}" for name, spec in _specs(result)]
    blocks += [f"Settings: {'; '.join(specs)}."] * bool(specs)
    shown = result.events[: _MOST_ITEMS_SHOWN if result.unit == "item" else None]
    blocks += [_side_by_side(result, event) for event in shown]
    return Report(f"Comparison on {result.collection}", blocks, result.signature, _data(result))


def _specs(result: Comparison) -> list[tuple[str, str]]:
    return [(name, spec) for name, spec in result.systems.items() if "(" in spec]


def _marked(result: Comparison, system: str) -> str:
    return f"{system} {_TRAINED}" if system in result.trained_on else system


def _ranked(result: Comparison, part: Standings) -> list[str]:
    return sorted(part.means, key=lambda system: -part.means[system][part.metrics[0]].mean)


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


def _means(result: Comparison, part: Standings, title: str) -> Table:
    protocol, failed = result.protocol, any(map(part.failed, part.means))
    rows: list[list[Cell]] = [
        [
            _marked(result, system),
            *(_estimate(result, part, system, metric) for metric in part.metrics),
            round(part.words(system)),
            *[part.failed(system)] * failed,
        ]
        for system in _ranked(result, part)
    ]
    notes = [f"Brackets hold 95% bootstrap intervals over {result.unit}s."] * (len(part.events) > 1)
    for metric in part.metrics:
        if (count := sum(event.has(metric) for event in part.events)) < len(part.events):
            notes.append(f"{result.label(metric)} is over the {counted(count, 'event')} that it can score.")
    for system, seen in result.trained_on.items():
        notes.append(
            f"{_TRAINED} {system} was trained on {len(seen):,} of the events, so its scores are too high."
        )
    if result.baseline and part.tests and len(part.events) > 1:
        notes.append(
            f"Marks point up or down where a system is above or below {result.baseline} "
            f"at p < {protocol.level:g} ({_TESTS[protocol.test]}, {_CORRECTIONS[protocol.correction]})."
        )
    for system, spreads in part.spreads.items():
        deviations = ", ".join(f"{spread:.4f}" for spread in spreads.values())
        notes.append(f"{system} is the mean of {protocol.draws} draws (standard deviation {deviations}).")
    notes += [f"{HUMANS}: each reference against the others."] * (HUMANS in part.means)
    notes += [f"{ORACLE} saw the references: an upper bound for extracts, not a rival."] * (
        ORACLE in part.means
    )
    notes += ["A failed summary scores 0 and stays in the mean."] * failed
    columns = [
        "System",
        *(result.label(metric) for metric in part.metrics),
        "Words",
        *["Failed"] * failed,
    ]
    return Table(title, columns, rows, " ".join(notes))


def _failures(result: Comparison) -> Iterator[str]:
    events = defaultdict(list)
    for system, event, reason in result.failures:
        events[system, reason].append(event)
    for (system, reason), ids in events.items():
        yield f"{system} failed on {some(ids)} ({reason})."


def _plots(result: Comparison, part: Standings, suffix: str) -> Iterator[Chart]:
    for metric in part.metrics:
        rows = [(_marked(result, system), _estimate(result, part, system, metric)) for system in part.means]
        rows.sort(key=lambda row: -row[1].value)
        line = part.means[result.baseline][metric].mean if result.baseline else None
        label, note = (
            result.label(metric),
            f"The dashed line is {result.baseline}." if result.baseline else "",
        )
        yield Chart(label + suffix, interval_plot(rows, label, 4, line), note)


def _tests(result: Comparison, part: Standings, suffix: str) -> Iterator[Table]:
    """A table for each metric: p-values as they are, and as corrected."""
    order, protocol = _ranked(result, part), result.protocol
    corrects = protocol.correction != "none"
    columns = ["System", *["Against"] * (not result.baseline), "Difference", "Win/tie/loss", "p (t)"]
    columns += [*["corrected"] * corrects, "p (permutation)", *["corrected"] * corrects]
    for metric in part.metrics:
        rows: list[list[Cell]] = []
        for test in sorted(part.tests, key=lambda test: order.index(test.system)):
            if test.metric == metric:
                values = [test.p_t, test.p_t_corrected, test.p_permutation, test.p_permutation_corrected]
                rows.append(
                    [
                        _marked(result, test.system),
                        *[test.against] * (not result.baseline),
                        Estimate(test.difference, mark="*" * test.significant),
                        f"{test.wins}/{test.ties}/{test.losses}",
                        *(max(value, _SMALLEST_P) for value in values[:: 1 if corrects else 2]),
                    ]
                )
        note = f"*: p < {protocol.level:g} ({_TESTS[protocol.test]}, {_CORRECTIONS[protocol.correction]}). "
        note += f"Two-sided; a p-value below {_SMALLEST_P} is shown as {_SMALLEST_P}."
        if rows:
            against = f"against {result.baseline}" if result.baseline else "for every pair"
            yield Table(f"{result.label(metric)} {against}{suffix}", columns, rows, note)


def _side_by_side(result: Comparison, event: EventResult) -> SideBySide:
    metric, measure = next(filter(event.has, result.protocol.metrics)), result.protocol.measure
    scores = {name: each.draws(metric, measure)[0] for name, each in event.outcomes.items() if name != HUMANS}
    texts = [(f"Reference {name}", text) for name, text in event.references.items()]
    for name in sorted(scores, key=lambda name: -scores[name]):
        outcome = event.outcomes[name]
        drawn = " (first draw)" * (len(outcome.draws(metric, measure)) > 1)
        text = f"Failed: {outcome.failure}" if outcome.failure else outcome.text
        texts.append((f"{name}{drawn} · {result.label(metric)} {scores[name]:.4f}", text))
    title = f"{event.id}: {event.title}" if event.title else event.id
    return SideBySide(f"{title} · {event.budget:,} words" if event.budget else title, texts)


def _data(result: Comparison) -> Table:
    """One row for each system and metric; with every pair tested, for each pair too."""
    tested = ["against", "difference", "wins", "ties", "losses", "p_t", "p_t_corrected", "p_permutation"]
    tested += ["p_permutation_corrected", "significant"]
    rows: list[list[Cell]] = []
    for part in result.parts:
        tests = defaultdict(list)
        for test in part.tests:
            tests[test.system, test.metric].append([getattr(test, name) for name in tested])
        for system in _ranked(result, part):
            for metric, interval in part.means[system].items():
                measure, trained_on = result.measure(metric), len(result.trained_on.get(system, ()))
                counts = (
                    sum(event.has(metric) for event in part.events),
                    part.failed(system),
                    part.words(system),
                )
                for cells in tests[system, metric] or [[None] * len(tested)]:
                    spec = result.systems.get(system)
                    rows.append(
                        [part.name, system, metric, measure, *interval, *counts, *cells, spec, trained_on]
                    )
    names = ["part", "system", "metric", "measure", "mean", "low", "high", "events", "failed", "words"]
    return Table("", [*names, *tested, "spec", "trained_on"], rows)
