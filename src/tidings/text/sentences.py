"""Sentences with their offsets, in any language."""

import re
from collections.abc import Iterator

import sentencex

from tidings.text.cleaning import TITLES
from tidings.text.languages import stop_words

_LINE = re.compile(r"\S(?:.*\S)?")
_SENTENCE_ENDS = tuple('.!?।؟。！？"”’»):')
_PLACE, _AGENCY = r"[A-ZÀ-Þ][A-ZÀ-Þ.' -]{2,30}", r"\([^()]{2,20}\)"
# "PORT ELLERY, March 14 (Wire) - ". A lone word in capitals may be a warning, so needs a comma or bracket.
_DATELINE = re.compile(
    rf"(?:{_PLACE},[\w .,]{{2,35}}(?:{_AGENCY})?|(?:{_PLACE})?{_AGENCY}) ?(?:--|[-–—_]) +(?=\S)"
    r"|\w{2,20}[0-9]日[电電讯] ?(?:（[^（）]{2,20}）)? ?(?=\S)"
)
_TITLE = re.compile(rf"\b(?:{TITLES})\. +$")
_WIDEST_WRAP = 120
# The splitter's time grows faster than its input, so a very long paragraph goes to it in pieces.
_PIECE = 10_000


def _paragraphs(text: str) -> Iterator[tuple[int, int]]:
    """Spans of lines that run on. A line break ends a paragraph unless it only wraps a sentence."""
    lines = list(_LINE.finditer(text.replace("\r", "\n")))  # `.` is faster than a class of characters
    if not lines:
        return
    width = max(len(line[0]) for line in lines)
    unfinished = [len(line[0]) for line in lines if not line[0].endswith(_SENTENCE_ENDS)]
    full_lines = sum(length > 0.8 * width for length in unfinished)
    hard_wrapped = (
        width <= _WIDEST_WRAP and len(unfinished) < len(lines) and full_lines >= max(2, 0.6 * len(unfinished))
    )
    start = lines[0].start()
    for line, following in zip(lines, lines[1:], strict=False):  # noqa: RUF007
        gap = text[line.end() : following.start()]
        runs_on = not line[0].endswith(_SENTENCE_ENDS) and (
            following[0][0].islower()
            or line[0].endswith(",")
            or line[0].rpartition(" ")[2] in stop_words("en")
            or (hard_wrapped and len(line[0]) > 0.7 * width)
        )
        if max(gap.count("\n"), gap.count("\r")) > 1 or not (
            runs_on or (hard_wrapped and line[0][-1] == ".")
        ):
            yield start, line.end()
            start = following.start()
    yield start, lines[-1].end()


def sentence_spans(text: str, language: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, in code points, without the white space around it."""
    flat = text.replace("\n", " ").replace("\r", " ")
    spans: list[tuple[int, int]] = []
    for opening, end in _paragraphs(text):
        start = opening
        if len(spans) < 3 and (dateline := _DATELINE.match(flat, start, end)):
            start = dateline.end()
        while start < end:
            stop = min(end, start + _PIECE)
            sentences = sentencex.segment(language, flat[start:stop])
            if stop < end and len(sentences) > 1:
                sentences.pop()  # it may go on in the next piece
                stop = start
            for sentence in map(str.strip, sentences):
                if sentence:
                    first = flat.index(sentence, start)
                    start = first + len(sentence)
                    if spans and spans[-1][1] >= opening and _TITLE.search(flat, first - 7, first):
                        first = spans.pop()[0]
                    spans.append((first, start))
            start = max(start, stop)
    return spans
