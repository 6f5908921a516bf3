"""Whole processes: start-up, beside apricot, a million posts, awkward shapes, and timelines."""

import sys
import tempfile
from pathlib import Path

import polars as pl
from streams import open_events, tweets
from timing import TIDINGS, parser, process, real_articles, real_posts, show, spliced

FLOOR = r"""
import sys, polars as pl
pl.read_csv(sys.argv[1]).select(pl.col("text").str.to_lowercase().str.extract_all(r"\w+"))
"""
APRICOT = """
import csv, sys
from apricot import FeatureBasedSelection
from sklearn.feature_extraction.text import TfidfVectorizer
texts = [row["text"] for row in csv.DictReader(open(sys.argv[1], encoding="utf-8", newline=""))]
features = TfidfVectorizer(stop_words="english").fit_transform(texts)
print(*(texts[row] for row in FeatureBasedSelection(15, concave_func="sqrt").fit(features).ranking))
"""


def python(program, *arguments):
    return process(sys.executable, "-c", program, *arguments)[0]


def start_up(posts, folder):
    posts.head(500).write_csv(folder / "few.csv")
    (folder / "a.txt").write_text("The bridge was closed on Friday.\n")
    (folder / "b.txt").write_text("On Friday the old bridge was closed.\n")
    unit = python("import polars")
    for name, command in {
        "`--help`": ["--help"],
        "`summarize`, 500 posts": ["summarize", folder / "few.csv"],
        "`score`, one pair": ["score", folder / "a.txt", folder / "b.txt"],
    }.items():
        seconds, peak = process(TIDINGS, *command, repeats=7)
        yield name, seconds, peak, "importing Polars", unit, seconds / unit


def sizes(posts, folder):
    path, times = folder / "posts.csv", []
    for share, peer, program in ((0.032, "apricot", APRICOT), (0.1, "floor", FLOOR), (1, "floor", FLOOR)):
        posts.head(count := int(share * posts.height)).write_csv(path)
        (seconds, peak), theirs = process(TIDINGS, "summarize", path), python(program, path)
        times.append(seconds)
        yield f"{count:,} distinct posts", seconds, peak, peer, theirs, seconds / theirs
    seconds, peak = process(TIDINGS, "summarize", path, "--words", 2000)
    yield "The same, 2,000 words", seconds, peak, "a tenth, 250 words", times[1], seconds / times[1]


def timelines(data, most, folder):
    """One event's posts, spread evenly over 200 hours."""
    event, path = tweets(open_events(data)["nepalEarthquake2015"], most).table, folder / "event.csv"
    for count in (most // 50, most // 5, most):
        time = pl.datetime(2020, 1, 1) + pl.duration(seconds=pl.int_range(count) * 200 * 3600 // count)
        spliced(event, count).sort("time").with_columns(time=time).write_csv(path)
        seconds, peak = process(TIDINGS, "timeline", path, "--every", "1h")
        once = process(TIDINGS, "summarize", path)[0]
        yield f"`timeline`, 200 periods, {count:,} posts", seconds, peak, "`summarize`", once, seconds / once


def shapes(posts, data, folder):
    number = pl.int_range(pl.len())
    repost = pl.format("RT @a{}: {}", number % 200, pl.col("text").gather(number % 200))
    template = pl.format("Gauge {} reads {} cm and is rising, flood warning", number, number % 300)
    articles = real_articles(data, posts.height // 50)
    for name, table in {
        f"{posts.height:,} reposts of 200 posts": posts.with_columns(text=repost),
        f"{posts.height:,} from one template": posts.with_columns(text=template),
        f"{articles.height:,} long articles": articles,
        "One line of 1 MB": articles.head(2000).select(
            pl.col("text").str.join(" ").str.replace_all(r"\s+", " ").str.head(10**6)
        ),
    }.items():
        table.write_csv(path := folder / "shape.csv")
        (seconds, peak), floor = process(TIDINGS, "summarize", path), python(FLOOR, path)
        yield name, seconds, peak, "floor", floor, seconds / floor


def main():
    options = parser(__doc__).parse_args()
    posts = real_posts(options.data, 10_000 if options.quick else 1_000_000)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parts = start_up(posts, folder), sizes(posts, folder), shapes(posts, options.data, folder)
        parts += (timelines(options.data, posts.height // 10, folder),)
        columns = ["Work", "Seconds", "Peak MB", "Beside", "Its seconds", "Our time over its"]
        show(columns, (row for part in parts for row in part))


if __name__ == "__main__":
    main()
