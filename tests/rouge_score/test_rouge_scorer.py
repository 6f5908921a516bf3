"""Against the installed rouge-score, to the last bit."""

import itertools
import json
import random
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tidings.metrics.rouge.stems import porter_stem
from tidings.rouge_score import compute, rouge_scorer, scoring, tokenizers

peer = pytest.importorskip("rouge_score.rouge_scorer", reason="needs the test extra")
TYPES = ["rouge1", "rouge2", "rouge3", "rougeL", "rougeLsum"]
WORDS = (
    "the Dams dam dying died generously skies news 1990s İzmir \u212aelvin café a-b U.S. <n> . \n \n\n \r 橋"
)
TEXTS = st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=3), max_size=90).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(TEXTS, TEXTS, st.booleans())
def test_the_same_values_and_tokens(target, prediction, stem):
    theirs = peer.RougeScorer(TYPES, use_stemmer=stem).score(target, prediction)
    assert rouge_scorer.RougeScorer(TYPES, use_stemmer=stem).score(target, prediction) == theirs
    assert compute([prediction], [target], TYPES, use_stemmer=stem) == {
        name: theirs[name].fmeasure for name in TYPES
    }
    assert tokenizers.DefaultTokenizer(stem).tokenize(target) == peer.tokenizers.DefaultTokenizer(
        stem
    ).tokenize(target)


def test_the_stems_are_nltks():
    starts = [
        "",
        "a",
        "b",
        "y",
        "by",
        "ay",
        "xyy",
        "hop",
        "hopp",
        "ge",
        "geo",
        "agre",
        "cont",
        "gener",
        "fall",
        "ow",
    ]
    ends = """s ies sses ied eed ed ing y e ll alli fulli logi ational tional ization iveness biliti icate
        ative ical ful ness al ance ement ment ent sion tion ion ous ize at bl iz ly"""
    words = {"".join(parts) for parts in itertools.product(starts, ["", *ends.split()], ["", *ends.split()])}
    stem = peer.nltk.stem.PorterStemmer().stem
    assert not [word for word in words if len(word) > 3 and porter_stem(word, nltk=True) != stem(word)]


def test_real_summaries(data):
    articles = list(json.loads((data / "summeval" / "summeval.json").read_bytes()).values())[::4]
    ours, theirs = (module.RougeScorer(TYPES, use_stemmer=True) for module in (rouge_scorer, peer))
    for article in articles:
        prediction = next(iter(article["sys_summs"].values()))["sys_summ"].replace(" . ", " .\n")
        targets = [text.replace(". ", ".\n") for text in article["ref_summs"][:3]]
        assert ours.score_multi(targets, prediction) == theirs.score_multi(targets, prediction)


@pytest.mark.parametrize(
    "options",
    [
        {"tokenizer": SimpleNamespace(tokenize=lambda text: text.split(" "))},
        {"split_summaries": True, "use_stemmer": True},
    ],
)
def test_other_tokens_and_sentences(options, monkeypatch):
    monkeypatch.setattr(peer.nltk, "sent_tokenize", lambda text: text.split("."))  # its data needs a download
    texts = "The dams  held. Roads shut\nat dawn.", "Roads shut at\ndawn.  The dam held\n\n"
    assert rouge_scorer.RougeScorer(TYPES, **options).score(*texts) == peer.RougeScorer(
        TYPES, **options
    ).score(*texts)


def test_the_aggregate_under_the_same_seed():
    generator, found = random.Random(0), []
    rows = [scoring.Score(*(generator.random() for _ in range(3))) for _ in range(30)]
    for aggregator in (
        peer.scoring.BootstrapAggregator(),
        scoring.BootstrapAggregator(),
        scoring.BootstrapAggregator(seed=7),
    ):
        np.random.seed(7 if len(found) < 2 else 8)
        for row in rows:
            aggregator.add_scores({"rouge1": row, "rouge2": row})
        found.append(np.array(aggregator.aggregate()["rouge2"]))
    assert found[0] == pytest.approx(found[1], abs=1e-14) and (found[1] == found[2]).all()


def test_the_batch_call_of_evaluate():
    predictions, references = (
        ["hello there", "general kenobi", ""],
        [["hello", "there hello"], ["general yoda"], "x"],
    )
    assert compute(predictions=predictions, references=references, use_aggregator=False) == {
        "rouge1": [1, 0.5, 0],
        "rouge2": [0, 0, 0],
        "rougeL": [2 / 3, 0.5, 0],
        "rougeLsum": [2 / 3, 0.5, 0],
    }
    assert compute(["ab", "a"], ["ba", ""], ["rouge1"], tokenizer=list) == {"rouge1": 0.5}
    with pytest.raises(ValueError, match="Invalid rouge type: rouge-1"):
        compute(["a"], ["a"], ["rouge-1"])
