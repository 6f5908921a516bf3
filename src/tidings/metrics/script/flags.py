"""The script's command line."""

import getopt
import math

from tidings.errors import UsageError
from tidings.metrics.rouge.counts import Variant
from tidings.metrics.rouge.words import MOST_CHARACTERS
from tidings.metrics.settings import ScoreSettings
from tidings.metrics.texts import warn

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
_SHORT_FLAGS = "ahHdmMsuUvxb:c:e:f:l:n:p:r:t:w:z:2:3:"
_MOST_RESAMPLES = 1_000_000


def _number(given: dict[str, str], flag: str, default: float, low: float, high: float = math.inf) -> float:
    try:
        number = float(given.get(flag, default))
    except ValueError:
        number = math.nan
    if not (low <= number <= high and math.isfinite(number)):
        bounds = f" from {low:g}" * math.isfinite(low) + f" up to {high:,.0f}" * math.isfinite(high)
        raise UsageError(f"{flag} takes a number{bounds}, not {given[flag]!r}.")
    return number


def _variants(given: dict[str, str]) -> dict[str, Variant]:
    orders = range(1, int(_number(given, "-n", 0, 0, 1000)) + 1)
    variants = {str(order): Variant("n", order) for order in orders}
    if "-x" not in given and "-3" not in given:
        variants["L"] = Variant("lsum")
    if "-w" in given:
        variants[f"W-{given['-w']}"] = Variant("w", _number(given, "-w", 0, 0.05, 5))
    if "-2" in given:
        distance = min(max(math.floor(_number(given, "-2", 0, -math.inf)), -1), MOST_CHARACTERS)
        for kind in ["su"] if "-u" in given else ["s", "su"] if "-U" in given else ["s"]:
            variants[kind.upper() + ("*" if distance < 0 else given["-2"])] = Variant(kind, distance)
    if "-3" in given:
        variants[f"BE-{given['-3']}"] = Variant("be")
    return variants


class Flags:
    """What the flags and the names after them ask for."""

    def __init__(self, given: dict[str, str], names: list[str]) -> None:
        self.config, self.list_format = names[0], given.get("-z")
        self.system = None if "-a" in given and "-z" not in given else [*names, "X"][1]  # None for all
        self.variants = _variants(given)  # under their printed names, in printed order
        self.element_mode, self.detailed = given.get("-3", ""), "-d" in given
        self.averaging = {1: 1, 2: 2}.get(int(_number(given, "-t", 0, -math.inf)), 0)
        self.confidence, self.confidence_as_typed = _number(given, "-c", 95, 0, 100), given.get("-c", "95")
        self.resamples = int(_number(given, "-r", 1000, 1, _MOST_RESAMPLES))
        self.settings = ScoreSettings(
            stem="-m" in given and ("porter" if "--no-exceptions" in given else True),
            stopwords="-s" in given,
            tokens="ascii",
            words=int(_number(given, "-l", 0, 0)) or None,
            bytes=int(_number(given, "-b", 0, 0)) or None,
            combine="best" if given.get("-f") == "B" else "pooled",
            alpha=_number(given, "-p", 0.5, 0, 1),
        )


def parse_flags(arguments: list[str]) -> Flags | None:
    """The flags, or None where they ask for help."""
    try:
        pairs, names = getopt.getopt(arguments, _SHORT_FLAGS, ["help", "no-exceptions"])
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
    if not (given.keys() & {"-z", "-a"} or names[1:]):
        raise UsageError(f"Name a system after {names[0]}, or give -a to score them all.")
    if "-v" in given:
        warn("-v is ignored: only the scores are printed.")
    return Flags(given, names)
