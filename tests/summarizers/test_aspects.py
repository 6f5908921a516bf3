import pytest

import tidings
from tidings.summarizers.aspects import load_categories


def aspects(text, category="disaster", method="guided-cover"):
    return set(tidings.summarize([text], method=method, category=category).lines[0].aspects)


def with_file(tmp_path, text, encoding="utf-8"):
    (tmp_path / "own.toml").write_text(text, encoding=encoding)
    return f'guided-cover(aspects="{tmp_path / "own.toml"}")'


def test_the_five_categories_have_thirty_aspects():
    sizes = {name: len(category.aspects) for name, category in load_categories().items()}
    assert sizes == {"disaster": 7, "attack": 8, "health": 5, "resources": 4, "trial": 6}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The quake killed nine near Port Alder on Tuesday", {"WHAT", "WHO_AFFECTED", "WHERE", "WHEN"}),
        ("Homes were washed away, and the crews are rescuing people", {"DAMAGES", "COUNTERMEASURES"}),
        ("The dishes were washed and the dog ran away", set()),
        ("The work began in March and it may go on", {"WHEN"}),
    ],
)
def test_words_phrases_and_patterns(text, expected):
    assert aspects(text) == expected


def test_a_phrase_does_not_run_across_texts():
    brief = tidings.summarize(
        ["The car was washed", "Away we go with the rest"], 50, "lead", category="disaster"
    )
    assert "DAMAGES" in brief.uncovered


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("A gunman opened fire in the market", "attack"),
        ("The jury heard that he was indicted", "trial"),
        ("The virus infected ten of the patients", "health"),
        ("Poaching has left the species nearly extinct", "resources"),
        ("The storm brought floods to the valley", "disaster"),
    ],
)
def test_the_category_is_inferred_and_said(text, category):
    brief = tidings.summarize([text, "More of it to follow"], method="guided-weight")
    assert brief.category == category and f"Inferred the category {category}" in brief.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_extends_the_words(tmp_path, encoding):
    method = with_file(tmp_path, "[Disaster]\ndamages = ['gutted']\nCOST = ['/[$][0-9]+/']", encoding)
    assert aspects("The flood gutted a $40 shed", method=method) == {"WHAT", "DAMAGES", "COST"}


def test_a_file_replaces_the_words(tmp_path):
    method = with_file(tmp_path, "replace = true\n[strike]\nWHO = ['union']")
    assert tidings.summarize(["The unions walked out"], method=method).category == "strike"
    with pytest.raises(tidings.UsageError, match="Choose from: strike"):
        aspects("The flood came", method=method)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[disaster", "not valid TOML"),
        ("WHAT = ['a']", r"\[category\] tables"),
        ("[disaster]\nWHAT = 'flood'", "must be a list"),
        ("[disaster]\nWHAT = ['/(/']", "no valid pattern"),
        ("[strike]\ncues = ['union']", "has no aspect"),
        ("version = 2\n[a]\nB = []", "format version 2"),
    ],
)
def test_a_bad_file_is_named(tmp_path, text, message):
    with pytest.raises(tidings.InputError, match=rf"own\.toml.*{message}"):
        aspects("The flood came", method=with_file(tmp_path, text))
