"""How many private details masking hides in invented posts, and how many harmless posts it changes.

In `labels/invented/masking.tsv`, {kind:words} marks a detail. A seed splits the posts into two halves.
The rules were written against the first and mended on the second, so neither is held out.
"""

import argparse
import random
import re
from collections import defaultdict
from pathlib import Path

from timing import show

from tidings.privacy.mask import Masker, Passage

POSTS = Path(__file__).parent / "labels" / "invented" / "masking.tsv"
DETAIL = re.compile(r"\{([\w-]+):(.*?)\}")
ROWS = {"name": "Names hidden", "number": "House and flat numbers hidden", "phone": "Phone numbers hidden"}


def posts(half):
    rows = [line.split("\t") for line in POSTS.read_text("utf-8").splitlines()[1:]]
    random.Random(0).shuffle(rows)
    return [(is_call == "1", marked) for is_call, marked in rows[half - 1 :: 2]]


def is_hidden(detail, marked, shown):
    """Whether no word of a detail is left, beyond those that the rest of the post has too."""
    rest = DETAIL.sub(" ", marked)
    visible = re.sub(r"\[[a-z-]+\]", " ", shown)
    words = re.findall(r"[\u3040-\u9fff]|\w+", detail)
    return all(visible.count(word) <= rest.count(word) for word in words)


def outcomes(half, is_told):
    """For each row of the table, whether each detail or post counts in it, and how the post was shown."""
    found = defaultdict(list)
    for is_call, marked in posts(half):
        text = DETAIL.sub(r"\2", marked)
        shown = Masker([Passage(text, is_call=is_call and is_told)]).text(text)
        for kind, detail in DETAIL.findall(marked):
            found[ROWS.get(kind, "Other details hidden")].append((is_hidden(detail, marked, shown), shown))
        if text == marked:
            found[f"Harmless {'calls' if is_call else 'news and chat'} changed"].append(
                (shown != text, shown)
            )
    return found


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--half", type=int, choices=(1, 2), default=2)
    options.add_argument("--errors", action="store_true", help="also print each post that went wrong")
    arguments = options.parse_args()
    columns = {
        "Calls are marked": outcomes(arguments.half, True),
        "Words alone": outcomes(arguments.half, False),
    }
    rows = sorted(columns["Words alone"], key=lambda row: (row.endswith("changed"), row))

    def share(results):
        count = sum(counts for counts, _ in results)
        return f"{count}/{len(results)} ({count / len(results):.0%})"

    show(["", *columns], ([row, *(share(found[row]) for found in columns.values())] for row in rows))
    for column, found in columns.items() if arguments.errors else ():
        for row in rows:
            for shown in dict.fromkeys(
                shown for counts, shown in found[row] if counts == row.endswith("changed")
            ):
                print(f"{column}; {row}: {shown}")


if __name__ == "__main__":
    main()
