"""The table of features. A feature's scope says how often it has to be computed."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from srltk.srl.features.context import Pair, Sentence, Target

F = TypeVar("F", bound=Callable[..., Any])


class Feature(NamedTuple):
    scope: str  # "node": of (Sentence, node); "predicate": of a Target; "pair": of a Pair
    function: Callable[..., Any]
    needs: frozenset[str]  # tables of the lexicon

    def of_pair(self) -> Callable[[Pair], Any]:
        function = self.function
        if self.scope == "node":
            return lambda pair: function(pair.sentence, pair.node)
        if self.scope == "predicate":
            return lambda pair: function(pair.target)
        return function


FEATURES: dict[str, Feature] = {}


def _register(scope: str, name: str, needs: tuple[str, ...]) -> Callable[[F], F]:
    def register(function: F) -> F:
        FEATURES[name] = Feature(scope, function, frozenset(needs))
        return function

    return register


NodeFeature = Callable[[Sentence, int], Any]
PredicateFeature = Callable[[Target], Any]
PairFeature = Callable[[Pair], Any]


def of_node(name: str) -> Callable[[NodeFeature], NodeFeature]:
    return _register("node", name, ())


def of_predicate(name: str, *needs: str) -> Callable[[PredicateFeature], PredicateFeature]:
    return _register("predicate", name, needs)


def of_pair(name: str, *needs: str) -> Callable[[PairFeature], PairFeature]:
    return _register("pair", name, needs)


def conjunction(*parts: Feature) -> Feature:
    functions = [part.of_pair() for part in parts]
    return Feature(
        "pair",
        lambda pair: " & ".join([str(function(pair)) for function in functions]),
        frozenset().union(*(part.needs for part in parts)),
    )
