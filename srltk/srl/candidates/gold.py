"""What a classifier should learn from the annotation: a role for some of the nodes.

An argument in several pieces is a node labelled X followed by nodes labelled C-X.
"""

from itertools import pairwise

from srltk.formats.roles import CONTINUATION, SUPPORT
from srltk.srl.batch import Candidates, Predicate
from srltk.syntax.column import Column
from srltk.syntax.tree import Tree

Labelling = dict[int, str]  # the role of each argument node, left to right
MOST_WORDS_IN_RUN = 4


def gold_roles(candidates: Candidates) -> Column[str]:
    """For each candidate its gold role, or a blank."""
    nodes, roles = candidates.own_node.tolist(), []
    runs = pairwise(candidates.starts.tolist())
    for row, (start, stop) in zip(candidates.predicates.rows, runs, strict=True):
        gold = gold_labelling(row)
        roles += [gold.get(node, "") for node in nodes[start:stop]]
    return Column.of(roles)


def gold_labelling(predicate: Predicate) -> Labelling:
    """As in Jiang and Ng (section 3.1), arguments that dominate the predicate or lie inside
    another are dropped. So are pieces that match no node, unless our own parser cut them in two.
    """
    tree, token = predicate.sentence.tree, predicate.token
    pieces = [
        (start, end, CONTINUATION + argument["role"] if order else argument["role"])
        for argument in predicate.gold or ()
        for order, (start, end) in enumerate(sorted(argument["spans"]))
        if not start <= token < end or end - start == 1
    ]
    labelling = {}
    covered = 0
    for start, end, role in sorted(pieces, key=lambda p: (p[0], -p[1], p[2].endswith(SUPPORT))):
        if start >= covered:
            nodes = _nodes_over(tree, start, end, token)
            if not nodes and predicate.kind == "verb" and predicate.sentence.dependencies:
                nodes = _two_sisters(tree, start, end)
            for node in nodes:
                labelling[node] = role
                role = CONTINUATION + role.removeprefix(CONTINUATION)
                covered = end
    return labelling


def _nodes_over(tree: Tree, start: int, end: int, token: int) -> list[int]:
    """The highest node over a span, or else a short run of sister words, as in a flat NP."""
    if start == token:
        return [tree.tag_nodes[start]]
    if tree.ends[node := _highest(tree, start, end)] == end:
        return [node]
    run = tree.tag_nodes[start:end]
    is_flat = len(run) <= MOST_WORDS_IN_RUN and len({tree.parents[word] for word in run}) == 1
    return run if is_flat else []


def _two_sisters(tree: Tree, start: int, end: int) -> list[int]:
    """As when a PP that belongs to the object is attached to the verb."""
    first = _highest(tree, start, end)
    second = _highest(tree, tree.ends[first], end)
    fits = tree.ends[second] == end and tree.parents[first] == tree.parents[second]
    return [first, second] if fits else []


def _highest(tree: Tree, start: int, end: int) -> int:
    """The highest node that starts with a span and lies within it."""
    node = tree.tag_nodes[start]
    while node > 0 and tree.starts[node - 1] == start and tree.ends[node - 1] <= end:
        node -= 1
    return node
