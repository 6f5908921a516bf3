"""What the rules make of thousands of invented texts, against a saved snapshot.

It does not say that a verdict is right, only that no rule changes unnoticed: the judges' weights fit one
definition of each feature. After a change that the benchmarks bear out, delete the snapshot to renew it.
"""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import tidings
from tidings.facts import merit, scope
from tidings.facts.reader import shipped
from tidings.facts.relations import Judge
from tidings.facts.situation import SURE, Situation
from tidings.text.units import Units

ROOT = Path(__file__).parents[2]
INVENTED = ROOT / "benchmarks" / "labels" / "invented"
STREAMS = [ROOT / "examples" / "flood.csv", *sorted((INVENTED / "streams" / "tuned").glob("*.csv"))]


def saved(name, found):
    file = Path(__file__).with_name("snapshots") / f"{name}.json"
    if not file.exists():
        file.write_text(json.dumps(found, indent=0) + "\n", "utf-8")
        pytest.fail(f"{file.name} was written anew. Check what changed in it, and run again.")
    return json.loads(file.read_text("utf-8"))


def check(name, verdicts, texts):
    """Each verdict has a digit for each text. One may differ, as processors round differently."""
    found = {key: "".join(map(str, np.asarray(values, dtype=int) % 10)) for key, values in verdicts.items()}
    for key, digits in saved(name, found).items():
        changed = [text for text, old, new in zip(texts, digits, found[key], strict=True) if old != new]
        assert len(changed) <= 1, (key, changed[:10])


@pytest.fixture(scope="module")
def texts():
    tables = (pl.read_csv(file, infer_schema=False) for file in sorted(INVENTED.glob("*.csv")))
    return sorted({text for table in tables if "text" in table for text in table["text"].drop_nulls()})


def test_statements(texts):
    said = shipped().read(texts := texts[::2])
    claims, terms = said.claims, said.terms
    verdicts = {name: said[name] for name in ("end", "language", "pleads")}
    verdicts |= {
        "grade": said["useful"] > 0.5,
        "terms": np.diff(terms.offsets),
        "names": terms.by_text(terms.is_name),
    }
    details = claims["size"] + claims["vague"] + np.strings.str_len(claims["qualifier"] + claims["place"])
    check("statements", verdicts | {"claims": np.bincount(claims["row"], 1 + details % 7, len(texts))}, texts)


def test_pairs():
    pairs = pl.read_csv(INVENTED / "pairs.csv")
    said, earlier = shipped().read([*pairs["earlier"], *pairs["later"]]), np.arange(pairs.height)
    verdicts = {}
    for name, authors in (("strangers", None), ("one author", np.zeros(len(said), dtype=int))):
        judge = Judge(said, shipped().weights, said.terms.is_name & False, authors)
        verdicts[name] = (judge.relate(earlier, earlier + pairs.height) >= SURE) @ [0, 1, 2]
    verdicts["may reverse"] = judge.may_reverse(earlier, earlier + pairs.height)
    check("pairs", verdicts, pairs["earlier", "later"].rows())


def decided(situation):
    """A row of verdicts for each statement."""
    cases = np.zeros(len(situation.stream))
    for case in situation.cases:
        cases[case.rows] = len(case.rows) + 5 * (case.closed_by is not None)
    sorts = [len(sort or "") for sort in situation.sorts]
    chances = situation.overturned, situation.old_figure, situation.misleading
    return {"call": cases, "known": situation.known, "sort": sorts, "figure": situation.gives_figure} | {
        name: chance >= SURE
        for name, chance in zip(("overturned", "old", "misleading"), chances, strict=True)
    }


def test_situations(texts):
    """Whole streams, and a jumble of calls, closings and denials by a few authors. Every third is told."""
    said, pairs = shipped().read(texts), pl.read_csv(INVENTED / "pairs.csv")[::8]
    jumbles = [
        said.texts.filter(said["call"] + said["closes"] > 0.2),
        pairs.select(pl.concat_list("earlier", "later").explode()).to_series(),
    ]
    sources = [
        [{"text": text, "author": f"a{at % 40}"} for at, text in enumerate(jumble)] for jumble in jumbles
    ]
    parts, shown = [], []
    for source in (*STREAMS, *sources):
        stream = Situation.of(Units.of(tidings.read(source))).stream
        told = np.arange(len(stream)) % 3 == 0
        parts.append(decided(Situation(stream, ~told, told)))
        shown += stream.statements.texts.to_list()
    check("situations", {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}, shown)


def test_features():
    situation = Situation.of(Units.of(tidings.read(STREAMS[0])))
    vectors = situation.stream.statements.vectors
    judges = {
        "topic": situation.topic.features,
        "scope": scope.features(situation.topic),
        "relation": situation.judge.features(*np.nonzero(np.triu(vectors @ vectors.T > 0.35, 1))),
        "merit": merit.features(situation),
    }
    sums = {
        f"{judge}: {name}": round(float(each.sum()), 2)
        for judge in judges
        for name, each in judges[judge].items()
    }
    assert sums == pytest.approx(saved("features", sums), rel=0.01, abs=0.2)
