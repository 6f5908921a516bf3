"""The cost of one `update` of 500 new posts, after histories of several sizes."""

import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from timing import parser, real_posts, show

import tidings

NEW = 500


def row(posts, size, folder):
    state, copy = folder / f"{size}.state", folder / "copy.state"
    start = time.perf_counter()
    tidings.update(posts.slice(NEW, size), state)
    first, times = time.perf_counter() - start, []
    for _ in range(3):
        shutil.copy(state, copy)
        start = time.perf_counter()
        tidings.update(posts.head(NEW), copy)
        times.append(time.perf_counter() - start)
    return f"{size:,}", first, state.stat().st_size / 1e6, median(times)


def main():
    options = parser(__doc__).parse_args()
    sizes = (1000, 4000) if options.quick else (10_000, 100_000, 1_000_000)
    posts = real_posts(options.data, sizes[-1] + NEW).sample(fraction=1, shuffle=True, seed=0)
    with tempfile.TemporaryDirectory() as folder:
        columns = ["posts already read", "reading them (s)", "state (MB)", f"{NEW} new posts (s)"]
        show(columns, (row(posts, size, Path(folder)) for size in sizes))


if __name__ == "__main__":
    main()
