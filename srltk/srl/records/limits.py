"""The largest sentence that the labelling stages take.

Each predicate has a candidate for each node, and each candidate has a tree and features as long as
the sentence, so the work is cubic. These limits are far lower than those on merely reading a tree.
"""

from collections.abc import Iterable, Iterator

from srltk.runtime.errors import InputError
from srltk.srl.batch import Predicate, Predicates
from srltk.syntax.tree import Tree

MAX_NODES = 2_000
MAX_LEVELS = 200
MAX_SISTERS = 500
MAX_PAIRS = 100_000  # of a predicate and a node
_WORK_AT_ONCE = 20_000_000  # predicates times nodes squared: over 1,000 ordinary sentences


def check_size(tree: Tree, predicates: int) -> None:
    nodes = len(tree.labels)
    if predicates and nodes > MAX_LEVELS:
        levels = [1]
        for parent in tree.parents[1:]:
            levels.append(levels[parent] + 1)
        _refuse_over(MAX_NODES, nodes, "nodes")
        _refuse_over(MAX_LEVELS, max(levels), "levels")
        _refuse_over(MAX_SISTERS, max(map(len, tree.children)), "children under one node")
    _refuse_over(MAX_PAIRS, predicates * nodes, "pairs of a predicate and a node")


def _refuse_over(most: int, size: int, what: str) -> None:
    if size > most:
        raise InputError(
            f"the tree has {size:,} {what}, and the limit for labelling is {most:,}; "
            "is it more than one sentence?"
        )


def portions(predicates: Iterable[Predicate]) -> Iterator[Predicates]:
    """Runs of predicates whose candidates fit in memory together."""
    portion: list[Predicate] = []
    total = 0
    for predicate in predicates:
        tree, record = predicate.sentence
        if not portion or portion[-1].sentence is not predicate.sentence:
            check_size(tree, len(record["predicates"]))
        if total > _WORK_AT_ONCE:
            yield Predicates.of(portion)
            portion, total = [], 0
        portion.append(predicate)
        total += len(tree.labels) ** 2
    if portion:
        yield Predicates.of(portion)
