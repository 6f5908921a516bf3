"""Rebuild the table of syllables from cmudict.dict, of https://github.com/cmusphinx/cmudict."""

import argparse
import textwrap
from pathlib import Path

from tidings.gold.syllables import count_syllables

TABLE = Path(__file__).parent.parent / "src" / "tidings" / "gold" / "words" / "syllables.txt"


def dictionary_counts(path):
    """Of each word's first pronunciation, in which a vowel ends in a digit for its stress."""
    entries = (line.partition("#")[0].partition(" ") for line in path.read_text("utf-8").splitlines())
    counts = {word: sum(map(sounds.count, "012")) for word, _, sounds in entries}
    return {word: count for word, count in counts.items() if count and not word.endswith(")")}


def exceptions(counts):
    found = {}
    for word in sorted(counts, key=lambda word: "-" in word):  # a compound is counted by its parts
        if count_syllables(word, found) != counts[word]:
            found[word] = counts[word]
    return found


def lines(table):
    for count in sorted(set(table.values())):
        words = " ".join(sorted(word for word in table if table[word] == count))
        yield from (f"{count} {line}\n" for line in textwrap.wrap(words, 200, break_on_hyphens=False))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dictionary", type=Path, help="the file cmudict.dict")
    counts = dictionary_counts(parser.parse_args().dictionary)
    table = exceptions(counts)
    TABLE.write_text("".join(lines(table)), "utf-8")
    print(f"The rule miscounts {len(table):,} of {len(counts):,} words. Wrote them to {TABLE}.")
