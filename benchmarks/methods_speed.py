"""lexrank and textrank beside sumy (pip install sumy), every method on 32,000 posts, and `compare`."""

import re
import tempfile
from functools import partial
from pathlib import Path

import timing

import tidings
from tidings.summarizers.methods import METHODS


class Words:
    """sumy's own tokenizer needs a download. This one is quicker, which favours sumy."""

    language = "english"
    to_words = staticmethod(re.compile(r"\w+").findall)


def sumy(method, texts):
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.nlp.stemmers import Stemmer
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.summarizers.text_rank import TextRankSummarizer
    from sumy.utils import get_stop_words

    summarizer = {"lexrank": LexRankSummarizer, "textrank": TextRankSummarizer}[method](Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    return summarizer(ObjectDocumentModel([Paragraph([Sentence(text, Words) for text in texts])]), 15)


def beside_sumy(texts, repeats):
    for method in ("lexrank", "textrank"):
        run = partial(tidings.summarize, texts, method=method)
        run()
        ours, theirs = timing.seconds(run, repeats), timing.seconds(partial(sumy, method, texts), repeats)
        yield method, ours, theirs, theirs / ours


def every_method(posts, earlier, repeats):
    runs = [(method, ()) for method in METHODS] + [("lexrank", ("--after", earlier))]
    for method, after in runs:
        command = timing.TIDINGS, "summarize", posts, "--method", method, *after
        seconds, peak = timing.process(*command, repeats=repeats)
        if method == "brief":
            unit = seconds
        yield method + " --after" * bool(after), seconds, seconds / unit, peak


def threads(collection, repeats):
    for workers in (1, 2):
        command = timing.TIDINGS, "compare", collection, "--workers", workers
        yield workers, *timing.process(*command, repeats=repeats)


def main():
    options = timing.parser(__doc__).parse_args()
    small, large, repeats = (100, 500, 1) if options.quick else (2000, 32_000, 3)
    posts = timing.real_posts(options.data, 2 * large)
    print(f"{small:,} posts, in process, from strings\n")
    timing.show(
        ["Method", "Tidings, s", "sumy, s", "Ratio"], beside_sumy(posts["text"][:small].to_list(), repeats)
    )
    with tempfile.TemporaryDirectory() as scratch:
        new, old = Path(scratch, "new.csv"), Path(scratch, "old.csv")
        posts[:large].write_csv(new)
        posts[large:].write_csv(old)
        print(f"\n{large:,} posts, whole process\n")
        timing.show(["Method", "Seconds", "x brief", "Peak MB"], every_method(new, old, repeats))
    print("\ncompare, every method, whole process\n")
    collection = options.data / ("multiling2011" if options.quick else "timeline17")
    timing.show(["Threads", "Seconds", "Peak MB"], threads(collection, repeats))


if __name__ == "__main__":
    main()
