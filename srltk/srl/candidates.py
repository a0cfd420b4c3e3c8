"""Candidates: the nodes that might be arguments of a predicate."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from srltk.formats.records import Record
from srltk.srl.predicates import completed, predicates_in
from srltk.syntax.heads import PUNCTUATION
from srltk.syntax.tree import Tree

_STAGE_FIELDS = ("arguments", "nbest", "choice")
_NEAR_CHILDREN = {"NP": ("NP", "PP", "SBAR", "VP"), "PP": ("NP", "PP"), "S": ("NP", "VP")}
_COMPLEMENTS = ("NP", "PP", "S", "SBAR", "ADJP")
_LIGHT_VERBS = frozenset(
    """
    do does did doing done get gets got getting gotten give gives gave giving given have has had
    having make makes made making take takes took taking taken
    """.split()  # noqa: SIM905
)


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
    """Sisters along the spine, and the few nodes inside them that are often arguments."""
    labels, children = tree.labels, tree.children
    is_verb = labels[spine[0]].startswith("VB")
    for sister in _sisters(tree, spine):
        label = labels[sister]
        if label in PUNCTUATION or (is_verb and _is_introducer(tree, sister)):
            continue
        yield sister
        if not is_verb:
            if sister > spine[0]:
                yield from _support_and_its_arguments(tree, sister)
        elif label in _NEAR_CHILDREN and len(children[sister]) > 1:
            yield from (n for n in children[sister] if labels[n] in _NEAR_CHILDREN[label])
    if is_verb and len(spine) > 1 and tree.words[tree.starts[spine[0]]].lower() in _LIGHT_VERBS:
        yield from _object_noun(tree, spine[0])


def _object_noun(tree: Tree, verb: int) -> list[int]:
    """In "take a [look] at it" the noun alone is an argument (AM-PRR in PropBank 3)."""
    labels, children = tree.labels, tree.children
    objects = [n for n in children[tree.parents[verb]] if n > verb and labels[n] == "NP"]
    if not objects or len(children[objects[-1]]) < 2:
        return []
    phrase = objects[-1] + (labels[objects[-1] + 1] == "NP")  # without the modifiers that follow
    nouns = [n for n in children[phrase] if labels[n] in ("NN", "NNS")]
    return nouns[-1:] if len(children[phrase]) > 1 else []


def _is_introducer(tree: Tree, node: int) -> bool:
    label = tree.labels[node]
    return label == "TO" or (label == "IN" and tree.labels[tree.parents[node]] in ("PP", "SBAR"))


def _support_and_its_arguments(tree: Tree, node: int) -> Iterator[int]:
    """In a VP or relative clause after a noun: "the offer that [Ann] has [made] [to us]"."""
    labels, children = tree.labels, tree.children
    waiting = [node] if labels[node] == "VP" else []
    if labels[node] == "SBAR" and labels[tree.parents[node]] == "NP":
        waiting = [child for child in children[node] if labels[child] == "S"]
    for phrase in waiting:
        inner = [child for child in children[phrase] if labels[child] == "VP"]
        waiting += inner
        for child in children[phrase]:
            if labels[child] in _COMPLEMENTS or (not inner and labels[child].startswith("VB")):
                yield child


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
