"""The bootstrap of `meta` against nlpstats on REALSumm, and what each metric costs a summary."""

import warnings
from functools import partial

import numpy as np
from nlpstats.correlations import bootstrap
from timing import parser, seconds, show

import tidings
from tidings.evaluation.rated.formats import open_ratings
from tidings.stats.correlations import COEFFICIENTS, LEVELS, draw, interval


def ours(metric, human, level, resamples):
    return [interval(row) for row in LEVELS[level](metric, human, draw(human.shape, resamples))]


def bootstraps(metric, human, resamples):
    """We work out all three coefficients at once, and are timed on that against each one of theirs."""
    for level, their_level in (("system", "system"), ("summary", "input")):
        own = seconds(partial(ours, metric, human, level, resamples))
        for coefficient in COEFFICIENTS:
            call = partial(bootstrap, metric, human, their_level, coefficient, "both", n_resamples=resamples)
            theirs = seconds(call)
            yield level, coefficient, theirs, own, theirs / own


def costs(summaries, references):
    for metric in ("rouge-mix", "term-pyramid", "be", "content"):
        tidings.score("The bridge is shut.", "The old bridge is shut.", metric)  # loads its model
        took = seconds(partial(tidings.score, summaries, references, metric))
        yield metric, took, 1000 * took / len(summaries)


def main():
    arguments = parser(__doc__).parse_args()
    warnings.simplefilter("ignore")
    ratings = open_ratings(arguments.data / "realsumm")
    rated = sorted(ratings.summaries, key=lambda each: (each.system, each.topic))
    metric, human = (
        np.reshape([each.values[name] for each in rated], (-1, len(ratings.references)))
        for name in ("rouge_2_recall", ratings.measures[0])
    )
    resamples = 3 if arguments.quick else 1000
    print(f"{resamples:,} resamples of {len(human)} systems and {human.shape[1]} topics\n")
    show(
        ["Level", "Coefficient", "nlpstats, s", "Tidings, s", "Times as fast"],
        bootstraps(metric, human, resamples),
    )
    rated = rated[:5] if arguments.quick else rated
    print(f"\nScoring {len(rated):,} summaries\n")
    references = [list(ratings.references[each.topic].values()) for each in rated]
    show(["Metric", "Seconds", "ms a summary"], costs([each.text for each in rated], references))


if __name__ == "__main__":
    main()
