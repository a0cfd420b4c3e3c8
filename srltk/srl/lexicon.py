"""What the labeller knows about words: extracts from PropBank and NomBank, and the DEFREL nouns."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache
from typing import Any

import orjson

from srltk.formats.files import FilePath
from srltk.formats.roles import MEANINGS, head_role
from srltk.srl.batch import Predicate

_FOR_FEATURES = ("morphology", "nomlex", "frames", "defrel")
_WITHOUT_FRAME = {"A0": "doer", "A1": "thing affected", "AA": "causer"}
_ASIDE = re.compile(r"^\w+: |^cf\.? |(?<=\S) +\((?:[^()]*,|not |no )[^()]*\)|^.* -- ")
_JARGON = re.compile(r"logical subject|patient|theme|agent|ext")


@dataclass(frozen=True)
class Lexicon:
    """Each table is empty if nothing provided it."""

    morphology: dict[str, str] = field(default_factory=dict)  # word form: base noun
    nomlex: dict[str, list[str]] = field(default_factory=dict)  # noun: its classes
    frames: dict[str, dict[str, Any]] = field(default_factory=dict)  # "kind lemma": `_frame`
    defrel: dict[str, str] = field(default_factory=dict)  # noun: the role that it plays itself
    rolesets: dict[str, dict[str, str]] = field(default_factory=dict)  # "kind roleset": `_gloss`
    aliases: dict[str, str] = field(default_factory=dict)  # "kind word": its first roleset

    @cached_property
    def digests(self) -> dict[str, str]:
        """A checksum for each table that features can use, to tell if two stages had the same."""
        return {
            name: f"{zlib.crc32(orjson.dumps(table, option=orjson.OPT_SORT_KEYS)):08x}"
            for name in _FOR_FEATURES
            if (table := getattr(self, name))
        }

    def tables(self) -> dict[str, Any]:
        return {table.name: getattr(self, table.name) for table in fields(self)}

    def gloss(self, predicate: Predicate) -> dict[str, str]:
        """The predicate's "sense" and its core roles, in words."""
        found = self.rolesets.get(f"{predicate.kind} {predicate.roleset}")
        return found or self.rolesets.get(f"verb {predicate.roleset}", {})

    def meaning(self, gloss: dict[str, str], role: str) -> str:
        """Blank if there are no frames to go by."""
        if not self.rolesets:
            return ""
        role = head_role(role)
        found = MEANINGS.get(role) or _brief(gloss.get(role, ""), 1)
        return found or _WITHOUT_FRAME.get(role, "participant")

    def sense(self, predicate: Predicate) -> str:
        return _brief(self.gloss(predicate).get("sense", ""), 2)

    def with_defrel(self, training: Iterable[Predicate]) -> "Lexicon":
        """The nouns that are their own argument somewhere, as a teacher is the one who teaches."""
        defrel: dict[str, str] = {}
        for predicate in training:
            itself = [[predicate.token, predicate.token + 1]]
            for argument in predicate.gold or ():
                if argument["spans"] == itself:
                    defrel.setdefault(predicate.lemma, argument["role"])
        return replace(self, defrel=defrel)

    def only(self, names: Iterable[str]) -> "Lexicon":
        return Lexicon(**{name: self.tables()[name] for name in names})


@lru_cache(maxsize=2**14)
def _brief(description: str, most: int) -> str:
    """The frames were written for annotators: "Logical subject, patient, thing falling"."""
    text = re.sub(r"\barg ?(?=\d)", "A", _ASIDE.sub("", description.lower()))
    parts = re.split(r"[,;] +(?![^(]*\))", text.replace("benefactive", "beneficiary"))
    return ", ".join(([part for part in parts if not _JARGON.fullmatch(part)] or parts)[:most])


def build_lexicon(releases: Iterable[FilePath]) -> Lexicon:
    if not (releases := list(releases)):
        return Lexicon()
    from srltk.formats.corpora.nombank import ROLESET_NAMES
    from srltk.formats.lexicon import read_lexicon

    lemmas = {name: lemma for lemma, name in ROLESET_NAMES.items()}
    tables = read_lexicon(releases)
    lexicon = Lexicon(tables.get("morphology", {}), tables.get("nomlex", {}))
    for kind, rolesets in tables.get("frames", {}).items():
        senses: dict[str, list[dict[str, Any]]] = {}
        aliases: dict[str, str] = {}
        for name, roleset in sorted(rolesets.items(), reverse=True):
            stem = name.rpartition(".")[0]
            senses.setdefault(lemmas.get(stem, stem), []).insert(0, roleset | {"name": name})
            aliases |= dict.fromkeys(roleset.get("words", ()), name)
            lexicon.rolesets[f"{kind} {name}"] = _gloss(roleset)
        for lemma, listed in senses.items():
            lexicon.frames[f"{kind} {lemma}"], aliases[lemma] = _frame(listed), listed[0]["name"]
        lexicon.aliases.update((f"{kind} {word}", name) for word, name in aliases.items())
    return lexicon


def _frame(senses: list[dict[str, Any]]) -> dict[str, Any]:
    """Features know only the lemma, so keep its first sense and the roles of any sense."""
    first = senses[0]
    return {
        "roles": {
            role: about["theta"].lower() or about["description"].lower()
            for role, about in sorted(first["roles"].items())
        },
        "class": "".join(first["classes"][:1]),
        "allowed": sorted({role for sense in senses for role in sense["roles"]}),
    }


def _gloss(roleset: dict[str, Any]) -> dict[str, str]:
    roles = {role: about["description"] for role, about in roleset["roles"].items()}
    return {"sense": roleset["sense"], **roles}
