"""Invented summaries on disk, and the Perl script to score them with."""

import random
import subprocess
from pathlib import Path

import pytest

WORDS = [
    *["the", "the", "a", "of", "is", "was", "river", "rivers", "rising", "rose", "bridge", "Bridges", "SHUT"],
    *[
        "children",
        "child",
        "studied",
        "studies",
        "better",
        "well",
        "statement",
        "environmental",
        "news",
        "Jan",
    ],
    *[
        "first",
        "don't",
        "U.S.",
        "well-known",
        "$5",
        "4.2m",
        "1990s",
        "-",
        ".",
        "a_b",
        "&amp;",
        "yyyy",
        "saying",
    ],
    *[
        "café",
        "CAFÉ",
        "мост",
        "橋",
        "🌊",
        "İ",
        "K",
        "no\u00a0break",
        "evacuations",
        "evacuation",
        "evacuating",
    ],
    *["internationalization", "internationalizations", "internationally", "counterrevolutionaries"],
]


def invent_text(generator, words=WORDS):
    vocabulary = generator.sample(words, generator.choice([1, 3, 8, len(words)]))
    vocabulary += words[:3]
    lines = []
    for _ in range(generator.choice([1, 1, 2, 5])):
        size = generator.choice([0, 1, 2, 5, 12, 12, 30, 70, 140]) if lines else generator.choice([1, 9, 66])
        line = "".join(word + generator.choice("    \t") for word in generator.choices(vocabulary, k=size))
        lines.append(generator.choice(["", "", "", " "]) + line[:-1] + generator.choice(["", "", " ", "\r"]))
    return "\n".join(lines) + generator.choice(["", "\n"])


@pytest.fixture
def invent():
    """Seeded items, each a candidate and then its references. No reference is left without words."""

    def items(seed, count):
        generator = random.Random(seed)
        made = [
            [
                invent_text(generator),
                *("flood " + invent_text(generator) for _ in range(generator.randint(1, 3))),
            ]
            for _ in range(count)
        ]
        return [*made, ["", "flood"], ["flood", "flood"], ["rain " * 70, "rain stops rain"]]

    return items


@pytest.fixture
def listed(tmp_path, monkeypatch):
    """Write items to the current folder, and give the name of their `-z` list."""
    monkeypatch.chdir(tmp_path)

    def write(items):
        names = [[f"{row}.{column}" for column in range(len(item))] for row, item in enumerate(items)]
        for item, files in zip(items, names, strict=True):
            for text, name in zip(item, files, strict=True):
                Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        Path("list").write_text("# a comment\n\n" + "".join(" ".join(files) + "\n" for files in names))
        return "list"

    return write


@pytest.fixture
def perl(rouge_home):
    def run(arguments):
        command = ["perl", rouge_home / "ROUGE-1.5.5.pl", "-e", rouge_home / "data", *arguments.split()]
        ended = subprocess.run(command, capture_output=True)
        assert ended.returncode == 0, ended.stderr.decode(errors="replace")[-500:]
        return ended.stdout.decode()

    return run
