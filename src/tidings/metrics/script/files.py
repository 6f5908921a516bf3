"""The script's files: the XML configuration or a `-z` list, and the summaries that they name."""

import os
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple, TypeAlias
from xml.etree import ElementTree

from tidings.errors import InputError, unknown
from tidings.metrics.rouge.stems import english_stem
from tidings.metrics.settings import ScoreSettings, up_to

# A SEE sentence that is not closed runs to the end of its line, and keeps the line break.
_SENTENCES = {
    "SPL": rb"^(.+)",
    "SEE": rb'^<a (?:size="\d+" )?name="\d+">\[\d+\]</a>[^\S\n]+<a href="#\d+" id=\d+>([^<\n]+\n?|\n)',
    "ISI": rb'^<S SNTNO="[0-9a-z,]+">([^<\n]+)</S>',
}
_COMPARED_FIELDS = {"H": 1, "HM": 2, "HM1": 2, "HMR": 3, "HMR1": 3, "HMR2": 3}  # by the mode of -3


class PeerFiles(NamedTuple):
    """A system's file on one topic. In the script's words, a peer is a candidate and a model a reference."""

    format: str
    peer: str
    models: list[str]


Evaluations: TypeAlias = dict[str, dict[str, PeerFiles]]  # by topic, then by system


def _read_bytes(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"Cannot read {path}: {reason}. Paths start from the current folder.") from error


def read_list(path: str, format: str, system: str) -> Evaluations:
    """Each line that is not blank or a comment is an evaluation. They are numbered from 1."""
    evaluations: Evaluations = {}
    for number, line in enumerate(_read_bytes(path).split(b"\n"), 1):
        if line.startswith(b"#") or not line.strip():
            continue
        peer, *models = map(os.fsdecode, line.split())
        if not models:
            raise InputError(f"{path}, line {number}: name a candidate's file, then one or more references.")
        evaluations[str(len(evaluations) + 1)] = {system: PeerFiles(format, peer, models)}
    return evaluations


def read_xml(path: str) -> Evaluations:
    """Tags are in any case. Evaluations with one id are merged; a repeated file id means its last."""
    content = _read_bytes(path)
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{path} is not valid XML: {error}. For a list of files, give -z SPL.") from error

    def attribute(element: ElementTree.Element, name: str) -> str:
        if name not in element.attrib:
            raise InputError(f'{path} has a <{element.tag}> without {name}. Add {name}="...".')
        return element.attrib[name]

    parts: dict[str, dict[str, list[ElementTree.Element]]] = {}
    by_tag: dict[str, list[ElementTree.Element]] = defaultdict(list)
    for element in root.iter():
        tag = element.tag.rpartition("}")[2].upper()
        if tag == "EVAL":
            by_tag = parts.setdefault(attribute(element, "ID"), defaultdict(list))
        by_tag[tag].append(element)

    def files(listed: list[ElementTree.Element], folders: list[ElementTree.Element]) -> dict[str, str]:
        folder = (folders[-1].text or "").strip() if folders else ""
        return {attribute(file, "ID"): f"{folder}/{(file.text or '').strip()}" for file in listed}

    evaluations = {}
    for name, by_tag in parts.items():
        if not by_tag["M"] or not by_tag["INPUT-FORMAT"]:
            raise InputError(f"{path}: evaluation {name} needs an <INPUT-FORMAT> and at least one <M>.")
        peers, by_id = files(by_tag["P"], by_tag["PEER-ROOT"]), files(by_tag["M"], by_tag["MODEL-ROOT"])
        format = attribute(by_tag["INPUT-FORMAT"][-1], "TYPE")
        models = [by_id[model.attrib["ID"]] for model in by_tag["M"]]
        evaluations[name] = {system: PeerFiles(format, peer, models) for system, peer in peers.items()}
    return evaluations


def _words(line: bytes) -> list[bytes]:
    """White space at the start of a line uses up a word."""
    words = line.split()
    return [b"", *words] if words and line[:1].isspace() else words


def read_sentences(path: str, format: str, settings: ScoreSettings, to_align: bool = False) -> str:
    """The text, cut to its limit.

    For the text that L and W align, a limit in bytes applies to each line, and the first to reach it is last.
    """
    if format.upper() == "SIMPLE":
        raise InputError(f"{path} is SIMPLE, which holds Basic Elements. Give -3, without -n, -w or -2.")
    if format.upper() not in _SENTENCES:
        raise unknown("input format", format, [*_SENTENCES, "SIMPLE"])
    lines = re.findall(_SENTENCES[format.upper()], _read_bytes(path), re.MULTILINE)
    if settings.words:
        lines = list(map(b" ".join, up_to(settings.words, map(_words, lines))))
    elif settings.bytes and to_align:
        last = next((place for place, line in enumerate(lines) if len(line) >= settings.bytes), len(lines))
        lines = [line[: settings.bytes] for line in lines[: last + 1]]
    elif settings.bytes:
        lines = list(up_to(settings.bytes, lines))
    return b"\n".join(lines).decode(errors="replace")


def _stemmed(phrase: bytes, stem: bool | str) -> bytes:
    """The script stems bytes, and Latin-1 has a character for each."""
    if not stem or len(phrase) <= 3:
        return phrase
    return b" ".join(english_stem(word.decode("latin-1"), stem).encode("latin-1") for word in _words(phrase))


def read_elements(path: str, format: str, mode: str, stem: bool | str) -> str:
    """The `head|modifier|relation` lines (Hovy et al. 2005) that count in this mode, each as one word."""
    if format.upper() not in ("SIMPLE", "ISI"):
        raise InputError(f"-3 needs files in the SIMPLE format, but {path} is {format}.")
    content, units = _read_bytes(path).lower(), []
    if format.upper() == "ISI" or mode not in _COMPARED_FIELDS or not content:
        return ""
    for number, line in enumerate(content.removesuffix(b"\n").split(b"\n"), 1):
        if len(fields := line.rstrip(b"|").split(b"|")) != 3:
            raise InputError(f"{path}, line {number}: write head|modifier|relation, with nil for none.")
        element = [_stemmed(fields[0], stem), _stemmed(fields[1], stem), fields[2]]
        # H takes elements that lack a modifier. Other modes need one, stemmed or as written, or a relation.
        needed = {"H": element[1], "HM": element[1], "HMR1": fields[1], "HMR": fields[2]}.get(mode)
        if (needed == b"nil") == (mode == "H"):
            units.append("x" + b"|".join(element[: _COMPARED_FIELDS[mode]]).hex())
    return " ".join(units)
