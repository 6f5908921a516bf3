from functools import partial

import numpy as np
import pytest

from tidings import UsageError, score

CANDIDATES, REFERENCES = ["a b", "c"], [["a", "a b x x"], ["c"]]


def longer(candidate, reference, by=0):
    return len(reference.split()) - len(candidate.split()) - by


@pytest.mark.parametrize(
    ("function", "options", "expected"),
    [
        (longer, {}, [0.5, 0]),
        (longer, {"combine": "best"}, [2, 0]),
        (partial(longer, by=1), {"words": 1}, [-1, -1]),
        (lambda candidate, references: len(references), {}, [2, 1]),
        (lambda candidate, refs: len(refs), {"combine": "jackknife"}, [1, 1]),
        (lambda candidate, source: len(source), {"sources": ["abc", ["a", "b"]]}, [3, 4]),
        (lambda candidate, documents: len(documents), {"sources": ["abc", ["a", "b"]]}, [1, 2]),
        (lambda candidate: np.float32(len(candidate)), {}, [3, 1]),
    ],
)
def test_the_second_parameter_says_what_a_metric_is_given(function, options, expected):
    assert (
        score(CANDIDATES, REFERENCES, {"mine": function, "r": "rouge-1"}, **options)["mine"].value.tolist()
        == expected
    )


def test_a_function_is_named_in_the_result_and_may_need_no_references():
    scores = score(CANDIDATES, metrics=len)
    assert scores["len"].value.tolist() == [3, 1] and scores.signature.startswith("function:len|")


def test_own_tokens_keep_their_lines_and_their_spaces():
    def phrases(text):
        return text.split(",")

    scores = score("new york,rain\nsun", "sun\nnew,york,rain", ["rouge-1", "rouge-lsum"], tokens=phrases)
    assert scores["rouge-1"].precision[0] == scores["rouge-lsum"].precision[0] == 2 / 3
    assert score("ab", "ba", "rouge-1", tokens=lambda text: map(ord, text))["rouge-1"].f[0] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metrics": lambda ours, theirs: 1 / (ours != "c")}, "failed at row 2 .ZeroDivisionError"),
        ({"metrics": lambda ours, theirs: None}, "must return a number"),
        ({"metrics": lambda ours, theirs: np.nan}, "finite"),
        ({"metrics": [lambda a: 1, lambda a: 2]}, "Two metrics are named"),
        ({"metrics": ["rouge-1", lambda ours, source: 1]}, "needs the sources"),
        ({"tokens": str.lower}, "returned a str"),
        ({"tokens": str.split, "stem": True}, "as written"),
    ],
)
def test_a_function_that_fails_never_scores_zero(options, message):
    with pytest.raises(UsageError, match=message):
        score(CANDIDATES, REFERENCES, **options)


def test_a_function_that_takes_the_reference_first_is_refused():
    with pytest.raises(UsageError, match="takes target first"):
        score(CANDIDATES, REFERENCES, lambda target, prediction: len(prediction))
