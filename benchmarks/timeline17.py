"""ROUGE of `timeline` on Timeline17, beside `random`, `lead` and the TAC 2010 paper's update penalty.

Every method summarizes one day's articles at a time, in the mean length of the journalists' entries for that
story. A day is scored if it has both an entry and articles, against that entry alone.
"""

import numpy as np
import polars as pl
from timing import parser, show

import tidings
from tidings.collection.public.formats import open_collection
from tidings.collection.public.timeline17 import read_timelines
from tidings.documents import Documents
from tidings.stats.intervals import bootstrap_mean
from tidings.stats.significance import differences, paired_permutation
from tidings.summarizers.pipeline import select
from tidings.summarizers.task import Task
from tidings.text.units import Units

OURS = "timeline"
PLAIN = ("lead", "manifold", "guided-weight")
PENALIZED = ("manifold", "guided-weight")
SEEDS = 50
DAY = pl.col("time").dt.date()


def summary(units, words, method, earlier=None):
    picks = select(Task(units, words, earlier=earlier), method).picks
    return "\n".join(units.quote(pick.unit).text for pick in picks)


def summaries(articles, days, words, seeds):
    """For each method, its runs; a run has one summary for each day."""
    periods = tidings.timeline(Documents.of(articles), words=words).periods
    ours = {period.start.date(): period.text for period in periods}
    new = [Units.of(Documents.of(articles.filter(day == DAY))) for day in days]
    old = [articles.filter(day > DAY) for day in days]
    old = [Units.of(Documents.of(table)) if table.height else None for table in old]
    yield (
        "random",
        [[summary(units, words, f"random(seed={seed})") for units in new] for seed in range(seeds)],
    )
    for method in PLAIN:
        yield method, [[summary(units, words, method) for units in new]]
    for method in PENALIZED:
        run = [summary(units, words, method, earlier) for units, earlier in zip(new, old, strict=True)]
        yield f"{method}, with the update penalty", [run]
    yield OURS, [[ours.get(day, "") for day in days]]


def story_scores(collection, event, quick):
    """For each method, its mean ROUGE-1 and ROUGE-2 F over the story's days."""
    articles = event.documents.table
    entries = next(iter(read_timelines(collection.path / event.id).values()))
    words = sum(len(entry.split()) for entry in entries.values()) // len(entries)
    days = sorted(entries.keys() & set(articles.select(DAY).to_series()))
    if quick:
        days = days[:2]
        articles = articles.filter(DAY.is_in(days))
    for method, runs in summaries(articles, days, words, 2 if quick else SEEDS):
        references = [entries[day] for day in days] * len(runs)
        candidates = [text for run in runs for text in run]
        scores = tidings.score(candidates, references, ["rouge-1", "rouge-2"], stem=True, warn=False)
        yield method, (scores["rouge-1"].f.mean(), scores["rouge-2"].f.mean())


def main():
    options = parser(__doc__).parse_args()
    collection = open_collection(options.data / "timeline17")
    events = collection.events[: 2 if options.quick else None]
    stories = [dict(story_scores(collection, event, options.quick)) for event in events]
    scores = {method: np.array([story[method] for story in stories]).T for method in stories[0]}

    def row(method):
        intervals = [bootstrap_mean(values) for values in scores[method]]
        cells = [f"{each.mean:.3f} [{each.low:.3f}, {each.high:.3f}]" for each in intervals]
        gaps = differences(scores[OURS][1], scores[method][1])
        against = [f"{(gaps > 0).sum()} of {len(gaps)}", f"{paired_permutation(gaps):.3f}"]
        return [method, *cells, *(["", ""] if method == OURS else against)]

    show(["method", "ROUGE-1 F", "ROUGE-2 F", "stories where timeline leads", "p"], map(row, scores))


if __name__ == "__main__":
    main()
