"""How fast each reader is, and in how much memory, beside Polars reading the same file."""

import json
import re
import sys
import tempfile
from pathlib import Path

import timing

SAMPLES = Path(__file__).parent.parent / "tests" / "readers" / "samples"
READ = "import sys, tidings; tidings.read(sys.argv[1])"
POLARS = {
    ".csv": "read_csv(path, infer_schema=False)",
    ".jsonl": "read_ndjson(path, ignore_errors=True)",
    ".ndjson": "read_ndjson(path, ignore_errors=True)",
    ".json": "read_json(path)",
    ".xlsx": "read_excel(path)",
    ".parquet": "read_parquet(path)",
}
# What makes each sample's posts distinct: X's and Mastodon's ids, Bluesky's keys, Reddit's, a feed's.
ID = re.compile(r"(?<=\b1900\d{3})\d{6}|(?<=\b114\d{3})\d{6}|(?<=\b3lk\w{3})\w{6}|(?<=[z0]fl)|(?<=flood[-/])")


def multiplied(sample, posts):
    """A sample export of about ten posts, repeated with new ids until it has about `posts`."""
    text = sample.read_text(encoding="utf-8")
    copies = range(posts // 10)
    if sample.suffix == ".json":
        whole = json.loads(text)
        items = whole if isinstance(whole, list) else next(v for v in whole.values() if isinstance(v, list))
        once = json.dumps(items)
        items[:] = [item for copy in copies for item in json.loads(ID.sub(f"{copy:06}", once))]
        if "messages" in whole:
            for number, message in enumerate(items):
                message["id"] = number
        return json.dumps(whole, indent=1)
    shapes = {".csv": r"(.*?\n)(.*)()", ".xml": r"(.*?)(<(?:item|entry)>.*</(?:item|entry)>)(.*)"}
    head, body, tail = re.fullmatch(shapes.get(sample.suffix, "()(.*)()"), text, re.DOTALL).groups()
    pieces = ID.split(body)
    return head + "".join(f"{copy:06}".join(pieces) for copy in copies) + tail


def files(data, folder, plain, exported):
    """Each file to time, and how many posts it holds."""
    table = timing.real_posts(data, plain)
    writers = {"csv": table.write_csv, "jsonl": table.write_ndjson, "parquet": table.write_parquet}
    for suffix, write in writers.items():
        write(folder / f"plain.{suffix}")
        yield folder / f"plain.{suffix}", plain
    for suffix, odd in (("csv", '0,"never closed,,\n'), ("jsonl", '{"text": "cut off}\n')):
        lines = (folder / f"plain.{suffix}").read_text(encoding="utf-8").split("\n", 1)
        (folder / f"one_bad_record.{suffix}").write_text(f"{lines[0]}\n{odd}{lines[1]}", encoding="utf-8")
        yield folder / f"one_bad_record.{suffix}", plain
    table.head(exported).write_json(folder / "plain.json")
    yield folder / "plain.json", exported
    table.head(exported).with_columns(table["time"].head(exported).dt.replace_time_zone(None)).write_excel(
        folder / "plain.xlsx"
    )
    yield folder / "plain.xlsx", exported
    for sample in sorted(SAMPLES.iterdir()):
        if not re.search("expected|damaged|comments|zeeschuimer_x.csv", sample.name):
            posts = exported // 10 if sample.suffix == ".xml" else exported  # no feed is so long
            (folder / sample.name).write_text(multiplied(sample, posts), encoding="utf-8")
            yield folder / sample.name, posts
            (folder / sample.name).unlink()


def row(path, posts, repeats):
    seconds, memory = timing.process(sys.executable, "-c", READ, path, repeats=repeats)
    floor = "-"
    if path.suffix in POLARS and "bad" not in path.name:
        program = f"import sys, polars; path = sys.argv[1]; polars.{POLARS[path.suffix]}"
        try:
            floor, _ = timing.process(sys.executable, "-c", program, path, repeats=repeats)
        except SystemExit:
            floor = "fails"
    ratio = "-" if isinstance(floor, str) else seconds / floor
    return path.name, f"{posts:,}", path.stat().st_size / 2**20, seconds, memory, floor, ratio


def small_files(data, folder, count, repeats):
    """Many files of ten posts, beside the same rows in one file."""
    table = timing.real_posts(data, 10 * count)
    for suffix, write in (("csv", "write_csv"), ("jsonl", "write_ndjson"), ("json", "write_json")):
        (many := folder / suffix).mkdir()
        for number, rows in enumerate(table.iter_slices(10)):
            getattr(rows, write)(many / f"{number:04}.{suffix}")
        getattr(table, write)(one := folder / f"one.{suffix}")
        apart, whole = (
            timing.process(sys.executable, "-c", READ, each, repeats=repeats)[0] for each in (many, one)
        )
        yield f"{count:,} {suffix} files", apart, whole, apart / whole


if __name__ == "__main__":
    options = timing.parser(__doc__).parse_args()
    plain, exported, repeats = (2_000, 200, 1) if options.quick else (1_000_000, 200_000, 3)
    with tempfile.TemporaryDirectory() as folder:
        rows = (row(*each, repeats) for each in files(options.data, Path(folder), plain, exported))
        timing.show(("File", "Posts", "MB", "Seconds", "Peak MB", "Polars alone, seconds", "Ratio"), rows)
        rows = small_files(options.data, Path(folder), 20 if options.quick else 2_000, repeats)
        timing.show(("Input", "Seconds", "As one file, seconds", "Ratio"), rows)
