"""The script's command line."""

import getopt
import math
from collections.abc import Sequence
from dataclasses import dataclass

from tidings.errors import UsageError
from tidings.metrics.rouge.counts import Variant
from tidings.metrics.rouge.words import MOST_CHARACTERS

USAGE = """Usage: tidings rouge155 [FLAGS] CONFIG [SYSTEM]

Takes ROUGE-1.5.5's flags and files, and prints what it prints.

  CONFIG     An XML configuration; with -z, a list with "candidate reference..." on each line.
  SYSTEM     The system to score. With -z, the name to print (X).
  -a         Score every system.
  -z FORMAT  CONFIG is a list of files in this format: SPL, SEE, ISI or SIMPLE.
  -n N       ROUGE-1 up to ROUGE-N.
  -x         No ROUGE-L.
  -w WEIGHT  ROUGE-W, usually with 1.2.
  -2 GAP     ROUGE-S, with at most GAP words within a pair; -1 for any number.
  -u, -U     With -2: ROUGE-SU in its place, or both.
  -3 MODE    Basic Elements from SIMPLE files: H, HM, HMR, HM1, HMR1 or HMR2.
  -m         Stem words. With --no-exceptions, as an empty WordNet database does.
  -s         Leave out stop words.
  -l N, -b N Use the first N words, or bytes, of every summary.
  -f A|B     Pool the references (A), or take the best (B).
  -p ALPHA   The weight of precision in F (0.5).
  -t 0|1|2   Average the scores (0), pool the counts (1), or print the counts (2).
  -c LEVEL   The interval's confidence (95).
  -r N       The number of resamples (1000).
  -d         Print each evaluation's scores too.
  -e FOLDER  Accepted and not needed: the word lists are built in.
  -v         Accepted; the script's debugging trace is not printed.
  -h, -H     Show this message.
"""
_MOST_RESAMPLES = 1_000_000


@dataclass(frozen=True)
class Flags:
    config: str
    system: str | None  # None for all of them
    list_format: str | None
    measures: tuple[tuple[str, Variant], ...]  # under their printed names, in printed order
    element_mode: str
    stem: bool | str
    stopwords: bool
    words: int
    bytes: int
    best: bool
    alpha: float
    averaging: int
    confidence: str  # printed as it was typed
    resamples: int
    detailed: bool
    verbose: bool


def _number(given: dict[str, str], flag: str, default: float, low: float, high: float = math.inf) -> float:
    try:
        number = float(given.get(flag, default))
    except ValueError:
        number = math.nan
    if not (low <= number <= high and math.isfinite(number)):
        bounds = f" from {low:g}" * math.isfinite(low) + f" up to {high:,.0f}" * math.isfinite(high)
        raise UsageError(f"{flag} takes a number{bounds}, not {given[flag]!r}.")
    return number


def _measures(given: dict[str, str]) -> list[tuple[str, Variant]]:
    orders = range(1, int(_number(given, "-n", 0, 0, 1000)) + 1)
    measures = [(str(order), Variant("n", order)) for order in orders]
    if "-x" not in given and "-3" not in given:
        measures.append(("L", Variant("lsum")))
    if "-w" in given:
        measures.append((f"W-{given['-w']}", Variant("w", _number(given, "-w", 0, 0.05, 5))))
    if "-2" in given:
        distance = min(max(math.floor(_number(given, "-2", 0, -math.inf)), -1), MOST_CHARACTERS)
        name = "*" if distance < 0 else given["-2"]
        if "-u" not in given:
            measures.append((f"S{name}", Variant("s", distance)))
        if "-u" in given or "-U" in given:
            measures.append((f"SU{name}", Variant("su", distance)))
    if "-3" in given:
        measures.append((f"BE-{given['-3']}", Variant("be")))
    return measures


def parse_flags(arguments: Sequence[str]) -> Flags | None:
    """The flags, or None where they ask for help."""
    try:
        pairs, names = getopt.getopt(
            list(arguments), "ahHdmMsuUvxb:c:e:f:l:n:p:r:t:w:z:2:3:", ["help", "no-exceptions"]
        )
    except getopt.GetoptError as error:
        raise UsageError(f"{error.msg[0].upper()}{error.msg[1:]}. See: tidings rouge155 -h") from None
    given = dict(pairs)
    if given.keys() & {"-h", "-H", "--help"}:
        return None
    if "-M" in given:
        raise UsageError("-M, which stems only some of the references, is not supported. Use -m.")
    if not names:
        raise UsageError("Name a configuration file, after the flags. See: tidings rouge155 -h")
    if late := [name for name in names[1:] if name[:1] == "-" and name[1:2].isalpha()]:
        raise UsageError(f"Put {late[0]} before {names[0]}: flags after the configuration file are not read.")
    if "-l" in given and "-b" in given:
        raise UsageError("Give a limit in words (-l) or in bytes (-b), not both.")
    system: str | None
    if "-z" in given:
        system = names[1] if names[1:] else "X"
    elif "-a" in given or names[1:]:
        system = None if "-a" in given else names[1]
    else:
        raise UsageError(f"Name a system after {names[0]}, or give -a to score them all.")
    _number(given, "-c", 95, 0, 100)
    return Flags(
        config=names[0],
        system=system,
        list_format=given.get("-z"),
        measures=tuple(_measures(given)),
        element_mode=given.get("-3", ""),
        stem="-m" in given and ("porter" if "--no-exceptions" in given else True),
        stopwords="-s" in given,
        words=int(_number(given, "-l", 0, 0)),
        bytes=int(_number(given, "-b", 0, 0)),
        best=given.get("-f") == "B",
        alpha=_number(given, "-p", 0.5, 0, 1),
        averaging={1: 1, 2: 2}.get(int(_number(given, "-t", 0, -math.inf)), 0),
        confidence=given.get("-c", "95"),
        resamples=int(_number(given, "-r", 1000, 1, _MOST_RESAMPLES)),
        detailed="-d" in given,
        verbose="-v" in given,
    )
