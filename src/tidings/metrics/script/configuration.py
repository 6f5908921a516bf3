"""Which files to score: the XML configuration, or a `-z` list."""

import os
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple, TypeAlias
from xml.etree import ElementTree

from tidings.errors import InputError


class PeerFiles(NamedTuple):
    """A system's file on one topic. In the script's words, a peer is a candidate and a model a reference."""

    format: str
    peer: str
    models: list[str]


Evaluations: TypeAlias = dict[str, dict[str, PeerFiles]]  # by topic, then by system


def read_bytes(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"Cannot read {path}: {reason}. Paths start from the current folder.") from error


def read_list(path: str, format: str, system: str) -> Evaluations:
    """Each line that is not blank or a comment is an evaluation. They are numbered from 1."""
    evaluations: Evaluations = {}
    for number, line in enumerate(read_bytes(path).split(b"\n"), 1):
        if line.startswith(b"#") or not line.strip():
            continue
        peer, *models = map(os.fsdecode, line.split())
        if not models:
            raise InputError(f"{path}, line {number}: name a candidate's file, then one or more references.")
        evaluations[str(len(evaluations) + 1)] = {system: PeerFiles(format, peer, models)}
    return evaluations


def read_xml(path: str) -> Evaluations:
    """Tags are in any case. Evaluations with one id are merged; a repeated file id means its last."""
    content = read_bytes(path)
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
