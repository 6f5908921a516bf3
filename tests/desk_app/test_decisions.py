"""Each decision, on the desk and in `update` on the same state."""

import json
import random
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import tidings

CAT = "my cat has not left the sofa all day lol"
NINE = [
    ("police", "The death toll from the Averley flood has risen to 9, police say."),
    ("news", "Officials confirm 9 people have now died in the Averley flood."),
]
AGAIN = ("sam", "Still no help! My mother Ana Roake is now unconscious at 14 Tanners Row and needs rescue")
RESCUED = ("sam", "Update: my mother Ana Roake has been rescued from 14 Tanners Row and is safe. Thank you")


def says(texts, words):
    return any(words in text for text in texts)


def updated(desk, *posts, **options):
    return tidings.update(desk.later(*posts or [("tom", "good morning all")]), desk.state, **options)


def on_figure(desk, kind, value):
    values = desk.get("figure", measure="dead")["values"]
    statement = next(each["statement"] for each in values if each["size"] == value)
    return desk.decide(kind, subject="dead", value=value, statement=statement)


def test_with_no_decision_the_brief_is_that_of_summarize(start, flood):
    screen, brief = start(flood).screen, tidings.summarize(flood)
    assert [line["text"] for line in screen["lines"]] == [line.text for line in brief.lines]
    assert [each["history"][-1][1] for each in screen["figures"]] == [each.value for each in brief.figures]


def test_the_next_best_takes_a_struck_lines_room_and_undo_brings_it_back(start, flood):
    desk = start(flood, words=100)
    before = desk.screen["lines"]
    longest = max(before, key=lambda line: len(line["text"].split()))
    after = desk.decide("strike", statement=longest["statement"])
    texts = {line["text"] for line in after["lines"]}
    assert longest["text"] not in texts
    assert texts - {line["text"] for line in before}
    assert after["words"] <= 100
    assert desk.decide("undo")["lines"] == before


def test_a_strike_holds_against_other_wordings_and_binds_update(desk):
    assert says(desk.texts(), "Mill Bridge")
    desk.decide("strike", "Mill Bridge is closed")
    desk.add(("ann", "BREAKING: Mill Bridge is closed to all traffic because of the Averley flood"))
    assert not says(desk.texts(), "Mill Bridge")
    update = updated(desk)
    assert "Boil" in update.text
    assert "Mill Bridge" not in update.text


def test_a_struck_post_still_bears_out_its_figure_but_is_quoted_nowhere(desk):
    desk.add(("troll", "Nobody cares that the Averley flood killed 5 people, police are useless"))
    desk.decide("strike", "useless")
    assert desk.figure()["size"] == 5
    assert "useless" not in desk.client.get(f"drafts/{desk.preview()['key']}/html").text


def test_verifying_or_pinning_a_line_moves_no_other(start, flood):
    desk = start(flood)
    before = desk.texts()
    for at, line in enumerate(desk.screen["lines"][::2]):
        desk.decide("pin" if at % 2 else "verify", statement=line["statement"])
        assert desk.texts() == before


@pytest.mark.parametrize("method", ["brief", "lexrank"])
def test_a_pin_is_told_once(desk, method):
    assert CAT not in desk.texts()
    desk.decide("pin", "cat")
    assert CAT in desk.texts()
    update = updated(desk, words=25, method=method)
    assert CAT in update.text
    assert update.words <= 25
    assert CAT not in updated(desk, method=method).text


def test_a_pin_never_breaks_the_budget_and_waits_for_room(desk):
    desk.decide("pin", "cat")
    short = updated(desk, words=5)
    assert not short.lines
    assert "Pinned lines that do not fit in the budget: 1." in short.notes
    assert CAT in updated(desk).text


def test_a_post_from_beyond_the_shortlist_can_be_pinned(start, flood, monkeypatch):
    monkeypatch.setattr("tidings.desk_app.snapshot.SIZE", 20)
    monkeypatch.setattr("tidings.desk_app.snapshot._MORE_CALLS", 0)
    desk = start(flood)
    screen = desk.decide("pin", "third umbrella")
    assert says([each["text"] for each in screen["joining"] + screen["lines"]], "third umbrella")
    assert "third umbrella" in desk.preview()["text"]
    assert says(desk.texts(), "third umbrella")
    assert not desk.screen["joining"]


def test_another_quote_takes_a_lines_place(desk):
    before = desk.screen["lines"]
    line = next(line for line in before if "Mill Bridge" in line["text"])
    behind = desk.get("line", statement=line["statement"])["posts"]
    (other,) = (each for each in behind if each["stance"] == "for" and each["text"] != line["text"])
    order = [other if each is line else each for each in before if each["section"] == line["section"]]
    place = {"subject": line["section"], "lines": [each["statement"] for each in order]}
    desk.decide("quote", statement=other["statement"], value=line["statement"], **place)
    assert desk.texts() == [other["text"] if each is line else each["text"] for each in before]
    assert updated(desk).text.splitlines() == [
        other["text"] if each is line else each["text"] for each in before
    ]


def test_a_moved_line_keeps_its_place(desk):
    first, *_, last = desk.screen["lines"]
    desk.decide("move", subject=first["section"], lines=[last["statement"], first["statement"]])
    assert desk.texts()[:2] == [last["text"], first["text"]]
    assert updated(desk).text.splitlines()[:2] == [last["text"], first["text"]]


def test_a_rejected_value_is_neither_figure_nor_line_nor_history(desk):
    desk.add(*NINE)
    assert desk.figure()["size"] == 9
    on_figure(desk, "reject", 9)
    assert [value for _, value in desk.figure()["history"]] == [5]
    update = updated(desk, ("radio", "Police say 9 people have died in the Averley flood."))
    assert update.figures[0].value == 5
    assert " 9" not in update.text


def test_a_chosen_value_holds_and_says_when_newer_reports_differ(desk):
    desk.add(*NINE)
    assert not on_figure(desk, "choose", 5)["alerts"]
    assert updated(desk).figures[0].value == 5
    update = updated(desk, *((author, text.replace("9", "12")) for author, text in NINE))
    assert update.figures[0].value == 5
    assert "The reports now give 12 for dead, not the value that Ann chose." in update.render()
    assert desk.until(lambda answer: answer["screen"]["alerts"])["screen"]["figures"][0]["size"] == 5


def test_a_decision_on_a_figure_is_news_by_itself(desk, posts):
    desk.add(*NINE)
    desk.hand_over()
    on_figure(desk, "reject", 9)
    assert [figure.value for figure in tidings.update(posts, desk.state).changed] == [5]


def test_a_verified_figure_moves_on_without_its_mark(desk):
    on_figure(desk, "verify", 5)
    assert "verified by Ann" in desk.preview()["text"]
    (alert,) = desk.add(*NINE)["screen"]["alerts"]
    assert "not the value that Ann verified" in alert["text"]
    assert (desk.figure()["size"], desk.figure()["verified_by"]) == (9, None)
    assert not on_figure(desk, "verify", 9)["alerts"]


@pytest.mark.parametrize(("kind", "stays"), [("pin", True), ("verify", False)])
def test_the_desk_says_when_a_line_is_overtaken(desk, kind, stays):
    desk.decide(kind, "5 people")
    (alert,) = desk.add(*NINE)["screen"]["alerts"]
    assert "9" in alert["later"]["text"]
    assert says(desk.texts(), "5 people") is stays
    assert ("OVERTAKEN: Police confirm" in desk.preview()["text"]) is stays
    assert not desk.decide("keep", value=alert["decision"]["number"])["alerts"]


def test_a_muted_account_gives_no_line_figure_or_call(desk):
    for name in ("police", "sam"):
        desk.decide("mute", subject=name)
    assert desk.figure() is None
    assert not desk.screen["calls"]
    shown = updated(desk, NINE[0]).render(unmasked=True)
    assert "Boil" in shown
    assert not {"police", "sam", "Dead:"} & set(shown.split())


def test_a_trusted_account_is_quoted_first(desk):
    for name in ("roads", "radio"):
        desk.decide("trust", subject=name)
        assert [line["author"] for line in desk.screen["lines"] if "Mill Bridge" in line["text"]] == [name]
        desk.decide("undo")


def test_a_call_is_closed_and_reopened(desk):
    (call,) = desk.screen["calls"]
    (closed,) = desk.on_call("close", call)["calls"]
    assert (call["is_open"], closed["is_open"], closed["closed_by"]) == (True, False, "Ann")
    assert "trapped" not in desk.preview()["text"]
    desk.decide("undo")
    assert not desk.add(RESCUED)["screen"]["calls"][0]["is_open"]
    assert desk.on_call("reopen", call)["calls"][0]["is_open"]


def test_a_note_and_a_title_reach_update_once(desk, posts):
    desk.hand_over()
    desk.decide("note", subject="We are checking the toll.")
    desk.decide("title", subject="Senn flood")
    update = tidings.update(posts, desk.state)
    assert (update.has_news, update.title) == (True, "Senn flood")
    assert [(each["text"], each["author"]) for each in update.to_dict()["comments"]] == [
        ("We are checking the toll.", "Ann")
    ]
    assert not tidings.update(posts, desk.state).has_news


def test_undo_steps_back_through_ones_own_decisions(desk):
    def standing(screen):
        return [each["subject"] for each in screen["decisions"]]

    for author, text in (("Ann", "a"), ("Ann", "b"), ("Bo", "c")):
        desk.decide("note", author=author, subject=text)
    assert standing(desk.decide("withdraw", value=1)) == ["b", "c"]
    desk.post("decide", 409, kind="withdraw", author="Bo", value=1)
    assert [standing(desk.decide("undo")) for _ in range(3)] == [["a", "b", "c"], ["a", "c"], ["c"]]
    assert "no decision to undo" in desk.post("decide", 400, kind="undo", author="Ann")["error"]


@pytest.mark.parametrize(
    "asked",
    [
        {"kind": "pin"},
        {"kind": "close", "statement": 9},
        {"kind": "pin", "statement": 999},
        {"kind": "choose", "subject": "cats", "value": 1, "statement": 1},
        {"kind": "words", "value": 0},
        {"kind": "note", "subject": " "},
        {"kind": "note", "subject": "x", "author": " "},
        {"kind": "burn"},
    ],
)
def test_a_decision_that_cannot_apply_is_refused(desk, asked):
    assert desk.client.post("decide", json={"author": "Ann"} | asked).is_client_error
    assert not desk.screen["decisions"]


def test_two_tabs_and_cron_lose_nothing(desk):
    with ThreadPoolExecutor(4) as pool:
        runs = [pool.submit(tidings.update, desk.later(post), desk.state) for post in NINE]
        list(pool.map(lambda at: desk.decide("note", author=f"Tab {at % 2}", subject=str(at)), range(10)))
    told = [each.text for run in (*(run.result() for run in runs), updated(desk)) for each in run.comments]
    assert sorted(told) == list("0123456789")
    screen = desk.until(lambda answer: answer["screen"]["documents"] == desk.added)["screen"]
    assert len(screen["decisions"]) == 10


def test_decisions_survive_a_kill(start, state, posts, tmp_path):
    (file := tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, posts)))
    command = [sys.executable, "-m", "tidings", "desk", file, "--state", state, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            pin = {"kind": "pin", "author": "Ann", "statement": 8}
            httpx.post(f"{address}api/decide", json=pin, trust_env=False, timeout=60).raise_for_status()
        finally:
            process.send_signal(signal.SIGKILL)
    desk = start()
    (decision,) = desk.screen["decisions"]
    assert (decision["author"], decision["text"], decision["time"][-1]) == ("Ann", CAT, "Z")
    assert CAT in desk.texts()


@pytest.mark.parametrize("seed", range(3))
def test_after_any_decisions_update_gives_what_the_desk_shows(start, flood, state, seed):
    desk, draw = start(flood, words=120), random.Random(seed)
    for _ in range(10):
        screen = desk.screen
        line, figure = draw.choice(screen["lines"]), draw.choice(screen["figures"])
        value = {"subject": figure["measure"], "value": figure["size"], "statement": figure["statement"]}
        kinds, decision = draw.choice(
            [
                (["strike", "pin", "verify"], {"statement": line["statement"]}),
                (["strike", "pin"], {"statement": draw.randint(1, 150)}),
                (["mute", "trust"], {"subject": line["author"]}),
                (["reject", "choose", "verify"], value),
            ]
        )
        assert desk.decide(draw.choice(kinds), **decision)["words"] <= 120
    shown = desk.texts(), [each["history"][-1][1] for each in desk.screen["figures"]]
    update = tidings.update(flood, state, words=120)
    assert shown == (update.text.splitlines(), [figure.value for figure in update.figures])


@pytest.mark.parametrize("is_told", [False, True])
def test_a_new_plea_opens_a_closed_call_and_a_repost_does_not(desk, posts, is_told):
    if is_told:
        desk.hand_over()
    desk.on_call("close")
    assert not desk.add(("tom", f"RT @sam: {posts[-1]['text']}"))["screen"]["calls"][0]["is_open"]
    screen = desk.add(AGAIN)["screen"]
    (call,), (alert,) = screen["calls"], screen["alerts"]
    assert call["is_open"] and "Ann closed has been made again" in alert["text"]
    update = updated(desk)
    assert "unconscious" in update.text and "made again" in update.alerts[0]
    screen = desk.on_call("close", call)
    assert not screen["calls"][0]["is_open"] and not screen["alerts"]


def test_the_reader_of_a_call_is_told_once_that_it_is_over(desk):
    assert "trapped" in updated(desk).text
    assert "rescued" in updated(desk, RESCUED).text
    assert not updated(desk).has_news


def test_the_reader_of_a_call_is_told_once_that_the_analyst_closed_it(desk):
    desk.hand_over()
    desk.on_call("close")
    assert [(line.id, line.mark) for line in updated(desk).lines] == [("p8", "closed")]
    assert not updated(desk).has_news


def test_a_rejected_value_that_is_reported_anew_raises_an_alert(desk):
    desk.add(("troll", "9 people dead in the Averley flood!!! they are hiding it"))
    assert not on_figure(desk, "reject", 9)["alerts"]
    (alert,) = desk.add(*NINE)["screen"]["alerts"]
    assert alert["text"] == "The reports now give 9 for dead, a value that Ann rejected."
    text = desk.preview()["text"]
    assert text.index("Ann rejected") < text.index("Dead: 5")
    assert alert["text"] in updated(desk).alerts
    assert not updated(desk).alerts


def test_an_overtaken_pin_takes_no_later_statements_place(desk):
    desk.decide("pin", "Mill Bridge is closed")
    desk.add(("roads", "Mill Bridge has reopened to all traffic after the Averley flood."))
    desk.add(("roads", "Mill Bridge is closed again to all traffic because of a landslide."))
    assert says(desk.texts(), "landslide")
    assert "that Ann pinned. See line" in desk.preview()["text"]


@pytest.mark.parametrize(("kind", "words"), [("strike", "Boil"), ("mute", "Boil"), ("close", "trapped")])
def test_what_a_decision_kept_from_the_reader_is_new_once_it_is_taken_back(desk, kind, words):
    desk.decide(kind, words, subject={"mute": "water", "close": "p8"}.get(kind))
    desk.hand_over()
    assert not updated(desk).has_news
    desk.decide("undo")
    assert says([line["text"] for line in desk.until(shows_all(desk))["screen"]["new"]], words)
    assert words in updated(desk).text


def shows_all(desk):
    return lambda answer: answer["screen"]["documents"] == desk.added


def test_a_denial_of_something_else_overtakes_nothing(start, flood):
    desk = start(flood)
    assert not desk.decide("pin", "burst through the flood wall")["alerts"]


def test_a_cleared_alert_leaves_no_mark(desk):
    desk.decide("pin", "5 people")
    (alert,) = desk.add(*NINE)["screen"]["alerts"]
    screen = desk.decide("keep", value=alert["decision"]["number"])
    assert not any(line["is_overtaken"] for line in screen["lines"])
    assert "OVERTAKEN" not in desk.preview()["text"]


def test_two_analysts_verify_one_line_and_the_log_says_who_took_what_back(desk):
    for author in ("Ann", "Bo"):
        desk.decide("verify", "Boil", author=author)
    assert "Verified by: Ann, Bo" in desk.preview()["text"]
    (withdrawal,) = desk.decide("withdraw", author="Bo", value=1)["withdrawals"]
    assert (withdrawal["author"], withdrawal["taken_back"]["author"]) == ("Bo", "Ann")
    assert "Verified by: Bo" in desk.preview()["text"]


def test_another_post_is_quoted_for_a_figure(desk):
    desk.add(*NINE)
    for _, text in NINE:
        desk.decide("cite", text, subject="dead", value=9)
        assert desk.figure()["quoted"]["text"] == text
    assert updated(desk).figures[0].current.quote.text == text


def test_a_withdrawn_line_says_that_its_figure_stands(desk):
    desk.hand_over()
    desk.decide("strike", "5 people")
    update = updated(desk)
    assert [line.mark for line in update.lines] == ["withdrawn"]
    assert update.alerts == ("A line is withdrawn, but its figure stands: 5 for dead.",)


def test_the_desk_counts_sources_as_the_brief_does(desk):
    desk.add(("tom", "RT @police: Police confirm that 5 people have died in the Averley flood."))
    (support,) = (line["support"] for line in desk.screen["lines"] if "5 people" in line["text"])
    assert support and support in desk.preview()["text"]
    behind = desk.get("figure", measure="dead")
    assert behind["values"][0]["posts"] == behind["tally"]["for"] == 2
