"""How long the desk takes to answer a search, a check or an edit over HTTP, on 100,000 posts.

Nine tenths have been handed over, so that each edit makes both the whole brief and what is new.
"""

import tempfile
import time
from collections import defaultdict
from pathlib import Path

import httpx
import numpy as np
from timing import parser, real_posts, show

import tidings
from tidings.desk_app.server import serving

QUERIES = (
    *("bridge closed", "death toll", "shelter", "the", '"power outage"', "blood donors", "school", "e"),
    *("people trapped under rubble", "where can evacuees go", "roads that are blocked", "police suspect"),
)


class Timed:
    def __init__(self, client):
        self.client, self.times = client, defaultdict(list)

    def __call__(self, job, path, body=None, **query):
        start = time.perf_counter()
        answer = self.client.request("POST" if body else "GET", path, json=body, params=query)
        self.times[job].append(1000 * (time.perf_counter() - start))
        return answer.raise_for_status().json()

    def decide(self, job, kind, **decision):
        return self(job, "decide", {"kind": kind, "author": "Ann", **decision})["screen"]


def search(ask):
    for text in QUERIES:
        ask("search by words", "search", text=text)
        ask("search by meaning", "search", text=text, by="meaning")
        ask("search, narrowed", "search", text=text, author="news", kind="status", start="2013-01-01T00:00")


def edit(ask, screen, round):
    """The decisions add up, as in a long shift."""
    first, second, third, *_ = screen["lines"][round:]
    ask("check a line", "line", statement=first["statement"])
    ask.decide("verify or pin", "verify", statement=first["statement"])
    ask.decide("verify or pin", "pin", statement=first["statement"])
    ask.decide("strike", "strike", statement=second["statement"])
    ask.decide("trust or mute", "trust" if round % 2 else "mute", subject=third["author"] or "nobody")
    for figure in screen["figures"][:1]:
        ask("check a figure", "figure", measure=figure["measure"])
        value = {"subject": figure["measure"], "value": figure["size"], "statement": figure["statement"]}
        ask.decide("reject a figure", "reject", **value)
    return ask.decide("undo", "undo")


def main():
    options = parser(__doc__).parse_args()
    count = 5000 if options.quick else 100_000
    posts = real_posts(options.data, count).sort("time")
    with tempfile.TemporaryDirectory() as folder:
        state = Path(folder, "desk.state")
        tidings.update(posts.head(count * 9 // 10), state)
        start = time.perf_counter()
        with (
            serving(posts, state, 0) as address,
            httpx.Client(base_url=f"{address}api/", timeout=None, trust_env=False) as client,
        ):
            print(f"{count:,} posts. The desk opened in {time.perf_counter() - start:.1f} s.\n")
            ask = Timed(client)
            screen = client.get("screen").json()["screen"]
            for round in range(8):
                search(ask)
                screen = edit(ask, screen, round)
    rows = ((job, len(times), *np.percentile(times, [50, 95])) for job, times in ask.times.items())
    show(["request", "times", "median (ms)", "95th percentile (ms)"], rows)


if __name__ == "__main__":
    main()
