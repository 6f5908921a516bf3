"""Ten million posts on a local Dask cluster of two workers: the time, and each process's peak memory."""

import tempfile
from pathlib import Path

import polars as pl
from distributed import Client, LocalCluster
from timing import TIDINGS, parser, process, real_posts, show

FILES_A_ROUND = 5


def peak_megabytes():
    """Of this process. Unlike getrusage, it does not begin at the parent's size."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def rows(posts, folder):
    size = posts.height // FILES_A_ROUND
    for turn in range(10):
        # A closing word of its own keeps each round's texts distinct.
        own = posts.with_columns(id=f"{turn}-" + pl.col("id"), text=pl.col("text") + f" w{turn}")
        for place, part in enumerate(own.iter_slices(size)):
            part.write_parquet(folder / f"{turn}-{place}.parquet")
        if turn not in (0, 9):
            continue
        settings = {"n_workers": 2, "threads_per_worker": 1, "env": {"POLARS_MAX_THREADS": "1"}}
        with LocalCluster(host="127.0.0.1", dashboard_address=None, **settings) as cluster:
            command = TIDINGS, "summarize", folder, "--scheduler", cluster.scheduler_address
            seconds, peak = process(*command, repeats=1)
            with Client(cluster) as client:
                worker = max(client.run(peak_megabytes).values())
        yield f"{(turn + 1) * posts.height:,}", (turn + 1) * FILES_A_ROUND, seconds, worker, peak


def main():
    options = parser(__doc__).parse_args()
    posts = real_posts(options.data, 10_000 if options.quick else 1_000_000)
    with tempfile.TemporaryDirectory() as folder:
        show(["Posts", "Files", "Seconds", "A worker's peak MB", "The client's"], rows(posts, Path(folder)))


if __name__ == "__main__":
    main()
