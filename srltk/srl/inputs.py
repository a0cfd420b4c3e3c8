"""What a local model reads of each candidate, and turning candidates into examples."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from operator import itemgetter
from typing import Any

from srltk.formats.records import Predicate, Record
from srltk.runtime.errors import InputError
from srltk.srl.features.extraction import SEPARATOR
from srltk.srl.features.sets import feature
from srltk.srl.predicates import candidates_of, name_of, require

_MARKING = {"AST1": "extract-ast' without 'mark-boundary", "AST1m": "mark-boundary"}


@dataclass(frozen=True)
class Inputs:
    """How the training records were prepared, as far as it matters to one model."""

    pruning: str | None = None
    structure: str | None = None
    features: list[str] = field(default_factory=list)
    lexicon: dict[str, str] = field(default_factory=dict)  # digests of the tables behind them

    @staticmethod
    def of_features(names: list[str], prepared: dict[str, Any]) -> "Inputs":
        tables = sorted({table for name in names for table in feature(name).needs})
        return Inputs(features=names, lexicon={name: prepared["lexicon"][name] for name in tables})

    def check(self, record: Record, predicate: Predicate) -> None:
        candidates_of(record, predicate)
        prepared = require(record, predicate, "prepared", "extract-ast")
        if fault := self._fault(prepared):
            what, stage = fault
            raise InputError(
                f"{name_of(record)} lacks the model's {what}; run 'srltk {stage}' first"
            )

    def _fault(self, prepared: dict[str, Any]) -> tuple[str, str] | None:
        if self.pruning and prepared.get("pruning") != self.pruning:
            return "choice of candidates", f"extract-ast --prune {self.pruning}"
        if self.structure and prepared.get("structure") != self.structure:
            stage = _MARKING.get(self.structure, f"mark-boundary --structure {self.structure}")
            return f"structure {self.structure}", stage
        if self.features and not _offered(prepared.get("features", "")).issuperset(self.features):
            return "features", "extract-features -m MODEL"
        if not self.lexicon.items() <= prepared.get("lexicon", {}).items():
            return "dictionaries", "extract-features -m MODEL"
        return None


@lru_cache(maxsize=16)
def _offered(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


@lru_cache(maxsize=64)
def picker(listed: str, wanted: tuple[str, ...]) -> Callable[[str], Sequence[str]]:
    """A function from a candidate's features, which are those `listed`, to the wanted pairs."""
    names = listed.split()
    places = [names.index(name) for name in wanted]
    pick = itemgetter(*places, 0)  # the extra one makes it give a tuple whatever the length
    return lambda text: pick(text.split(SEPARATOR))[:-1]


def feature_pairs(
    predicate: Predicate, candidates: Sequence[dict[str, Any]], names: Sequence[str]
) -> Iterator[Sequence[str]]:
    pick = picker(predicate["prepared"]["features"], tuple(names))
    return (pick(candidate["features"]) for candidate in candidates)
