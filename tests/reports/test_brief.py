"""A brief as text, Markdown and a page."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest
from markdown_it import MarkdownIt

from tidings.documents import Account, Documents
from tidings.errors import UsageError
from tidings.facts.figure import Claim, Figure
from tidings.summarizers.brief import Brief, Line
from tidings.text.units import Quote

START = datetime(2025, 3, 14, 6, 5, tzinfo=UTC)
LATER = START + timedelta(hours=5)
MARKUP = "<img src=x><script>document.title='ran'</script> [a](javascript:x) $1$ \x1b[2J"
OLD = Quote("2 dead in the flood.", "1", "police", START)
NEW = Quote("5 dead in the flood.", "2", "police", LATER, "https://posts.example/2")
REPOSTS = 100_000


def sources():
    ids = pl.int_range(2, REPOSTS + 2, eager=True)
    table = pl.DataFrame({"id": ids, "text": NEW.text, "author": "police"})
    return Documents.of(
        table.with_columns(repost_of=pl.when(pl.col("id").is_between(3, REPOSTS)).then(2))
    ).table


@pytest.fixture(scope="module")
def brief():
    documents = sources()
    lines = (
        Line(
            MARKUP,
            MARKUP,
            MARKUP,
            START,
            "javascript:x",
            sources=(MARKUP,),
            title=MARKUP,
            section="what happened",
        ),
        Line("الجسر مغلق حتى الساعة 6 🌊", "3", "مريم", sources=("3",), section="what happened", why="Rare."),
        Line("x" * 300, "4", sources=("4",), section="what happened", aspects=("where", "when")),
        Line(
            **vars(NEW),
            sources=tuple(documents["id"]),
            documents=documents,
            replaces=(OLD,),
            section="casualties",
        ),
    )
    rival = Claim(9, Quote(MARKUP, "5", time=LATER))
    figures = (
        Figure("dead", Claim(5, NEW, ("2", "7")), "", "at least", None, (Claim(2, OLD),), (rival,)),
        Figure("dead", Claim(2, OLD), scope=MARKUP),
        Figure("area_burned", Claim(1200.5, Quote("1,200.5 acres burned.", "6")), "acres"),
    )
    volume = ((datetime(1970, 1, 1, tzinfo=UTC), 1), (START, 40), (LATER, 60))
    return Brief("brief|words=250", lines, Account(101), figures, (), MARKUP, "disaster", ("why",), volume)


@pytest.fixture(scope="module")
def browser(chromium):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def test_text_has_figures_then_sections_with_credits(brief):
    text = brief.render()
    expected = [
        "As of 14 Mar 2025, 11:05 UTC · 101 documents, mostly 14 Mar 2025, 06:05 to 11:05 UTC",
        "Dead: at least 5 · firm · earlier 2 · also reported 9 · 2 independent sources · see line 4",
        "Area burned: 1,200.5 acres",
        "What happened\n-----",
        "Why: Rare.",
        "Covers: where, when",
        "Casualties\n-----",
        "4. 5 dead in the flood.\n   — police · 14 Mar 2025, 11:05 UTC",
        "100,000 sources (99,998 reposts) · id 2",
        "https://posts.example/2",
        "Replaces: “2 dead in the flood.” (police, 14 Mar 2025, 06:05 UTC, id 1)",
        "No line covers: why.",
        "brief|words=250",
    ]
    places = [text.index(part) for part in expected]
    assert places == sorted(places)
    assert "\x1b" not in text


def test_markdown_links_only_to_web_sources(brief):
    page = MarkdownIt().render(brief.render("markdown"))
    assert page.count("<a ") == page.count('<a href="https://posts.example/2">') == 1
    assert "<img" not in page
    assert '<ol start="4">' in page


@pytest.mark.parametrize("format", ["text", "markdown", "html", "notebook"])
def test_an_empty_brief_says_why(format):
    assert "No sentence fits." in Brief("s", (), Account(1), notes=("No sentence fits.",)).render(format)


def test_a_brief_has_no_table(brief):
    with pytest.raises(UsageError, match="no csv form"):
        brief.render("csv")


def test_a_page_stays_small_however_many_sources_a_line_has(brief):
    page = brief.render("html")
    assert len(page) < 40_000
    assert "and 99,975 more" in page
    assert f"id {REPOSTS + 1}" in page  # the one other original comes before the reposts
    assert "Not drawn: 1 document dated far from the rest." in page


def test_a_sentence_is_shown_in_its_article(brief):
    text = "Far off. " * 50 + "It rained. The bridge is shut. Buses stop." + " Far off." * 50
    documents = Documents.of(pl.DataFrame({"text": [text], "kind": "article"})).table
    start = text.index("The bridge")
    line = Line("The bridge is shut.", "1", sources=("1",), start=start, end=start + 19, documents=documents)
    page = replace(brief, lines=(line,)).render("html")
    assert "It rained. The bridge is shut. Buses stop." in page
    assert page.count("Far off") < 50


def test_the_page_in_a_browser_on_a_phone(brief, browser, tmp_path):
    (tmp_path / "brief.html").write_text(brief.render("html"), "utf-8")
    page, events = browser.new_page(viewport={"width": 340, "height": 700}), []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.goto((tmp_path / "brief.html").as_uri())
    assert events == [(tmp_path / "brief.html").as_uri()]  # nothing fetched, and nothing against the policy
    assert page.locator("script, img, a[href^=java]").count() == 0
    assert page.locator("h2").all_inner_texts() == [
        *("Latest figures", "What happened", "Casualties", "Documents over time")
    ]
    quotes = page.locator(".lines > li > div > blockquote")
    assert quotes.first.inner_text() == MARKUP.replace("\x1b", "\ufffd")
    assert quotes.nth(1).evaluate("quote => getComputedStyle(quote).direction") == "rtl"
    assert page.evaluate("document.documentElement.scrollWidth") == 340

    page.locator(".volume a").last.click()
    chosen = page.locator("li:target")
    assert not chosen.locator(".sources").is_visible()
    chosen.get_by_text("100,000 sources").click()
    assert chosen.locator(".sources").is_visible()


def test_the_notebook_form_restyles_nothing_around_it(brief, browser):
    around = "<h1>a</h1><p class='note credit'>b</p><table><tr><td>c</table><blockquote>d</blockquote>"
    styles = """() => [...document.querySelectorAll('html, body, #notebook, #notebook *')].map(element => {
        const style = getComputedStyle(element);
        const keys = ['font', 'color', 'background', 'margin', 'padding', 'border', 'boxSizing'];
        return keys.map(key => style[key]);
    })"""
    page = browser.new_page()
    page.set_content(f"<div id=notebook>{around}</div>")
    before = page.evaluate(styles)
    page.set_content(f"<div id=notebook>{around}</div>{brief._repr_html_()}")
    assert page.evaluate(styles) == before
    assert (
        page.locator(".badge").first.evaluate("badge => getComputedStyle(badge).color")
        == "rgb(255, 255, 255)"
    )


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_a_replaced_statement_is_quoted_once(brief, format):
    twice = replace(brief, lines=(brief.lines[-1], replace(brief.lines[-1], id="9")), figures=())
    assert twice.render(format).count(OLD.text) == 1


@pytest.mark.parametrize(("theme", "paper"), [("light", "rgb(255, 255, 255)"), ("dark", "rgb(20, 25, 31)")])
def test_a_page_follows_the_theme_but_prints_on_white(brief, browser, theme, paper):
    page, colour = browser.new_page(color_scheme=theme), "part => getComputedStyle(part).backgroundColor"
    page.set_content(brief.render("html"))
    assert {page.locator(part).evaluate(colour) for part in ("body", "article")} == {paper}
    page.emulate_media(media="print")
    assert page.locator("article").evaluate(colour) == "rgb(255, 255, 255)"
