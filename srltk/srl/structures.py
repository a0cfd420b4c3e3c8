"""The trees that the kernels compare (Moschitti, Pighin and Basili 2006, Figures 1 and 2).

The spanning tree of some nodes is rooted at their lowest common ancestor and keeps only them, their
ancestors and their descendants. A candidate's structure spans it and the predicate. A proposition's
structure describes the predicate with all the arguments of one labelling.
"""

from collections.abc import Callable, Iterator
from functools import partial

from srltk.formats.records import Predicate, Record
from srltk.srl.predicates import candidates_of, predicates_in
from srltk.syntax.tree import Tree, escape

Labelling = dict[int, str]  # the role of each argument node, left to right
PAS_SLOTS = 7


def _marked(tree: Tree, node: int) -> str:
    return tree.subtree_text(node).replace(" ", "-B ", 1)


def _completely_marked(tree: Tree, node: int) -> str:
    return tree.bracketed({below: f"{tree.labels[below]}-B" for below in tree.subtree(node)})


# How each structure shows the candidate's own subtree.
CANDIDATE_STRUCTURES: dict[str, Callable[[Tree, int], str]] = {
    "AST1": Tree.subtree_text,
    "AST1m": _marked,
    "AST1cm": _completely_marked,
}


def candidate_structures(tree: Tree, token: int, nodes: list[int], name: str) -> Iterator[str]:
    show, labels, parents = CANDIDATE_STRUCTURES[name], tree.labels, tree.parents
    predicate_node, *ancestors = tree.ancestors(tree.tag_nodes[token])
    branch_below = {}
    branch = f"({labels[predicate_node]} {tree.words[token]})"
    for ancestor in ancestors:
        branch_below[ancestor] = branch
        branch = f"({labels[ancestor]} {branch})"
    for node in nodes:
        text = show(tree, node)
        if node != predicate_node:
            above = parents[node]
            while above not in branch_below:
                text = f"({labels[above]} {text})"
                above = parents[above]
            if node < predicate_node:
                text = f"({labels[above]} {text} {branch_below[above]})"
            else:
                text = f"({labels[above]} {branch_below[above]} {text})"
        yield text


def add_structures(records: list[Record], name: str) -> list[Record]:
    for record, tree, predicate in predicates_in(records):
        candidates = candidates_of(record, predicate)
        nodes = [candidate["node"] for candidate in candidates]
        texts = candidate_structures(tree, predicate["token"], nodes, name)
        for candidate, text in zip(candidates, texts, strict=True):
            candidate["ast"] = text
        predicate["prepared"]["structure"] = name
    return records


def _spanning(
    tree: Tree, predicate: Predicate, labelling: Labelling, mark: str, completely: bool = False
) -> str:
    """`mark` is a format for an argument's label, from its `label`, `role` and `order`."""
    paths = [tree.ancestors(node) for node in (tree.tag_nodes[predicate["token"]], *labelling)]
    root = max(set(paths[0]).intersection(*paths))
    shown = {node: tree.labels[node] for path in paths for node in path if node >= root}
    for order, (argument, role) in enumerate(labelling.items()):
        for node in tree.subtree(argument):
            shown[node] = label = tree.labels[node]
            if completely or node == argument:
                shown[node] = mark.format(label=label, role=_name(role), order=order)
    return tree.bracketed(dict(sorted(shown.items())))


def _slots(
    tree: Tree, predicate: Predicate, labelling: Labelling, show: Callable[[Tree, int], str]
) -> str:
    """Slots are positions, not roles. Past the paper's six arguments, slots are added."""
    fillers = [(node, f"({_name(role)} {show(tree, node)})") for node, role in labelling.items()]
    fillers.append((tree.tag_nodes[predicate["token"]], f"(rel {_name(predicate['lemma'])})"))
    texts = [text for _, text in sorted(fillers)] + ["null"] * (PAS_SLOTS - len(fillers))
    return f"(TREE {' '.join([f'(ARG{slot} {text})' for slot, text in enumerate(texts)])})"


def _name(text: str) -> str:
    return "_".join(escape(text).split()) or "_"


PROPOSITION_STRUCTURES: dict[str, Callable[[Tree, Predicate, Labelling], str]] = {
    "ASTn": partial(_spanning, mark="{label}"),
    "ASTn-ord": partial(_spanning, mark="{label}-{order}"),
    "ASTn-m": partial(_spanning, mark="{label}-{role}"),
    "ASTn-cm": partial(_spanning, mark="{label}-{role}", completely=True),
    "PAS": partial(_slots, show=Tree.subtree_text),
    "PAS-tl": partial(_slots, show=lambda tree, node: tree.labels[node]),
}
