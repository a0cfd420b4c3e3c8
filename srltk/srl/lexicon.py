"""What features know about words: extracts from PropBank and NomBank, and the DEFREL nouns."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import orjson

from srltk.formats.files import FilePath
from srltk.formats.records import Record, read_records
from srltk.srl.predicates import annotated, completed, predicates_in


@dataclass(frozen=True)
class Lexicon:
    """Each table is empty if nothing provided it."""

    morphology: dict[str, str] = field(default_factory=dict)  # word form: base noun
    nomlex: dict[str, list[str]] = field(default_factory=dict)  # noun: its classes
    frames: dict[str, dict[str, Any]] = field(default_factory=dict)  # "kind lemma": `_frame`
    defrel: dict[str, str] = field(default_factory=dict)  # noun: the role that it plays itself

    @cached_property
    def digests(self) -> dict[str, str]:
        """A checksum for each table that is present, to tell whether two stages used the same."""
        return {
            name: f"{zlib.crc32(orjson.dumps(table, option=orjson.OPT_SORT_KEYS)):08x}"
            for name, table in self.tables().items()
            if table
        }

    def tables(self) -> dict[str, Any]:
        return {table.name: getattr(self, table.name) for table in fields(self)}

    def only(self, names: Iterable[str]) -> "Lexicon":
        return Lexicon(**{name: self.tables()[name] for name in names})


def build_lexicon(releases: Iterable[FilePath], training: Sequence[Record] = ()) -> Lexicon:
    tables: dict[str, Any] = {}
    lemmas: dict[str, str] = {}
    if releases:
        from srltk.formats.corpora.nombank import ROLESET_NAMES
        from srltk.formats.lexicon import read_lexicon

        lemmas = {name: lemma for lemma, name in ROLESET_NAMES.items()}
        tables = read_lexicon(list(releases))
    frames: dict[str, dict[str, Any]] = {}
    for kind, rolesets in tables.get("frames", {}).items():
        senses: dict[str, list[dict[str, Any]]] = {}
        for name, roleset in sorted(rolesets.items()):
            stem = name.rpartition(".")[0]
            senses.setdefault(lemmas.get(stem, stem), []).append(roleset)
        frames |= {f"{kind} {lemma}": _frame(listed) for lemma, listed in senses.items()}
    return Lexicon(
        tables.get("morphology", {}), tables.get("nomlex", {}), frames, _harvest_defrel(training)
    )


def load_lexicon(releases: Iterable[FilePath], training: FilePath | None, encoding: str) -> Lexicon:
    return build_lexicon(releases, list(read_records([training], encoding)) if training else ())


def _frame(senses: list[dict[str, Any]]) -> dict[str, Any]:
    """Labelling knows only the lemma, so keep its first sense and the roles of any sense."""
    first = senses[0]
    return {
        "roles": {
            role: about["theta"].lower() or about["description"].lower()
            for role, about in sorted(first["roles"].items())
        },
        "class": "".join(first["classes"][:1]),
        "allowed": sorted({role for sense in senses for role in sense["roles"]}),
    }


def _harvest_defrel(training: Sequence[Record]) -> dict[str, str]:
    """The nouns that are their own argument somewhere, as a teacher is the one who teaches."""
    defrel: dict[str, str] = {}
    for *_, predicate in predicates_in(completed(annotated(training)) if training else ()):
        itself = [[predicate["token"], predicate["token"] + 1]]
        for argument in predicate["gold"]:
            if argument["spans"] == itself:
                defrel.setdefault(predicate["lemma"], argument["role"])
    return defrel
