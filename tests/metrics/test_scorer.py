import itertools
import random
import warnings

import numpy as np
import polars as pl
import pytest

import tidings
from tidings import InputError, TidingsWarning, UsageError, score

ALL = ["rouge-1", "rouge-2", "rouge-l", "rouge-lsum", "rouge-w", "rouge-s", "rouge-su4"]
COMBINATIONS = ["pooled", "best", "best-f", "mean", "jackknife", "jackknife-best"]


def parts(scores, metric="rouge-1"):
    return [values[0] for values in scores[metric].columns().values()]


def test_the_examples_of_lins_paper():
    reference = "police killed the gunman"
    candidates = ["police kill the gunman", "the gunman kill police", "the gunman police killed"]
    scores = score(candidates, [reference] * 3, ["rouge-l", "rouge-s"])
    assert scores["rouge-l"].f == pytest.approx([0.75, 0.5, 0.5])
    assert scores["rouge-s"].f == pytest.approx([3 / 6, 1 / 6, 2 / 6])
    assert parts(score("a b f g h\na c h i e", "a b c d e", "rouge-lsum"), "rouge-lsum")[0] == 4 / 5


def test_results_are_keyed_as_passed_and_signed():
    scores = score(["a b"], ["a b"], ["ROUGE-2", "rouge-w( weight = 2 )"], stem=True)
    assert list(scores) == ["ROUGE-2", "rouge-w( weight = 2 )"]
    assert "rouge-1" not in scores
    assert scores["ROUGE-2"].f.dtype == np.float64
    assert scores.signature.startswith(
        "rouge-2,rouge-w(weight=2.0)|stem=true|stopwords=false|tokens=unicode|"
    )
    with pytest.raises(KeyError, match="These were: ROUGE-2"):
        scores["rouge-2"]


def test_inputs_of_any_shape():
    expected = score(["a b", "c"], [["a"], ["c", "d"]])["rouge-1"].f.tolist()
    for candidates in (("a b", "c"), iter(["a b", "c"]), np.array(["a b", "c"]), pl.Series(["a b", "c"])):
        assert score(candidates, ["a", ("c", "d")])["rouge-1"].f.tolist() == expected
    assert score(["a b", "c"], pl.Series([["a"], ["c", "d"]]))["rouge-1"].f.tolist() == expected
    assert score("c", ["c", "d"])["rouge-1"].f.tolist() == expected[1:]


@pytest.mark.parametrize("empty", ["", ".", "🌊🌊", " \n"])
def test_an_empty_candidate_scores_zero_and_an_empty_reference_is_an_error(empty):
    with pytest.warns(TidingsWarning, match="no words at row 2"):
        scores = score(["bridge shut", empty], ["bridge shut"] * 2, ALL)
    assert all(found.f[1] == 0 for found in scores.values())
    assert scores.means["rouge-1"]["f"].mean == 0.5
    with pytest.raises(InputError, match="no words at row 2"):
        score(["a", "a"], ["a", ["a", empty]])


def test_stop_words_only_and_one_word_many_times():
    with pytest.warns(TidingsWarning, match="no words at row 1"):
        assert parts(score("the of and", "the of and", stopwords=True)) == [0, 0, 0]
    scores = score("rain " * 1100, "rain " * 1100, ALL)
    assert [found.precision[0] for found in scores.values()] == pytest.approx([1] * len(ALL))


def test_every_script_is_scored():
    texts = ["мост закрыт", "पुल बंद है", "桥已关闭", "สะพานปิด"]
    assert score(texts, texts)["rouge-2"].f.tolist() == [1] * 4
    assert parts(score("3 νεκροί", "3 γέφυρες")) == [0.5] * 3
    assert parts(score("桥已关闭", "路已关闭")) == [0.75] * 3
    assert parts(score("cafe\u0301", "CAFÉ")) == [1] * 3


def test_ascii_tokens_say_what_they_dropped():
    with pytest.warns(TidingsWarning, match="dropped 13 of 15 letters"):
        assert parts(score("3 νεκροί", "3 γέφυρες", tokens="ascii")) == [1] * 3
    with pytest.warns(TidingsWarning) as said:
        assert parts(score("мост закрыт", "мост закрыт", tokens="ascii")) == [0] * 3
    assert "(100%)" in str(said[0].message)


def test_the_two_kinds_of_l():
    scores = score("school open\nbridge shut", "bridge shut\nschool open", ["rouge-l", "rouge-lsum"])
    assert (scores["rouge-l"].f[0], scores["rouge-lsum"].f[0]) == (0.5, 1)
    unsplit = "The school is open. Our bridge was shut.", "Our bridge was shut. The school is open."
    with pytest.warns(TidingsWarning, match="several sentences on one line"):
        assert score(*unsplit, "rouge-lsum")["rouge-lsum"].f[0] == 0.5
    for sentences in ("auto", "."):
        assert score(*unsplit, "rouge-lsum", sentences=sentences)["rouge-lsum"].f[0] == 1


def test_paragraphs_of_several_sentences_are_unsplit_too():
    paragraphs = "The school is open. Our bridge was shut. Rain goes on.\nStay at home. Help is near."
    with pytest.warns(TidingsWarning, match="the references have several sentences"):
        score("Stay at home.", paragraphs, "rouge-lsum")


def test_a_tag_that_marks_sentences_is_no_word():
    texts = "<t> school open </t> <t> bridge shut </t>", "bridge shut\nschool open"
    assert score(*texts, "rouge-lsum", sentences="<t>")["rouge-lsum"].f[0] == 1


@pytest.mark.parametrize(
    "separator", ["\\n", "\\r\\n", "<n>", " <q> ", "</s><s>", "<br/>", "[X_SEP]", "<|eot_id|>"]
)
def test_a_separator_in_any_row_is_a_line_break(separator):
    with pytest.warns(TidingsWarning, match="line breaks in 1 of"):
        scores = score(["a", f"now open{separator}not shut"], ["a", "not shut\nnow open"], "rouge-lsum")
    assert scores["rouge-lsum"].f.tolist() == [1, 1]


@pytest.mark.filterwarnings("error")
def test_what_only_looks_like_a_separator_stays():
    assert parts(score(r"$\nu \neq 0$ in C:\news <3 [1]", "nu neq 0 in c news 3 1")) == [1] * 3
    assert parts(score("a <n> b", "a n b", sentences="\n")) == [1] * 3


@pytest.mark.parametrize(
    ("text", "f"),
    [("<think>\nHm.\n</think>\n\ndam held", 1), ("Hm.</think>dam held", 1), ("<think>dam held", 0)],
)
def test_a_reasoning_block_is_left_out(text, f):
    with pytest.warns(TidingsWarning) as said:
        assert score(["a", text], ["a", "dam held"])["rouge-1"].f[1] == f
    assert "left out of 1 of" in str(said[0].message)


@pytest.mark.parametrize("escape", ["\x1b", "\\x1b", "\\033", "\\u001b"])
def test_terminal_codes_are_no_words(escape):
    text = "^[?25l^[1;32md^[0mam^(B^[m held^[K".replace("^", escape)
    with pytest.warns(TidingsWarning, match="colour codes were left out of 1 of"):
        assert score(["a", text], ["a", "dam held"])["rouge-1"].f.tolist() == [1, 1]
    compared = tidings.compare(references=["dam held"], systems={"ours": [text]})
    assert compared["ours"]["rouge-1"].mean == 1 and "colour codes" in compared.render("text")


def test_several_lines_make_rouge_l_another_l_than_the_scripts():
    with pytest.warns(TidingsWarning, match="that is rouge-lsum"):
        score(["a", "b\nc"], ["a", "c b"])
    with warnings.catch_warnings(action="error"):
        score("b\nc", "c\nb", ["rouge-l", "rouge-lsum"])
        score("b c\n", "c b")


@pytest.mark.parametrize(
    ("language", "ours", "theirs"),
    [
        ("german", "Brücken gesperrt", "Brücke gesperrt"),
        ("ru", "новые мосты", "новый мост"),
        ("French", "ponts fermés", "pont fermé"),
    ],
)
def test_other_languages_are_stemmed(language, ours, theirs):
    assert parts(score(ours, theirs, stem=language), "rouge-2") == [1] * 3
    assert parts(score(ours, theirs), "rouge-2") == [0] * 3


def test_references_that_a_csv_file_made_one_text_are_warned_of():
    with pytest.warns(TidingsWarning, match="printed list"):
        score(["bridge shut"], ["['bridge is shut', 'bridge closed']"])


def test_repeats_are_clipped_and_alpha_weighs_precision():
    assert parts(score("rain rain rain", "rain stops")) == pytest.approx([1 / 2, 1 / 3, 0.4])
    assert parts(score("rain rain rain", "rain stops", alpha=1))[2] == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("combine", "recall", "precision"),
    [
        ("pooled", 6 / 9, 6 / 12),
        ("best", 1, 1 / 4),
        ("best-f", 3 / 4, 3 / 4),
        ("mean", (1 + 3 / 4 + 2 / 4) / 3, 6 / 12),
        ("jackknife", (5 / 8 + 3 / 5 + 4 / 5) / 3, 6 / 12),
        ("jackknife-best", (3 / 4 + 1 + 1) / 3, (3 / 4 + 1 / 4 + 1 / 4) / 3),
    ],
)
def test_several_references(combine, recall, precision):
    scores = score("a b c d", ["a", "a b c x", "a b x y"], combine=combine)
    assert parts(scores)[:2] == pytest.approx([recall, precision])
    assert parts(score("a b", ["a"], combine=combine))[:2] == [1, 0.5]


@pytest.mark.parametrize("combine", COMBINATIONS)
def test_the_order_of_references_changes_no_bit(combine):
    generator = random.Random(0)
    items = [["road is shut", "road is shut", "shut is road"], ["x z", "x y", "x y z w"]]
    items += [
        [" ".join(generator.choices("abcd", k=generator.randint(1, 9))) for _ in "1234"] for _ in range(80)
    ]
    for candidate, *references in items:
        orders = list(itertools.permutations(references))
        for found in score([candidate] * len(orders), orders, ALL, combine=combine).values():
            assert all(len(set(values)) == 1 for values in found.columns().values())


def test_limits_cut_both_sides():
    assert parts(score(" a - b\nc d", "a b-c x y", words=3)) == pytest.approx([2 / 4, 1, 2 / 3])
    assert parts(score("ab\ncdé", "ab cd", bytes=5)) == [1] * 3
    assert score("ab cd\n" * 3, "ab cd\n" * 3, "rouge-lsum", bytes=7)["rouge-lsum"].recall[0] == 1


def test_the_headline_is_the_plain_mean_with_a_seeded_interval():
    texts = ["a", "a b", "a b c", "b", "c d", "a d e f", "a b x x x x", "x x a"], ["a b c d"] * 8
    scores = score(*texts)
    mean, low, high = scores.means["rouge-1"]["f"]
    assert low < mean == scores["rouge-1"].f.mean() < high
    assert scores.render("json") == score(*texts).render("json")
    assert score(*texts, seed=1).means["rouge-1"]["f"][1:] != (low, high)


@pytest.mark.parametrize(
    ("candidates", "references", "message"),
    [
        (["a", "b"], ["a"], "2 candidates and 1 references"),
        ([], [], "nothing to score"),
        (["a", None], ["a", "b"], "candidate at row 2 is NoneType"),
        (["a", "b"], ["a", float("nan")], "reference at row 2 is float"),
        ([["a", "b"]], ["a"], "Join tokens"),
        (["a"], [[]], "no words at row 1"),
        ({"a": "b"}, ["a"], "not dict"),
    ],
)
def test_bad_texts(candidates, references, message):
    with pytest.raises(InputError, match=message):
        score(candidates, references)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metrics": ["rougeL"]}, "Did you mean rouge-l"),
        ({"metrics": ["rouge-0"]}, "Unknown metric"),
        ({"metrics": ["rouge-N"]}, "Put a number"),
        ({"metrics": ["rouge-w(wieght=2)"]}, "Did you mean weight"),
        ({"metrics": []}, "at least one"),
        ({"words": 0}, "whole number from 1"),
        ({"words": 1, "bytes": 1}, "not both"),
        ({"alpha": 2}, "from 0 up to 1"),
        ({"combine": "jacknife"}, "Did you mean jackknife"),
        ({"tokens": "asci"}, "Did you mean ascii"),
        ({"stem": "snowball"}, "stem must be"),
        ({"stopwords": ["the"]}, "True or False"),
        ({"stopwords": "german"}, "True or False"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(UsageError, match=message):
        score("a", "a", **options)


def test_a_files_name_is_not_scored_as_a_text(tmp_path):
    (tmp_path / "ours.txt").write_text("dam held")
    with pytest.raises(tidings.InputError, match="is a file's name"):
        score(str(tmp_path / "ours.txt"), "gold.txt")
    assert parts(score("a " * 300 + "notes.txt", "a " * 300 + "notes.txt")) == [1] * 3
