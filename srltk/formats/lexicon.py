"""Frames and dictionaries from PropBank and NomBank releases. docs/formats.md shows the result.

The frames' example sentences come from the Wall Street Journal, test sections included, and are
never read.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from xml.etree.ElementTree import Element, ParseError, fromstring

from srltk.formats.files import FilePath
from srltk.formats.releases import Member, all_members, file_name, is_release
from srltk.runtime.errors import InputError

Lexicon = dict[str, Any]
Frame = dict[str, Any]

_KINDS = {"n": "noun", "j": "adjective"}
_MORPHOLOGY = "nombank-morph.dict"
_NOMLEX = "NOMLEX-plus-clean"  # the other two versions hold counts from the annotated corpus
# All of a roleset that comes before its examples.
_ROLESET_HEAD = re.compile(rb"<roleset\s[^<]*(?:<(?!example[\s>]|/roleset>)[^<]*)*")
_COMMENT = re.compile(rb"<!--.*?-->", re.DOTALL)
_NOMLEX_ENTRY = re.compile(r'([A-Z-]+)\s+:ORTH\s+"([^"]+)"')
_NOM_TYPE = re.compile(r":NOM-TYPE\s+\(\(([A-Z-]+)")
_VERBNET_CLASS = re.compile(r"\d[\d.-]*")


def read_lexicon(paths: Iterable[FilePath]) -> Lexicon:
    """Plain JSON data, with those of "frames", "morphology" and "nomlex" that the releases have."""
    lexicon: Lexicon = {}
    for path in paths:
        os.stat(path)  # a missing path is not a wrong one
        if not is_release(path) or not _add_release(lexicon, path):
            raise InputError(f"{path}: not a folder or zip with PropBank's or NomBank's frames")
    return lexicon


def _add_release(lexicon: Lexicon, path: FilePath) -> bool:
    """Returns whether the release had anything to add."""
    dictionaries: Lexicon = {}
    folders: dict[str, list[Element]] = defaultdict(list)
    for member in all_members(path):
        name = file_name(member.path)
        if name.endswith(".xml"):
            folders[os.path.dirname(member.path)] += _read_rolesets(member)
        elif name.startswith(_MORPHOLOGY):
            dictionaries["morphology"] = _read_morphology(member)
        elif name.startswith(_NOMLEX):
            dictionaries["nomlex"] = _read_nomlex(member)
    for rolesets in filter(None, folders.values()):
        _add_frames(lexicon.setdefault("frames", {}), rolesets)
    lexicon.update(dictionaries)
    return bool(dictionaries) or any(folders.values())


def _read_rolesets(member: Member) -> list[Element]:
    with member.open() as stream:
        xml = _COMMENT.sub(b"", stream.read())
    try:
        return [fromstring(head + b"</roleset>") for head in _ROLESET_HEAD.findall(xml)]
    except ParseError as error:
        cause = str(error).partition(":")[0]  # its line would count from the roleset
        raise InputError(f"{member.path}: a roleset is broken XML ({cause})") from None


def _add_frames(frames: dict[str, dict[str, Frame]], rolesets: list[Element]) -> None:
    """Unified rolesets list their parts of speech. Of the older, only NomBank's have sources."""
    nombank = any(roleset.get("source", "").startswith("verb-") for roleset in rolesets)
    for roleset in rolesets:
        name, frame = roleset.get("id", ""), _frame(roleset)
        words: dict[str, list[str]] = defaultdict(list)
        for alias in roleset.iter("alias"):
            words[_KINDS.get(alias.get("pos", ""), "verb")].append(alias.text or "")
        if words:
            for kind, aliases in words.items():
                entry = frame | {"words": aliases}
                if kind == "noun":
                    entry["source"] = name if "verb" in words else ""
                frames.setdefault(kind, {}).setdefault(name, entry)
        elif nombank:
            source = roleset.get("source", "").removeprefix("verb-")
            frames.setdefault("noun", {})[name] = {**frame, "source": source}
        else:
            frames.setdefault("verb", {})[name] = frame


def _frame(roleset: Element) -> Frame:
    roles = {}
    classes = [roleset.get("vncls", "")]
    for role in roleset.iter("role"):
        thetas = []
        for link in role.iter():
            if link.tag == "vnrole":
                thetas.append(link.get("vntheta", ""))
                classes.append(link.get("vncls", ""))
            elif link.get("resource") == "VerbNet":
                thetas.append(link.text or "")
                classes.append(link.get("class", ""))
        number, function = role.get("n", "").upper(), role.get("f", "").upper()
        roles[f"AM-{function}" if number == "M" and function else f"A{number}"] = {
            "description": " ".join(role.get("descr", "").split()),
            "theta": next(filter(None, thetas), "").capitalize() or function,
        }
    numbers = _VERBNET_CLASS.findall(" ".join(classes))
    sense = " ".join(roleset.get("name", "").split())
    return {"sense": sense, "roles": roles, "classes": list(dict.fromkeys(numbers))}


def _read_morphology(member: Member) -> dict[str, str]:
    """Each line is a base noun and its forms. Some forms head a line too: "men" is still "man"."""
    entries = [forms for _, line in member.lines("utf-8") if (forms := line.split())]
    derived = {form: base for base, *forms in entries for form in forms if form != base}
    return {base: base for base, *_ in entries} | derived


def _read_nomlex(member: Member) -> dict[str, list[str]]:
    """A noun's :NOM-TYPE values (VERB-NOM, SUBJECT), then its kinds of entry (NOM, PARTITIVE)."""
    with member.open() as stream:
        text = stream.read().decode(errors="replace")
    types: dict[str, list[str]] = defaultdict(list)
    kinds = defaultdict(list)
    for entry in f"\n{text}".split("\n("):
        if head := _NOMLEX_ENTRY.match(entry):
            kind, noun = head.groups()
            types[noun] += _NOM_TYPE.findall(entry)
            kinds[noun].append(kind)
    return {noun: list(dict.fromkeys(types[noun] + kinds[noun])) for noun in kinds}
