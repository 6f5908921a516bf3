"""`support` against SummEval's consistency, beside copied word pairs. Needs the semantic extra."""

from dataclasses import replace

from timing import parser, show

import tidings
from tidings.evaluation.rated.formats import open_ratings


def copied_pairs(summary, source):
    return tidings.score(summary, source, "rouge-2", stem=True, warn=False)["rouge-2"].precision[0]


if __name__ == "__main__":
    options = parser(__doc__).parse_args()
    ratings = open_ratings(options.data / "summeval")
    if options.quick:
        topics = list(ratings.references)[:2]
        ratings = replace(ratings, summaries=[rated for rated in ratings.summaries if rated.topic in topics])
    metrics = {"support": "support", "ROUGE-2 precision against the source": copied_pairs}
    result = tidings.meta(ratings, metrics, human="consistency")
    kinds = [("summary", "spearman"), ("summary", "pearson"), ("system", "spearman")]
    rows = (
        [name, *("{:.3f} [{:.3f}, {:.3f}]".format(*result.correlation(name, *kind)) for kind in kinds)]
        for name in metrics
    )
    show(["Metric", *(f"{coefficient.title()}, {level} level" for level, coefficient in kinds)], rows)
