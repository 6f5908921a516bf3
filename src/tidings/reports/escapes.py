"""Users' text stays text in every format."""

import re
from unicodedata import bidirectional

# Control characters other than tab and newline, the marks that reorder what follows them, lone surrogates.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_MARKDOWN = re.compile(r"[\\`*\[\]|~${}]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|#$|^\d+[.)](?= |$)")
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\?#]\S*", re.IGNORECASE)
_ADDRESS_PUNCTUATION = re.compile(r"""[<>"'`()\[\]\\|]""")
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After a row's \\ these would be read as its options.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "−": "$-$",
    "α": r"$\alpha$",
    "κ": r"$\kappa$",
    "ρ": r"$\rho$",
    "τ": r"$\tau$",
    "Δ": r"$\Delta$",
}
# What pdfLaTeX can set with no package.
_BEYOND_PDFLATEX = re.compile(r"[^ -~À-ÏÑ-Ýß-ïñ-ýÿĀ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİıŁ-ňŌ-ťŨ-űŴ-ž¡¿£§°±·–—‘’“”†‡…€]")
LATEX_UNICODE = r"\providecommand{\unicodeor}[2]{\ifdefined\Umathchar#1\else{[U+#2]}\fi}"


def for_terminal(text: str) -> str:
    """Without anything that a terminal would obey. Direction marks, being invisible, leave no trace."""
    return UNPRINTABLE.sub("\ufffd", _DIRECTION_MARKS.sub("", text))


def one_line(text: str) -> str:
    return for_terminal(" ".join(text.split()))


def for_markdown(text: str) -> str:
    """One line of literal text."""
    escaped = _MARKDOWN.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", one_line(text))
    return re.sub(r"&(?=#?\w+;|\\#)", "&amp;", escaped).replace("<", "&lt;").replace(">", "&gt;")


def for_html(text: str) -> str:
    from html import escape

    return escape(for_terminal(text))


def for_spreadsheet(text: str) -> str:
    """With a leading apostrophe where a spreadsheet would run the text as a formula."""
    text = for_terminal(text.replace("\r\n", "\n"))
    # A spreadsheet set to semicolons or tabs starts a cell after each of those, and after a line break.
    return re.sub(r"""(^|[;\t\n])(?=[ "]*[=+\-@＝＋－＠])""", r"\1'", text)


def for_latex(text: str) -> str:
    """Literal text. Other scripts go through `LATEX_UNICODE`, so that every engine compiles them."""
    return "".join(
        _LATEX.get(character)
        or (
            rf"\unicodeor{{{character}}}{{{ord(character):04X}}}" if _BEYOND_PDFLATEX.match(character) else ""
        )
        or character
        for character in one_line(text)
    )


def web_address(url: str | None) -> str | None:
    """The address, fit to be a link, if it is an http(s) one."""
    if not url or not _WEB_ADDRESS.fullmatch(url := url.strip()) or UNPRINTABLE.search(url):
        return None
    return _ADDRESS_PUNCTUATION.sub(lambda found: f"%{ord(found[0]):02X}", url)


def is_right_to_left(text: str) -> bool:
    """Whether its first letter is of a script such as Arabic or Hebrew."""
    return next((kind != "L" for kind in map(bidirectional, text) if kind in ("L", "R", "AL")), False)
