"""Each command and its Python function, on an input of the usual size and on one ten times as large."""

import json
import shutil
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from timing import TIDINGS, parser, process, real_articles, real_posts, seconds, show

import tidings

METHODS = ["random", "lexrank", "centroid"]


def write_inputs(data, folder, scale):
    """At a scale of 1: 5,000 posts in 5 events, 100 articles, 1,000 pairs, and 10 systems on 50 topics."""
    generator = np.random.default_rng(0)
    posts = real_posts(data, int(5000 * scale))
    days = pl.duration(seconds=pl.int_range(pl.len()) * (5 * 86400) // pl.len())
    posts.with_columns(time=pl.datetime(2025, 3, 14) + days).write_csv(folder / "posts.csv")
    posts.select(
        "id",
        event=pl.format("e{}", pl.int_range(pl.len()) // 1000 if scale >= 1 else pl.int_range(pl.len()) % 3),
        priority=pl.Series(generator.choice(["Low", "High"], posts.height, p=[0.94, 0.06])),
        types=pl.lit("News"),
    ).write_csv(folder / "labels.csv")
    articles = real_articles(data, int(2000 * scale))
    articles.head(int(100 * scale)).write_ndjson(folder / "articles.jsonl")
    texts = articles["text"].str.replace_all(r"\s+", " ").str.head(450)
    candidates, references = texts.head(len(texts) // 2), texts.tail(len(texts) // 2)
    (folder / "candidates.txt").write_text("\n".join(candidates), encoding="utf-8")
    (folder / "references.txt").write_text("\n".join(references), encoding="utf-8")
    pairs = []
    for number, text in enumerate(texts):
        pairs.append(folder / f"{number}.spl")
        pairs[-1].write_text(text, encoding="utf-8")
    (folder / "pairs.lst").write_text(
        "".join(f"{a} {b}\n" for a, b in zip(pairs[::2], pairs[1::2], strict=True))
    )
    rated = (
        {
            "topic": at // 10,
            "system": at % 10,
            "summary": text,
            "reference": references[at // 10],
            "human": score,
        }
        for at, (text, score) in enumerate(
            zip(candidates[::2], generator.random(len(candidates)), strict=False)
        )
    )
    (folder / "ratings.jsonl").write_text("\n".join(map(json.dumps, rated)))
    tidings.gold.build(folder / "posts.csv", folder / "labels.csv", folder / "gold")
    return candidates.to_list(), references.to_list()


def features(folder, candidates, references):
    """Each feature's arguments and its Python call. `out` is removed before every run."""
    posts, labels, gold, out = (folder / name for name in ("posts.csv", "labels.csv", "gold", "out"))
    articles, ratings = folder / "articles.jsonl", folder / "ratings.jsonl"
    flags = ["-n", "2", "-m", "-z", "SPL", folder / "pairs.lst"]
    return {
        "read": (["read", posts], partial(tidings.read, posts)),
        "summarize, posts": (["summarize", posts], partial(tidings.summarize, posts)),
        "summarize, articles": (["summarize", articles], partial(tidings.summarize, articles)),
        "summarize, a page": (
            ["summarize", posts, "--format", "html"],
            lambda: tidings.summarize(posts).render("html"),
        ),
        "update": (["update", posts, "--state", out], partial(tidings.update, posts, out)),
        "timeline": (["timeline", posts], partial(tidings.timeline, posts)),
        "score": (
            ["score", folder / "candidates.txt", folder / "references.txt"],
            partial(tidings.score, candidates, references),
        ),
        "rouge155": (["rouge155", *flags], partial(tidings.rouge155, flags)),
        "compare": (
            ["compare", gold, *(f"--method={name}" for name in METHODS)],
            partial(tidings.compare, gold, METHODS),
        ),
        "meta": (["meta", ratings], partial(tidings.meta, ratings)),
        "gold build": (
            ["gold", "build", posts, "--labels", labels, "-o", out],
            partial(tidings.gold.build, posts, labels, out),
        ),
        "gold audit": (["gold", "audit", gold], partial(tidings.gold.audit, gold)),
        "train": (["train", gold, "-o", out], partial(tidings.train, gold, out)),
    }


def measure(folder, arguments, call, repeats):
    def clear():
        shutil.rmtree(folder / "out", ignore_errors=True)
        (folder / "out").unlink(missing_ok=True)

    return *process(TIDINGS, *arguments, repeats=repeats, before=clear), seconds(call, repeats, before=clear)


def main():
    options = parser(__doc__).parse_args()
    warnings.simplefilter("ignore", tidings.TidingsWarning)
    scales, repeats = ((0.1, 0.2), 1) if options.quick else ((1, 10), 3)
    with tempfile.TemporaryDirectory() as usual, tempfile.TemporaryDirectory() as large:
        folders = Path(usual), Path(large)
        tables = [
            features(folder, *write_inputs(options.data, folder, scale))
            for folder, scale in zip(folders, scales, strict=True)
        ]

        def row(name):
            runs = 1 if name == "train" else repeats  # it takes minutes
            one, ten = (measure(f, *table[name], runs) for f, table in zip(folders, tables, strict=True))
            return name, one[0], ten[0], one[2], ten[2], ten[2] / one[2], one[1], ten[1]

        columns = ["Command, s", "x 10", "Python, s", "x 10", "Growth", "Peak MB", "x 10"]
        show(["Feature", *columns], map(row, tables[0]))


if __name__ == "__main__":
    main()
