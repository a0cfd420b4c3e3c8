"""Candidates: the nodes that might be arguments of a predicate."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from srltk.formats.records import Record
from srltk.srl.predicates import completed, predicates_in
from srltk.syntax.heads import PUNCTUATION
from srltk.syntax.tree import Tree

_STAGE_FIELDS = ("arguments", "nbest", "choice")


def _sisters(tree: Tree, spine: list[int]) -> Iterator[int]:
    """The sisters of the predicate and of each of its ancestors."""
    for node, parent in pairwise(spine):
        for sister in tree.children[parent]:
            if sister != node:
                yield sister


def every_node(tree: Tree, spine: list[int]) -> Iterator[int]:
    for sister in _sisters(tree, spine):
        yield from tree.subtree(sister)


def xue_palmer(tree: Tree, spine: list[int]) -> Iterator[int]:
    """Xue and Palmer (2004): sisters along the spine, less conjuncts, plus a PP's children."""
    labels = tree.labels
    for sister in _sisters(tree, spine):
        parent = tree.parents[sister]
        if labels[sister] != labels[parent] or not is_coordination(tree, parent):
            yield sister
            if labels[sister] == "PP":
                yield from tree.children[sister]


def near(tree: Tree, spine: list[int]) -> Iterator[int]:
    """Sisters along the spine and their child phrases, without punctuation."""
    labels, children = tree.labels, tree.children
    for sister in _sisters(tree, spine):
        if labels[sister] not in PUNCTUATION:
            yield sister
            if len(children[sister]) > 1:
                yield from (child for child in children[sister] if children[child])


def is_coordination(tree: Tree, node: int) -> bool:
    return any(tree.labels[child] in ("CC", "CONJP") for child in tree.children[node][1:])


PRUNINGS: dict[str, Callable[[Tree, list[int]], Iterator[int]]] = {
    "none": every_node,
    "xue-palmer": xue_palmer,
    "near": near,
}


def add_candidates(records: list[Record], pruning: str) -> list[Record]:
    """Start each predicate afresh. One that is not a verb may also be its own argument."""
    for _, tree, predicate in predicates_in(completed(records)):
        spine = tree.ancestors(tree.tag_nodes[predicate["token"]])
        nodes = list(PRUNINGS[pruning](tree, spine))
        if predicate["kind"] != "verb":
            nodes.append(spine[0])
        for field in _STAGE_FIELDS:
            predicate.pop(field, None)
        predicate["prepared"] = {"pruning": pruning}
        starts, ends = tree.starts, tree.ends
        predicate["candidates"] = [
            {"node": node, "span": [starts[node], ends[node]]} for node in sorted(nodes)
        ]
    return records
