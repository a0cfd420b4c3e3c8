"""The table of features. Each is a function that gives a column: a value for every row at once."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from srltk.srl.features.context import Pairs
from srltk.syntax.column import Column, joint

F = TypeVar("F", bound=Callable[..., Column[Any]])
SCOPES = ("predicate", "node", "pair")


class Feature(NamedTuple):
    scope: str  # "node": of (Treebank, nodes); "predicate": of `Targets`; "pair": of `Pairs`
    function: Callable[..., Column[Any]]
    needs: frozenset[str]  # tables of the lexicon
    description: str

    def of(self, pairs: Pairs) -> Column[Any]:
        """A row for each candidate."""
        if self.scope == "node":
            return self.function(pairs.treebank, pairs.node)
        if self.scope == "predicate":
            return self.function(pairs.targets)[pairs.predicate]
        return self.function(pairs)


FEATURES: dict[str, Feature] = {}


def _registrar(scope: str) -> Callable[..., Callable[[F], F]]:
    def of_scope(name: str, *needs: str) -> Callable[[F], F]:
        """The function's own name describes the feature to people."""

        def register(function: F) -> F:
            description = function.__name__.replace("_", " ")
            FEATURES[name] = Feature(scope, function, frozenset(needs), description)
            return function

        return register

    return of_scope


of_predicate, of_node, of_pair = map(_registrar, SCOPES)


def conjunction(*parts: Feature) -> Feature:
    form = " & ".join(["{}"] * len(parts))
    return Feature(
        "pair",
        lambda pairs: joint(form.format, *[part.of(pairs) for part in parts]),
        frozenset().union(*(part.needs for part in parts)),
        " & ".join(part.description for part in parts),
    )
