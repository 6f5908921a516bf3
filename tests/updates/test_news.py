import json
from datetime import UTC, datetime

from tidings.facts.figure import Claim, Figure
from tidings.text.units import Quote
from tidings.updates.news import Update
from tidings.updates.stored_forms import figure_from


def claim(value, hour):
    return Claim(
        value, Quote(f"{value} dead", str(hour), "a", datetime(2025, 3, 14, hour, tzinfo=UTC)), ("1",)
    )


def test_a_figure_comes_back_from_its_json():
    figure = Figure("area_burned", claim(2.5, 3), "acres", "about", "Pellam", (claim(1, 1),), (claim(9, 2),))
    assert figure_from(json.loads(json.dumps(figure.to_dict()))) == figure


def test_the_same_value_from_another_source_is_no_change():
    given = Update.of_figures((), (Figure("dead", claim(5, 1)),))
    assert given.changed == given.figures
    assert Update.of_figures(given.figures, (Figure("dead", claim(5, 2)),)).changed == ()


def test_a_figure_that_loses_its_support_is_withdrawn_once():
    update = Update.of_figures((Figure("dead", claim(70, 1)),), ())
    assert update.has_news and "Dead: 70 is no longer well supported" in str(update)
    assert Update.of_figures(update.figures, ()).withdrawn == ()
