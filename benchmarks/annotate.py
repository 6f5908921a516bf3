"""The annotation app: from a key press to the next item on the screen, with the answer saved."""

import shutil
import statistics
import tempfile
from pathlib import Path

import timing
from playwright.sync_api import sync_playwright

import tidings

# Times each key press in the page: until the post has changed, and then until the next frame is drawn.
CLOCK = """() => {
  const post = document.querySelector("article");
  addEventListener("keydown", ({ timeStamp }) => {
    window.taken = new Promise((done) => {
      const observer = new MutationObserver(() => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
      });
      observer.observe(post, { attributeFilter: ["data-post"] });
    });
  }, { capture: true });
}"""


def unfiltered_collection(data, folder):
    """Every assessed post is a candidate, which makes events some 35 times as long."""
    trecis = data / "trecis"
    labels = trecis / "labels-2018-2019.json"
    tidings.gold.build(trecis / "tweets", labels, folder, types="any", priorities="any", threshold=None)


def ask(page, path, **query):
    return page.evaluate(
        "async ([path, query]) => (await fetch(`api/${path}?${new URLSearchParams(query)}`)).json()",
        [path, {"annotator": "Timer", **query}],
    )


def measure(browser, folder, task, size, presses):
    """Judge the last posts of the largest event, where memory and history are at their longest."""
    with tidings.annotate.serving(folder, 0) as address, browser.new_context() as context:
        context.add_init_script("localStorage.annotator = 'Timer'")
        page = context.new_page()
        page.goto(address)
        event = max(ask(page, "home")["events"], key=size)
        place = {"annotator": "Timer", "event": event["id"], "task": task}
        posts = ask(page, "list", **place, shown=10**6)["posts"]
        value, key = ("none", "Enter") if task == "coverage" else ("new", "n")
        presses = min(presses, len(posts) - 2)
        earlier = [post["id"] for post in posts[: -presses - 1]]
        context.request.post(f"{address}api/judge-all", data=place | {"posts": earlier, "value": value})
        page.goto(f"{address}#/{task}/{event['id']}")
        page.wait_for_selector("article")
        page.evaluate(CLOCK)
        times = []
        for _ in range(presses):
            # New on a copy would ask first.
            page.keyboard.press("k" if key == "n" and ask(page, "item", **place)["post"]["is_copy"] else key)
            times.append(page.evaluate("window.taken"))
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return (
        task,
        event["id"],
        len(posts),
        event["subevents"],
        presses,
        statistics.median(times),
        slow,
        max(times),
    )


def rows(data, quick):
    presses = 5 if quick else 100
    with tempfile.TemporaryDirectory(dir=".") as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        real, unfiltered = timing.gold_standard(data, scratch).collection.path, Path(scratch, "unfiltered")
        yield measure(
            browser, real, "redundancy", lambda event: event["tasks"]["redundancy"]["total"], presses
        )
        for size in (lambda event: event["tasks"]["coverage"]["total"], lambda event: event["subevents"]):
            yield measure(browser, real, "coverage", size, presses)
        unfiltered_collection(data, unfiltered)
        yield measure(browser, unfiltered, "redundancy", lambda event: event["candidates"], presses)


if __name__ == "__main__":
    options = timing.parser(__doc__).parse_args()
    columns = ["Task", "Event", "Posts", "Sub-events", "Presses", "Median ms", "95% ms", "Slowest ms"]
    timing.show(columns, rows(options.data, options.quick))
