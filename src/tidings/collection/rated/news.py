"""REALSumm (Bhandari et al., 2020) and SummEval (Fabbri et al., 2021): rated summaries of single articles."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from typing import Any

from tidings.collection.public.documents import read_text
from tidings.collection.rated.ratings import Rated, Ratings, Topic
from tidings.errors import InputError

_PYRAMID = "litepyramid_recall"
_QUALITIES = ("relevance", "coherence", "consistency", "fluency")
_KEYS = {b'"system_summaries"': "REALSumm", b'"sys_summs"': "SummEval", b'"expert_annotations"': "SummEval"}
_HEAD = 1 << 16


def kind(path: Path) -> str | None:
    """Which of the two sets a file belongs to, by the keys near its start."""
    if path.suffix.lower() not in (".json", ".jsonl") or not path.is_file():
        return None
    with path.open("rb") as file:
        head = file.read(_HEAD)
    return next((name for key, name in _KEYS.items() if re.search(key + rb"\s*:\s*[{\[]", head)), None)


@contextmanager
def _as_distributed(path: Path, name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        fault = f"it lacks the key {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is not {name} as distributed: {fault}. Get a fresh copy.") from error


def _numbers(scores: dict[str, Any]) -> dict[str, float]:
    return {
        name: float(value) for name, value in scores.items() if value is not None and math.isfinite(value)
    }


def _lines(tagged: str) -> str:
    return "\n".join(filter(None, map(str.strip, re.split("</?t>", tagged))))


def read_realsumm(paths: Sequence[Path]) -> Ratings:
    """abs.json, ext.json or both. A system is named by its file too, as both have a bart_out."""
    summaries, references = [], {}
    for path in paths:
        with _as_distributed(path, "REALSumm"):
            for article in sorted(json.loads(read_text(path)).values(), key=lambda each: int(each["doc_id"])):
                topic = ("", str(article["doc_id"]))
                references[topic] = {"reference": _lines(article["ref_summ"])}
                for file, entry in sorted(article["system_summaries"].items()):
                    system, text = f"{path.stem}_{file.removesuffix('.txt')}", _lines(entry["system_summary"])
                    summaries.append(Rated(topic, system, text, _numbers(entry["scores"])))
    units = _add_units(paths[0].parent / "pyramid", summaries)
    notes = _drop_stray_labels(summaries, units)
    others = sorted({name for rated in summaries for name in rated.values} - {_PYRAMID})
    return Ratings(
        "REALSumm", summaries, references, [_PYRAMID], (), others, units, sentences="lines", notes=notes
    )


def _add_units(folder: Path, summaries: Sequence[Rated]) -> dict[Topic, dict[str, str]]:
    """Line n of SCUs.txt has article n's units, and line n of a system's labels a 0 or 1 for each."""
    if not (folder / "SCUs.txt").is_file():
        return {}
    units = [line.split("\t") for line in read_text(folder / "SCUs.txt").strip().split("\n")]
    for path in sorted(folder.glob("labels/*.label")):
        labels = read_text(path).splitlines()
        with _as_distributed(path, "REALSumm"):
            for rated in (each for each in summaries if each.system == path.stem):
                article = int(rated.topic[1])
                marked = zip(units[article], labels[article].split(), strict=True)
                rated.units = "\n".join(unit for unit, label in marked if int(label))
    return {("", str(article)): {"reference": "\n".join(each)} for article, each in enumerate(units)}


def _drop_stray_labels(summaries: Sequence[Rated], units: dict[Topic, dict[str, str]]) -> tuple[str, ...]:
    """abs.json has a copy of ext.json's bart_out, so the labels of abs_bart_out are those of other texts."""
    stray = Counter[str]()
    for rated in summaries:
        if rated.units is not None:
            share = len(rated.units.splitlines()) / len(units[rated.topic]["reference"].splitlines())
            stray[rated.system] += not math.isclose(share, rated.values.get(_PYRAMID, share))
    for rated in summaries:
        rated.units = None if stray[rated.system] else rated.units
    return tuple(
        f"pyramid leaves out {system}: its unit labels differ from its human score on {count} articles."
        for system, count in (+stray).items()
    )


def _summeval_rows(path: Path) -> Iterator[tuple[str, str, str, list[str], dict[str, Any], str]]:
    """From BARTScore's summeval.json, or the authors' JSON lines, whose experts are averaged."""
    text = read_text(path)
    if '"sys_summs"' in text[:_HEAD]:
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
    with _as_distributed(paths[0], "SummEval"):
        for id, system, text, texts, scores, source in sorted(
            _summeval_rows(paths[0]), key=lambda row: row[:2]
        ):
            sources["", id] = source
            references["", id] = {str(number): each.strip() for number, each in enumerate(texts)}
            summaries.append(Rated(("", id), system, text.strip(), _numbers(scores)))
    others = sorted({name for rated in summaries for name in rated.values} - set(_QUALITIES))
    return Ratings("SummEval", summaries, references, _QUALITIES, (), others, combine="mean", sources=sources)
