"""Which files to score: the XML configuration, or a `-z` list."""

import os
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from tidings.errors import InputError


@dataclass(frozen=True)
class Evaluation:
    """One topic's files. In the script's words, a peer is a candidate and a model a reference."""

    format: str
    peers: dict[str, str]  # by system
    models: list[str]


def read_bytes(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"Cannot read {path}: {reason}. Paths start from the current folder.") from error


def read_list(path: str, format: str, system: str) -> dict[str, Evaluation]:
    """Each line that is not blank or a comment is an evaluation. They are numbered from 1."""
    evaluations: dict[str, Evaluation] = {}
    for number, line in enumerate(read_bytes(path).split(b"\n"), 1):
        if line.startswith(b"#") or not line.strip():
            continue
        peer, *models = map(os.fsdecode, line.split())
        if not models:
            raise InputError(f"{path}, line {number}: name a candidate's file, then one or more references.")
        evaluations[str(len(evaluations) + 1)] = Evaluation(format, {system: peer}, models)
    return evaluations


def read_xml(path: str) -> dict[str, Evaluation]:
    """Tags are in any case. Evaluations with one id are merged; a repeated file id means its last."""
    try:
        root = ElementTree.fromstring(read_bytes(path))
    except InputError:
        raise
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(
            f"{path} is not valid XML: {error}. If it is a list of files, give -z SPL."
        ) from error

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

    def files(by_tag: dict[str, list[ElementTree.Element]], folder_tag: str, tag: str) -> dict[str, str]:
        folder = (by_tag[folder_tag][-1].text or "").strip() if by_tag[folder_tag] else ""
        return {attribute(file, "ID"): f"{folder}/{(file.text or '').strip()}" for file in by_tag[tag]}

    evaluations = {}
    for name, by_tag in parts.items():
        if not by_tag["M"] or not by_tag["INPUT-FORMAT"]:
            raise InputError(f"{path}: evaluation {name} needs an <INPUT-FORMAT> and at least one <M>.")
        models = files(by_tag, "MODEL-ROOT", "M")
        evaluations[name] = Evaluation(
            attribute(by_tag["INPUT-FORMAT"][-1], "TYPE"),
            files(by_tag, "PEER-ROOT", "P"),
            [models[attribute(model, "ID")] for model in by_tag["M"]],
        )
    return evaluations
