"""What models and data sets leave in a summary that is no part of it."""

import re

from tidings.metrics.texts import Texts

# A chat template may hold the opening tag, and an answer that was cut off lacks the closing one.
_REASONING = re.compile(
    r"\A.*</(?:think|thinking|reasoning)>\s*|\A\s*<(?:think|thinking|reasoning)>.*", re.DOTALL | re.IGNORECASE
)
_TAGS = r"</?[nqst]>|<br ?/?>|<(?:pad|eos|bos|sep)>|<\|\w+\|>|\[(?:X_SEP|SEP|CLS|PAD)\]"
_ESCAPED_BREAK = r"(?<!\b[A-Z]:)(?:\\r)?\\n(?!(?:u|e|eq|ot|otin|abla)\b)"  # but not C:\news, or LaTeX's \nu
_SEPARATOR = re.compile(f"{_TAGS}|{_ESCAPED_BREAK}")
# ECMA-48's control sequences, and the one that `tput sgr0` prints. A log may spell out the escape character.
_TERMINAL_CODE = re.compile(r"(?:\x1b|\\(?:x1[bB]|u001[bB]|033))(?:\[[0-?]*[@-~]|\(B)")
_ANY = re.compile(rf"</?(?i:think|reasoning)|\\n|{_TAGS}|{_TERMINAL_CODE.pattern}".encode())


def may_be_in(utf8: bytes) -> bool:
    """Whether there may be markup. Finding single characters is many times quicker than a pattern."""
    for sign in b"<\\[\x1b":
        at = utf8.find(sign)
        while at >= 0:
            if _ANY.match(utf8, at):
                return True
            at = utf8.find(sign, at + 1)
    return False


def without_terminal_codes(text: str) -> str:
    """The text without the colours and cursor moves of a program whose output was saved."""
    return _TERMINAL_CODE.sub("", text) if "\x1b" in text or "\\" in text else text


def without_reasoning(text: str) -> str:
    """A model's answer, without the <think> block before it."""
    return _REASONING.sub("", text) if "<" in text else text


def with_line_breaks(text: str) -> str:
    """A line break for each tag that ends a sentence or a text, and for each written `\\\\n`."""
    if not ("<" in text or "\\" in text or "[" in text) or len(parts := _SEPARATOR.split(text)) == 1:
        return text
    return "\n".join(filter(None, map(str.strip, parts)))


_REMOVALS = (
    (without_terminal_codes, "A terminal's colour codes were left out of {count:,} of the texts."),
    (without_reasoning, "A reasoning block (<think>...</think>) was left out of {count:,} of the texts."),
    (with_line_breaks, "Separators such as {separator} were read as line breaks in {count:,} of the texts."),
)


def without_markup(texts: Texts, separators: bool) -> tuple[Texts, list[str]]:
    """The texts without terminal codes, reasoning blocks and, if asked, separators; and notes on those."""
    notes = []
    for remove, note in _REMOVALS if separators else _REMOVALS[:-1]:
        if marked_up := [text for text in texts.summaries() if remove(text) != text]:
            separator = _SEPARATOR.search(marked_up[0])
            notes.append(note.format(count=len(marked_up), separator=separator and separator[0]))
            texts = texts.changed(remove)
    return texts, notes
