"""REALSumm (Bhandari et al., 2020) and SummEval (Fabbri et al., 2021): rated summaries of single articles."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial
from math import isclose, isfinite
from operator import itemgetter
from pathlib import Path
from statistics import fmean
from typing import Any

from tidings.collection.plain_files import as_distributed, has_key, read_text
from tidings.errors import InputError
from tidings.evaluation.rated.ratings import Rated, Ratings, Topic

_PYRAMID = "litepyramid_recall"
_QUALITIES = ("relevance", "coherence", "consistency", "fluency")
is_realsumm = partial(has_key, key=b"system_summaries")
is_summeval = partial(has_key, key=b"sys_summs|expert_annotations")


def _numbers(scores: dict[str, Any]) -> dict[str, float]:
    return {name: float(score) for name, score in scores.items() if score is not None and isfinite(score)}


def _lines(tagged: str) -> str:
    return "\n".join(filter(None, map(str.strip, re.split("</?t>", tagged))))


def read_realsumm(paths: Sequence[Path]) -> Ratings:
    """abs.json, ext.json or both. A system is named by its file too, as both have a bart_out."""
    summaries, references = [], {}
    for path in paths:
        with as_distributed(path, "REALSumm"):
            for article in sorted(json.loads(read_text(path)).values(), key=lambda each: int(each["doc_id"])):
                topic = ("", str(article["doc_id"]))
                references[topic] = {"reference": _lines(article["ref_summ"])}
                for file, entry in sorted(article["system_summaries"].items()):
                    system, text = f"{path.stem}_{file.removesuffix('.txt')}", _lines(entry["system_summary"])
                    summaries.append(Rated(topic, system, text, _numbers(entry["scores"])))
    units, notes = _add_units(paths[0].parent / "pyramid", summaries)
    more = sorted({name for rated in summaries for name in rated.values} - {_PYRAMID})
    return Ratings(
        "REALSumm", summaries, references, [_PYRAMID], (), more, units, sentences="lines", notes=notes
    )


def _add_units(folder: Path, summaries: Sequence[Rated]) -> tuple[dict[Topic, dict[str, str]], list[str]]:
    """Give the summaries the content units that people found in them. Returns each article's, and notes.

    Line n of SCUs.txt has article n's units, and line n of a system's labels a 0 or 1 for each.
    """
    if not (folder / "SCUs.txt").is_file():
        return {}, []
    units, notes = [line.split("\t") for line in read_text(folder / "SCUs.txt").strip().split("\n")], []
    for path in sorted(folder.glob("labels/*.label")):
        labels, own = read_text(path).splitlines(), [each for each in summaries if each.system == path.stem]
        stray = 0
        with as_distributed(path, "REALSumm"):
            for rated in own:
                article = int(rated.topic[1])
                marks = list(map(int, labels[article].split()))
                rated.units = "\n".join(
                    unit for unit, mark in zip(units[article], marks, strict=True) if mark
                )
                stray += not isclose(fmean(marks), rated.values.get(_PYRAMID, fmean(marks)))
        if stray:  # abs.json has a copy of ext.json's bart_out, so abs_bart_out's labels are of other texts
            reason = f"its unit labels differ from its human score on {stray} articles"
            notes.append(f"pyramid leaves out {path.stem}: {reason}.")
            for rated in own:
                rated.units = None
    return {("", str(article)): {"reference": "\n".join(each)} for article, each in enumerate(units)}, notes


def _summeval_rows(path: Path) -> Iterator[tuple[str, str, str, list[str], dict[str, Any], str]]:
    """From BARTScore's summeval.json, or the authors' JSON lines, whose experts are averaged."""
    text = read_text(path)
    if has_key(path, b"sys_summs"):
        for id, article in json.loads(text).items():
            for system, entry in article["sys_summs"].items():
                yield id, system, entry["sys_summ"], article["ref_summs"], entry["scores"], article.get("src")
        return
    for row in map(json.loads, filter(str.strip, text.split("\n"))):
        means = {name: fmean(expert[name] for expert in row["expert_annotations"]) for name in _QUALITIES}
        yield row["id"], row["model_id"], row["decoded"], row["references"], means, row.get("text")


def read_summeval(paths: Sequence[Path]) -> Ratings:
    if len(paths) > 1:
        raise InputError(f"Both {paths[0]} and {paths[1]} hold SummEval. Name one of them.")
    summaries, references, sources = [], {}, {}
    with as_distributed(paths[0], "SummEval"):
        for id, system, text, texts, scores, source in sorted(_summeval_rows(paths[0]), key=itemgetter(0, 1)):
            sources["", id] = source
            references["", id] = {str(number): each.strip() for number, each in enumerate(texts)}
            summaries.append(Rated(("", id), system, text.strip(), _numbers(scores)))
    others = sorted({name for rated in summaries for name in rated.values} - set(_QUALITIES))
    return Ratings("SummEval", summaries, references, _QUALITIES, (), others, combine="mean", sources=sources)
