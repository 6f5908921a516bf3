"""Rebuild Tables 2 to 5 of Dusart, Pinel-Sauvagnat and Hubert (2020), beside the figures that they print.

tweet_paper.csv holds the cells of their Tables 2 to 4 (CC BY 4.0). Four cells of their Table 3 do not
follow from its counts: Nepal's 97.7% is 96.0, Kenneth's 74.1 is 76.5, the 2019 Philippine earthquake's 58.6
is 82.8, and the mean of the fewest words is 8.69, not 9.69. They call `lexrank` LexPageRank.
"""

import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import polars as pl
from scipy import stats
from timing import gold_standard, parser, show

import tidings
from tidings.collection.stages import gold_ids

PAPER = pl.read_csv(Path(__file__).with_suffix(".csv"))
FORMULAS = {"flesch_kincaid": "Flesch-Kincaid", "coleman_liau": "Coleman-Liau", "dale_chall": "Dale-Chall"}
METRICS = ("rouge-2", "rouge-1", "rouge-su")
TABLE_5 = {
    "centroid": (0.20926, 0.4626, 0.22939),
    "clustercmrw": (0.20901, 0.45821, 0.23681),
    "coverage": (0.18985, 0.4639, 0.22641),
    "lead": (0.19352, 0.46848, 0.22988),
    "lexrank": (0.21217, 0.46685, 0.22988),
    "submodular1": (0.20046, 0.46585, 0.24169),
    "submodular2": (0.17876, 0.43346, 0.21173),
    "textrank": (0.22771, 0.46512, 0.23522),
    "random": (0.1937, 0.4632, 0.2283),
}


def beside(title, ours):
    """Each cell, with the paper's in brackets where it differs; then how far each column agrees."""
    columns = ours.columns[1:]
    both = ours.join(PAPER, on="event", suffix="_paper", maintain_order="left")

    def cell(row, name):
        printed = row[f"{name}_paper"]
        value = round(row[name], 1)
        return str(value) if printed in (None, value) else f"{value} ({printed})"

    def agreement(name):
        found, printed = both.select(name, f"{name}_paper").drop_nulls().to_numpy().T
        return name, f"{(found.round(1) == printed).sum()} of {len(found)}", found.mean(), printed.mean()

    print(f"\n## {title}\n")
    show(ours.columns, ([row["event"], *(cell(row, name) for name in columns)] for row in both.to_dicts()))
    print()
    show(["Column", "Cells equal", "Our mean", "The paper's"], map(agreement, columns))


def tables_2_and_3(built):
    rows = [
        {"event": e.id, "posts": e.posts, "news": e.of_type}
        | {name.lower(): count for name, count in e.priorities.items() if name != "Unknown"}
        | {"candidates": e.candidates}
        for e in built.events
    ]
    beside("Table 2", pl.DataFrame(rows))
    rows = [(e.id, e.filtered, e.gold, *e.characters, *e.words) for e in built.events if e.gold]
    columns = ["event", "filtered", "gold", "min_characters", "max_characters", "min_words", "max_words"]
    beside("Table 3", pl.DataFrame(rows, columns, orient="row"))
    print(f"\n{built.totals}")


def table_4(audit):
    rows = [
        {"event": e.id, "sub_events": e.coverage.sub_events, "covered": e.coverage.covered}
        | {
            f"{key}_{name}": text.grade(formula)
            for key, formula in FORMULAS.items()
            for name, text in (("all", e.all_text), ("gold", e.gold_text))
        }
        for e in audit.events
    ]
    beside("Table 4", pl.DataFrame(rows))
    print(f"\n{audit.totals}\n")
    # The paper tests without its outlier, the highest grade.
    printed = PAPER.drop_nulls().sort("flesch_kincaid_gold")[:-1]
    theirs = {}
    for key, formula in FORMULAS.items():
        pair = printed[f"{key}_gold"], printed[f"{key}_all"]
        theirs[formula] = [f"{test(*pair).pvalue:.4f}" for test in (stats.ttest_ind, stats.ttest_rel)]
    r = {c.second: c.r for c in audit.correlations if c.first == "Flesch-Kincaid"}
    show(
        [
            "Formula",
            "r with Flesch-Kincaid",
            "Gold harder",
            "p",
            "Paired p",
            "The paper's cells: p",
            "Paired p",
        ],
        (
            [
                c.formula,
                r.get(c.formula, ""),
                c.gold_harder,
                f"{c.p:.4f}",
                f"{c.paired_p:.4f}",
                *theirs.get(c.formula, ["", ""]),
            ]
            for c in audit.contrasts
        ),
    )


def beside_the_papers_library(collection, audit):
    """Grade each gold with py-readability-metrics: as running text, and with each post ending a sentence."""
    if not find_spec("readability"):
        print("\nTo compare with the paper's library: pip install py-readability-metrics")
        return
    from nltk.tokenize import PunktSentenceTokenizer
    from readability import Readability
    from readability.text import analyzer

    split = PunktSentenceTokenizer().tokenize  # untrained, since the trained one is a download

    def grades(event, splitter):
        analyzer.sent_tokenize = splitter
        text = Readability(collection[event].references["gold"])
        return [getattr(text, key)().score for key in FORMULAS]

    def by_post(text):
        return [sentence for line in text.split("\n") for sentence in split(line)]

    printed = PAPER.drop_nulls()
    events, counts = printed["event"], {event.id: event.gold_text for event in audit.events}
    rows = {
        "The paper": printed.select(f"{key}_gold" for key in FORMULAS).to_numpy(),
        "Its library, posts run together": [grades(event, split) for event in events],
        "Its library, a post ends a sentence": [grades(event, by_post) for event in events],
        "Tidings": [[counts[event].grade(formula) for formula in FORMULAS.values()] for event in events],
    }
    print()
    show(
        ["Gold: mean, and highest", *FORMULAS.values()],
        ([name, *(f"{c.mean():.1f}, {c.max():.1f}" for c in np.array(row).T)] for name, row in rows.items()),
    )


def table_5(collection, draws):
    result = tidings.compare(collection, methods=list(TABLE_5), protocol="tweet-paper", draws=draws)
    tests = {(test.system, test.metric): test for test in result.tests}

    def cells(method):
        for metric, printed in zip(METRICS, TABLE_5[method], strict=True):
            yield f"{result[method][metric].mean:.3f} ({printed:.3f})"
            if method == "random":
                yield f"std {result.parts[0].spreads[method][metric]:.3f}"
            else:
                unpaired = stats.ttest_ind(result.values(method, metric), result.values("random", metric))
                yield f"{unpaired.pvalue:.3f}, {tests[method, metric].p_t:.3f}"

    print("\n## Table 5\n")
    columns = [heading for metric in METRICS for heading in (metric, "p, paired p")]
    show(["Method", *columns], ([method, *cells(method)] for method in TABLE_5))
    print(f"\n{result.signature}")


def random_with_links(collection, draws):
    """Random summaries again, with links left in on both sides, as ROUGE-1.5.5 would split them."""
    generator, candidates, references = np.random.default_rng(0), [], []
    for event in collection:
        if gold := gold_ids(event.stages):
            posts = event.documents.table
            references += ["\n".join(posts.filter(pl.col("id").is_in(gold))["text"])] * draws
            chosen = (generator.choice(posts.height, len(gold), replace=False) for _ in range(draws))
            candidates += ["\n".join(posts["text"][np.sort(rows)]) for rows in chosen]
    scores = tidings.score(candidates, references, metrics=METRICS, tokens="ascii", warn=False)
    print()
    show(["", *METRICS], [["Random, links kept", *(f"{scores[metric].f.mean():.3f}" for metric in METRICS)]])


def main():
    options = parser(__doc__).parse_args()
    draws, start = 3 if options.quick else 50, time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        built = gold_standard(options.data, folder)
        audit = tidings.gold.audit(built.collection)
    tables_2_and_3(built)
    table_4(audit)
    beside_the_papers_library(built.collection, audit)
    table_5(built.collection, draws)
    random_with_links(built.collection, draws)
    print(f"\nAll of it took {time.perf_counter() - start:.0f} s.")


if __name__ == "__main__":
    main()
