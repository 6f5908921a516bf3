"""More posts than the costly steps see, on one machine and on a real local cluster."""

import os
import re
import signal
import threading
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from distributed import Client, LocalCluster

import tidings
from tidings.progress import listener
from tidings.summarizers.pool import MANY

EXAMPLE = Path(__file__).parents[2] / "examples" / "flood.csv"
CALL = "A family of five is trapped in the loft at Heron Close, please send a boat"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Six files that overlap a little: the example, one call for rescue, reposts, and much chatter."""
    generator = np.random.default_rng(0)
    words = re.findall(
        r"\w+", "love my new phone lol so tired today coffee match tonight song best cat you we"
    )
    chatter = [" ".join(row) for row in generator.choice(words, (MANY + 5000, 9))]
    example = tidings.read(EXAMPLE).table.select("text", "time", "author")
    posts = pl.concat([example, pl.DataFrame({"text": [CALL, *chatter]})], how="diagonal")
    posts = posts.sample(fraction=1, shuffle=True, seed=0).with_row_index("id").cast({"id": pl.String})
    folder = tmp_path_factory.mktemp("posts")
    for part in range(6):
        posts.slice(part * 6000, 6050).write_parquet(folder / f"{part}.parquet")
    (folder / "logo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(100))
    return folder


@pytest.fixture(scope="module")
def local(folder):
    return tidings.summarize(folder)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


def test_every_post_is_counted_and_the_news_is_found(local):
    assert local.input.read == MANY + 5001 + len(tidings.read(EXAMPLE))
    assert CALL in local.text
    assert (local.figures[0].name, local.figures[0].value) == ("dead", 7)


def test_a_template_with_changing_numbers_does_not_crowd_out_the_rest():
    posts = [f"Flood water at {n % 300} cm on street {n}, evacuation ordered" for n in range(MANY + 1)]
    other = "Landslide has cut the only road to Upper Tarn village"
    assert other in tidings.summarize([*posts, other]).text


def test_a_cluster_gives_the_local_brief(folder, local, client):
    assert tidings.summarize(folder, scheduler=client).to_dict() == local.to_dict()
    assert (
        tidings.summarize(EXAMPLE, scheduler=client.scheduler.address).lines
        == tidings.summarize(EXAMPLE).lines
    )


def test_and_still_does_when_a_worker_is_killed(folder, local, client):
    victim, killed = next(iter(client.run(os.getpid).values())), threading.Event()

    def kill_midway(doing, done, total):
        if doing == "Reading" and done == 2 and not killed.is_set():
            os.kill(victim, signal.SIGKILL)
            killed.set()

    token = listener.set(kill_midway)
    try:
        assert tidings.summarize(folder, scheduler=client).to_dict() == local.to_dict()
    finally:
        listener.reset(token)
    assert killed.is_set()


def test_what_workers_cannot_do_is_refused(client):
    with pytest.raises(tidings.UsageError, match="paths"):
        tidings.summarize([{"text": "Bridge shut"}], scheduler=client)
    with pytest.raises(tidings.UsageError, match="Only brief"):
        tidings.summarize(EXAMPLE, method="lexrank", scheduler=client)


def test_rows_with_no_id_count_as_they_do_locally(tmp_path, client):
    for part in range(3):
        (tmp_path / f"{part}.csv").write_text(f"text\nMill Bridge is shut.\nShelter {part} is open.\n")
    assert tidings.summarize(tmp_path, scheduler=client).to_dict() == tidings.summarize(tmp_path).to_dict()


def test_a_deletion_notice_in_another_file_is_obeyed(tmp_path, client):
    posts = (Path(__file__).parents[1] / "updates" / "deleted-2.jsonl").read_text().splitlines()
    (tmp_path / "posts.jsonl").write_text("\n".join(line for line in posts if '"delete"' not in line))
    (tmp_path / "notices.jsonl").write_text("\n".join(line for line in posts if '"delete"' in line))
    brief = tidings.summarize(tmp_path, scheduler=client)
    assert ({line.id for line in brief.lines}, brief.figures) == ({"1003", "1004"}, ())
    assert brief.to_dict() == tidings.summarize(tmp_path).to_dict()


def test_of_very_many_articles_the_latest_are_read_and_the_rest_are_counted():
    def article(day, text):
        return {"text": text, "kind": "article", "time": f"2025-03-{day}"}

    old = [article(10, f"The River Ondle flooded Harrowmere. Crews cleared street {n}.") for n in range(2000)]
    brief = tidings.summarize(
        [*old, article(14, "The Harrowmere flood death toll has risen to 12, police said.")]
    )
    assert (brief.figures[0].value, brief.input.read) == (12, 2001)
    assert "Of the 2,001 articles" in brief.input.notes[-1]
