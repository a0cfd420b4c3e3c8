"""The trees that a re-ranker's kernel compares (Moschitti, Pighin and Basili 2006, Figure 2).

Each describes the predicate with all the arguments of one labelling.
"""

from collections.abc import Callable
from functools import partial
from itertools import islice

from srltk.srl.batch import Labellings, Predicate
from srltk.srl.candidates.gold import Labelling
from srltk.syntax.tree import Tree, escape, straightened

PAS_SLOTS = 7


def _spanning(
    predicate: Predicate, labelling: Labelling, mark: str, completely: bool = False
) -> str:
    """`mark` is a format for an argument's label, from its `label`, `role` and `order`."""
    tree = predicate.sentence.tree
    paths = [tree.ancestors(node) for node in (tree.tag_nodes[predicate.token], *labelling)]
    root = max(set(paths[0]).intersection(*paths))
    shown = {node: tree.labels[node] for path in paths for node in path if node >= root}
    for order, (argument, role) in enumerate(labelling.items()):
        for node in tree.subtree(argument):
            shown[node] = label = tree.labels[node]
            if completely or node == argument:
                shown[node] = mark.format(label=label, role=_name(role), order=order)
    return tree.bracketed(dict(sorted(shown.items())))


def _slots(predicate: Predicate, labelling: Labelling, show: Callable[[Tree, int], str]) -> str:
    """Slots are positions, not roles. Past the paper's six arguments, slots are added."""
    tree = predicate.sentence.tree
    fillers = [(node, f"({_name(role)} {show(tree, node)})") for node, role in labelling.items()]
    fillers.append((tree.tag_nodes[predicate.token], f"(rel {_name(predicate.lemma)})"))
    texts = [text for _, text in sorted(fillers)] + ["null"] * (PAS_SLOTS - len(fillers))
    return f"(TREE {' '.join([f'(ARG{slot} {text})' for slot, text in enumerate(texts)])})"


def _name(text: str) -> str:
    return "_".join(escape(text).split()) or "_"


PROPOSITION_STRUCTURES: dict[str, Callable[[Predicate, Labelling], str]] = {
    "ASTn": partial(_spanning, mark="{label}"),
    "ASTn-ord": partial(_spanning, mark="{label}-{order}"),
    "ASTn-m": partial(_spanning, mark="{label}-{role}"),
    "ASTn-cm": partial(_spanning, mark="{label}-{role}", completely=True),
    "PAS": partial(_slots, show=Tree.subtree_text),
    "PAS-tl": partial(_slots, show=lambda tree, node: tree.labels[node]),
}


def proposition_trees(labellings: Labellings, structure: str) -> list[str]:
    build, rows = PROPOSITION_STRUCTURES[structure], labellings.candidates.predicates.rows
    nodes = labellings.candidates.own_node[labellings.choices.candidate]
    choices = zip(nodes.tolist(), labellings.choices.role.tolist(), strict=True)
    return [
        straightened(build(rows[predicate], dict(islice(choices, size))))
        for predicate, size in zip(labellings.predicate, labellings.sizes, strict=True)
    ]
