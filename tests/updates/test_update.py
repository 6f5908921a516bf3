import json
import shutil
import sqlite3
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import tidings
from tidings.updates.state_file import transaction

FLOOD = Path(__file__).parents[2] / "examples" / "flood.csv"
START = datetime(2025, 3, 14, 6, 5, tzinfo=UTC)


def post(hour, text, author=None, **more):
    time = START + timedelta(hours=hour)
    return {"id": f"p{hour}", "text": text, "time": time.isoformat(), "author": author or f"u{hour}"} | more


BRIDGE = post(0, "Mill Bridge is closed to all traffic.", "police")
TWO = post(1, "Police say 2 people have died in the flood.", "police")
SHELTER = post(2, "A shelter is open at Highfield School tonight.")
FIVE = post(5, "Police say 5 people have died in the flood.", "police")
WATER = post(6, "Boil all tap water before you drink it.")


@pytest.fixture
def update(tmp_path):
    return lambda source, **options: tidings.update(source, tmp_path / "event.state", **options)


def ids(result):
    return {line.id for line in result.lines}


def dead(result):
    return next(figure for figure in result.figures if figure.name == "dead")


def test_the_same_input_again_is_nothing_new(update):
    assert update(FLOOD).lines
    again = update(FLOOD)
    assert (again.lines, again.changed, again.new) == ((), (), 0)
    assert "nothing new" in str(again)
    assert dead(again).value == 7


@pytest.mark.parametrize("text", ["A gas main is leaking on Orchard Road.", "мост закрыт"])
def test_one_new_post_is_the_only_line(update, text):
    posts = list(tidings.read(FLOOD))
    update(posts)
    assert [line.text for line in update([*posts, post(5030, text)]).lines] == [text]


def test_overlapping_exports_and_late_posts(update):
    assert ids(update([BRIDGE, WATER])) == {"p0", "p6"}
    result = update([SHELTER, WATER])
    assert (ids(result), result.new) == ({"p2"}, 1)


def test_reposts_and_rewordings_are_not_news(update):
    update([BRIDGE, TWO])
    repost = post(3, f"RT @police: {BRIDGE['text']}")
    assert not update([repost, post(4, "2 people have died in the flood, police say")]).has_news


def test_made_up_ids_may_recur_with_other_text(update):
    update([BRIDGE["text"], SHELTER["text"]])
    result = update([WATER["text"], BRIDGE["text"]])
    assert (result.text, result.new) == (WATER["text"], 1)


def test_an_edited_post_is_read_again(update):
    update([TWO])
    assert update([TWO | {"text": FIVE["text"]}]).text == FIVE["text"]


def test_a_changed_toll_replaces_the_old_and_a_stale_one_does_not(update):
    update([BRIDGE, TWO])
    changed = update([BRIDGE, TWO, FIVE])
    assert [(line.id, [old.id for old in line.replaces]) for line in changed.lines] == [("p5", ["p1"])]
    assert (changed.changed[0].value, [claim.value for claim in dead(changed).earlier]) == (5, [2])
    for stale in post(3, "3 people have died in the flood, officials say."), post(8, TWO["text"]):
        late = update([stale])
        assert (late.has_news, dead(late).value) == (False, 5)


def test_a_bridge_can_close_twice(update):
    update([BRIDGE])
    assert update([post(5, "Mill Bridge has reopened to all traffic.", "police")]).lines[0].replaces
    assert not update([post(6, f"RT @police: {BRIDGE['text']}")]).lines
    assert ids(update([post(30, BRIDGE["text"], "police")])) == {"p30"}
    assert not update([post(31, BRIDGE["text"], "police")]).lines


def test_a_closure_that_was_over_before_it_was_shown_is_news_when_it_recurs(update):
    assert ids(update([BRIDGE, post(5, "Mill Bridge has reopened to all traffic.", "police")])) == {"p5"}
    assert not update([post(6, BRIDGE["text"], "a slow feed")]).lines
    assert ids(update([post(30, BRIDGE["text"], "police")])) == {"p30"}


def test_important_news_that_did_not_fit_comes_next_time(update):
    first = update([TWO, WATER], words=10)
    assert (len(first.lines), first.left_out) == (1, 1)
    assert ids(first) | ids(update([TWO, WATER])) == {"p1", "p6"}
    assert not update([TWO, WATER]).has_news


def test_what_else_was_left_out_can_be_had(update):
    told = [update(FLOOD, words=100, more=more).text for more in (False, True)]
    assert told[1] and not set(told[0].splitlines()) & set(told[1].splitlines())


@pytest.mark.parametrize(
    "text", ["lovely sunset tonight", "Flood of bargains! 20% off all sofas this weekend #AverleyFlood"]
)
def test_a_quiet_batch_passes_nothing_on(update, text):
    update([BRIDGE, TWO])
    assert not update([post(3, text)]).has_news


def test_an_order_that_is_issued_again_days_later_is_news(update):
    order = "Evacuation order for Quay Street: leave now."
    update([post(0, order, "police")])
    assert not update([post(2, order, "police")]).lines
    assert ids(update([post(100, order, "police")])) == {"p100"}


def test_a_deleted_post_leaves_the_state_with_its_figure(update, tmp_path):
    assert dead(update(Path(__file__).with_name("deleted-1.jsonl"), words=8)).value == 40
    result = update(Path(__file__).with_name("deleted-2.jsonl"), more=True)
    assert ([figure.value for figure in result.withdrawn], result.figures) == ([40], ())
    assert not update(Path(__file__).with_name("deleted-1.jsonl"), more=True).has_news
    for words in ("Roake", "40 people have died"):
        assert (
            words not in result.render("json")
            and words.encode() not in (tmp_path / "event.state").read_bytes()
        )


def test_a_notice_that_comes_before_its_post_is_obeyed(update, tmp_path):
    lines = Path(__file__).with_name("deleted-2.jsonl").read_text().splitlines()
    (tmp_path / "notices.jsonl").write_text("\n".join(line for line in lines if '"delete"' in line))
    update(tmp_path / "notices.jsonl")
    assert ids(update(Path(__file__).with_name("deleted-1.jsonl"))) == {"1003"}


def test_a_state_file_of_the_first_release_goes_on(update, tmp_path):
    """It had read the example's first 60 posts, and given 4,000 without power."""
    shutil.copy(Path(__file__).with_name("format-1.state"), tmp_path / "event.state")
    posts = list(tidings.read(FLOOD))
    same = update(posts[:60])
    assert (same.new, same.has_news, same.figures[0].value) == (0, False, 4000)
    later = update(posts)
    assert (later.new, dead(later).value) == (len(posts) - 60, 7)
    assert "has burst through the flood wall" not in later.text


def test_news_that_is_too_long_is_not_called_nothing(update):
    assert "does not fit in 3 words" in str(update([WATER], words=3))


def test_a_post_that_was_never_shown_does_not_hide_its_rewording(update):
    update([SHELTER], words=1)
    (line,) = update([post(3, "Tonight a shelter is open at Highfield School")]).lines
    assert sorted(line.sources) == ["p2", "p3"]


def test_a_post_that_was_never_shown_still_outdates_a_late_one(update):
    update([post(5, "Mill Bridge has reopened to all traffic.", "police")], words=1)
    assert ids(update([BRIDGE, WATER])) == {"p5", "p6"}


def test_what_was_shown_is_neither_repeated_nor_left_standing(update):
    update([BRIDGE, SHELTER])
    reopened = post(9, "Mill Bridge has reopened to all traffic.", "police")
    result = update([post(8, "Tonight a shelter is open at Highfield School"), reopened])
    assert [(line.id, line.replaces[0].id) for line in result.lines] == [("p9", "p0")]


def test_a_growing_article_gives_only_its_new_sentence(update):
    article = {"id": "a", "text": f"{BRIDGE['text']} {SHELTER['text']}", "kind": "article"}
    update([article])
    longer = article | {"text": f"{article['text']} {WATER['text']}"}
    assert not update([longer], words=1).lines
    (line,) = update([longer], more=True).lines
    assert longer["text"][line.start : line.end] == line.text == WATER["text"]


def test_posts_with_nothing_to_quote_are_nothing_new(update):
    assert not update([post(0, "https://a.example/x")]).has_news


def test_a_stream_in_pieces_ends_on_the_right_toll_and_says_nothing_twice(update):
    posts = list(tidings.read(FLOOD))
    results = [update(posts[:end]) for end in range(80, len(posts) + 80, 80)]
    texts = [line.text for result in results for line in result.lines]
    assert len(set(texts)) == len(texts)
    assert [claim.value for claim in (*dead(results[-1]).earlier, dead(results[-1]).current)] == [2, 5, 7]


def test_news_that_was_not_delivered_comes_again(update):
    def fail(result):
        raise sqlite3.OperationalError("the caller's own database")

    with pytest.raises(sqlite3.OperationalError):
        update([BRIDGE], deliver=fail)
    delivered = []
    assert [update([BRIDGE], deliver=delivered.append)] == delivered
    assert ids(delivered[0]) == {"p0"}
    assert not update([BRIDGE]).lines


def test_a_longer_history_costs_sqlite_no_more_steps(tmp_path, monkeypatch):
    steps = []

    @contextmanager
    def counting(path):
        with transaction(path) as database:
            database.set_progress_handler(lambda: steps.append(1), 100)
            yield database

    def cost(size):
        state = tmp_path / str(size)
        posts = [f"Flood water is at {n} cm and 2 people are missing on street {n % 97}" for n in range(size)]
        tidings.update(posts, state, method="lead")
        with monkeypatch.context() as patch:
            patch.setattr("tidings.updates.state.transaction", counting)
            steps.clear()
            assert tidings.update([FIVE], state).lines
        return len(steps)

    assert cost(8000) < 1.5 * cost(2000)


def test_a_state_of_the_first_format_opens(update, tmp_path):
    with closing(sqlite3.connect(tmp_path / "event.state")) as database:
        database.executescript((Path(__file__).parent / "state-1.sql").read_text("utf-8"))
    result = update([BRIDGE, TWO, SHELTER, FIVE])
    assert (result.new, ids(result), dead(result).earlier[0].quote.id) == (1, {"p5"}, "p1")
    assert ids(update([BRIDGE], more=True)) == {"p2"}


def test_the_command_gives_a_briefs_json(cli, tmp_path):
    arguments = "update", FLOOD, "--state", tmp_path / "s", "--format", "json"
    first, second = (json.loads(cli(*arguments).out) for _ in range(2))
    assert first.keys() >= tidings.summarize([BRIDGE]).to_dict().keys()
    assert 100 <= first["words"] <= 250
    assert (second["lines"], second["input"]["read"]) == ([], first["new"])
    assert [figure | {"changed": False} for figure in first["figures"]] == second["figures"]
    quiet = cli(*arguments, "--quiet")
    assert (quiet.code, quiet.out, quiet.err) == (0, "", "")


def test_a_change_is_told_once_where_other_news_would_be_left_out(update):
    update([TWO])
    retold = [
        "Five dead in the flood as divers search the river",
        "Flood death toll climbs to 5 while waters recede",
        "5 people are now known to have died. We will hold a silence at noon.",
    ]
    others = [post(9, "A gas main is leaking on Orchard Road."), WATER, SHELTER]
    result = update([FIVE, *others, *(post(10 + at, text) for at, text in enumerate(retold))], words=40)
    assert sum(bool(line.replaces) for line in result.lines) == 1
    assert ids(result) >= {other["id"] for other in others}


def test_a_toll_that_the_reader_has_had_replaces_nothing_more(update):
    update([TWO])
    assert update([FIVE]).lines[0].replaces
    (line,) = update([post(8, "5 people have died in the flood. Looting has begun on Quay Street.")]).lines
    assert line.replaces == ()


def test_a_query_does_not_lose_the_news_that_was_waiting(update):
    first = update([TWO, WATER], words=10)
    assert not update([TWO, WATER], query="volcano").lines
    assert ids(first) | ids(update([TWO, WATER])) == {"p1", "p6"}


def test_one_id_on_two_platforms_is_two_posts(update):
    posts = [post(0, "lovely sunset tonight", platform="mastodon"), BRIDGE | {"platform": "telegram"}]
    assert update(posts).text == BRIDGE["text"]
    assert not update(posts, more=True).lines


def test_two_states_that_change_places_are_news(update):
    update([post(0, "Flood in Lorca: Mill Bridge is open, Abbey Bridge is closed")])
    assert ids(update([post(5, "Flood in Lorca: Mill Bridge is closed, Abbey Bridge is open")])) == {"p5"}
