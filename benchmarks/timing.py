"""What the benchmarks share: clocks, peak memory, real posts in bulk, and Markdown tables."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import tidings
from tidings.collection.public.formats import open_collection

TIDINGS = str(Path(sys.executable).with_name("tidings"))


def parser(description):
    options = argparse.ArgumentParser(description=description)
    options.add_argument("data", type=Path, help="the folder of public data sets (docs/data.md)")
    options.add_argument("--quick", action="store_true", help="small inputs, to check that it runs")
    return options


def seconds(call, repeats=3, before=lambda: None):
    """The median time of a call. `before` is not timed."""
    times = []
    for _ in range(repeats):
        before()
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def process(*command, repeats=3, before=lambda: None):
    """The median time of a whole process, and its peak memory in MB."""
    peaks = []

    def run():
        # A child's peak starts at its parent's size, so a small process starts the command.
        with tempfile.NamedTemporaryFile("r") as peak:
            measured = ["/usr/bin/time", "-f", "%M", "-o", peak.name, *map(str, command)]
            ended = subprocess.run(measured, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
            if ended.returncode:
                raise SystemExit(f"{' '.join(map(str, command))} failed:\n{ended.stderr}")
            peaks.append(int(peak.read().split()[-1]) / 1024)

    return seconds(run, repeats, before), max(peaks)


def real_posts(data, count):
    """`count` TREC-IS posts with distinct texts, as a table of id, text, time and author."""
    return spliced(tidings.read(data / "trecis" / "tweets").table, count)


def spliced(posts, count):
    """`count` distinct posts. Past the real ones, each is the first half of one and the second of another."""
    real = posts.unique("text", maintain_order=True)
    real = real.select("text", "time", "author").sample(fraction=1, shuffle=True, seed=0)
    if count > real.height:
        first, second = np.random.default_rng(0).integers(real.height, size=(2, int(count * 1.1)))
        words = pl.col("text").str.split(" ")
        halves = real.select(
            head=words.list.head(words.list.len() // 2).list.join(" "),
            tail=words.list.slice(words.list.len() // 2).list.join(" "),
        )
        joined = real[first].with_columns(text=halves["head"][first] + " " + halves["tail"][second])
        real = pl.concat([real, joined]).unique("text", maintain_order=True)
    return real.head(count).with_row_index("id").cast({"id": pl.String})


def real_articles(data, count):
    """`count` Timeline17 articles. Past the real ones, they come again with a word added to each line."""
    real = pl.concat(event.documents.table for event in open_collection(data / "timeline17"))
    real = real.select("text", "time", "kind").sample(fraction=1, shuffle=True, seed=0)
    marked = [
        pl.col("text").str.replace_all(r"(?m)^(\w+) ", f"$1 w{turn} ") for turn in range(count // real.height)
    ]
    return pl.concat([real, *map(real.with_columns, marked)]).head(count)


def gold_standard(data, folder):
    """Build the tweet paper's collection in a folder."""
    trecis = data / "trecis"
    return tidings.gold.build(
        trecis / "tweets",
        trecis / "labels-2018-2019.json",
        Path(folder, "trecis"),
        exclude=["fireYMM2016C", "shootingDallas2017D"],
        judgments=trecis / "annotations",
    )


def show(columns, rows):
    """Print a Markdown table, each row as soon as it comes."""
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for row in rows:
        cells = (f"{cell:,.3g}" if isinstance(cell, float) and abs(cell) < 100 else cell for cell in row)
        cells = (f"{cell:,.0f}" if isinstance(cell, float) else str(cell) for cell in cells)
        print(f"| {' | '.join(cells)} |", flush=True)
