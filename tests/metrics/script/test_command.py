"""`rouge155` against the Perl script, byte for byte."""

import contextlib
import gzip
import json
import os
import random
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import tidings
from tidings import TidingsError, TidingsWarning, rouge155
from tidings.metrics.rouge.words import tokenize

pytestmark = pytest.mark.filterwarnings("ignore::tidings.TidingsWarning")

EVERYTHING = "-n 3 -w 1.2 -2 4 -U"
FLAGS = [
    f"{EVERYTHING}",
    f"{EVERYTHING} -m -s",
    f"{EVERYTHING} -m -f B -p 0.2",
    f"{EVERYTHING} -l 12 -m",
    f"{EVERYTHING} -b 75",
    "-n 1 -w 2 -b 300 -f B -s",
    "-n 1 -w 1.5 -t 1 -p 1 -l 40",
    "-n 1 -w 1.20 -2 0 -u -t 2 -f B",
    "-x -2 -1 -U -c 90.5 -p 0",
    "-xn4 -2 9 -U -u -c 100 -l 0",
]
RECORDED = Path(__file__).with_name("perl_outputs.json")


def test_the_recorded_outputs_are_perls(perl, invent, listed):
    """With TIDINGS_RECORD set, this writes them."""
    name = listed(invent(0, 9))
    outputs = {flags: perl(f"{flags} -r 70 -z SPL {name}").splitlines() for flags in FLAGS}
    if os.environ.get("TIDINGS_RECORD"):
        RECORDED.write_text(json.dumps(outputs, indent=0) + "\n")
    assert outputs == json.loads(RECORDED.read_text())


@pytest.mark.parametrize("flags", FLAGS)
def test_recorded_outputs(flags, invent, listed):
    printed = rouge155(f"{flags} -r 70 -z SPL {listed(invent(0, 9))}")
    assert printed.splitlines() == json.loads(RECORDED.read_text())[flags]


@pytest.mark.parametrize("flags", FLAGS)
def test_invented_texts(flags, perl, invent, listed):
    arguments = f"{flags} -d -r 30 -z SPL {listed(invent(flags, 14))} mine"
    assert rouge155(arguments) == perl(arguments)


@pytest.mark.parametrize("flags", ["", "-r 1", "-r 2 -c 10", "-c 0", "-r 333 -c 99", "-t 1", "-t 3"])
def test_the_bootstrap(flags, perl, invent, listed):
    arguments = f"-x -n 1 {flags} -z SPL {listed(invent(1, 20))}"
    assert rouge155(arguments) == perl(arguments)


def test_long_lines_span_stripes_and_bands(perl, listed):
    generator = random.Random(0)
    items = [
        [" ".join(generator.choices("abcdefghijkl"[:kinds], k=size)) for size in sizes]
        for kinds, *sizes in [(2, 64, 128), (3, 129, 65), (12, 90, 500), (5, 300, 330)]
    ]
    arguments = f"-w 1.2 -d -t 2 -z SPL {listed(items)}"
    assert rouge155(arguments) == perl(arguments)


def test_bytes_that_are_not_text(perl, listed):
    items = [[b"caf\xe9 \xff\xfeopen\x00now \x85x\xa0y\x0bz\x1cw", b"\xef\xbb\xbfcaf open now x y z w"]]
    for limit in ("", "-l 3", "-l 4", "-b 9"):
        arguments = f"-n 2 {limit} -d -t 2 -z SPL {listed(items)}"
        assert rouge155(arguments) == perl(arguments)


@pytest.mark.parametrize("limit", ["", "-l 9", "-b 60"])
@pytest.mark.parametrize(
    ("format", "shapes"),
    [
        (
            "SEE",
            [
                '<a name="1">[1]</a> <a href="#1" id=1>{}</a>',
                '<a size="10" name="1">[22]</a> \t<a href="#1" id=1>{} <b>bold</b></a> after',
                '<a name="1">[1]</a> <a href="#1" id=1>{}',
                '<a name="1">[1]</a><a href="#1" id=1>{}</a>',
                ' <a name="1">[1]</a> <a href="#1" id="1">{}</a>',
            ],
        ),
        (
            "isi",
            ['<S SNTNO="1">{}</S>', '<S SNTNO="1a,b">{}</S> after', '<S SNTNO="A">{}</S>', '<S SNTNO="1">{}'],
        ),
    ],
)
def test_marked_up_formats(format, shapes, limit, perl, invent, listed):
    generator = random.Random(0)
    items = [
        ["\n".join(generator.choice(shapes).format(line) for line in text.split("\n")) for text in item]
        for item in invent(2, 15)
    ]
    arguments = f"-n 1 {limit} -d -t 2 -z {format} {listed(items)}"
    assert rouge155(arguments) == perl(arguments)


@pytest.mark.parametrize("mode", ["H", "HM", "HMR", "HM1", "HMR1", "HMR2", "other"])
@pytest.mark.parametrize("flags", ["-f B", "-m -s -l 2"])
def test_basic_elements(mode, flags, perl, listed):
    generator = random.Random(mode)
    phrases = [
        "nil",
        "NIL",
        "nils",
        "Dogs",
        "dog",
        "men",
        "man",
        "old men",
        "old  man",
        " dogs",
        "dogs ",
        "was",
    ]
    phrases += ["", "cafés", "café", "well-rated", "well-rate", "its men", "it man", "as is", "a be"]

    def elements():
        few = [*generator.sample(phrases, 7), "nil"]
        return "".join(
            f"{generator.choice(few)}|{generator.choice(few)}|{generator.choice(['nil', 'obj', 'objs'])}\n"
            for _ in range(60)
        )

    items = [[elements() for _ in range(3)] for _ in range(25)]
    arguments = f"-3 {mode} {flags} -d -r 9 -z SIMPLE {listed(items)}"
    assert rouge155(arguments) == perl(arguments)


@pytest.mark.parametrize(
    "ending", ["-a config.xml", "-f B -a config.xml", "config.xml 10", "config.xml absent"]
)
def test_xml_configuration(ending, perl, invent, listed):
    listed([[item[0], item[1], item[1][::-1]] for item in invent(3, 12)])
    evaluations = [
        f'<EVAL ID="{name}"><PEER-ROOT>\n.\n</PEER-ROOT><model-root>.</model-root><INPUT-FORMAT TYPE="SPL"/>'
        f'<PEERS><P ID="10"> {row}.0 </P>' + f'<P ID="2">{row + 1}.0</P>' * (row % 3 > 0) + "</PEERS>"
        f'<MODELS><M ID="Z">{row}.1</M><M ID="{row}">{row + 1}.2</M></MODELS></EVAL>'
        for row, name in enumerate(["9", "10", "D0801-B", "D0801-A", "a10", "a9", "100", "2b", "9"])
    ]
    Path("config.xml").write_text(f'<ROUGE-EVAL version="1.0">{"".join(evaluations)}</ROUGE-EVAL>')
    arguments = f"-n 2 -m -d -r 40 {ending}"
    assert rouge155(arguments) == perl(arguments)


@pytest.fixture(scope="module")
def real_texts(data):
    articles = sorted((data / "multiling2011").rglob("M00[0-3][0-9].english"))
    with gzip.open(sorted((data / "trecis" / "tweets").glob("past.*"))[0], "rt", encoding="utf-8") as lines:
        tweets = [json.loads(line)["allProperties"]["text"] for line in lines]
    news = [path.read_text(encoding="utf-8")[:700] for path in articles]
    return news + ["\n".join(tweets[first : first + 4]) for first in range(0, 160, 4)]


@pytest.mark.parametrize("flags", [f"{EVERYTHING} -m", "-n 2 -s -l 50 -f B"])
def test_real_news_and_tweets(flags, perl, real_texts, listed):
    items = [real_texts[first : first + 3] for first in range(0, len(real_texts) - 3, 3)]
    assert len(items) > 20
    arguments = f"{flags} -d -r 50 -z SPL {listed(items)}"
    assert rouge155(arguments) == perl(arguments)


@pytest.mark.parametrize(
    ("flags", "options"),
    [("", {}), ("-m -s", {"stem": True, "stopwords": True}), ("-p 0.8", {"alpha": 0.8})],
)
def test_score_gives_perls_values_before_rounding(flags, options, perl, invent, listed):
    items = invent(4, 12)
    printed = perl(f"{EVERYTHING} {flags} -d -r 1 -z SPL {listed(items)}")
    metrics = ["rouge-1", "rouge-2", "rouge-3", "rouge-lsum", "rouge-w", "rouge-s4", "rouge-su4"]
    scores = tidings.score([i[0] for i in items], [i[1:] for i in items], metrics, tokens="ascii", **options)
    expected = np.array(re.findall(r"R:(\S+) P:(\S+) F:(\S+)", printed), float).reshape(len(metrics), -1, 3)
    found = np.array([list(scores[metric].columns().values()) for metric in metrics]).swapaxes(1, 2)
    assert np.abs(found - expected)[..., :2].max() <= 0.5001e-5
    assert np.abs(found - expected)[..., 2].max() <= 3e-5


def perl_tokens(perl, listed, words, flags):
    """The script's trace shows each line as it is compared."""
    trace = perl(f"{flags} -v -r 1 -z SPL {listed([[chr(10).join(words), 'flood']])}")
    return [line.split("|") if line else [] for line in re.findall(r"^\d+: (.*)", trace, re.MULTILINE)[:-1]]


@pytest.mark.parametrize(("flags", "options"), [("-m", {"stem": True}), ("-s", {"stopwords": True})])
def test_stems_and_stop_words(flags, options, perl, listed, real_texts):
    generator = random.Random(0)
    pieces = (
        "a e y yy o b t l ll s ss z w x 1 ed eed ing ies at bl iz al ational tion sion ent ment ement ness "
    )
    pieces += (
        "ful ize izer ization iti iviti biliti bli logi ous ousli alli entli eli enci ic ical icate ative"
    )
    words = {"".join(generator.choices(pieces.split(), k=generator.randint(1, 5))) for _ in range(15_000)}
    for path in (Path(tidings.__file__).parent / "metrics" / "rouge" / "data").glob("*.txt"):
        real_texts = [*real_texts, path.read_text()]
    words = sorted(words.union(*tokenize(real_texts, tokens="ascii")))
    assert tokenize(words, **options) == perl_tokens(perl, listed, words, flags)


def test_the_command_passes_flags_through(cli, listed):
    name = listed([["children мост", "child"]])
    ran = cli("rouge155", "-e", "nowhere", "-xn1", "-2", "-1", "-m", "-c", "95", "-z", "SPL", name)
    assert ran.code == 0
    assert ran.out.splitlines()[1] == "X ROUGE-1 Average_R: 1.00000 (95%-conf.int. 1.00000 - 1.00000)"
    assert "ROUGE-S* Average_F" in ran.out
    assert "Average_R: 0.00000" in cli("rouge155", "-m", "--no-exceptions", "-z", "SPL", name).out
    assert "-2 GAP" in cli("rouge155", "--help").out


def test_it_says_what_ascii_dropped(listed):
    with pytest.warns(TidingsWarning, match=r"dropped 13 of 15 letters and digits \(86.7%\)"):
        assert "Average_F: 1.00000" in rouge155(f"-z SPL {listed([['3 νεκροί', '3 γέφυρες']])}")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Name a configuration"),
        ("-q list", "-q not recognized"),
        ("-n two -z SPL list", "-n takes a number"),
        ("-r 0 -z SPL list", "-r takes a number from 1"),
        ("-l 1 -b 1 -z SPL list", "not both"),
        ("-z SPL list -m", "Put -m before list"),
        ("-z SLP list", "Did you mean|Choose from: SPL"),
        ("-z SIMPLE list", "Give -3"),
        ("-3 H -z SIMPLE list", "0.0, line 1: write head"),
        ("-z SPL absent", "Cannot read absent"),
        ("-z SPL 0.0", "0.0, line 1: name a candidate"),
        ("-a list", "not valid XML.*give -z"),
        ("list", "give -a"),
    ],
)
def test_mistakes(arguments, message, listed):
    listed([["flood", "flood"]])
    with pytest.raises(TidingsError, match=message):
        rouge155(arguments)


QUICK = settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
VALUES = st.sampled_from(["0", "1", "3", "-1", "0.5", "1e99", "nan", "inf", "", "B", "HM", "٣"]) | st.text(
    max_size=2
)
ARGUMENTS = st.tuples(st.sampled_from([f"-{letter}" for letter in "nw2lbfptcr3"]), VALUES) | st.tuples(
    st.sampled_from([f"-{letter}" for letter in "axuUmsdv"])
)


@QUICK
@given(flags=st.lists(ARGUMENTS, max_size=5))
def test_any_flags_give_numbers_or_a_clear_error(flags, listed):
    name = listed([["the dam held\nrain", "a dam held", "rain"], ["", "flood"]])
    with contextlib.suppress(TidingsError):
        printed = rouge155([*(part for flag in flags for part in flag), "-z", "SPL", name])
        assert all(line[0] in "-.X" and "nan" not in line for line in printed.splitlines())


PIECES = [
    *(
        b'<EVAL ID="1">',
        b"</EVAL>",
        b'<INPUT-FORMAT TYPE="SPL"/>',
        b'<P ID="a">0.0</P>',
        b'<M ID="a">0.1</M>',
    ),
    *(
        b"<PEER-ROOT>.</PEER-ROOT>",
        b"<MODEL-ROOT>.</MODEL-ROOT>",
        b"<M/>",
        b"0.0 0.1",
        b"a|b|c",
        b"\n",
        b"\0",
    ),
]


@QUICK
@given(
    content=st.lists(st.sampled_from(PIECES) | st.binary(max_size=2), max_size=9).map(b"".join),
    arguments=st.sampled_from(["-a config", "-z SPL 0.0", "-z SEE list", "-m -3 HMR -z SIMPLE list"]),
)
def test_any_file_gives_numbers_or_a_clear_error(content, arguments, listed):
    listed([[content, content]])
    Path("config").write_bytes(b'<R><EVAL ID="0">' + content + b"</EVAL></R>")
    with contextlib.suppress(TidingsError):
        assert "nan" not in rouge155(f"-r 2 {arguments}")
