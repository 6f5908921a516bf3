"""Every metric against people on REALSumm, SummEval and MultiLing. Needs the semantic and parse extras."""

from dataclasses import replace

from timing import parser, show

import tidings
from tidings.evaluation.meta_evaluation.meta import metric_values
from tidings.evaluation.rated.formats import open_ratings

METRICS = [
    *("rouge-1", "rouge-2", "rouge-l", "rouge-su4", "be", "rouge-mix"),
    *("term-pyramid", "term-pyramid(bigrams=true)", "content"),
]
SETS = {"REALSumm": "realsumm", "SummEval": "summeval", "MultiLing": "multiling2011"}


def scored(folder, metrics, quick):
    """The ratings with each metric as a column, so that parts of them are judged without scoring again."""
    ratings = open_ratings(folder)
    if quick:
        ratings = within(ratings, list(ratings.references)[:4])
    options = {"stem": ratings.stem, "combine": ratings.combine}
    values = metric_values(ratings, ["no-models"], metrics, ["recall", "f"], **options)
    names = [name for name in values if not name.endswith(" f") or name in ("rouge-1 f", "content f")]
    for name in names:
        for rated, value in zip(ratings.summaries, values[name]["no-models"], strict=True):
            rated.values[name] = value
    return replace(ratings, columns=names, measures=ratings.measures[:1])


def within(ratings, topics):
    return replace(ratings, summaries=[rated for rated in ratings.summaries if rated.topic in topics])


def main():
    options = parser(__doc__)
    options.add_argument("--metric", action="append", default=[], help="judge this metric too")
    arguments = options.parse_args()
    parts = {}
    for name, folder in SETS.items():
        parts[name] = ratings = scored(arguments.data / folder, METRICS + arguments.metric, arguments.quick)
        if name != "MultiLing":
            # `content` was designed on the first, third, fifth... articles.
            parts[f"{name}, held out"] = within(ratings, list(ratings.references)[1::2])
    results = {name: tidings.meta(ratings, []) for name, ratings in parts.items()}
    for level in ("summary", "system"):
        print(f"\nPearson, {level} level\n")
        rows = (
            [metric, *(f"{result.correlation(metric, level).value:.3f}" for result in results.values())]
            for metric in parts["REALSumm"].columns
        )
        show(["Metric", *results], rows)
    print("\n`content` against the better of ROUGE-1 and ROUGE-2 recall, by Pearson at summary level\n")
    show(
        ["Set", "content", "Against", "Difference", "p"],
        map(advantage, parts, parts.values(), results.values()),
    )


def advantage(name, ratings, result):
    rival = max(("rouge-1 recall", "rouge-2 recall"), key=lambda metric: result.correlation(metric).value)
    found = tidings.meta(ratings, [], columns=[rival, "content"]).correlation("content")
    gap = f"{found.difference:+.3f} [{found.difference_low:.3f}, {found.difference_high:.3f}]"
    return name, f"{found.value:.3f} [{found.low:.3f}, {found.high:.3f}]", rival, gap, f"{found.p:.3f}"


if __name__ == "__main__":
    main()
