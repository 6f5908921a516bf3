import random
from datetime import UTC, datetime, timedelta
from itertools import combinations
from xml.etree.ElementTree import fromstring

import pytest

from tidings.documents import Account
from tidings.facts.figure import Claim, Figure
from tidings.reports.charts import Scale, bars, interval_plot, scatter
from tidings.reports.layout import Estimate
from tidings.reports.outline import outline_of
from tidings.reports.time_charts import TimeAxis, figure_chart, volume_chart
from tidings.reports.times import spell_span
from tidings.summarizers.brief import Brief, Line
from tidings.text.units import Quote

START = datetime(2025, 3, 14, 6, 5, tzinfo=UTC)
NAME = '<b a="1">&'
NAN = float("nan")


def hours(count):
    return START + timedelta(hours=count)


def volume_svg(volume, lines=()):
    return volume_chart(outline_of(Brief("s", tuple(lines), Account(1))).groups, volume, None, "a").svg


def percent(element, name):
    return float(element.get(name).rstrip("%"))


def test_a_scale_holds_its_values_and_has_distinct_labels():
    chance = random.Random(0)
    for _ in range(500):
        size = 10 ** chance.uniform(-6, 10)
        values = [
            chance.choice([0, size]) + size * chance.uniform(-1, 1) for _ in range(chance.randint(1, 3))
        ]
        scale = Scale.over(values)
        assert all(-1e-6 <= scale.share(value) <= 1 + 1e-6 for value in values)
        assert 2 <= len({text for _, text in scale.ticks()}) == len(scale.ticks()) <= 8


def test_an_interval_is_drawn_where_its_axis_says():
    svg = fromstring(interval_plot([("a", Estimate(0.2, (0.1, 0.5))), ("b", Estimate(0))]))
    interval = svg.find("line[@class='stroke']")
    assert [percent(interval, "x1"), percent(svg.find("circle"), "cx"), percent(interval, "x2")] == [
        20,
        40,
        100,
    ]


@pytest.mark.parametrize("values", [[], [0], [3, 3], [NAN], [-2, 1e12, NAN]])
def test_charts_take_any_values_and_keep_names_as_text(values):
    for svg in (
        interval_plot([(NAME, Estimate(value, (value, value))) for value in values], NAME, reference=0),
        bars([(NAME, value) for value in values], NAME),
        scatter([(value, value, NAME) for value in values], NAME, NAME),
    ):
        drawn = list(fromstring(svg).iter())
        assert NAME in [element.text for element in drawn]
        assert not any("nan" in value for element in drawn for value in element.attrib.values())


def test_a_value_steps_up_at_its_time():
    two, six, three = (Claim(value, Quote("", "", time=hours(at))) for value, at in [(2, 0), (6, 4), (3, 8)])
    svg = fromstring(figure_chart(Figure("dead", six, earlier=(two,), conflicts=(three,)), (), None))
    dots = [(dot.get("class"), percent(dot, "cx"), float(dot.get("cy"))) for dot in svg.iter("circle")]
    assert [dot[:2] for dot in dots] == [("rival", 100), ("dot", 0), ("dot", 50)]
    assert dots[2][2] < dots[0][2] < dots[1][2]


@pytest.mark.parametrize("stray", [datetime(1970, 1, 1, tzinfo=UTC), datetime(9999, 12, 31, tzinfo=UTC)])
def test_a_stray_time_does_not_squeeze_the_chart(stray):
    volume = sorted([(stray, 1), *((hours(at), 2) for at in range(20))])
    page = Brief("s", (Line("Shut.", "1", time=stray),), Account(41), volume=tuple(volume)).render("html")
    assert page.count("<rect") == 20
    assert "Each bar is 15 minutes. Pins mark the lines. Not drawn: 1 document" in page


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "-08:00"])
def test_placeholder_dates_alone_break_no_page(zone):
    times = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
    lines = tuple(Line("Shut.", "1", time=time) for time in times)
    brief = Brief("s", lines, Account(2), volume=tuple((time, 1) for time in times), zone=zone)
    assert "Shut." in brief.render("html")


def test_any_span_has_a_few_ticks_and_bars():
    chance = random.Random(0)
    for _ in range(200):
        axis = TimeAxis(START, START + timedelta(minutes=int(10 ** chance.uniform(-1, 9))))
        assert 1 <= len(axis.ticks(5)) <= 6
        svg = volume_svg([(axis.start, 1), (axis.end, 5)])
        assert all(1 / 1.2 < percent(bar, "width") <= 100 for bar in fromstring(svg).iter("rect"))


def test_pins_at_one_time_do_not_cover_each_other():
    lines = [Line("Shut.", str(at), time=hours(1)) for at in range(20)]
    svg = volume_svg([(START, 1), (hours(48), 1)], lines)
    heads = [(percent(head, "cx") * 2.9, float(head.get("cy"))) for head in fromstring(svg).iter("circle")]
    assert len(heads) == 20
    assert all(abs(a[0] - b[0]) > 17 or abs(a[1] - b[1]) > 17 for a, b in combinations(heads, 2))


def test_every_line_has_a_link_when_the_pins_run_out_of_room():
    lines = [Line("Shut.", str(at), time=hours(at % 48)) for at in range(150)]
    svg = fromstring(volume_svg([(START, 1), (hours(48), 1)], lines))
    assert [link.get("href") for link in svg.iter("a")] == [f"#a-{number}" for number in range(1, 151)]


def test_a_span_says_nothing_twice():
    assert spell_span(START, hours(2)) == "14 Mar 2025, 06:05 to 08:05 UTC"
    assert spell_span(START, hours(48)) == "14 Mar, 06:05 to 16 Mar 2025, 06:05 UTC"
    days = datetime(2024, 12, 30, tzinfo=UTC), datetime(2025, 1, 2, tzinfo=UTC)
    assert spell_span(*days) == "30 Dec 2024 to 2 Jan 2025"
