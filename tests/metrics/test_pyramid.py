import json

import pytest

import tidings

REFERENCES = ["a\nb\nc", "a\nb", "a\nd"]  # weights 3, 2, 1, 1; 2.3 units a reference


def value(spec, candidate, references=REFERENCES):
    return tidings.score([candidate], [references], spec)[spec].value[0]


def test_the_modified_and_original_scores():
    assert value("pyramid", "a\nc\nc") == pytest.approx(4 / 6)
    assert value("pyramid(modified=false)", "a\nc") == pytest.approx(4 / 5)
    assert value("pyramid(modified=false)", "a\nin no reference") == pytest.approx(3 / 5)


def test_prose_is_refused():
    with pytest.raises(tidings.InputError, match="content units"):
        value("pyramid", "The bridge is shut.", ["Police shut the bridge."])


def test_texts_are_looked_up_in_a_file_of_units(tmp_path):
    path = tmp_path / "units.jsonl"
    records = [
        {"text": "The bridge is shut.", "units": [1]},
        {"text": "Bridge shut, 2 hurt.", "units": [1, 2]},
    ]
    path.write_text("\n".join(map(json.dumps, records)) + "\n")
    spec, references = f'pyramid(units="{path}")', [records[1]["text"]]
    assert value(spec, "the bridge\nis shut.", references) == 0.5
    with pytest.raises(tidings.InputError, match="no units for the text 'Rain"):
        value(spec, "Rain.", references)
    path.write_text('{"text": "Rain."}')
    with pytest.raises(tidings.InputError, match="line 1"):
        value(spec, "Rain.", references)


def test_realsumm_s_units_give_its_human_scores(data):
    result = tidings.meta(data / "realsumm", "pyramid", resamples=0)
    judged = result.panels[0].metrics["pyramid"]
    assert judged.summaries == 2400 and "abs_bart_out" in result.notes[0]
    assert result.correlation("pyramid").value == pytest.approx(1)
    assert all(each["metric"] == pytest.approx(each["human"], nan_ok=True) for each in judged.means.values())
