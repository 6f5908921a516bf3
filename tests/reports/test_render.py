"""A layout in each format, read back by another program's parser."""

import csv
import io
import json
import random
import shutil
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pytest
from markdown_it import MarkdownIt

from tidings.errors import UsageError
from tidings.reports.escapes import one_line, web_address
from tidings.reports.formats.markdown import literal
from tidings.reports.formats.terminal import columns_taken
from tidings.reports.layout import Estimate, Report, SideBySide, Table
from tidings.reports.render import render, to_json

AWKWARD = [
    "<b>bold</b> & <script>x</script> &amp; &#60;",
    "[a](javascript:x) ![i](x.png) *b* _c_ `d` ~~e~~ $f$ a|b \\",
    "[1] 100% #tag {x} ^ ~ \\input{x}",
    "* (a)",
    "(b) мост 🌊 桥 é ß ł “q” ≥",
    "=1+1",
    "red \x1b[31m \x9b \u202e end",
]
SCORES = Table(
    "Scores",
    ["method", "rouge-2", "events"],
    [
        ["brief", Estimate(0.27123456, (0.25, 0.3), "*", best=True), 1200],
        ["桥🌊", Estimate(-0.02, (-0.05, 0.01)), np.int64(3)],
        ["failed", Estimate(float("nan")), None],
    ],
    note="A note.",
)
AWKWARD_REPORT = Report(
    AWKWARD[0],
    [*AWKWARD, SCORES, Table(AWKWARD[2], [AWKWARD[4]], [[text] for text in AWKWARD], AWKWARD[1])],
    signature=AWKWARD[0],
)


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(page)

    def handle_starttag(self, tag, _):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def from_markdown(text):
    return Parsed(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))


def test_terminal_columns_line_up_around_wide_characters():
    lines = render(Report("", [SCORES])).splitlines()
    assert lines[3].split() == ["brief", "0.2712*", "[0.2500,", "0.3000]", "1,200"]
    assert len({columns_taken(line) for line in lines[1:6]}) == 1


@pytest.mark.parametrize("format", ["text", "markdown", "csv", "latex", "html", "notebook"])
def test_no_format_passes_on_a_terminal_escape(format):
    assert not set(render(AWKWARD_REPORT, format)) & set("\x1b\x9b\u202e")


def test_markdown_shows_text_as_it_is():
    page = from_markdown(render(AWKWARD_REPORT, "markdown"))
    assert page.tags == {"h1", "h2", "p", "table", "thead", "tbody", "tr", "th", "td", "strong"}
    assert all(page.text.count(one_line(text)) >= 2 for text in AWKWARD)


def test_any_text_survives_markdown():
    chance = random.Random(0)
    pieces = [*"\\`*_[]()<>&#!|~$-+=.:; 1aé\n", "amp", "1.", "---", "&#35;"]
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 8)))
        page = from_markdown(literal(text))
        assert (page.text.strip(), page.tags - {"p"}) == (one_line(text), set()), text


def test_html_shows_text_as_it_is():
    page = Parsed(render(Report("t", [*AWKWARD_REPORT.blocks, SideBySide("<i>", [("<u>", "<s>")])]), "html"))
    assert not page.tags & {"script", "b", "i", "u", "s", "img", "a"}
    assert AWKWARD[0] in page.text


def test_csv_has_unrounded_numbers_and_their_intervals():
    rows = list(csv.reader(io.StringIO(render(Report("", [SCORES], "v=1"), "csv"))))
    assert rows == [
        ["method", "rouge-2", "rouge-2 low", "rouge-2 high", "rouge-2 mark", "events", "signature"],
        ["brief", "0.27123456", "0.25", "0.3", "*", "1200", "v=1"],
        ["桥🌊", "-0.02", "-0.05", "0.01", "", "3", "v=1"],
        ["failed", "", "", "", "", "", "v=1"],
    ]


def test_csv_stacks_tables_unless_it_is_given_its_own():
    tables = [Table("A", ["name", "x"], [["a", 1]]), Table("B", ["name", "y", "y"], [["b", 2, 3]])]
    assert render(Report("", tables), "csv") == "table,name,x,y,y 2\nA,a,1,,\nB,b,,2,3\n"
    assert render(Report("", tables, data=tables[0]), "csv") == "name,x\na,1\n"


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(1)", " =1", "\t=1", "\r=1", "a;=1", 'a\n"=1'])
def test_no_csv_cell_is_a_formula(text, separator):
    written = render(Report("", [Table("", ["name", text], [[text, text]])]), "csv")
    cells = [cell for row in csv.reader(io.StringIO(written), delimiter=separator) for cell in row]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


def test_latex_is_a_booktabs_table():
    table = render(Report("", [SCORES]), "latex")
    assert r"brief & \textbf{0.2712}\rlap{\textsuperscript{$*$}} & 1,200 \\" in table
    assert r" & \raisebox{2pt}{\scriptsize [0.2500, 0.3000]} &  \\" in table
    assert r"\begin{tabular}{lrr}" in table


def compile_latex(report, folder, preamble=r"\documentclass{article}"):
    """What pdfLaTeX prints, which includes the width of each table that is wider than the text."""
    engine = shutil.which("pdflatex") or pytest.skip("needs pdflatex, with the booktabs package")
    measure = r"\ifdim\wd0>\linewidth\typeout{Too wide: \the\wd0}\fi\makebox"
    body = render(report, "latex").replace(r"\makebox", measure)
    document = preamble + r"\usepackage{booktabs}\begin{document}" f"\n{body}" r"\end{document}"
    (folder / "paper.tex").write_text(document, "utf-8")
    ended = subprocess.run(
        [engine, "-halt-on-error", "paper.tex"], cwd=folder, capture_output=True, input=b""
    )
    assert ended.returncode == 0, ended.stdout.decode(errors="replace")[-800:]
    return ended.stdout.decode(errors="replace")


def test_latex_compiles_whatever_the_text(tmp_path):
    everything = "".join(map(chr, [*range(0x250), *range(0x2010, 0x2030), 0x20AC]))
    characters = Table("", ["all"], [[everything[at : at + 40]] for at in range(0, len(everything), 40)])
    compile_latex(Report(AWKWARD[2], [*AWKWARD_REPORT.blocks, characters]), tmp_path)


@pytest.mark.parametrize(
    ("metrics", "preamble"),
    [
        (4, r"\documentclass{article}"),
        (5, r"\documentclass[twocolumn]{article}"),
        (12, r"\documentclass{article}\usepackage{graphicx}"),
    ],
)
def test_a_long_and_wide_latex_table_stays_on_its_pages(tmp_path, metrics, preamble):
    rows = [[f"system {at}", *[Estimate(0.2, (0.1, 0.3), "▲")] * metrics, 250] for at in range(60)]
    posts = Table("Posts", ["Event", "Text"], [["flood", "The bridge is shut. " * 12]] * 20)
    report = Report("Means", [Table("", ["System", *["ROUGE-1 F"] * metrics, "Words"], rows), posts])
    printed = compile_latex(report, tmp_path, preamble)
    assert [fault for fault in ("Too wide", "Overfull", "too large") if fault in printed] == []
    assert all(f"system {at} &" in render(report, "latex") for at in range(60))


def test_json_is_strict_and_keeps_every_character():
    value = {"text": AWKWARD[-1] + "\ud800é", "scores": np.array([0.5, np.nan]), "count": np.int64(2)}
    written = to_json(value)
    assert json.loads(written) == {"text": value["text"], "scores": [0.5, None], "count": 2}
    assert not set(written) & set("\x1b\x9b\u202e\ud800")


@pytest.mark.parametrize(
    ("url", "link"),
    [
        ("https://a.example/x?y=1&z", "https://a.example/x?y=1&z"),
        ('HTTP://a.example/a_(b)"', "HTTP://a.example/a_%28b%29%22"),
        *((bad, None) for bad in ("javascript:x", " data:text/html,x", "//a.example", "https://a\x1b", None)),
    ],
)
def test_only_web_addresses_become_links(url, link):
    assert web_address(url) == link


def test_a_wrong_format_or_object_is_refused():
    with pytest.raises(UsageError, match="Did you mean markdown"):
        render(AWKWARD_REPORT, "markdwn")
    with pytest.raises(UsageError, match="no csv form"):
        render(Report("t", ["words"]), "csv")
    with pytest.raises(UsageError, match="Cannot render a dict"):
        render({})


def test_text_and_json_load_no_template_engine():
    script = (
        "import sys, tidings; brief = tidings.summarize(['The bridge is shut.'])\n"
        "[brief.render(format) for format in ('text', 'markdown', 'json')]\n"
        "sys.exit('jinja2' in sys.modules or 'rich' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
